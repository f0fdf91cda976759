"""Putting a file into the store. Of a mail, an archive or a portfolio, only the members are ever written."""

import asyncio
import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from wukong_reader.serve.unpacking import Unpacked
from wukong_reader.serve.uploads import MAX_NAME_LENGTH, Upload
from wukong_reader.serve.workers import Workers
from wukong_reader.store.documents import Store
from wukong_reader.store.records import Summary


class Taken(NamedTuple):
    """There is one of the `entries` for the file, or for each member if it `is_container`."""

    entries: list[Summary]
    is_new: bool
    is_container: bool


class Intake:
    """Each member is known by its own bytes. So after a kill, taking the file again adds just the missing ones."""

    def __init__(self, store: Store, workers: Workers, max_bytes: int) -> None:
        self._store = store
        self._workers = workers
        self._max_bytes = max_bytes

    async def take(self, upload: Upload, person: str | None = None) -> Taken:
        """Return once all of the file is on disk."""
        members = await self._workers.unpack(upload.content, upload.name, self._max_bytes)
        files = members or [Unpacked(upload.name, upload.content)]
        added = await asyncio.to_thread(self._add, files, upload, person)
        return Taken([summary for summary, _ in added], any(is_new for _, is_new in added), members is not None)

    def _add(self, files: Sequence[Unpacked], upload: Upload, person: str | None) -> list[tuple[Summary, bool]]:
        checksum = hashlib.sha256(upload.content).hexdigest()
        added = []
        for place, file in enumerate(files):
            name = _shortened(file.name)
            if file.cause is None:
                added.append(self._store.add(name, file.content, upload.ocr, person, upload.questions))
            else:
                added.append(self._store.refuse(name, 0, file.cause, person, key=f"{checksum}/{place}"))
        return added


def _shortened(name: str) -> str:
    """A long name keeps its start, which is the container's, and its end, which has the suffix."""
    return name if len(name) <= 2 * MAX_NAME_LENGTH else f"{name[:MAX_NAME_LENGTH]}…{name[1 - MAX_NAME_LENGTH :]}"
