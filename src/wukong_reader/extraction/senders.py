"""Telling whether two documents are of one sender, or at least of one layout, by their first pages.

A page's signature is the set of its words, each with the quarter of the page's width in which it starts. Stored
models hold signatures, so a change needs a new version of their acceptance.
"""

import re
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from wukong_reader.page import Document

COLUMNS = 4
# Two signatures with this cosine are of one sender. Real invoices of two senders nearly always have less.
MIN_LIKENESS = 1 / 3
_BLANK = np.zeros(1, np.uint32)
_BLOCK = 512  # documents compared with all others at a time
_WORD = re.compile(r"[^\W\d_]{2,}|[^\W\d_\x00-\u2fff]")  # One Chinese character is a word.


def signature(document: Document) -> np.ndarray:
    """Return the distinct hashes of the first page that has words, in ascending order."""
    page = next((page.upright() for page in document.pages if page.words), None)
    if page is None:
        return np.zeros(0, np.uint32)
    left = min(word.box[0] for word in page.words)
    width = max(max(word.box[2] for word in page.words) - left, 1e-6)
    hashes: set[int] = set()
    for word in page.words:
        column = int(COLUMNS * (word.box[0] - left) / width)
        hashes.update(_hashed(text, column) for text in _WORD.findall(word.text.casefold()))
    return np.array(sorted(hashes), np.uint32)


def _hashed(word: str, column: int) -> int:
    return zlib.crc32(f"{word} {column}".encode(errors="replace"))


@dataclass(frozen=True)
class Signatures:
    """The signatures of N documents, whose `sizes` [N] say how many of the joined `hashes` each has."""

    hashes: np.ndarray
    sizes: np.ndarray

    @classmethod
    def of(cls, documents: Sequence[Document]) -> Self:
        return cls.joined([signature(document) for document in documents])

    @classmethod
    def joined(cls, signatures: Sequence[np.ndarray]) -> Self:
        return cls(np.concatenate([np.zeros(0, np.uint32), *signatures]), np.array(list(map(len, signatures)), int))

    def __add__(self, other: Self) -> "Signatures":
        return Signatures(np.concatenate([self.hashes, other.hashes]), np.concatenate([self.sizes, other.sizes]))

    def only(self, kept: np.ndarray) -> "Signatures":
        """Return those of the documents that `kept` [N] marks."""
        return Signatures(self.hashes[np.repeat(kept, self.sizes)], self.sizes[kept])

    def blanked(self, documents: Collection[int]) -> "Signatures":
        """Give these documents a signature that is like no page's. The others keep their places."""
        signatures = np.split(self.hashes, np.cumsum(self.sizes)[:-1]) if len(self.sizes) else []
        return Signatures.joined([_BLANK if index in documents else own for index, own in enumerate(signatures)])

    def knows(self, document: Document) -> bool:
        """Say whether one of these documents is of the same sender."""
        return bool(len(self.sizes)) and self.likeness(document) >= MIN_LIKENESS

    def likeness(self, document: Document) -> float:
        """Return the cosine between a document's signature and the nearest of these."""
        return float(self.likenesses(document).max(initial=0))

    def likenesses(self, document: Document) -> np.ndarray:
        return self.likenesses_to(signature(document))

    def likenesses_to(self, wanted: np.ndarray) -> np.ndarray:
        """Return the cosine [N] between a signature and each of these."""
        hashes, owners = self._by_hash
        ranges = map(slice, hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right"))
        matches = np.concatenate([owners[:0], *(owners[found] for found in ranges)])
        shared = np.bincount(matches, minlength=len(self.sizes))
        return _cosines(shared, self.sizes, len(wanted))

    def holders(self, text: str, among: np.ndarray) -> list[int]:
        """Count for each word of a text the documents that have it, of those that `among` [N] marks."""
        hashes, owners = self._by_hash
        counts = []
        for word in _WORD.findall(text.casefold()):
            wanted = np.array([_hashed(word, column) for column in range(COLUMNS)], np.uint32)
            ranges = map(slice, hashes.searchsorted(wanted), hashes.searchsorted(wanted, "right"))
            counts.append(int(among[np.unique(np.concatenate([owners[found] for found in ranges]))].sum()))
        return counts

    @cached_property
    def _by_hash(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.hashes)
        return self.hashes[order], np.repeat(np.arange(len(self.sizes), dtype=np.int32), self.sizes)[order]

    def senders(self) -> np.ndarray:
        """Number each document's sender, [N]. Documents that a chain of likenesses joins have one number."""
        from scipy.sparse import csr_array  # Reading imports this module, and has no SciPy.

        columns = np.unique(self.hashes, return_inverse=True)[1]
        starts = np.append(0, np.cumsum(self.sizes))
        shape = (len(self.sizes), columns.max(initial=0) + 1)
        terms = csr_array((np.ones(len(columns), np.float32), columns, starts), shape)
        sender = np.arange(len(self.sizes))
        for start in range(0, len(sender), _BLOCK):
            block = slice(start, start + _BLOCK)
            shared = (terms[block] @ terms.T).toarray()
            are_alike = _cosines(shared, self.sizes[block, None], self.sizes) >= MIN_LIKENESS
            for index, is_alike in enumerate(are_alike, start):
                is_joined = np.zeros(len(sender), bool)
                is_joined[sender[is_alike]] = True
                sender[is_joined[sender]] = sender[index]
        return np.unique(sender, return_inverse=True)[1]


def _cosines(shared: np.ndarray, sizes: np.ndarray, other_sizes: np.ndarray | int) -> np.ndarray:
    """Pages with no words but figures have empty signatures, and are like each other alone."""
    both_empty = (sizes == 0) & (other_sizes == 0)
    return both_empty + shared / np.sqrt(np.maximum(sizes * other_sizes, 1))
