"""Reading any one record of a shard, without MindSpore.

`MindDataset[i]` loads a shard's whole index when it opens it, and a global shuffle over thousands of shards opens one
for nearly every page. So each shard has a table of where its records lie, and reading one takes two small reads.
"""

import os
import struct
import zlib
from pathlib import Path

from wukong_reader.datasets.corpus.manifest import DATA, OFFSETS, damaged, unreadable

ENTRY = struct.Struct("<QIII")  # where the image starts, its length, the page's length, their checksum
PREFIX = 8  # MindRecord puts a length before each row, and before each of its byte fields in the order of their names


def read_record(folder: Path, name: str, row: int) -> tuple[bytes, bytes]:
    """Return a record's page and image. No file stays open and nothing is shared, so any thread may call it."""
    start, image_bytes, page_bytes, stored = ENTRY.unpack(
        _read(folder / (name + OFFSETS), row * ENTRY.size, ENTRY.size)
    )
    path = folder / (name + DATA)
    content = _read(path, start, image_bytes + PREFIX + page_bytes)
    image, page = content[:image_bytes], content[image_bytes + PREFIX :]
    if not page or checksum(row, image, page) != stored:
        raise damaged(path, f"record {row} does not match its checksum")
    return page, image


def checksum(row: int, image: bytes, page: bytes) -> int:
    return zlib.crc32(page, zlib.crc32(image, row))


def _read(path: Path, start: int, count: int) -> bytes:
    try:
        with path.open("rb", buffering=0) as stream:
            if start + count > os.fstat(stream.fileno()).st_size:
                raise damaged(path, "a record lies beyond its end")
            return os.pread(stream.fileno(), count, start)
    except OSError as error:
        raise unreadable(path, error) from error
