"""Keeping two commands from writing to one destination at once."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wukong_reader.errors import InputError

LOCK = ".wukong-lock"


@contextmanager
def locked(destination: Path, wait: bool = False) -> Iterator[None]:
    """Hold the lock of a folder or a file. It is released with the process, however that ends.

    If another process holds it, this one is refused, unless it is to `wait`.
    """
    path = destination / LOCK if destination.is_dir() else destination.with_name(f".{destination.name}{LOCK}")
    while True:
        with path.open("ab") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise InputError(destination, "another `wukong` command is writing to it") from None
            except OSError:
                pass  # Some network file systems have no locks.
            if _is_at(path, file.fileno()):  # The last holder may have removed the file since we opened it.
                try:
                    yield
                finally:
                    path.unlink(missing_ok=True)
                return


def _is_at(path: Path, descriptor: int) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    return False
