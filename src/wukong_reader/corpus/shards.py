"""Writing one MindRecord shard, and reading any one of its records.

`MindDataset[i]` loads a shard's whole index when it opens it, and a global shuffle over thousands of shards opens one
for nearly every page. So each shard has a table of where its records lie, and reading one takes two small reads.
"""

import hashlib
import os
import shutil
import sqlite3
import struct
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from wukong_reader.corpus.manifest import DATA, DATABASE, OFFSETS, Shard, damaged, unreadable
from wukong_reader.corpus.records import Record
from wukong_reader.errors import ModelError

SCHEMA = {"name": {"type": "string"}, "image": {"type": "bytes"}, "page": {"type": "bytes"}}
_ENTRY = struct.Struct("<QIII")  # where the image starts, its length, the page's length, their checksum
_PREFIX = 8  # MindRecord puts a length before each row, and before each of its byte fields in the order of their names
_ROWS_PER_WRITE = 64


class _Row(NamedTuple):
    name: str
    image_bytes: int
    page_bytes: int
    checksum: int


def write_shard(folder: Path, name: str, records: Iterable[Record]) -> Shard:
    """Write the shard's files in place, since MindRecord cannot be renamed, and read every record back."""
    rows: list[_Row] = []
    digest = hashlib.sha256()
    paths = {suffix: folder / (name + suffix) for suffix in (DATA, DATABASE, OFFSETS)}
    # MindRecord wants its block sizes before the first row, and a shard of long PDFs may not fit in memory.
    with TemporaryFile(dir=folder) as spool:
        for record in records:
            checksum = _checksum(len(rows), record.image, record.page)
            rows.append(_Row(record.name, len(record.image), len(record.page), checksum))
            for part in (record.image, record.page):
                spool.write(part)
                digest.update(part)
        if not rows:
            return Shard(name=name, pages=0, digest=digest.hexdigest(), sizes={})
        header, block = _block_sizes(rows)
        spool.seek(0)
        _write_mindrecord(paths[DATA], rows, spool, header, block)
    starts = _starts(paths[DATABASE], header, block)
    paths[OFFSETS].write_bytes(b"".join(_ENTRY.pack(start, *row[1:]) for start, row in zip(starts, rows, strict=True)))
    for path in paths.values():
        shutil.copymode(paths[OFFSETS], path)  # MindSpore makes its files private, whatever the umask
        with path.open("rb") as written:
            os.fsync(written.fileno())
    for row in range(len(rows)):
        read_record(folder, name, row)
    sizes = {suffix: path.stat().st_size for suffix, path in paths.items()}
    return Shard(name=name, pages=len(rows), digest=digest.hexdigest(), sizes=sizes)


def read_record(folder: Path, name: str, row: int) -> tuple[bytes, bytes]:
    """A record's page and image. No file stays open and nothing is shared, so any thread may call it."""
    start, image_bytes, page_bytes, checksum = _ENTRY.unpack(
        _read(folder / (name + OFFSETS), row * _ENTRY.size, _ENTRY.size)
    )
    path = folder / (name + DATA)
    content = _read(path, start, image_bytes + _PREFIX + page_bytes)
    image, page = content[:image_bytes], content[image_bytes + _PREFIX :]
    if not page or _checksum(row, image, page) != checksum:
        raise damaged(path, f"record {row} does not match its checksum")
    return page, image


def _checksum(row: int, image: bytes, page: bytes) -> int:
    return zlib.crc32(page, zlib.crc32(image, row))


def _read(path: Path, start: int, count: int) -> bytes:
    try:
        with path.open("rb", buffering=0) as stream:
            if start + count > os.fstat(stream.fileno()).st_size:
                raise damaged(path, "a record lies beyond its end")
            return os.pread(stream.fileno(), count, start)
    except OSError as error:
        raise unreadable(path, error) from error


def _block_sizes(rows: list[_Row]) -> tuple[int, int]:
    """The sizes of the header and of a block. MindSpore's defaults would pad even a tiny shard to 48 MB."""
    sizes = [4 * len(row.name) + row.image_bytes + row.page_bytes + 64 for row in rows]
    block = _power_of_two(max(4 * max(sizes), sum(sizes) // 64))
    blocks = 2 * sum(sizes) // block + 2
    return _power_of_two(4096 + 512 * blocks), block


def _power_of_two(least: int) -> int:
    """Within the range that MindRecord allows for both sizes."""
    return 1 << min(max(least.bit_length(), 15), 27)


def _write_mindrecord(path: Path, rows: list[_Row], spool: IO[bytes], header: int, block: int) -> None:
    from mindspore.mindrecord import FileWriter  # 400 MB that readers and workers do without

    try:
        writer = FileWriter(str(path), overwrite=True)
        writer.set_header_size(header)
        writer.set_page_size(block)
        writer.add_schema(SCHEMA, "Wukong-Reader pages")
        for first in range(0, len(rows), _ROWS_PER_WRITE):
            writer.write_raw_data(
                [
                    {"name": row.name, "image": spool.read(row.image_bytes), "page": spool.read(row.page_bytes)}
                    for row in rows[first : first + _ROWS_PER_WRITE]
                ]
            )
        writer.commit()
    except Exception as error:  # MindRecord's own exceptions and the native library's have no common base.
        cause = " ".join(str(error).replace("---", "").partition("- C++ Call Stack")[0].split())
        raise ModelError(f"{path}: cannot be written: {cause}") from error


def _starts(database: Path, header: int, block: int) -> Iterator[int]:
    """Where each row's first field begins, from MindRecord's own index."""
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?immutable=1", uri=True)) as index:
        for number, offset in index.execute("SELECT PAGE_ID_BLOB, PAGE_OFFSET_BLOB FROM INDEXES ORDER BY ROW_ID"):
            yield header + number * block + offset + 2 * _PREFIX
