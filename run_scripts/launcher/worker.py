"""The process that msrun starts for each rank and its scheduler. It runs `wukong` and reports to the launcher.

The report is a line with the rank and the process number, then a line with the exit code. A connection that
ends without the second line belongs to a process that was killed.
"""

import ctypes
import os
import signal
import socket
import sys
from pathlib import Path

REPORT_TO = "WUKONG_LAUNCHER_SOCKET"
RESULTS = "results"  # The launcher prints this file, beside its socket, which is rank 0's standard output.
SCHEDULER = "scheduler"
PR_SET_PDEATHSIG = 1


def die_with_parent() -> None:
    """Has Linux kill this process when its parent ends, so that even SIGKILL leaves no orphan holding a device."""
    if prctl := getattr(ctypes.CDLL(None), "prctl", None):
        prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))


def run_command() -> int:
    try:
        from wukong_reader.cli import main

        main()
    except SystemExit as request:
        return request.code if isinstance(request.code, int) else int(request.code is not None)
    except BaseException as error:
        sys.excepthook(type(error), error, error.__traceback__)
        # MindSpore's messages run to dozens of lines, and the launcher shows only the end of a log.
        print(f"error: {type(error).__name__}: {''.join(str(error).strip().splitlines()[:1])}", file=sys.stderr)
        return 1
    return 0


def main() -> int:
    die_with_parent()
    is_scheduler = os.environ.get("MS_ROLE") == "MS_SCHED"
    if not is_scheduler:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # msrun ignores it, and children inherit that
    if REPORT_TO not in os.environ:
        return run_command()
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(os.environ[REPORT_TO])
    os.register_at_fork(after_in_child=connection.close)
    connection.sendall(f"{SCHEDULER if is_scheduler else os.environ['RANK_ID']} {os.getpid()}\n".encode())
    if not is_scheduler and os.environ["RANK_ID"] == "0":
        with Path(os.environ[REPORT_TO]).with_name(RESULTS).open("wb") as results:
            os.dup2(results.fileno(), 1)
    code = run_command()
    sys.stdout.flush()
    # Reported now, since MindSpore's own shutdown may wait for ranks that will never come.
    connection.sendall(f"{code}\n".encode())
    connection.detach()  # open until the process is gone
    return code


if __name__ == "__main__":
    sys.exit(main())
