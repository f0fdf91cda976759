import subprocess
import sys

import pytest

# This has a process of its own, since the level stays set. MindSpore is told of an NPU, but stays on the CPU.
STARTED = """
from unittest.mock import patch
import mindspore as ms
from wukong_reader.networks.engine.recipe import resolve_profile
from wukong_reader.networks.engine import runtime

for has_npu, changes in ((False, {"profile.jit_level": "O2"}), (True, {}), (True, {"profile.jit_level": "O1"})):
    with patch("mindspore.device_context.ascend.is_available", return_value=has_npu), patch("mindspore.set_device"):
        runtime._started.clear()
        print(runtime.start(resolve_profile(None, changes)).device, ms.context.get_jit_config().get("jit_level"))
"""


@pytest.mark.slow
def test_an_npu_gets_a_jit_level_even_with_no_profile_and_a_cpu_gets_none():
    done = subprocess.run([sys.executable, "-c", STARTED], capture_output=True, text=True, check=True)
    assert done.stdout.splitlines() == ["CPU None", "Ascend O0", "Ascend O1"]
