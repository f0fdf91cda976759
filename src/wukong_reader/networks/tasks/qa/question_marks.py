"""Lexical match features, which mark where a page repeats a question's words.

A large pre-trained model learns this by itself. A small one, trained on a few thousand questions, needs it as an input.
Saved models index a table by these buckets: changing one changes the model format.
"""

import re
from collections import Counter
from functools import lru_cache

import numpy as np

from wukong_reader.documents.words.page_layout import ABOVE, LEFT, NO_LINE, PageLayout
from wukong_reader.page import Page
from wukong_reader.page.spacing import UNSPACED

MARK_FEATURES = 8
_STEM = 5  # letters compared, so that "delivery" meets "deliver"
_REACH = 24  # lines followed along a row or a column
_FUNCTION_WORDS = (
    "what which who whom whose when where why how much many is are was were does do did the a an "
    "of for to in on at by with from and or this that it its be has have"
)
_PIECES = re.compile(f"{UNSPACED.pattern}|(?:(?!{UNSPACED.pattern})[^\\W_])+")


def question_marks(page: Page, question: str) -> np.ndarray:
    """Return each word's match buckets [W, MARK_FEATURES]. They start at 1, as 0 marks the question's own tokens.

    They say how well the question matches the word, the two words before it, its line, the lines to the left and
    above, and the best line anywhere to the left and above, as a table's headings are.
    """
    asked, held = stems(question), [stems(word.text) for word in page.words]
    counts = Counter(stem for word in held for stem in word)
    # A word that is all over the page says little.
    matched = np.array([sum(counts[stem] ** -0.5 for stem in word & asked) for word in held], float)
    layout = PageLayout.of(page)
    of_line = np.append(np.bincount(layout.line_of, matched), 0)  # NO_LINE indexes the final 0
    best = max(of_line.max(), 1)

    def along(side: int, reach: int) -> np.ndarray:
        onward, line, found = np.append(layout.neighbours[:, side], NO_LINE), layout.line_of, np.zeros(len(held))
        for _ in range(reach):
            line = onward[line]
            found = np.maximum(found, of_line[line])
        return found / best

    before = [np.concatenate([np.zeros(count), matched])[: len(matched)] for count in (0, 1, 2)]
    around = [along(side, reach) for reach in (1, _REACH) for side in (LEFT, ABOVE)]
    shares = np.column_stack([*before, of_line[layout.line_of] / best, *around])
    return 1 + np.ceil(np.minimum(shares, 1) * 3).astype(np.int32)


@lru_cache(1 << 16)
def stems(text: str) -> frozenset[str]:
    return frozenset(piece[:_STEM] for piece in _PIECES.findall(text.casefold()))


def subject_stems(question: str) -> frozenset[str]:
    """A form's only prose is its small print, which a question's function words would lead to."""
    return stems(question) - stems(_FUNCTION_WORDS)
