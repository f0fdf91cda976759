"""The real command, in a process of its own or in this one."""

import io
import json
import subprocess
import sys
from concurrent.futures import Future
from pathlib import Path
from unittest.mock import patch

from wukong_reader import InputError
from wukong_reader.cli import commands, streams
from wukong_reader.cli.commands import app
from wukong_reader.system.workers.calls import Reply, no_setup
from wukong_reader.system.workers.pool import Pool

CHECKOUT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "wukong_reader"]


def wukong(*arguments, expect=0, **options):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, text=True, timeout=900, **options)
    assert done.returncode == expect, done.stderr
    assert "Traceback" not in done.stderr
    return done


class PoolInThisProcess(Pool):
    """Stands in for the workers of `read` and `pages`, which would each start MindSpore and compile again."""

    def __init__(self, *_):
        pass

    def start(self, workload, setup=no_setup, shared=()):
        self.setup = lambda: setup(workload.threads)

    def ready(self):
        return self.setup()

    def close(self):
        pass

    def _files_ahead(self):
        return 1

    def submit(self, call):
        future = Future()
        try:
            future.set_result(Reply(call.function()))
        except InputError as error:
            future.set_result(Reply(error))
        return future


def printed_by(*arguments, expect=0):
    """The standard output of a command that runs in this process, which has MindSpore and some graphs already."""
    with (
        patch.object(streams, "results", return_value=io.StringIO()) as results,
        patch.object(commands, "open_pool", PoolInThisProcess),
        patch("wukong_reader.pipeline.page_images.LocalPool", PoolInThisProcess),
    ):
        assert app(list(map(str, arguments)), standalone_mode=False) == expect
    return results().getvalue()


def assignments(settings):
    return [part for key, value in settings.items() for part in ("--set", f"{key}={value}")]


def logged(folder):
    """The complete lines of a run's log."""
    lines = (folder / "log.jsonl").read_text().splitlines(keepends=True)
    return [json.loads(line) for line in lines if line.endswith("\n")]
