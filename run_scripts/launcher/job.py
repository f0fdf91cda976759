"""The job's settings, read from the arguments of `wukong train` and the environment, and helpers for both launchers."""

import argparse
import contextlib
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.networks.engine.recipe import parse_assignment, resolve_profile
from wukong_reader.settings import Profile

DEFAULT_PORT = 8118  # msrun's own
# With this variable set, a node reads these two commands from standard input. End of input means SAVE_AND_STOP.
LIFELINE = "WUKONG_LIFELINE"
SAVE_AND_STOP, STOP_AT_ONCE = b"s", b"k"


@dataclass(frozen=True)
class Job:
    arguments: list[str]
    ranks: int
    ranks_per_node: int
    on_ascend: bool
    logs: Path
    command: str = "train"

    @property
    def nodes(self) -> int:
        return self.ranks // self.ranks_per_node


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise SettingsError(f"{message}; the launcher takes the arguments of `wukong train`")


def read_profile(arguments: list[str]) -> Profile:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile")
    parser.add_argument("--set", action="append", default=[])
    given, _ = parser.parse_known_args(arguments)
    return resolve_profile(given.profile, dict(map(parse_assignment, given.set)))


def read_job(arguments: list[str]) -> Job:
    parser = _Parser(add_help=False, allow_abbrev=False)
    parser.add_argument("--out", required=True, type=Path)
    parser.add_argument("--profile", required=True)
    given, _ = parser.parse_known_args(arguments)
    profile = read_profile(arguments)
    if profile.ranks is None or profile.ranks == 1:
        raise SettingsError(f"{given.profile}: needs `ranks` above 1; for one device use run_standalone_train.sh")
    per_node = profile.ranks_per_node or profile.ranks
    if profile.ranks % per_node:
        raise SettingsError(f"{given.profile}: ranks ({profile.ranks}) is no multiple of ranks_per_node ({per_node})")
    # The logs go beside the model's folder, since training needs that folder to be empty.
    logs = Path(os.environ.get("LOG_DIR") or f"{given.out.resolve()}.logs").absolute()
    return Job(arguments, profile.ranks, per_node, profile.device == "ascend", logs)


def number(variable: str, default: int, allowed: range) -> int:
    text = os.environ.get(variable) or str(default)
    if not text.isdecimal() or int(text) not in allowed:
        raise SettingsError(f"{variable}={text}: expected a whole number from {allowed[0]} to {allowed[-1]}")
    return int(text)


def master_port() -> int:
    return number("MASTER_PORT", DEFAULT_PORT, range(1024, 65536))


def stop_timeout() -> int:
    """Return the seconds that the ranks get to finish their step and write the checkpoint."""
    return number("STOP_TIMEOUT", 600, range(86401))


def is_dry_run() -> bool:
    return os.environ.get("DRY_RUN", "") not in ("", "0")


class StopRequest:
    """Records signals as training does: one asks for a checkpoint and a stop, and a second Ctrl-C stops at once."""

    def __init__(self) -> None:
        self.asked = self.at_once = False
        signal.signal(signal.SIGTERM, self._note)
        signal.signal(signal.SIGINT, self._note)
        if signal.getsignal(signal.SIGHUP) is not signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, self._note)

    def _note(self, received: int, _: object) -> None:
        self.at_once |= self.asked and received == signal.SIGINT
        self.asked = True


def show(text: bytes) -> None:
    """Write to standard error, ignoring failures: a closed terminal or connection must not cost the checkpoint."""
    with contextlib.suppress(OSError):
        while text:
            text = text[os.write(2, text) :]


def say(line: str) -> None:
    show(f"{line}\n".encode(errors="backslashreplace"))


def launch(main: Callable[[list[str]], int], command: str = "train") -> NoReturn:
    """Runs `main` with the help, the error lines and the exit codes of that `wukong` command."""
    if "--help" in sys.argv:
        os.execv(sys.executable, [sys.executable, "-P", "-m", "wukong_reader", command, "--help"])
    try:
        sys.exit(main(sys.argv[1:]))
    except WukongError as error:
        say(f"error: {error}")
        sys.exit(2 if isinstance(error, SettingsError) else 1)
    except OSError as error:
        say(f"error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")
        sys.exit(1)
