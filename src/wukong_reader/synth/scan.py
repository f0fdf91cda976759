"""Simulating a scan or a fax of a drawn page, and moving its labels to match."""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from io import BytesIO
from random import Random

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from wukong_reader.page import Document, Entity
from wukong_reader.page.geometry import Box

_MAX_TILT_DEGREES = 0.8


def scan(pdf: bytes, document: Document, suffix: str, random: Random) -> tuple[bytes, Document]:
    """Return a slightly tilted scan and its labels: a noisy grey JPEG or, for the suffix "png", black and white."""
    dpi = random.uniform(130, 150) if suffix == "png" else random.uniform(100, 125)
    tilt = random.uniform(-_MAX_TILT_DEGREES, _MAX_TILT_DEGREES)
    with closing(pdfium.PdfDocument(pdf)) as source:
        image = source[0].render(scale=dpi / 72, grayscale=True).to_pil()
        image = image.rotate(tilt, Image.Resampling.BILINEAR, fillcolor=255)
    image = image.filter(ImageFilter.BoxBlur(random.uniform(0.05, 0.3)))
    # Toner spreads. Without this, the thin strokes of small Courier fade into the paper.
    image = image.point(lambda value: round(255 * (value / 255) ** 2))
    noise = np.random.default_rng(random.getrandbits(32)).integers(-8, 9, image.size[::-1], dtype=np.int8)
    grey = np.asarray(image, np.int16) + noise
    encoded = BytesIO()
    if suffix == "png":
        Image.fromarray(grey > 150).save(encoded, "PNG", dpi=(dpi, dpi))
    else:
        dimmed = (grey * random.uniform(0.88, 0.96)).clip(0, 255).astype(np.uint8)
        Image.fromarray(dimmed).save(encoded, "JPEG", quality=random.randint(50, 80))
    page = document.pages[0]
    transform = _box_transform((image.width / page.width, image.height / page.height), tilt, image.size)
    return encoded.getvalue(), _transform_document(document, transform, image.size)


def _box_transform(scale: tuple[float, float], tilt: float, size: tuple[int, int]) -> Callable[[Box], Box]:
    """Return a function that scales a box, turns it anticlockwise about the centre, and bounds it in whole pixels."""
    cos, sin = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
    middle_x, middle_y = size[0] / 2, size[1] / 2

    def transform(box: Box) -> Box:
        corners = [(x * scale[0] - middle_x, y * scale[1] - middle_y) for x in box[::2] for y in box[1::2]]
        xs = [round(middle_x + x * cos + y * sin) for x, y in corners]
        ys = [round(middle_y - x * sin + y * cos) for x, y in corners]
        return max(min(xs), 0), max(min(ys), 0), min(max(xs), size[0]), min(max(ys), size[1])

    return transform


def _transform_document(document: Document, transform: Callable[[Box], Box], size: tuple[int, int]) -> Document:
    words = tuple(replace(word, box=transform(word.box)) for word in document.pages[0].words)
    page = replace(
        document.pages[0], width=size[0], height=size[1], unit="px", text_source="synth", words=words, load_image=None
    )
    return replace(
        document,
        pages=(page,),
        entities=[Entity.from_words(entity.id, entity.label, page, entity.words) for entity in document.entities],
        regions=[replace(region, box=transform(region.box)) for region in document.regions],
        answers=[replace(answer, box=transform(answer.box) if answer.box else None) for answer in document.answers],
    )
