"""Which files of a watched folder have been taken in. Only checksums are kept, so a deleted document leaves no name."""

import hashlib
import os

from wukong_reader.store.database import Database


class Watched:
    """A file counts as another once its size or its time has changed."""

    def __init__(self, database: Database) -> None:
        self._database = database
        with database.reading() as db:
            self._keys = {key for (key,) in db.execute("SELECT key FROM watched")}

    def has(self, path: str, status: os.stat_result) -> bool:
        return _key(path, status) in self._keys

    def add(self, path: str, status: os.stat_result) -> None:
        key = _key(path, status)
        with self._database.writing() as db:
            db.execute("INSERT OR IGNORE INTO watched VALUES (?)", [key])
        self._keys.add(key)


def _key(path: str, status: os.stat_result) -> bytes:
    return hashlib.blake2b(os.fsencode(f"{status.st_size} {status.st_mtime_ns} {path}"), digest_size=16).digest()
