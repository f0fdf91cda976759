"""Encoding a page as the bytes that a shard stores, and decoding it."""

import gzip
import io
import json
from dataclasses import astuple, dataclass
from functools import partial
from typing import Any, NamedTuple

from PIL import Image

from wukong_reader.page import Page, PageWarning, Word
from wukong_reader.system.limits import check_count

MAX_PAGE_BYTES = 3_000_000  # with its image, a page has to fit in one MindRecord block
WHOLE_IMAGE_SIDE = 1600  # An image that keeps its shape is shrunk to this longer side.


@dataclass(frozen=True, slots=True)
class Record:
    """One stored page. `page` is gzipped JSON, and `image` is a PNG, or empty for a page without an image."""

    name: str
    page: bytes
    image: bytes


class Decoded(NamedTuple):
    name: str
    page: Page
    labels: dict[str, Any]


def encode(name: str, page: Page, image_size: int) -> Record:
    page = page.upright()
    return _record(name, page, _model_input(page, image_size), {})


def encode_labelled(name: str, page: Page, image_size: int | None, labels: dict[str, Any] | None) -> Record:
    """Keep the page as it is shown, since its labels' boxes are. With no `image_size`, its image keeps its shape."""
    if image_size:
        image = _model_input(page.upright(), image_size)
        image = image and image.rotate(page.rotation)
    elif image := page.load_image() if page.load_image else None:
        image.thumbnail((WHOLE_IMAGE_SIDE, WHOLE_IMAGE_SIDE), Image.Resampling.BILINEAR)
    facts = {
        "rotation": page.rotation,
        "empty_reason": page.empty_reason,
        "warnings": list(map(astuple, page.warnings)),
    }
    return _record(name, page, image, facts | {"labels": labels})


def decode(page: bytes, image: bytes) -> Decoded:
    content = json.loads(gzip.decompress(page))
    decoded = Page(
        number=content["number"],
        width=content["width"],
        height=content["height"],
        unit=content["unit"],
        text_source=content["text_source"],
        words=tuple(map(Word, content["words"], map(tuple, content["boxes"]), content["lines"])),
        rotation=content.get("rotation", 0),
        empty_reason=content.get("empty_reason"),
        warnings=tuple(PageWarning(code, text, box and tuple(box)) for code, text, box in content.get("warnings", ())),
        load_image=partial(_decode_png, image) if image else None,
    )
    return Decoded(content["name"], decoded, content.get("labels") or {})


def _record(name: str, page: Page, image: Image.Image | None, more: dict[str, Any]) -> Record:
    name = name.encode(errors="backslashreplace").decode()  # MindRecord takes only valid UTF-8
    content = {
        "name": name,
        "number": page.number,
        "width": page.width,
        "height": page.height,
        "unit": page.unit,
        "text_source": page.text_source,
        "words": [word.text for word in page.words],
        "boxes": [word.box for word in page.words],
        "lines": [word.line for word in page.words],
    }
    text = json.dumps(content | more, ensure_ascii=False, separators=(",", ":"), default=lambda number: number.item())
    packed = gzip.compress(text.encode(errors="surrogatepass"), compresslevel=6, mtime=0)
    check_count(name, "the page", len(packed), "bytes of compressed words", MAX_PAGE_BYTES)
    return Record(name, packed, _encode_png(image) if image else b"")


def _model_input(page: Page, side: int) -> Image.Image | None:
    """Resize the image as `BatchBuilder` does, so that the model gets the same pixels."""
    return (
        page.load_image().resize((side, side), Image.Resampling.BILINEAR, reducing_gap=3) if page.load_image else None
    )


def _encode_png(image: Image.Image) -> bytes:
    red, green, blue = image.split()
    grey = red.tobytes() == green.tobytes() == blue.tobytes()  # most scans are, and one channel takes half the room
    stream = io.BytesIO()
    (red if grey else image).save(stream, "PNG", icc_profile=None)
    return stream.getvalue()


def _decode_png(png: bytes) -> Image.Image:
    with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
        return image.convert("RGB")
