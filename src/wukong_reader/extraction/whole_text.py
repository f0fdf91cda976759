"""A candidate of free text with the words that belong to it on other lines."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from wukong_reader.extraction.wrapping import PageLines
from wukong_reader.page import FieldValue
from wukong_reader.page.spacing import join_words
from wukong_reader.schema.spans import Spans


class WholeText(NamedTuple):
    """`characters` are the (start, end) offsets that it takes in the document."""

    value: FieldValue
    characters: Sequence[tuple[int, int]]


class WholeTexts:
    def __init__(self, spans: Spans) -> None:
        self._spans = spans
        self._starts = spans.page_starts.tolist()
        self._pages = [
            PageLines(spans.words[start:end], layout)
            for layout, start, end in zip(spans.layouts, self._starts, self._starts[1:], strict=False)
        ]

    @cached_property
    def _next_words(self) -> dict[int, int]:
        return {
            start + broken: start + rest
            for page, start in zip(self._pages, self._starts, strict=False)
            for broken, rest in page.hyphen_breaks.items()
        }

    def unbroken(self, span: int) -> WholeText | None:
        """Return all of a span's text if it touches a break at a hyphen, or else None."""
        if not self._next_words:
            return None
        words = self._spans.words_of(span).tolist()
        earlier_words = {rest: broken for broken, rest in self._next_words.items()}
        if earlier_words.keys().isdisjoint(words) and self._next_words.keys().isdisjoint(words):
            return None
        while words[-1] in self._next_words and self._next_words[words[-1]] not in words:
            words.append(self._next_words[words[-1]])
        while words[0] in earlier_words and earlier_words[words[0]] not in words:
            words.insert(0, earlier_words[words[0]])
        return self._text(span, words)

    def with_further_lines(self, span: int, anchor: int) -> list[WholeText]:
        """Return ever longer versions of a cell, whose row is marked by the word `anchor`."""
        page = self._spans.page_of[anchor]
        start = self._starts[page]
        cell = (self._spans.words_of(span) - start).tolist()
        longer = self._pages[page].further_lines(cell, anchor - start)
        return [self._text(span, [start + word for word in words]) for words in longer]

    def _text(self, span: int, words: list[int]) -> WholeText:
        """The span's cuts stay where it still starts or ends the text."""
        spans = self._spans
        own_words = spans.words_of(span).tolist()
        own_ranges = spans.character_ranges(span)
        starts = spans.word_starts
        ranges = [(starts[word], starts[word + 1]) for word in words]
        if words[0] == own_words[0]:
            ranges[0] = (own_ranges[0][0], ranges[0][1])
        if words[-1] == own_words[-1]:
            ranges[-1] = (ranges[-1][0], own_ranges[-1][1])
        pieces: list[str] = []
        for previous, word, (begin, end) in zip([-1, *words], words, ranges, strict=False):
            piece = spans.words[word][begin - starts[word] : end - starts[word]]
            if self._next_words.get(previous) == word:
                pieces[-1] += piece
            else:
                pieces.append(piece)
        text = join_words(pieces)
        page, box = spans.printed_box(words)
        return WholeText(FieldValue(text, text, page, box), ranges)
