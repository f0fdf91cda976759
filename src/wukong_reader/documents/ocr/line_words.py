"""Splitting a recognised textline into words."""

from typing import TYPE_CHECKING

import numpy as np

from wukong_reader.documents.ocr.quads import sides, stretch
from wukong_reader.documents.words.glyphs import Glyph, join_glyphs

if TYPE_CHECKING:
    from wukong_reader.documents.ocr.recogniser import RecognisedLine

_MAX_LETTER_GAP = 0.8


def words_of_line(line: "RecognisedLine") -> list[tuple[str, np.ndarray]]:
    """Split a line into words, each with its quad.

    A character reaches halfway to its neighbours, but not over a gap.
    """
    length, height = sides(line.quad)
    centres = np.array(line.centres) * length
    steps = np.diff(centres)
    pitch = float(np.minimum(steps, height).mean()) if len(steps) else height
    reach = np.minimum(np.concatenate([[np.inf], steps, [np.inf]]) / 2, 0.7 * pitch)
    spans = zip(np.clip(centres - reach[:-1], 0, length), np.clip(centres + reach[1:], 0, length), strict=True)
    glyphs = []
    for character in line.text:
        start, end = (0, 0) if character.isspace() else next(spans)
        glyphs.append(Glyph(character, (start, 0, end, height)))
    return [
        (text, stretch(line.quad, box[0] / length, box[2] / length))
        for text, box in join_glyphs(glyphs, _MAX_LETTER_GAP)
    ]
