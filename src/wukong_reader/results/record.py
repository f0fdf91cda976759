"""A result's exact form as bytes, which is what the journal and the store keep."""

import json
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple, Self

from wukong_reader.page import Document
from wukong_reader.results import Json, each_page_json, to_json
from wukong_reader.results.restoring import Draw, KeepPages, from_json

_CHUNK_BYTES = 2**14


class Record(NamedTuple):
    """Both parts are compressed JSON Lines. `pages` has a line for each page, and `head` one for all the rest.

    So a long file is never in memory as a whole, and the values can be restored without the pages.
    """

    head: bytes
    pages: bytes = b""

    @classmethod
    def of(cls, document: Document) -> Self:
        head = to_json(replace(document, pages=()), exact=True)
        pages = each_page_json(document, exact=True)
        return cls(compressed([_line(head)]), compressed(map(_line, pages)))

    def restore(self, draw: Draw | None = None, keep_pages: KeepPages = tuple) -> Document:
        head = json.loads(zlib.decompress(self.head))
        return from_json(head | {"pages": map(json.loads, decompressed_lines(self.pages))}, draw, keep_pages)


def _line(described: Json) -> bytes:
    return json.dumps(described, default=_plain_number).encode() + b"\n"


def _plain_number(numpy_number: Any) -> Any:
    return numpy_number.tolist()


def compressed(parts: Iterable[bytes]) -> bytes:
    compressor = zlib.compressobj(1)
    return b"".join([*map(compressor.compress, parts), compressor.flush()])


def decompressed(data: bytes) -> Iterator[bytes]:
    decompressor = zlib.decompressobj()
    for start in range(0, len(data), _CHUNK_BYTES):
        yield decompressor.decompress(data[start : start + _CHUNK_BYTES])


def decompressed_lines(data: bytes) -> Iterator[bytes]:
    rest = b""
    for chunk in decompressed(data):
        *whole, rest = (rest + chunk).split(b"\n")
        yield from whole
