"""Every stretch of a document's text that could be a value, inside words and across lines too."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise

import numpy as np

from wukong_reader.documents.words.page_layout import PageLayout
from wukong_reader.documents.words.tilt import straightened
from wukong_reader.page import Page
from wukong_reader.page.geometry import Box, turn, union
from wukong_reader.page.spacing import join_words
from wukong_reader.schema.line_orders import line_runs
from wukong_reader.schema.parsing import Parser
from wukong_reader.schema.wholes import BREAK, spaced

MAX_WORDS, MAX_LINES = 120, 14
MAX_TYPED_WORDS = 6  # A Chinese date is six words.
MAX_CUT_WORDS = 4  # A longer span starts at a word's start or after a colon, and cuts off only punctuation.
MAX_FREE_WORDS = 12  # A longer span starts with a line or after a colon, and ends with a line.
# A word may be cut between these pieces. A number keeps its minus sign, so that a credit never reads as a charge.
_DATE, _NUMBER = r"\d+/\d+/\d+|\d+-\d+-\d+(?![./])", r"(?:(?<![\w.])\.)?\d+(?:[.,'’]\d+)*"
_PIECE = re.compile(rf"{_DATE}|(?:(?<!\w)[-−](?!{_DATE})[^\w\s]?)?{_NUMBER}|[^\W\d_]+|\S")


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
        self._numbers = [page.number for page in pages]
        self._rotations = [page.rotation for page in pages]
        upright = [page.upright() for page in pages]
        self.layouts = [PageLayout.of(straightened(page)) for page in upright]
        self._printed_boxes = [word.box for page in upright for word in page.words]  # These keep the page's tilt.
        self.words = [word.text for page in pages for word in page.words]
        self.page_starts = np.cumsum([0, *(len(page.words) for page in pages)])
        self.page_of = np.repeat(np.arange(len(pages)), np.diff(self.page_starts))  # [W]
        self.boxes = np.concatenate([np.zeros((0, 4)), *(layout.word_boxes for layout in self.layouts)])  # straight
        self.sequence, self.order, self.line, run, novel = self._arrange()
        texts = [self.words[word] for word in self.sequence.tolist()]
        self.text = " ".join(texts)
        self.offsets = np.cumsum([0, *(len(text) + 1 for text in texts)])  # [Q + 1]
        self.first, self.last, self.begin, self.end = self._enumerate(texts, run, novel, max_words, max_lines)
        self.span_starts = np.searchsorted(self.page_of[self.sequence[self.first]], np.arange(len(pages) + 1))
        self._characters: dict[str, np.ndarray] = {}
        self._counts: dict[str, np.ndarray] = {}

    def __len__(self) -> int:
        return len(self.first)

    @cached_property
    def word_counts(self) -> np.ndarray:
        return self.last - self.first + 1

    @cached_property
    def line_counts(self) -> np.ndarray:
        return self.line[self.last] - self.line[self.first] + 1

    def text_of(self, span: int) -> str:
        return _as_printed(self.text[self.begin[span] : self.end[span]])

    def words_of(self, span: int) -> np.ndarray:
        return self.sequence[self.first[span] : self.last[span] + 1]

    def character_ranges(self, span: int) -> list[tuple[int, int]]:
        """Return what the span takes of each of its words, as offsets in the document that no order changes."""
        begin = int(self.begin[span])
        end = int(self.end[span])
        ranges = []
        for position in range(self.first[span], self.last[span] + 1):
            word = self.sequence[position]
            offset = int(self.offsets[position])
            shift = self.word_starts[word] - offset
            ranges.append((max(begin, offset) + shift, min(end, offset + len(self.words[word])) + shift))
        return ranges

    @cached_property
    def word_starts(self) -> list[int]:
        return list(accumulate(map(len, self.words), initial=0))

    def count(self, marked: np.ndarray) -> np.ndarray:
        """Return how many of each span's characters are `marked` [characters], as [S]."""
        before = np.zeros(len(marked) + 1, np.int32)
        np.cumsum(marked, out=before[1:])
        return before.take(self.end) - before.take(self.begin)

    def count_of(self, test: str) -> np.ndarray:
        """Return how many of each span's characters pass a test of `str`, such as "isdigit", as [S]."""
        if test not in self._counts:
            self._counts[test] = self.count(self.characters(test))
        return self._counts[test]

    def characters(self, test: str) -> np.ndarray:
        """Return which of the text's characters pass a test of `str`."""
        if test not in self._characters:
            marks = {ord(character): int(getattr(character, test)()) for character in set(self.text)}
            self._characters[test] = np.frombuffer(self.text.translate(marks).encode(), bool)
        return self._characters[test]

    @cached_property
    def lower_text(self) -> str:
        """The text in lower case, with each character at its offset."""
        return self.text.translate({ord(character): character.lower()[0] for character in set(self.text)})

    @cached_property
    def spaced_text(self) -> str:
        """The text as read, in which the character between two words says how far apart they are.

        The other orders repeat the same words, so they are blank.
        """
        positions = zip(self.sequence.tolist(), self.order.tolist(), strict=True)
        words = [BREAK * len(self.words[word]) if order else self.words[word] for word, order in positions]
        return spaced(words, self.boxes[self.sequence])

    @cached_property
    def worded_lines(self) -> np.ndarray:
        """The first words of the lines that hold words and not figures, in ascending order."""
        return np.sort(self.sequence[(self.order == 1) & (np.diff(self.line, prepend=-1) != 0)])

    @cached_property
    def figures(self) -> np.ndarray:
        """The indices of the spans that are short and have enough digits to be a date or a number."""
        digits = self.count_of("isdigit")
        is_short = (self.word_counts <= MAX_TYPED_WORDS) & (self.line_counts <= 3) & (self.count_of("isalpha") <= 14)
        chosen = np.flatnonzero(is_short & (digits > 0) & (digits <= 16))
        first = self.boxes[self.sequence[self.first[chosen]]]
        last = self.boxes[self.sequence[self.last[chosen]]]
        is_one_row = np.abs(first[:, 1] - last[:, 1]) < 3 * (first[:, 3] - first[:, 1])
        return chosen[(self.line_counts[chosen] == 1) | is_one_row]

    @cached_property
    def uncut_figures(self) -> np.ndarray:
        return self.uncut(self.figures)

    def uncut(self, chosen: np.ndarray) -> np.ndarray:
        """Return the `chosen` spans that leave no digit of their words out. A part of a garbled number is no value."""
        digits = np.concatenate([[0], np.cumsum(self.characters("isdigit"))])
        of_words = digits[self.offsets[self.last[chosen] + 1] - 1] - digits[self.offsets[self.first[chosen]]]
        return chosen[digits[self.end[chosen]] - digits[self.begin[chosen]] == of_words]

    def numbers_in(self, chosen: np.ndarray, joints: str = "") -> np.ndarray:
        """Count the numbers in each chosen span. Digits with nothing but `joints` between them are one number."""
        is_digit = self.characters("isdecimal")
        is_joint = np.isin(np.frombuffer(self.text.encode("utf-32-le", "replace"), np.uint32), list(map(ord, joints)))
        digits = np.flatnonzero(is_digit)
        partings = np.cumsum(~is_digit & ~is_joint)[digits]
        number_of = np.append(np.cumsum(np.diff(partings, prepend=-1) > 0), 0)
        first = np.searchsorted(digits, self.begin[chosen])
        last = np.searchsorted(digits, self.end[chosen]) - 1
        return np.where(last >= first, number_of[last] - number_of[first] + 1, 0)

    def read_each(self, chosen: np.ndarray, read: Parser, locale: str) -> dict[int, str]:
        """Map each of the `chosen` spans to what `read` makes of its text, unless that is None."""
        bounds = map(slice, self.begin[chosen].tolist(), self.end[chosen].tolist())
        texts = list(map(self.text.__getitem__, bounds))
        values = {text: _read(read, text, locale) for text in set(texts)}
        pairs = zip(chosen.tolist(), map(values.get, texts), strict=True)
        return {span: value for span, value in pairs if value is not None}

    def upright_box(self, span: int) -> Box:
        """A word that the span cuts gives the share of its box that the span's characters have."""
        boxes = np.array([self._printed_boxes[word] for word in self.words_of(span)], float).tolist()
        left = self._edge(self.first[span], self.begin[span])
        right = self._edge(self.last[span], self.end[span])
        boxes[0][0] = left
        boxes[-1][2] = right
        return union(boxes)

    def _edge(self, position: int, character: int) -> float:
        """Return the x at which a character of the text starts, within the word at a position."""
        word = self.sequence[position]
        left, _, right, _ = self._printed_boxes[word]
        return left + int(character - self.offsets[position]) / len(self.words[word]) * (right - left)

    def place(self, span: int, exact: bool = True) -> Place:
        words = self.words_of(span)
        page = self.page_of[words[0]]
        box = self._as_on_page(self.upright_box(span), page)
        on_page = tuple((words - self.page_starts[page]).tolist())
        return Place(self._numbers[page], box, self.text_of(span), on_page, exact)

    def printed_box(self, words: Sequence[int]) -> tuple[int, Box]:
        """Return the number of the words' page, and their box on it."""
        page = self.page_of[words[0]]
        return self._numbers[page], self._as_on_page(union(self.boxes[list(words)].tolist()), page)

    def _as_on_page(self, upright: Box, page: int) -> Box:
        if not self._rotations[page]:
            return upright
        return turn(upright, -self._rotations[page], *self.layouts[page].size[:2].tolist())

    def _arrange(self) -> tuple[np.ndarray, ...]:
        """Return each position's word, order, line and run, and whether the step to its line is new. All are [Q]."""
        sequence: list[int] = []
        lines: list[int] = []  # Each line adds its length, order, run and novelty.
        runs = 0
        for layout, start in zip(self.layouts, self.page_starts.tolist(), strict=False):
            members = [[start + word for word in words] for words in layout.line_words()]
            steps: set[tuple[int, int]] = set()
            texts = ["".join([self.words[word] for word in words]) for words in members]
            for order, of_order in enumerate(line_runs(layout, texts)):
                for run in of_order:
                    for step in pairwise([-1, *run]):
                        sequence += members[step[1]]
                        lines += (len(members[step[1]]), order, runs, step[0] >= 0 and step not in steps)
                        steps.add(step)
                    runs += 1
        lengths, *by_line = np.array(lines, np.int32).reshape(-1, 4).T
        line = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
        orders, run_of, is_novel = (values[line] for values in by_line)
        return np.array(sequence, np.int32), orders, line, run_of, is_novel

    def _enumerate(
        self, texts: Sequence[str], run: np.ndarray, novel: np.ndarray, max_words: int, max_lines: int
    ) -> tuple[np.ndarray, ...]:
        pieces = list(map(_pieces, texts))
        begin, end, opens, closes = np.concatenate([np.zeros((0, 4), np.int32), *pieces]).T
        position = np.repeat(np.arange(len(texts), dtype=np.int32), np.fromiter(map(len, pieces), int))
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


@lru_cache(1 << 18)
def _read(read: Parser, text: str, locale: str) -> str | None:
    """Documents of one kind share most of their short texts, so this saves most of the parsing."""
    return read(_as_printed(text), locale)


def _as_printed(text: str) -> str:
    return text if text.isascii() else join_words(text.split(" "))


@lru_cache(1 << 16)
def _pieces(word: str) -> np.ndarray:
    """Return each piece's offsets, whether a long span may start with it (2 after a colon), and may end with it."""
    found = [piece.span() for piece in _PIECE.finditer(word)]
    found = found if len(found) <= 12 else [*found[:4], (found[4][0], found[-5][1]), *found[-4:]]
    pieces = []
    for begin, end in found:
        follows_colon = word[:begin].endswith((":", "："))
        opens = 2 if follows_colon else not any(map(str.isalnum, word[:begin]))
        closes = not any(map(str.isalnum, word[end:]))
        pieces.append((begin, end, opens, closes))
    return np.array(pieces, np.int32).reshape(-1, 4)
