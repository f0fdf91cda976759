"""Keeping a long file's pages in memory with their words compressed until they are needed."""

import json
import zlib
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import overload

from wukong_reader.page import Page, Word
from wukong_reader.system import heartbeat

MAX_PLAIN_PAGES = 16


def keep_pages(pages: Iterable[Page]) -> Sequence[Page]:
    """Collect the pages in a tuple or, if there are so many that their words take much memory, in `PackedPages`."""
    rest = iter(pages)
    first = tuple(islice(rest, MAX_PLAIN_PAGES + 1))
    return first if len(first) <= MAX_PLAIN_PAGES else PackedPages(chain(first, rest))


class PackedPages(Sequence[Page]):
    """A sequence of pages whose words are compressed to about a tenth. It returns pages equal to those put in."""

    def __init__(self, pages: Iterable[Page]) -> None:
        self._pages = [(replace(page, words=()), *_compress(page.words)) for page in pages]

    def __len__(self) -> int:
        return len(self._pages)

    @overload
    def __getitem__(self, index: int) -> Page: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[Page, ...]: ...

    def __getitem__(self, index: int | slice) -> Page | tuple[Page, ...]:
        if isinstance(index, slice):
            return tuple(self[position] for position in range(len(self))[index])
        heartbeat.beat()  # Every stage takes a long file's pages from here.
        page, texts, boxes = self._pages[index]
        return replace(page, words=tuple(_decompress(texts, boxes)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, PackedPages | tuple):
            return NotImplemented
        return len(self) == len(other) and all(mine == theirs for mine, theirs in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return f"<{len(self)} pages>"


def _compress(words: Sequence[Word]) -> tuple[bytes, bytes]:
    texts = json.dumps([[word.text for word in words], [word.line for word in words]])
    boxes = array("d", (value for word in words for value in word.box))
    return zlib.compress(texts.encode()), zlib.compress(boxes)


def _decompress(texts: bytes, boxes: bytes) -> Iterator[Word]:
    values = array("d", zlib.decompress(boxes))
    corners = zip(values[0::4], values[1::4], values[2::4], values[3::4], strict=True)
    strings, lines = json.loads(zlib.decompress(texts))
    return map(Word, strings, corners, lines)
