"""Random access to the pages of a packed corpus."""

import operator
import os
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

from wukong_reader.datasets.corpus.labelled import decode_labels
from wukong_reader.datasets.corpus.manifest import JOB, MANIFEST, Manifest
from wukong_reader.datasets.corpus.offsets import read_record
from wukong_reader.datasets.corpus.records import Decoded, decode
from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.errors import InputError, ModelError
from wukong_reader.page import Document, Page


def is_corpus(path: str | Path) -> bool:
    """Return whether `pack` has written to this folder, even if it has not finished."""
    return any(os.path.isfile(Path(path, name)) for name in (MANIFEST, JOB))  # noqa: PTH113 (it never raises)


class Corpus:
    """A sequence of upright pages, in the order of their files. It holds no file open, and is thread-safe.

    `digest` identifies the content, wherever the folder lies. `text_sources` says where the pages' words came from.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path).absolute()
        if not is_corpus(path):
            raise ModelError(f"{path}: is not a packed corpus: it has no {MANIFEST}")
        manifest = Manifest.of_finished(Path(path))
        if not manifest.shards:
            raise ModelError(f"{path}: holds no pages: every one was empty, excluded or unreadable")
        for shard in manifest.shards:
            shard.check(self.path)
        self.image_size: int = manifest.image_size
        self._whole_images = bool(manifest.labelled and manifest.labelled.whole_images)
        self.text_sources: list[str] = manifest.text_sources
        self.digest: str = manifest.digest
        self._names = [shard.name for shard in manifest.shards]
        self._shard_starts = [0, *accumulate(shard.pages for shard in manifest.shards)]

    def __len__(self) -> int:
        return self._shard_starts[-1]

    def __getitem__(self, index: int) -> Page:
        return self._read(index).page.upright()

    def name(self, index: int) -> str:
        """Return the page's file and number, such as `scans/1994/memo.tif#2`, which is valid in an `--exclude` list."""
        return self._read(index).name

    def document(self, first: int, pages: int) -> Document:
        """Return a packed data set's document, whose pages start at the index `first`, as it was loaded."""
        records = [self._read(index) for index in range(first, first + pages)]
        return decode_labels(records[0].labels, keep_pages(record.page for record in records))

    def check_image_size(self, size: int) -> None:
        if self.image_size < size and not self._whole_images:
            raise InputError(self.path, f"was packed at {self.image_size} pixels; pack it with --image-size {size}")

    def _read(self, index: int) -> Decoded:
        if not -len(self) <= index < len(self):
            raise IndexError(f"{self.path} has {len(self)} pages, and none at index {index}")
        index = operator.index(index) % len(self)
        shard = bisect_right(self._shard_starts, index) - 1
        return decode(*read_record(self.path, self._names[shard], index - self._shard_starts[shard]))
