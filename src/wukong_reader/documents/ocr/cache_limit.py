"""The OCR cache's size limit, and evicting the least recently used entries to keep to it.

A counter file holds the cache's size, so the folder is listed only when it is full or the counter is missing.
"""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from wukong_reader.errors import SettingsError

VARIABLE = "WUKONG_OCR_CACHE_LIMIT"
DEFAULT = "1GB"
# Eviction frees a tenth of the limit, so that many stores share the cost of one listing.
KEPT_SHARE = 0.9
_BLOCK = 4096
_UNITS = {"kb": 10**3, "mb": 10**6, "gb": 10**9, "tb": 10**12}
_SIZE = re.compile(rf"([0-9]{{1,15}}(?:\.[0-9]+)?) *({'|'.join(_UNITS)})")
_SUBFOLDER = re.compile(r"[0-9a-f]{2}")
# A process that is killed while it writes leaves a temporary file, which holds text too.
_OUR_FILE = re.compile(r"[0-9a-f]{64}\.json|\.[0-9a-f]{32}\.tmp")
_COUNTER_DIGITS = 20


class Entry(NamedTuple):
    used: int
    size: int
    path: str
    mode: int


def size_limit() -> int:
    """Return the limit in bytes, which is 0 if the cache is off."""
    given = os.environ.get(VARIABLE) or DEFAULT
    text = given.strip().lower()
    if text in ("off", "0"):
        return 0
    if not (size := _SIZE.fullmatch(text)):
        raise SettingsError(f"{VARIABLE}: {given!r} is neither a size, such as 500MB or 2GB, nor off")
    return round(float(size[1]) * _UNITS[size[2]])


def size_on_disk(length: int) -> int:
    """Entries are small, so the unused part of a file's last block matters."""
    return max(-(-length // _BLOCK), 1) * _BLOCK


@contextmanager
def counted(folder: Path, size: int, limit: int) -> Iterator[None]:
    """Count the entry of `size` bytes that the block writes, and then evict others if the cache is over its limit.

    The counter is opened first, so that nothing is written where it cannot be counted. It is locked last, so that
    processes do not wait for each other's writes. A replaced entry counts twice until the next listing.
    """
    counter = os.open(folder / f".size-{os.getuid()}", os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o600)
    try:
        yield
        with suppress(OSError):  # Where a file system has no locks, the next listing corrects a lost update.
            fcntl.flock(counter, fcntl.LOCK_EX)
        stored = os.pread(counter, _COUNTER_DIGITS, 0)
        total = int(stored) + size if len(stored) == _COUNTER_DIGITS and stored.isdigit() else None
        if total is None or total > limit:
            total = _evict(folder, round(limit * KEPT_SHARE))
        # The lock belongs to this file, so it is changed in place. A damaged counter only costs a listing.
        os.pwrite(counter, b"%0*d" % (_COUNTER_DIGITS, total), 0)
    finally:
        os.close(counter)


def _evict(folder: Path, room: int) -> int:
    """Delete the least recently used entries until the others fit in `room` bytes, and return the size of those."""
    by_use = sorted(entries(folder), reverse=True)
    total = sum(entry.size for entry in by_use)
    while total > room:
        oldest = by_use.pop()
        total -= oldest.size  # One that cannot be deleted is not counted, or every store would list the folder.
        with suppress(OSError):
            Path(oldest.path).unlink()
    return total


def entries(folder: Path) -> Iterator[Entry]:
    """Yield the files that are named as ours. No link is followed, and what is deleted meanwhile is skipped."""
    for subfolder in subfolders(folder):
        for file in _listed(subfolder.path, _OUR_FILE):
            with suppress(OSError):
                if file.is_file(follow_symlinks=False) and file.name.startswith((subfolder.name, ".")):
                    status = file.stat()
                    yield Entry(status.st_mtime_ns, size_on_disk(status.st_size), file.path, status.st_mode)


def subfolders(folder: Path) -> list[os.DirEntry[str]]:
    return [item for item in _listed(folder, _SUBFOLDER) if item.is_dir(follow_symlinks=False)]


def _listed(folder: Path | str, name: re.Pattern[str]) -> list[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as listing:
        return [item for item in listing if name.fullmatch(item.name)]
    return []
