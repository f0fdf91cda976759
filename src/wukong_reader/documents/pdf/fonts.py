"""Finding fonts that may misname their characters, from the shapes of their glyphs.

A font's map to Unicode is separate from its drawings, and may be wrong. A suspect only costs a check by OCR.
"""

import string
from itertools import repeat

import numpy as np
import pypdfium2.raw as raw

from wukong_reader.documents.box_arrays import sides
from wukong_reader.documents.pdf.objects import by_address

# Each group of characters is usually between these heights, in font sizes. The last is rare in real text.
_HEIGHTS = {
    "acemnorsuvwxz": (0.3, 0.66),
    ".,-_": (0, 0.42),
    "bdfghjklpqy" + string.ascii_uppercase + string.digits: (0.56, 2),
    "!;<>[\\]{|}": (0, 0),
}
_MAX_MISFITS = 0.15
_MAX_LATIN_1 = 0.4
_MIN_KINDS = 3
# A digit has one outline, and another for each hole. A zero may be slashed, and a four may be open.
_OUTLINES = {"0": (2, 3), "4": (1, 2), "6": (2,), "8": (3,), "9": (2,)} | dict.fromkeys("12357", (1,))


def in_suspect_font(characters: np.ndarray) -> np.ndarray:
    """Return the indices of the visible characters whose font often draws something other than what it names."""
    texts, heights = characters["text"].astype("U1"), sides(characters["ink"])[:, 1] / characters["size"]
    codes = texts.view(np.uint32)
    is_level = (characters["contrast"] > 0) & (abs((characters["angle"] + 180) % 360 - 180) < 1)
    is_misfit, is_latin_1 = np.zeros(len(characters), bool), (codes > 0xA0) & (codes <= 0xFF)
    for group, (low, high) in _HEIGHTS.items():
        is_misfit |= np.isin(codes, [*map(ord, group)]) & ((heights < low) | (heights > high))
    suspect = np.zeros(len(characters), bool)
    for font in np.unique(characters["font"][is_level]).tolist():
        members = is_level & (characters["font"] == font)
        is_odd = any(
            len(set(texts[members & odd])) >= _MIN_KINDS and odd[members].mean() > limit
            for odd, limit in ((is_misfit, _MAX_MISFITS), (is_latin_1, _MAX_LATIN_1))
        )
        digits = set(texts[members].tolist()) & _OUTLINES.keys()
        if is_odd or sum(_count_outlines(font, digit) not in (0, *_OUTLINES[digit]) for digit in sorted(digits)) >= 2:
            suspect |= members
    return np.flatnonzero(suspect)


def _count_outlines(font: int, character: str) -> int:
    """Return how many closed outlines the character's glyph has, or 0 if PDFium cannot give them."""
    path = by_address(raw.FPDFFont_GetGlyphPath)(font, ord(character), 1)
    count = by_address(raw.FPDFGlyphPath_CountGlyphSegments)(path)
    segments = map(by_address(raw.FPDFGlyphPath_GetGlyphPathSegment), repeat(path), range(count))
    return [*map(by_address(raw.FPDFPathSegment_GetType), segments)].count(raw.FPDF_SEGMENT_MOVETO)
