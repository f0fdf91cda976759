import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

SCRIPTS = Path(__file__).resolve().parents[2] / "run_scripts"
STAND_INS = Path(__file__).with_name("stand_ins")
PATIENCE = 600


class Launches:
    """Starts launchers in one folder, and finds every process that came of them by a mark in its environment."""

    def __init__(self, folder):
        self.folder, self.mark = folder, str(folder)
        with socket.socket() as free:
            free.bind(("127.0.0.1", 0))
            self.port = str(free.getsockname()[1])

    def start(self, script, *arguments, real_training=False, **variables):
        ours = ("NODE_RANK", "DRY_RUN", "LOG_DIR", "STOP_TIMEOUT")
        environment = {name: value for name, value in os.environ.items() if name not in ours}
        environment.pop("HCCL_CONNECT_TIMEOUT", None)  # importing MindSpore, as other tests do, sets it
        environment |= {"PYTHON": sys.executable, "MASTER_ADDR": "127.0.0.1", "MASTER_PORT": self.port}
        environment |= {"TEST_JOB": self.mark, "PATH": f"{STAND_INS}:{os.environ['PATH']}"}
        if not real_training:
            environment["PYTHONPATH"] = os.pathsep.join(filter(None, [str(STAND_INS), os.environ.get("PYTHONPATH")]))
        with (self.folder / "stdout").open("w") as out, (self.folder / "stderr").open("w") as errors:
            self.launcher = subprocess.Popen(
                [SCRIPTS / script, *map(str, arguments)],
                cwd=self.folder,
                env=environment | variables,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=errors,
                start_new_session=True,
            )
        return self.launcher

    def run(self, *arguments, **variables):
        return self.start(*arguments, **variables).wait(PATIENCE)

    @property
    def out(self):
        return (self.folder / "stdout").read_text()

    @property
    def errors(self):
        return (self.folder / "stderr").read_text()

    def processes(self, **variables):
        wanted = (variables | {"TEST_JOB": self.mark}).items()
        everything = psutil.process_iter(["environ"])
        return [process for process in everything if wanted <= (process.info["environ"] or {}).items()]

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert self.launcher.poll() is None and time.monotonic() < deadline, self.errors
            time.sleep(0.1)

    def wait_for_ranks(self, count):
        self.wait_until(lambda: len(list(self.folder.glob("model/*.json"))) == count)

    def survivors(self, patience=5):
        deadline = time.monotonic() + patience
        while self.processes() and time.monotonic() < deadline:
            time.sleep(0.1)
        return self.processes()


@pytest.fixture
def launches(tmp_path):
    folder = tmp_path / "a user's $(touch injected) folder"
    folder.mkdir()
    started = Launches(folder)
    yield started
    for process in started.processes():
        with contextlib.suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture
def awkward():
    """Arguments that any careless quoting would split, drop or run."""
    return ["--data", "two  words", "--data", 'it\'s "$HOME" `id` ; * \\ \n 发票', "--data", "", "--set", "a=[1, 2]"]
