"""Writing one MindRecord shard, with the table of where its records lie."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path

from wukong_reader.datasets.corpus.manifest import DATA, DATABASE, OFFSETS, Shard
from wukong_reader.datasets.corpus.offsets import ENTRY, PREFIX, checksum, read_record
from wukong_reader.datasets.corpus.records import MAX_PAGE_BYTES, Record
from wukong_reader.errors import ModelError

SCHEMA = {"name": {"type": "string"}, "image": {"type": "bytes"}, "page": {"type": "bytes"}}
_ROWS_PER_WRITE = 64
# MindDataset opens shards together only if their header and block sizes agree, so neither follows a shard's content.
# MindSpore's defaults would pad even a tiny shard to 48 MB.
_HEADER_BYTES = 1 << 21
_MAX_BLOCKS = _HEADER_BYTES // 256  # the header describes each block in under 256 bytes


def write_shard(folder: Path, name: str, records: Iterable[Record], image_size: int) -> Shard:
    """Write the shard's files in place, since MindRecord cannot be renamed, and read every record back."""
    rows: list[tuple[int, int, int]] = []
    digest = hashlib.sha256()
    paths = {suffix: folder / (name + suffix) for suffix in (DATA, DATABASE, OFFSETS)}
    block_bytes = 1 << (MAX_PAGE_BYTES + 4 * image_size**2).bit_length()

    def batches() -> Iterator[list[Record]]:
        remaining = iter(records)
        while batch := list(islice(remaining, _ROWS_PER_WRITE)):
            for record in batch:
                rows.append((len(record.image), len(record.page), checksum(len(rows), record.image, record.page)))
                digest.update(record.image + record.page)
            yield batch

    _write_mindrecord(paths[DATA], batches(), block_bytes)
    if not rows:
        return Shard(name=name, pages=0, digest=digest.hexdigest(), sizes={})
    starts = _row_offsets(paths[DATABASE], block_bytes)
    paths[OFFSETS].write_bytes(b"".join(ENTRY.pack(start, *row) for start, row in zip(starts, rows, strict=True)))
    for path in paths.values():
        shutil.copymode(paths[OFFSETS], path)  # MindSpore makes its files private, whatever the umask
        with path.open("rb") as written:
            os.fsync(written.fileno())
    for row in range(len(rows)):
        read_record(folder, name, row)
    sizes = {suffix: path.stat().st_size for suffix, path in paths.items()}
    return Shard(name=name, pages=len(rows), digest=digest.hexdigest(), sizes=sizes)


def _write_mindrecord(path: Path, batches: Iterator[list[Record]], block_bytes: int) -> None:
    first = next(batches, None)
    if first is None:
        return
    from mindspore.mindrecord import FileWriter  # It takes 400 MB, which readers and workers do not need.

    with _writing(path):
        writer = FileWriter(str(path), overwrite=True)
        writer.set_header_size(_HEADER_BYTES)
        writer.set_page_size(block_bytes)
        writer.add_schema(SCHEMA, "Wukong-Reader pages")
    for batch in chain([first], batches):
        _check_disk_space(path, sum(len(record.image) + len(record.page) for record in batch), block_bytes)
        with _writing(path):
            writer.write_raw_data([{field: getattr(record, field) for field in SCHEMA} for record in batch])
        if path.stat().st_size > _MAX_BLOCKS * block_bytes:
            raise ModelError(f"{path}: has grown too large for one shard; pack with a smaller --shard-size")
    with _writing(path):
        writer.commit()


def _check_disk_space(path: Path, content: int, block_bytes: int) -> None:
    """Refuse to write to a nearly full disk, since MindRecord's writer can crash the process when a write fails."""
    usage = shutil.disk_usage(path.parent)
    if usage.total and usage.free < _HEADER_BYTES + 2 * (content + block_bytes):  # some mounts report no size at all
        raise ModelError(f"{path}: the disk is full; make room, and repeat the command to go on")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # MindRecord's own exceptions and the native library's have no common base.
        cause = " ".join(str(error).replace("---", "").partition("- C++ Call Stack")[0].split())
        raise ModelError(f"{path}: cannot be written: {cause}") from error


def _row_offsets(database: Path, block_bytes: int) -> Iterator[int]:
    """Yield the byte offset of each row's first field, from MindRecord's own index."""
    with closing(sqlite3.connect(f"{database.absolute().as_uri()}?immutable=1", uri=True)) as index:
        for number, offset in index.execute("SELECT PAGE_ID_BLOB, PAGE_OFFSET_BLOB FROM INDEXES ORDER BY ROW_ID"):
            yield _HEADER_BYTES + number * block_bytes + offset + 2 * PREFIX
