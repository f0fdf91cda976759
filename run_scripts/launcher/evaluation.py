"""Runs `wukong evaluate` on all the devices that its profile has on one node."""

import os
import shlex
import shutil
import sys
import tempfile
from pathlib import Path

from job import Job, is_dry_run, launch, read_profile
from node import run_node


def main(arguments: list[str]) -> int:
    profile = read_profile(arguments)
    ranks = profile.ranks_per_node or profile.ranks or 1
    if ranks == 1:
        command = [sys.executable, "-P", "-m", "wukong_reader", "evaluate", *arguments]
        if not is_dry_run():
            os.execv(sys.executable, command)
        print(shlex.join(command))
        return 0
    for name in ("NODE_RANK", "MASTER_ADDR"):  # They may be left from a training job of several nodes.
        os.environ.pop(name, None)
    # The model's folder may be read-only, so the logs are temporary, unless they are wanted or explain a failure.
    kept = os.environ.get("LOG_DIR")
    logs = Path(kept or tempfile.mkdtemp(prefix="wukong-evaluate-")).absolute()
    code = run_node(Job(arguments, ranks, ranks, profile.device == "ascend", logs, "evaluate"))
    if not code and not kept:
        shutil.rmtree(logs)
    return code


if __name__ == "__main__":
    launch(main, "evaluate")
