"""A large set's documents, each loaded when it is asked for, and what can be done to them without loading any.

Each function also takes the plain list that a small set gives.
"""

import hashlib
import os
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from wukong_reader.datasets.label_checks import MIN_EXAMPLES
from wukong_reader.datasets.skipped import MAX_SHARE, Skipped
from wukong_reader.documents.listed import Contents
from wukong_reader.errors import InputError
from wukong_reader.page import Document
from wukong_reader.system.progress import tracked

SAMPLED = 500
MAX_DAMAGED_IN_SAMPLE = 20  # A set within the limit of 1% passes this less than once in ten million.


@dataclass(frozen=True, eq=False)
class Streamed(Sequence[Document]):
    """Indexing raises the `InputError` of a damaged file. Iterating skips the file, and counts it."""

    files: Sequence[str]
    contents: Sequence[Contents]
    load: Callable[[int], Document]
    skipped: Skipped

    def __len__(self) -> int:
        return len(self.files)

    def __getitem__(self, index: int) -> Document:  # type: ignore[override]
        return self.load(range(len(self))[index])

    def __iter__(self) -> Iterator[Document]:
        for index in tracked(range(len(self)), "loading"):
            yield from self._unless_damaged(index)

    def _unless_damaged(self, index: int) -> list[Document]:
        with self.skipped.on_error():
            return [self[index]]
        return []

    @cached_property
    def digest(self) -> str:
        """Identify the files and their labels, wherever the set lies."""
        digest = hashlib.sha256()
        for file, it in zip(self.files, self.contents, strict=True):
            digest.update(repr((os.path.basename(file), it.whole_labels, it.entities, it.questions)).encode())  # noqa: PTH119
        return digest.hexdigest()

    def sample(self, count: int) -> list[Document]:
        """Load `count` random documents, a few with each label, and those with the most regions and questions."""
        drawn = np.random.default_rng(0).permutation(len(self))[:count].tolist()
        found = {index: self._unless_damaged(index) for index in tracked(drawn, "sampling")}
        damaged = [index for index, documents in found.items() if not documents]
        if len(damaged) > MAX_DAMAGED_IN_SAMPLE:
            cause = f"is one of {len(damaged)} files in a sample of {len(drawn)} that cannot be read"
            raise InputError(self.files[damaged[0]], f"{cause}, and only {MAX_SHARE:.0%} may be skipped")
        for size in (lambda index: len(self.contents[index].regions), lambda index: self.contents[index].questions):
            largest = max(range(len(self)), key=size)
            found[largest] = self._unless_damaged(largest)
        seen: Counter[str] = Counter()
        for index, contents in enumerate(self.contents):
            names = {*contents.whole_labels, *contents.entities}
            if any(seen[name] < MIN_EXAMPLES for name in names):
                found[index] = self._unless_damaged(index)
                seen.update(names if found[index] else ())
        return [document for documents in found.values() for document in documents]


def sample(documents: Sequence[Document], count: int = SAMPLED) -> list[Document]:
    """Return loaded documents that stand for all, and have every label."""
    return documents.sample(count) if isinstance(documents, Streamed) and documents else list(documents)


def file_names(documents: Sequence[Document]) -> Sequence[str]:
    return documents.files if isinstance(documents, Streamed) else [document.file for document in documents]


def contents_of(documents: Sequence[Document]) -> Sequence[Contents]:
    return documents.contents if isinstance(documents, Streamed) else [Contents.of(it) for it in documents]


def page_counts(documents: Sequence[Document]) -> np.ndarray:
    """A file that has not been opened counts as one page."""
    return np.array([contents.pages or 1 for contents in contents_of(documents)], int)


def subset(documents: Sequence[Document], indices: Sequence[int]) -> Sequence[Document]:
    if not isinstance(documents, Streamed):
        return [documents[index] for index in indices]
    files, contents = [documents.files[it] for it in indices], [documents.contents[it] for it in indices]
    return Streamed(files, contents, lambda index: documents[indices[index]], documents.skipped)


def mapped(documents: Sequence[Document], change: Callable[[list[Document]], list[Document]]) -> Sequence[Document]:
    """Apply `change` to a list at once, and to streamed documents one at a time as they are loaded."""
    if not isinstance(documents, Streamed):
        return change(list(documents))
    return replace(documents, load=lambda index: change([documents[index]])[0])


def joined(parts: Sequence[Sequence[Document]]) -> Sequence[Document]:
    parts = [part for part in parts if part]
    streamed = next((part for part in parts if isinstance(part, Streamed)), None)
    if streamed is None:
        return [document for part in parts for document in part]
    if len(parts) == 1:
        return streamed
    starts = [0, *accumulate(map(len, parts))]

    def load(index: int) -> Document:
        part = bisect_right(starts, index) - 1
        return parts[part][index - starts[part]]

    files = [file for part in parts for file in file_names(part)]
    return Streamed(files, [it for part in parts for it in contents_of(part)], load, streamed.skipped)
