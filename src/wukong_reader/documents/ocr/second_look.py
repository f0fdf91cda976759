"""Comparing what the built-in OCR has read with the page's ink, to add what it has missed or to warn of that."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from PIL.Image import Image

from wukong_reader.documents.ocr.cache import Recognised
from wukong_reader.documents.ocr.decoration import clear_decoration
from wukong_reader.documents.ocr.doubtful_letters import doubtful_words
from wukong_reader.documents.ocr.scan import Scan
from wukong_reader.documents.ocr.ticks import with_ticks
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box, overlap


class Checked(NamedTuple):
    """Boxes are fractions of the upright image."""

    words: Sequence[Word]
    illegible: Sequence[Box]
    doubtful: Sequence[Box] = ()


def look_again(image: Image, recognised: Recognised) -> Checked:
    if not recognised.words and not recognised.illegible:
        return Checked((), ())
    scan = Scan(image, recognised.rotation)
    words = [replace(word, box=scan.in_pixels(word.box)) for word in recognised.words]
    # Scaling there and back would change the last digits of the boxes that stay.
    fractions = {scaled.box: word.box for scaled, word in zip(words, recognised.words, strict=True)}
    words, illegible = clear_decoration(scan, words, [scan.in_pixels(box) for box in recognised.illegible])
    words = with_ticks(scan, words)
    doubtful = [box for box in doubtful_words(scan, words) if not any(overlap(box, area) for area in illegible)]
    return Checked(
        [replace(word, box=fractions.get(word.box) or scan.in_fractions(word.box)) for word in words],
        [scan.in_fractions(box) for box in illegible],
        [scan.in_fractions(box) for box in doubtful],
    )
