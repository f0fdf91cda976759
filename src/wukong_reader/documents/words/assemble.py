"""Building a valid `Page` from a source's raw words."""

import logging
import math
from collections.abc import Callable, Sequence
from typing import Literal

from PIL.Image import Image

from wukong_reader.errors import InputError
from wukong_reader.page import Page, Word
from wukong_reader.page.geometry import Box
from wukong_reader.system import limits

log = logging.getLogger(__name__)


def assemble_page(
    file: object,
    words: Sequence[Word],
    *,
    number: int = 1,
    width: float,
    height: float,
    unit: Literal["px", "pt"] = "px",
    text_source: str,
    load_image: Callable[[], Image] | None = None,
) -> Page:
    """Return a checked page, with each box's corners ordered and clamped to it.

    No word is dropped or reordered, so labels can index the result.
    """
    if not (math.isfinite(width) and math.isfinite(height) and width > 0 and height > 0):
        raise InputError(file, f"page {number} measures {width:g} x {height:g}")
    limits.check_count(file, f"page {number}", len(words), "words", limits.MAX_PAGE_WORDS)
    clamped = []
    for word in words:
        if not all(map(math.isfinite, word.box)):
            raise InputError(file, f"page {number}: the word {word.text!r} has a coordinate that is not a number")
        clamped.append(Word(word.text, clamp_box(word.box, width, height), word.line))
    if changed := sum(tuple(old.box) != new.box for old, new in zip(words, clamped, strict=True)):
        log.warning("%s: page %d: ordered or clamped %d of %d boxes", file, number, changed, len(words))
    return Page(number, width, height, unit, text_source, tuple(clamped), load_image=load_image)


def clamp_box(box: Box, width: float, height: float) -> Box:
    x0, x1 = sorted(min(max(x, 0), width) for x in box[::2])
    y0, y1 = sorted(min(max(y, 0), height) for y in box[1::2])
    return x0, y0, x1, y1
