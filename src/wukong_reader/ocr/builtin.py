"""Running the built-in OCR engine, through its cache, on a page that has only an image."""

from dataclasses import replace

from wukong_reader import limits
from wukong_reader.errors import InputError
from wukong_reader.geometry import Box, turn
from wukong_reader.ocr import cache
from wukong_reader.page import Page, Word


def recognise_page(file: object, page: Page) -> Page:
    """Return the page with RapidOCR's words in place of its own. Boxes are in its unit, on the page as displayed."""
    if page.load_image is None:
        raise InputError(file, f"page {page.number} has no image to run OCR on")
    image = page.load_image()
    key = cache.cache_key(image)
    recognised = cache.fetch(key)
    if recognised is None:
        from wukong_reader.ocr.rapid import recognise  # It is slow to import, and a cache hit does not need it.

        recognised = recognise(image)
        cache.store(key, recognised)
    upright, rotation = recognised
    limits.check_count(file, f"page {page.number}", len(upright), "words", limits.MAX_PAGE_WORDS)
    words = tuple(Word(word.text, _scale_to_page(turn(word.box, -rotation, 1, 1), page), word.line) for word in upright)
    reason = None if words else "OCR found no text"
    return replace(page, words=words, rotation=rotation if words else 0, text_source="rapidocr", empty_reason=reason)


def _scale_to_page(fractions: Box, page: Page) -> Box:
    x0, y0, x1, y1 = fractions
    return x0 * page.width, y0 * page.height, x1 * page.width, y1 * page.height
