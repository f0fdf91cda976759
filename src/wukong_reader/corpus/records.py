"""Encoding a page as the bytes that a shard stores, and decoding it."""

import gzip
import io
import json
from dataclasses import dataclass
from functools import partial

from PIL import Image

from wukong_reader.limits import check_count
from wukong_reader.page import Page, Word

MAX_PAGE_BYTES = 3_000_000  # with its image, a page has to fit in one MindRecord block


@dataclass(frozen=True, slots=True)
class Record:
    """One stored page. `page` is gzipped JSON, and `image` is a PNG, or empty for a page without an image."""

    name: str
    page: bytes
    image: bytes


def encode(name: str, page: Page, image_size: int) -> Record:
    page = page.upright()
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
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"), default=lambda number: number.item())
    image = _encode_png(page.load_image(), image_size) if page.load_image else b""
    packed = gzip.compress(text.encode(errors="surrogatepass"), compresslevel=6, mtime=0)
    check_count(name, "the page", len(packed), "bytes of compressed words", MAX_PAGE_BYTES)
    return Record(name, packed, image)


def decode(page: bytes, image: bytes) -> tuple[str, Page]:
    """Return the page's name and the page."""
    content = json.loads(gzip.decompress(page))
    return content["name"], Page(
        number=content["number"],
        width=content["width"],
        height=content["height"],
        unit=content["unit"],
        text_source=content["text_source"],
        words=tuple(map(Word, content["words"], map(tuple, content["boxes"]), content["lines"])),
        load_image=partial(_decode_png, image) if image else None,
    )


def _encode_png(image: Image.Image, side: int) -> bytes:
    """Resize the image as `BatchBuilder` does and encode it losslessly, so that the model gets the same pixels."""
    small = image.resize((side, side), Image.Resampling.BILINEAR, reducing_gap=3)
    red, green, blue = small.split()
    grey = red.tobytes() == green.tobytes() == blue.tobytes()  # most scans are, and one channel takes half the room
    stream = io.BytesIO()
    (red if grey else small).save(stream, "PNG", icc_profile=None)
    return stream.getvalue()


def _decode_png(png: bytes) -> Image.Image:
    with Image.open(io.BytesIO(png), formats=["PNG"]) as image:
        return image.convert("RGB")
