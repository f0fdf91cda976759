"""Describing a page to a gate with no network: by the words that it uses, their shapes, and where its text lies.

Stored gates hold these features, so a change needs a new version of the model folder.
"""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache

import numpy as np

from wukong_reader.ood.evidence import Evidence, unit_rows
from wukong_reader.page import Page

WORD_BUCKETS = 512
SHAPE_BUCKETS = 64
GRID = 6
# Each view has this share of the features' squared length.
WORDS_SHARE = 0.6
SHAPES_SHARE = 0.2
LAYOUT_SHARE = 0.2
FIRST_PAGE_SHARE = 0.04  # Small print is usual on the back of a form, and not on its front.

_LETTERS = re.compile(r"[^\W\d_]+")
_DIGITS = re.compile(r"\d+")


def page_evidence(page: Page) -> Evidence:
    """Return one row for a page that has words."""
    texts = [word.text for word in page.words]
    views = [
        (_counted((term for text in texts for term in _terms(text)), WORD_BUCKETS), WORDS_SHARE),
        (_counted(map(_shape, texts), SHAPE_BUCKETS), SHAPES_SHARE),
        (_layout(page.upright()), LAYOUT_SHARE),
        (np.array([float(page.number == 1)]), FIRST_PAGE_SHARE),
    ]
    scaled = [unit_rows(view[None], np.float32) * np.float32(share**0.5) for view, share in views]
    return Evidence(np.hstack(scaled))


@lru_cache(1 << 16)
def _terms(text: str) -> tuple[int, ...]:
    """Numbers differ on every page, so only the runs of letters count."""
    return tuple(map(_hashed, _LETTERS.findall(text.casefold())))


@lru_cache(1 << 16)
def _shape(text: str) -> int:
    letters = _LETTERS.sub(lambda run: "A" if run[0].isupper() else "a" if run[0].islower() else "Aa", text)
    return _hashed(_DIGITS.sub("0", letters))


def _hashed(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _counted(hashes: Iterable[int], buckets: int) -> np.ndarray:
    """A word that recurs counts for little more than one that does not. Signs make collisions cancel on average."""
    distinct, counts = np.unique(np.fromiter(hashes, np.int64), return_counts=True)
    signs = 1 - 2 * (distinct >> 31)
    return np.bincount(distinct % buckets, signs * (1 + np.log(counts)), buckets)


def _layout(page: Page) -> np.ndarray:
    """Count the words in each cell of a grid over the page, those with digits apart from the others."""
    boxes = np.array([word.box for word in page.words])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2 / (page.width, page.height)
    column, row = (centres * GRID).astype(int).clip(0, GRID - 1).T
    has_digits = np.array([bool(_DIGITS.search(word.text)) for word in page.words])
    return np.sqrt(np.bincount((has_digits * GRID + row) * GRID + column, minlength=2 * GRID * GRID))
