"""When the OCR cache may keep the text of a user's scans, for how long, and from whom it is hidden."""

import os
import stat
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wukong_reader.documents.ocr.cache_limit import entries, size_limit, subfolders
from wukong_reader.system.cache import cache_folder

# Workers inherit the environment, so they follow their command.
KEEP_VARIABLE = "WUKONG_OCR_CACHE_KEEP"
_DAY_NS = 86_400 * 10**9
LIFETIME_NS = 14 * _DAY_NS
_OTHERS = stat.S_IRWXG | stat.S_IRWXO


@contextmanager
def keeping_ocr() -> Iterator[None]:
    """Let the OCR's results be written, for work that reads the same pages again. This is a decorator too."""
    if os.environ.get(KEEP_VARIABLE):  # The user has chosen, or an outer block has.
        yield
        return
    tidy(at_once=True)
    os.environ[KEEP_VARIABLE] = "yes"
    try:
        yield
    finally:
        os.environ.pop(KEEP_VARIABLE, None)


def is_keeping() -> bool:
    return os.environ.get(KEEP_VARIABLE, "").strip().lower() in ("yes", "true", "on", "1")


def has_expired(used_ns: int) -> bool:
    return time.time_ns() - used_ns > LIFETIME_NS


def make_private(folder: Path) -> None:
    """Create a folder that only its owner can enter, or make an existing one so. Another user's folder is an error."""
    folder.parent.mkdir(0o700, parents=True, exist_ok=True)
    folder.mkdir(0o700, exist_ok=True)
    _hide(folder)


def tidy(at_once: bool = False) -> None:
    """Delete the expired entries, and hide the rest from other users. Nothing is created.

    A full cache takes a moment to list, so this is done once a day, unless it is asked for or the folder lies open.
    """
    if not size_limit():
        return
    with suppress(OSError, RuntimeError):  # RuntimeError: the user has no home folder.
        folder = cache_folder("ocr")
        status = folder.stat()
        is_due = abs(time.time_ns() - status.st_mtime_ns) > _DAY_NS
        if not (at_once or is_due or status.st_mode & _OTHERS):
            return
        _hide(folder)
        os.utime(folder)
        for subfolder in subfolders(folder):
            with suppress(OSError):
                _hide(Path(subfolder))
        for entry in entries(folder):
            with suppress(OSError):
                if has_expired(entry.used):
                    Path(entry.path).unlink()
                elif entry.mode & _OTHERS:
                    _hide(Path(entry.path))


def _hide(path: Path) -> None:
    mode = stat.S_IMODE(path.stat().st_mode)
    if mode & _OTHERS:
        path.chmod(mode & ~_OTHERS)
