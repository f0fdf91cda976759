"""A document's words and spans, measured so that two documents of one layout can be laid over each other."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wukong_reader.extraction.slots import DEFAULT_LOCALE
from wukong_reader.page import FieldValue, Page
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.matching import Matcher
from wukong_reader.schema.names import printed_clues
from wukong_reader.schema.span_values import SpanReader
from wukong_reader.schema.spans import Spans

MAX_WORDS = 24  # in a value
MAX_LINES = 4
_NOT_A_LETTER = re.compile(r"[\W\d_]")


class Sheet:
    """W words and S spans. Boxes are in word heights, so that neither a scan's resolution nor its margins matter."""

    def __init__(self, pages: Sequence[Page], locale: str | None) -> None:
        self.spans = Spans(pages, MAX_WORDS, MAX_LINES)
        self.reader = SpanReader(self.spans, Conventions(pages, locale or DEFAULT_LOCALE))
        self.first_word = self.spans.sequence[self.spans.first]  # [S]
        self.last_word = self.spans.sequence[self.spans.last]  # [S]
        # A key such as "No.:" is often joined to its value, so only a word's letters say which word it is.
        self.letters = [_NOT_A_LETTER.sub("", word.casefold()) for word in self.spans.words]
        unit = _unit(self.spans)
        self.boxes = self.spans.boxes / unit  # [W, 4]
        self.page_width = float(self.spans.layouts[0].size[0]) / unit

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.reader)

    @cached_property
    def words_by_letters(self) -> dict[str, list[int]]:
        words = defaultdict(list)
        for word, letters in enumerate(self.letters):
            if letters:
                words[letters].append(word)
        return dict(words)

    @cached_property
    def clues(self) -> set[str]:
        return printed_clues(" ".join(self.spans.words))

    def page_words(self, page: int) -> np.ndarray:
        """`page` counts from 0, as `spans.page_of` does."""
        return np.arange(*self.spans.page_starts[page : page + 2])

    def edges(self, spans: np.ndarray) -> np.ndarray:
        """Return the left, the right and the level of the first line of each of N spans, as [N, 3]."""
        first = self.boxes[self.first_word[spans]]
        last = self.boxes[self.last_word[spans]]
        return np.column_stack([first[:, 0], last[:, 2], first[:, 1::2].mean(1)])

    def value_at(self, span: int, value: str) -> FieldValue:
        place = self.spans.place(span)
        return FieldValue(value, place.text, place.page, place.box)


def _unit(spans: Spans) -> float:
    """Engines differ less in a letter's width than in a word's height, which is about twice that."""
    if not spans.words:
        return 1.0
    widths = (spans.boxes[:, 2] - spans.boxes[:, 0]) / [len(word) or 1 for word in spans.words]
    return max(2 * float(np.median(widths)), 1e-6)
