"""A page as a network with one token a word sees it: each word's hashed pieces, and its edges in word heights.

Stored weights depend on both, so neither can change.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wukong_reader.page import Page

PIECES = 12
PIECE_TABLE = 1 << 14  # Its first row is for no piece.
STEPS_A_HEIGHT = 4
MAX_EDGE = 1023  # in those steps

_DIGIT = re.compile(r"\d")
_RUN = re.compile(r"(.)\1+")


def word_pieces(texts: Sequence[str]) -> np.ndarray:
    """Return the rows [W, PIECES] of each word's letter triples and shapes, which survive a fault of OCR."""
    return np.array(list(map(_pieces, texts)), np.int32).reshape(-1, PIECES)


@lru_cache(1 << 17)
def _pieces(text: str) -> tuple[int, ...]:
    bare = "".join(mark for mark in unicodedata.normalize("NFKD", text[:40]) if not unicodedata.combining(mark))
    masked = _DIGIT.sub("0", bare)
    shape = "".join("X" if mark.isupper() else "x" if mark.isalpha() else mark for mark in masked)
    letters = "".join(filter(str.isalpha, masked)).casefold()
    outline = _RUN.sub(r"\1", shape)
    # The digits of a short number matter, as in a quantity of 1 or a tax of 0.
    word = letters or (bare if len(bare) < 3 or not bare.strip("0.,") else masked)
    names = [f"word {word}", f"outline {outline}", f"start {shape[:3]}", f"end {shape[-4:]}", f"length {len(bare)}"]
    padded = f"<{letters}>"
    triples = [padded[start : start + 3] for start in range(len(letters))]
    room = PIECES - len(names)
    if len(triples) > room:  # A compound word means most at its two ends.
        triples = triples[: room // 2] + triples[room // 2 - room :]
    rows = [1 + zlib.crc32(name.encode(errors="replace")) % (PIECE_TABLE - 1) for name in (*names, *triples)]
    return (*rows, *[0] * (PIECES - len(rows)))


def word_edges(page: Page) -> np.ndarray:
    """Return each word's left edge, right edge and middle height, [W, 3], on a page that is upright and level."""
    boxes = np.array([word.box for word in page.words], float).reshape(-1, 4)
    if not len(boxes):
        return np.zeros((0, 3), np.int32)
    height = max(float(np.median(boxes[:, 3] - boxes[:, 1])), 1e-6)
    edges = np.column_stack([boxes[:, 0], boxes[:, 2], boxes[:, 1::2].mean(1)])
    edges -= edges[:, [0, 0, 2]].min(0)
    return np.rint(STEPS_A_HEIGHT * edges / height).clip(0, MAX_EDGE).astype(np.int32)
