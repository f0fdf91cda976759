"""A result as it travels from a worker and is kept for `--resume`: compressed JSON, with no pickle.

The printed line is rounded and leaves some things out, so tables and reports are made from an exact `record`. It names
the classes and attributes of `page.py` and `results.py`, which therefore belong to the format of `journal.py`.
"""

import codecs
import hashlib
import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from wukong_reader import page, results
from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Page, Word
from wukong_reader.pipeline.batches import failed_result
from wukong_reader.results import json_parts

if TYPE_CHECKING:
    from PIL.Image import Image

_CLASSES: dict[str, Any] = {name: it for name, it in (vars(page) | vars(results)).items() if is_dataclass(it)}
_CHUNK_BYTES = 2**14


@dataclass(frozen=True)
class Encoded:
    """`digest` is the SHA-256 of the line with its line break. `record` is empty if nothing needs it."""

    file: str
    pages: int
    error: str | None
    digest: str
    line: bytes
    record: bytes

    def text(self) -> Iterator[str]:
        """Yield the line in parts, as a long file's is large."""
        return codecs.iterdecode(_decompressed(self.line), "utf-8")

    def document(self, draw: Callable[[str, int], "Image"]) -> Document:
        """Return the document that was encoded. `draw` gives the image of a file's page by its number."""
        parts = (json.loads(line, object_hook=_built) for line in _lines(self.record))
        pageless = next(parts)
        pages = (
            replace(
                frame,
                words=tuple(Word(text, tuple(box), line) for text, box, line in words),
                load_image=partial(draw, self.file, frame.number) if has_image else None,
            )
            for frame, has_image, words in parts
        )
        return replace(pageless, pages=keep_pages(pages))


def encode(document: Document, with_record: bool) -> Encoded:
    digest = hashlib.sha256()

    def line() -> Iterator[bytes]:
        for part in chain(json_parts(document), "\n"):
            data = part.encode(errors="backslashreplace")  # A file name that is not UTF-8 becomes a JSON escape.
            digest.update(data)
            yield data

    compressed = _compressed(line())
    parts = chain([replace(document, pages=())], map(_page_part, document.pages)) if with_record else None
    record = _compressed(json.dumps(part, default=_plain).encode() + b"\n" for part in parts) if parts else b""
    error = document.error if isinstance(document, results.Result) else None
    return Encoded(document.file, len(document.pages), error, digest.hexdigest(), compressed, record)


def encode_failure(file: str, error: InputError) -> Encoded:
    return encode(failed_result(file, error), with_record=True)


def _page_part(page: Page) -> tuple[Page, bool, list[Any]]:
    words = [(word.text, word.box, word.line) for word in page.words]
    return replace(page, words=(), load_image=None), page.load_image is not None, words


def _plain(value: Any) -> Any:
    if not is_dataclass(value):
        return value.tolist()  # It is one of NumPy's numbers.
    members = {field.name: getattr(value, field.name) for field in fields(value)}
    # JSON's keys are strings, and a field may be named "class", so mappings are kept as pairs.
    return {"class": type(value).__name__} | {name: _with_pairs(member) for name, member in members.items()}


def _with_pairs(member: Any) -> Any:
    if isinstance(member, Mapping):
        return {"pairs": [(key, _with_pairs(value)) for key, value in member.items()]}
    return [_with_pairs(it) for it in member] if isinstance(member, list | tuple) else member


def _built(members: dict[str, Any]) -> Any:
    if "class" not in members:
        return dict(members["pairs"])
    kind = _CLASSES[members.pop("class")]
    # A journal from when the line items were the only table has them under names of their own.
    for old, new in (("items", "tables"), ("more_items", "more_rows"), ("item_candidates", "row_candidates")):
        if (of_items := members.pop(old, None)) is not None:
            members[new] = {page.ITEMS: of_items}
    return kind(**{name: tuple(it) if isinstance(it, list) else it for name, it in members.items()})


def _compressed(parts: Iterable[bytes]) -> bytes:
    compressor = zlib.compressobj(1)
    return b"".join([*map(compressor.compress, parts), compressor.flush()])


def _decompressed(data: bytes) -> Iterator[bytes]:
    decompressor = zlib.decompressobj()
    for start in range(0, len(data), _CHUNK_BYTES):
        yield decompressor.decompress(data[start : start + _CHUNK_BYTES])


def _lines(data: bytes) -> Iterator[bytes]:
    rest = b""
    for chunk in _decompressed(data):
        *whole, rest = (rest + chunk).split(b"\n")
        yield from whole
