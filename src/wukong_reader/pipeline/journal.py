"""The file beside `--out` that `--resume` goes on from. It is only added to, so a kill can tear only its end.

The first line is JSON, with the format's version and the job. Each entry is then a line of JSON and some bytes,
after a prefix with their length and checksum. A result's bytes are its printed line and the two parts of its `Record`.
A file may have several results, whose entries follow each other.
"""

import json
import os
import shutil
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from wukong_reader.errors import InputError
from wukong_reader.pipeline.journal_version_1 import upgraded_entry, upgraded_job
from wukong_reader.system.atomic import replacing, write_text
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 3
SUFFIX = ".resume"
_PREFIX = struct.Struct("<QI")
_DAMAGED = "is damaged; give --overwrite in place of --resume to start again"

Facts = dict[str, Any]


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.open("r+b")
        try:
            head = json.loads(self._file.readline())
            check_version(path, head.get("format_version"), FORMAT_VERSION)
            self._version: int = head["format_version"]
            self.is_outdated = self._version < FORMAT_VERSION
            self.job: Facts = upgraded_job(head["job"]) if self._version == 1 else head["job"]
        except BaseException as error:
            self.close()
            if isinstance(error, ValueError | KeyError | AttributeError):
                raise InputError(path, _DAMAGED) from error
            raise
        self._start = self._end = self._file.tell()

    @classmethod
    def create(cls, path: Path, job: Facts) -> "Journal":
        write_text(path, _head(job))
        return cls(path)

    def entries(self) -> Iterator[tuple[int, Facts]]:
        """Yield each whole entry's place and facts. Go through them all before adding any."""
        self._end = self._start
        while entry := self._read(self._end):
            place = self._end
            self._end = self._file.tell()
            yield place, entry[0]

    def upgraded(self) -> "Journal":
        """Replace the file by one in the present format, and open that. A kill leaves the old one as it was."""
        with replacing(self.path) as temporary, temporary.open("wb") as file:
            shutil.copymode(self.path, temporary)
            file.write(_head(self.job).encode())
            for place, _ in self.entries():
                try:
                    entry = self.entry(place)
                    file.write(_framed(*(upgraded_entry(*entry) if self._version == 1 else entry)))
                except (zlib.error, ValueError, LookupError, TypeError, AttributeError) as error:
                    raise InputError(self.path, _DAMAGED) from error
        self.close()
        return Journal(self.path)

    def entry(self, place: int) -> tuple[Facts, bytes]:
        if not (entry := self._read(place)):
            raise InputError(self.path, "was changed while it was in use")
        return entry

    def add(self, facts: Facts, data: bytes = b"") -> None:
        """The entry is on the disk when this returns, so that not even a power cut leaves a result without one."""
        self._file.seek(self._end)
        self._file.truncate()
        self._file.write(_framed(facts, data))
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
        return _with_one_result(json.loads(facts)) if self.is_outdated else json.loads(facts), data


def _with_one_result(facts: Facts) -> Facts:
    """Before version 3, a file had one result of its own name, and a failed one was never given again."""
    if "file" not in facts:
        return facts
    return facts | {"name": facts["file"], "first": True, "last": True, "error": None}


def _head(job: Facts) -> str:
    return json.dumps({"resumes": "wukong", "format_version": FORMAT_VERSION, "job": job}) + "\n"


def _framed(facts: Facts, data: bytes) -> bytes:
    content = json.dumps(facts).encode() + b"\n" + data
    return _PREFIX.pack(len(content), zlib.crc32(content)) + content
