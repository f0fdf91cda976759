"""A result as it travels from a worker to the outputs. The worker does the encoding, so the parent has little to do."""

import codecs
import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.page import Document
from wukong_reader.results import Result, json_parts
from wukong_reader.results.record import Record, compressed, decompressed
from wukong_reader.results.restoring import Draw


@dataclass(frozen=True)
class Encoded:
    """`line` is what is printed, compressed, and `digest` its SHA-256. `record` is empty if nothing needs it."""

    file: str
    pages: int
    error: str | None
    digest: str
    line: bytes
    record: Record

    def text(self) -> Iterator[str]:
        """Yield the line in parts, as a long file's is large."""
        return codecs.iterdecode(decompressed(self.line), "utf-8")

    def document(self, draw: Draw) -> Document:
        return self.record.restore(draw, keep_pages)


def encode(document: Document, with_record: bool) -> Encoded:
    digest = hashlib.sha256()

    def line_parts() -> Iterator[bytes]:
        for part in chain(json_parts(document), "\n"):
            data = part.encode(errors="backslashreplace")  # A file name that is not UTF-8 becomes a JSON escape.
            digest.update(data)
            yield data

    line = compressed(line_parts())
    record = Record.of(document) if with_record else Record(b"")
    error = document.error if isinstance(document, Result) else None
    return Encoded(document.file, len(document.pages), error, digest.hexdigest(), line, record)
