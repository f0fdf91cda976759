"""Joining characters with boxes into words, for a PDF's text layer and the OCR recogniser."""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from wukong_reader.page.geometry import Box, union
from wukong_reader.page.spacing import UNSPACED, word_spans

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}


class Glyph(NamedTuple):
    text: str
    box: Box


def join_glyphs(glyphs: Iterable[Glyph], max_gap: float) -> Iterator[Glyph]:
    """Join upright characters, in the order written, into words. `max_gap` is in line heights."""
    run: list[Glyph] = []
    for glyph in glyphs:
        if run and (glyph.text.isspace() or _is_word_break(run[-1], glyph, max_gap)):
            yield from join_run(run)
            run = []
        if not glyph.text.isspace():
            run.append(glyph)
    yield from join_run(run)


def count_words(text: str) -> int:
    return len(UNSPACED.sub(" x ", text).split())


def _is_word_break(first: Glyph, second: Glyph, max_gap: float) -> bool:
    if unicodedata.combining(second.text):
        return False
    short, tall = sorted((first.box[3] - first.box[1], second.box[3] - second.box[1]))
    vertical_overlap = min(first.box[3], second.box[3]) - max(first.box[1], second.box[1])
    gap = max(second.box[0] - first.box[2], first.box[0] - second.box[2])
    return vertical_overlap < 0.4 * short or gap > max_gap * tall


def join_run(run: list[Glyph]) -> Iterator[Glyph]:
    """Join characters with no gap between them into one word, or into several if some are Chinese or Japanese."""
    return (_joined(run[start:end]) for start, end in word_spans("".join(glyph.text[0] for glyph in run)))


def _joined(word: list[Glyph]) -> Glyph:
    text = "".join(glyph.text for glyph in word).translate(_LIGATURES)
    return Glyph(unicodedata.normalize("NFC", text), union(glyph.box for glyph in word))
