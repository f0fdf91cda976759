import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.slow
def test_an_overflow_on_one_rank_skips_the_step_on_all(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    programs = Path(sys.executable).parent
    place = ["--worker_num=2", "--local_worker_num=2", "--master_addr=127.0.0.1", f"--master_port={port}"]
    task = Path(__file__).with_name("overflowing_rank.py")
    environment = os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}", "USE_TORCH": "0"}

    subprocess.run(["msrun", *place, "--join=True", task], cwd=tmp_path, env=environment, check=True, timeout=900)

    first, second = (json.loads((tmp_path / f"rank-{rank}.json").read_text()) for rank in range(2))
    assert first == second
    assert [(step["skipped"], step["scale"]) for step in first] == [(False, 64), (True, 64), (False, 32)]
    assert first[0]["weights"] == first[1]["weights"] != first[2]["weights"]
