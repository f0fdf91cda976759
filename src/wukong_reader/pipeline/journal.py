"""The file beside `--out` that `--resume` goes on from. It is only added to, so a kill can tear only its end.

The first line is JSON, with the format's version and the job. Each entry is then a line of JSON and some bytes,
after a prefix with their length and checksum.
"""

import json
import os
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wukong_reader.errors import InputError
from wukong_reader.system.atomic import write_text
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 1
SUFFIX = ".resume"
_PREFIX = struct.Struct("<QI")

Facts = dict[str, Any]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("r+b")
        try:
            head = json.loads(self._file.readline())
            check_version(path, head.get("format_version"), FORMAT_VERSION)
            self.job: Facts = head["job"]
        except BaseException as error:
            self.close()
            if isinstance(error, ValueError | KeyError | AttributeError):
                raise InputError(path, "is damaged; give --overwrite in place of --resume to start again") from error
            raise
        self._end = self._file.tell()

    @classmethod
    def create(cls, path: Path, job: Facts) -> "Journal":
        write_text(path, json.dumps({"resumes": "wukong", "format_version": FORMAT_VERSION, "job": job}) + "\n")
        return cls(path)

    def entries(self) -> Iterator[tuple[int, Facts]]:
        """Yield each whole entry's place and facts. Call this once, before adding any."""
        while entry := self._read(self._end):
            place, self._end = self._end, self._file.tell()
            yield place, entry[0]

    def entry(self, place: int) -> tuple[Facts, bytes]:
        if not (entry := self._read(place)):
            raise InputError(self.path, "was changed while it was in use")
        return entry

    def add(self, facts: Facts, data: bytes = b"") -> None:
        """The entry is on the disk when this returns, so that not even a power cut leaves a result without one."""
        content = json.dumps(facts).encode() + b"\n" + data
        self._file.seek(self._end)
        self._file.truncate()
        self._file.writelines([_PREFIX.pack(len(content), zlib.crc32(content)), content])
        self._file.flush()
        os.fsync(self._file.fileno())
        self._end = self._file.tell()

    def close(self) -> None:
        self._file.close()

    def _read(self, place: int) -> tuple[Facts, bytes] | None:
        self._file.seek(place)
        prefix = self._file.read(_PREFIX.size)
        if len(prefix) < _PREFIX.size:
            return None
        size, checksum = _PREFIX.unpack(prefix)
        if not 0 < size <= os.fstat(self._file.fileno()).st_size - self._file.tell():
            return None
        content = self._file.read(size)
        if zlib.crc32(content) != checksum:
            return None
        facts, _, data = content.partition(b"\n")
        return json.loads(facts), data
