"""Taking in the files of a folder as they arrive. The folder is only ever read.

It is polled, since scanners write to network shares, and those send no events.
"""

import asyncio
import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from wukong_reader.documents.discovery import find_files
from wukong_reader.serve.background import Background
from wukong_reader.serve.intake import Intake
from wukong_reader.serve.options import ServerOptions
from wukong_reader.serve.uploads import Upload, plain_name
from wukong_reader.store.documents import Store
from wukong_reader.store.watched import Watched

# A file must have stayed the same for this long, by whether it ends as its format does.
SECONDS_IF_ENDED = 2
SECONDS_IF_UNKNOWN = 10
SECONDS_IF_CUT_OFF = 120

_SECONDS_BETWEEN_LOOKS = 1
_REST_FOR_A_LOOK = 10  # A large folder takes at most a tenth of the time.
_UNFINISHED = re.compile(r".*(\.(part|partial|filepart|crdownload|download|tmp|temp|!sync)|~)", re.IGNORECASE)
_SYSTEM_FOLDERS = ("lost+found", "$RECYCLE.BIN", "System Volume Information", "#recycle", "@eaDir")
_END_BYTES = 1024
_ENDINGS = {
    b"%PDF-": re.compile(rb"%%EOF[\s\0]*\Z"),
    b"\x89PNG": re.compile(rb"IEND\xaeB`\x82\Z"),
    b"\xff\xd8\xff": re.compile(rb"\xff\xd9\0*\Z"),
}


class _Sighting(NamedTuple):
    """A file has been in this `version` `since` some time."""

    version: tuple[int, ...]
    since: float


class Watcher(Background):
    when_failing = "the watched folder is not being read"

    def __init__(
        self,
        folder: Path,
        store: Store,
        intake: Intake,
        options: ServerOptions,
        on_added: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        super().__init__()
        self._folder = folder.resolve()
        self._store = store
        self._intake = intake
        self._options = options
        self._on_added = on_added
        self._clock = clock
        self._watched = Watched(store.database)
        self._sightings: dict[Path, _Sighting] = {}
        self._passed_over: dict[Path, tuple[int, ...]] = {}

    async def step(self) -> float:
        began = time.monotonic()
        ready = await asyncio.to_thread(self._ready)
        seconds_to_look = time.monotonic() - began
        for path, status in ready.items():
            counts = await asyncio.to_thread(self._store.counts)
            if self.stopping.is_set() or counts["queued"] >= self._options.max_queue:
                break
            await self._take(path, status)
            self._on_added()
        return max(_SECONDS_BETWEEN_LOOKS, _REST_FOR_A_LOOK * seconds_to_look)

    def _ready(self) -> dict[Path, os.stat_result]:
        """Return the new files that seem whole, and that `wukong read` would take for documents."""
        now = self._clock()
        earlier = self._sightings
        self._sightings = {}
        ready = {}
        for path, status in _files_under(self._folder):
            version = _version(status)
            if self._passed_over.get(path) == version or self._watched.has(self._relative(path), status):
                continue
            sighting = earlier.get(path)
            if sighting is None or sighting.version != version:
                sighting = _Sighting(version, now)
            self._sightings[path] = sighting
            unchanged = now - sighting.since
            if unchanged >= SECONDS_IF_ENDED and unchanged >= _seconds_needed(path, status.st_size):
                ready[path] = status
        documents = set(find_files([self._folder], with_unreadable=True)) if ready else set()
        self._passed_over |= {path: _version(status) for path, status in ready.items() if path not in documents}
        return {path: ready[path] for path in sorted(documents.intersection(ready))}

    async def _take(self, path: Path, status: os.stat_result) -> None:
        """The file is noted only once it is in the store. After a kill between the two, the store knows its bytes."""
        content = await asyncio.to_thread(self._content_to_take, path, status)
        if content is not None:
            await self._intake.take(Upload(plain_name(path.name), content, "auto", []))
            await asyncio.to_thread(self._watched.add, self._relative(path), status)

    def _content_to_take(self, path: Path, status: os.stat_result) -> bytes | None:
        if status.st_size > self._options.max_bytes:
            self._refuse(path, status, f"is over the limit of {self._options.max_upload:g} MB")
            return None
        try:
            return _content(path, status)
        except FileNotFoundError:
            return None
        except OSError as error:
            self._refuse(path, status, f"cannot be read: {error.strerror}")
            return None

    def _refuse(self, path: Path, status: os.stat_result, cause: str) -> None:
        """It is tried again once it or its permissions change, and at the next start, whose limit may be higher."""
        self._store.refuse(plain_name(path.name), status.st_size, cause)
        self._passed_over[path] = _version(status)

    def _relative(self, path: Path) -> str:
        return str(path.relative_to(self._folder))


def _files_under(folder: Path) -> Iterator[tuple[Path, os.stat_result]]:
    """Links are not followed, or whoever can write to the folder could show the clerks any file of the server's.

    A folder that cannot be listed is yielded itself, so that it fails as a file would.
    """
    with os.scandir(folder) as found:
        entries = [entry for entry in found if not entry.name.startswith(".") and entry.name not in _SYSTEM_FOLDERS]
    for entry in entries:
        try:
            status = entry.stat(follow_symlinks=False)
            is_folder = stat.S_ISDIR(status.st_mode)
            if is_folder and os.access(entry, os.R_OK | os.X_OK):
                yield from _files_under(Path(entry.path))
            elif is_folder or (stat.S_ISREG(status.st_mode) and not _UNFINISHED.fullmatch(entry.name)):
                yield Path(entry.path), status
        except FileNotFoundError:
            continue  # It has just been moved.


def _version(status: os.stat_result) -> tuple[int, ...]:
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _open(path: str, flags: int) -> int:
    """The file may have been replaced by a link or a pipe since it was listed."""
    return os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK)


def _content(path: Path, status: os.stat_result) -> bytes | None:
    """Return None if the file has changed since it had this status."""
    with open(path, "rb", opener=_open) as file:
        content = file.read(status.st_size)
        return content if _version(os.fstat(file.fileno())) == _version(status) else None


def _seconds_needed(path: Path, size: int) -> float:
    """Windows makes a copy at its full size first, and then fills it. Until then it ends in zeros."""
    try:
        with open(path, "rb", opener=_open) as file:
            start = file.read(8)
            file.seek(max(size - _END_BYTES, 0))
            end = file.read(_END_BYTES)
    except OSError:
        return SECONDS_IF_UNKNOWN
    for magic, ending in _ENDINGS.items():
        if start.startswith(magic):
            return SECONDS_IF_ENDED if ending.search(end) else SECONDS_IF_CUT_OFF
    return SECONDS_IF_UNKNOWN if end.strip(b"\0") else SECONDS_IF_CUT_OFF
