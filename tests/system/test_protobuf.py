import os
import subprocess
import sys

import pytest


@pytest.mark.slow
def test_mindspore_can_be_imported_after_the_built_in_ocr():
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PROTOCOL_BUFFERS")}
    script = "import wukong_reader.documents.ocr.rapid, mindspore; print('imported')"

    done = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)

    assert (done.returncode, done.stdout) == (0, "imported\n"), done.stderr
