"""Every stretch of a document's text that could be a value, inside words and across lines too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Protocol

import numpy as np

from wukong_reader.documents.words.page_layout import PageLayout
from wukong_reader.page import Page
from wukong_reader.page.geometry import Box, turn, union
from wukong_reader.page.spacing import join_words
from wukong_reader.schema.line_orders import line_runs

MAX_WORDS, MAX_LINES = 120, 14
MAX_TYPED_WORDS = 6  # A Chinese date is six words.
MAX_CUT_WORDS = 4  # A longer span starts at a word's start or after a colon, and cuts off only punctuation.
MAX_FREE_WORDS = 12  # A longer span starts with a line or after a colon, and ends with a line.
# A word may be cut between these pieces. A number keeps its minus sign, so that a credit never reads as a charge.
_DATE, _NUMBER = r"\d+/\d+/\d+|\d+-\d+-\d+(?![./])", r"(?:(?<![\w.])\.)?\d+(?:[.,'’]\d+)*"
_PIECE = re.compile(rf"{_DATE}|(?:(?<!\w)[-−](?!{_DATE})[^\w\s]?)?{_NUMBER}|[^\W\d_]+|\S")


class SpanParser(Protocol):
    """The part of a `ValueKind` that finds its values among spans."""

    def spans_to_parse(self, spans: "Spans") -> np.ndarray: ...

    def parse(self, text: str, locale: str) -> str | None: ...


@dataclass(frozen=True)
class Place:
    """Where a value is printed. `words` index the words of page number `page`.

    `exact` is False if the text only resembles the label, as with a fault of the OCR.
    """

    page: int
    box: Box
    text: str
    words: tuple[int, ...]
    exact: bool = True


class Spans:
    """S spans over a document's W words, whose pages are joined.

    `sequence` [Q] lists word indices in each order of `line_runs`, and `text` spells it. A span covers the positions
    `first` to `last` [S] of the sequence, and the characters from `begin` up to `end` [S] of the text.
    """

    def __init__(self, pages: Sequence[Page], max_words: int = MAX_WORDS, max_lines: int = MAX_LINES) -> None:
        self.pages = pages
        self.layouts = [PageLayout.of(page.upright()) for page in pages]
        self.words = [word.text for page in pages for word in page.words]
        self.page_starts = np.cumsum([0, *(len(page.words) for page in pages)])
        self.page_of = np.repeat(np.arange(len(pages)), np.diff(self.page_starts))  # [W]
        self.boxes = np.concatenate([np.zeros((0, 4)), *(layout.word_boxes for layout in self.layouts)])  # upright
        self.sequence, self.order, self.line, run, novel = self._arrange()
        texts = [self.words[word] for word in self.sequence.tolist()]
        self.text = " ".join(texts)
        self.offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])  # [Q + 1]
        self.first, self.last, self.begin, self.end = self._enumerate(texts, run, novel, max_words, max_lines)
        self.span_starts = np.searchsorted(self.page_of[self.sequence[self.first]], np.arange(len(pages) + 1))
        self._characters: dict[str, np.ndarray] = {}
        self._values: dict[tuple[SpanParser, str], dict[int, str]] = {}

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def word_counts(self) -> np.ndarray:
        return self.last - self.first + 1

    @cached_property
    def line_counts(self) -> np.ndarray:
        return self.line[self.last] - self.line[self.first] + 1

    def text_of(self, span: int) -> str:
        text = self.text[self.begin[span] : self.end[span]]
        return text if text.isascii() else join_words(text.split(" "))

    def words_of(self, span: int) -> np.ndarray:
        return self.sequence[self.first[span] : self.last[span] + 1]

    def characters_of(self, span: int) -> set[tuple[int, int]]:
        """Return the span's characters as (word, offset), which are the same in every order."""
        begin, end, positions = self.begin[span], self.end[span], range(self.first[span], self.last[span] + 1)
        return {
            (int(self.sequence[at]), offset - int(self.offsets[at]))
            for at in positions
            for offset in range(max(begin, self.offsets[at]), min(end, self.offsets[at + 1] - 1))
        }

    def count(self, marked: np.ndarray) -> np.ndarray:
        """Return how many of each span's characters are `marked` [characters], as [S]."""
        before = np.concatenate([[0], np.cumsum(marked, dtype=np.int32)])
        return before[self.end] - before[self.begin]

    def characters(self, test: str) -> np.ndarray:
        """Return which of the text's characters pass a test of `str`, such as "isdigit"."""
        if test not in self._characters:
            self._characters[test] = np.fromiter(map(getattr(str, test), self.text), bool, len(self.text))
        return self._characters[test]

    @cached_property
    def worded_lines(self) -> np.ndarray:
        """The first words of the lines that hold words and not figures, in ascending order."""
        return np.sort(self.sequence[(self.order == 1) & (np.diff(self.line, prepend=-1) != 0)])

    @cached_property
    def figures(self) -> np.ndarray:
        """The indices of the spans that are short and have enough digits to be a date or a number."""
        digits, letters = self.count(self.characters("isdigit")), self.count(self.characters("isalpha"))
        top, bottom = self.boxes[self.sequence[self.first], 1], self.boxes[self.sequence[self.last], 1]
        one_row = np.abs(top - bottom) < 3 * np.diff(self.boxes[self.sequence[self.first]][:, 1::2])[:, 0]
        short = (self.word_counts <= MAX_TYPED_WORDS) & (self.line_counts <= 3) & (digits <= 16) & (letters <= 14)
        return np.flatnonzero(short & (digits > 0) & ((self.line_counts == 1) | one_row))

    @cached_property
    def uncut_figures(self) -> np.ndarray:
        return self.uncut(self.figures)

    def uncut(self, chosen: np.ndarray) -> np.ndarray:
        """Return the `chosen` spans that leave no digit of their words out. A part of a garbled number is no value."""
        digits = np.concatenate([[0], np.cumsum(self.characters("isdigit"))])
        of_words = digits[self.offsets[self.last[chosen] + 1] - 1] - digits[self.offsets[self.first[chosen]]]
        return chosen[digits[self.end[chosen]] - digits[self.begin[chosen]] == of_words]

    def values(self, kind: SpanParser, locale: str) -> dict[int, str]:
        """Map each span that spells a value of a kind other than free text to that value."""
        if (kind, locale) not in self._values:
            parsed = ((span, kind.parse(self.text_of(span), locale)) for span in kind.spans_to_parse(self).tolist())
            self._values[kind, locale] = {span: value for span, value in parsed if value is not None}
        return self._values[kind, locale]

    def upright_box(self, span: int) -> Box:
        """A word that the span cuts gives the share of its box that the span's characters have."""
        boxes = self.boxes[self.words_of(span)]
        ends = ((0, 0, self.first[span], self.begin[span]), (-1, 2, self.last[span], self.end[span]))
        for row, side, position, character in ends:
            word = self.sequence[position]
            share = (character - self.offsets[position]) / len(self.words[word])
            boxes[row, side] = self.boxes[word, 0] + share * (self.boxes[word, 2] - self.boxes[word, 0])
        return union(map(tuple, boxes.tolist()))

    def place(self, span: int, exact: bool = True) -> Place:
        words = self.words_of(span)
        index = self.page_of[words[0]]
        page, (width, height) = self.pages[index], self.layouts[index].size[:2].tolist()
        box = turn(self.upright_box(span), -page.rotation % 360, width, height)
        return Place(page.number, box, self.text_of(span), tuple((words - self.page_starts[index]).tolist()), exact)

    def _arrange(self) -> tuple[np.ndarray, ...]:
        """Return each position's word, order, line and run, and whether the step to its line is new. All are [Q]."""
        rows, lines, runs = [], 0, 0
        for layout, start in zip(self.layouts, self.page_starts.tolist(), strict=False):
            members = [[start + word for word in words] for words in layout.line_words()]
            steps: set[tuple[int, int]] = set()
            texts = ["".join(self.words[word] for word in words) for words in members]
            for order, of_order in enumerate(line_runs(layout, texts)):
                for run in of_order:
                    for step in pairwise([-1, *run]):
                        novel = step[0] >= 0 and step not in steps
                        rows += [(word, order, lines, runs, novel) for word in members[step[1]]]
                        steps.add(step)
                        lines += 1
                    runs += 1
        return tuple(np.array(rows, np.int32).reshape(-1, 5).T)

    def _enumerate(
        self, texts: Sequence[str], run: np.ndarray, novel: np.ndarray, max_words: int, max_lines: int
    ) -> tuple[np.ndarray, ...]:
        pieces = [(position, *piece) for position, text in enumerate(texts) for piece in _pieces(text)]
        position, begin, end, opens, closes = np.array(pieces, np.int32).reshape(-1, 5).T
        line = self.line[position]
        after_colon = np.array([False, *(text.endswith((":", "：")) for text in texts)])[position]
        opens_line = (opens > 0) & ((np.diff(self.line, prepend=-1) > 0)[position] | after_colon | (opens > 1))
        closes_line = (closes > 0) & (np.diff(self.line, append=-1) != 0)[position]

        # Each piece starts a span to each later piece, as far as the limits let it.
        reach = np.where(opens_line, max_words, np.where(opens, MAX_FREE_WORDS, MAX_CUT_WORDS)).clip(max=max_words)
        stops = [
            np.searchsorted(position, position + reach),
            np.searchsorted(line, line + max_lines),
            np.searchsorted(run[position], run[position], "right"),
        ]
        counts = np.min(stops, 0) - np.arange(len(position))
        head = np.repeat(np.arange(len(position), dtype=np.int32), counts)
        tail = head + np.arange(len(head)) - np.repeat(np.cumsum(counts) - counts, counts)
        words = position[tail] - position[head] + 1
        kept = np.where(words > MAX_FREE_WORDS, closes_line[tail], (words <= MAX_CUT_WORDS) | (closes[tail] > 0))
        kept &= (line[head] == line[tail]) | ((opens[head] > 0) & (closes[tail] > 0))
        new_steps = np.cumsum(novel & (np.diff(self.line, prepend=-1) > 0))[position]
        kept &= (self.order[position[head]] == 0) | (new_steps[tail] > new_steps[head])
        head, tail = head[kept], tail[kept]
        first, last = position[head], position[tail]
        return (
            first,
            last,
            *((self.offsets[at] + cut).astype(np.int32) for at, cut in ((first, begin[head]), (last, end[tail]))),
        )


@lru_cache(1 << 16)
def _pieces(word: str) -> list[tuple[int, int, int, int]]:
    """Return each piece's offsets, whether a long span may start with it (2 after a colon), and may end with it."""
    found = [piece.span() for piece in _PIECE.finditer(word)]
    found = found if len(found) <= 12 else [*found[:4], (found[4][0], found[-5][1]), *found[-4:]]
    return [
        (
            begin,
            end,
            2 if word[begin - 1 : begin] in (":", "：") and begin else int(not any(map(str.isalnum, word[:begin]))),
            int(not any(map(str.isalnum, word[end:]))),
        )
        for begin, end in found
    ]
