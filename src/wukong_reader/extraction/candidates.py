"""A document's candidates for each slot, with their values and their hashed features."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wukong_reader.extraction.hashing import Substrings, hashed
from wukong_reader.extraction.slots import Slot, Slots
from wukong_reader.extraction.span_features import PARSED, REPAIRED, UNPARSED, value_features, written_features
from wukong_reader.extraction.whole_text import WholeTexts
from wukong_reader.extraction.word_features import letterhead, sentence_features, word_features
from wukong_reader.page import Document, FieldValue
from wukong_reader.page.spacing import join_words
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.habits import Habits
from wukong_reader.schema.kinds import TEXT, ValueKind
from wukong_reader.schema.names import parse_name, printed_clues
from wukong_reader.schema.span_values import SpanReader, SpanValues
from wukong_reader.schema.spans import Spans

SAME_ROW = 0.7  # in word heights
NONE = -1  # This member of a set stands for "the document has no such value".
PROPOSED = -2  # This stands for a value that is no member, since a source has put it forward.


@dataclass(frozen=True, eq=False)
class CandidateSet:
    """The C candidates of a slot, which are its members. All arrays start with [C].

    `key` is equal for equal values. `number` is an amount, a number or a date's day count, or else NaN.
    """

    spans: np.ndarray
    key: np.ndarray
    parse: np.ndarray
    number: np.ndarray
    read: SpanValues  # for those that parse
    value_features: np.ndarray


class Candidates:
    """`sets` has a set for each slot, and slots of one kind and size share theirs."""

    def __init__(self, document: Document, slots: Slots, habits: Habits | None = None) -> None:
        self.attach(document)
        self.slots = slots
        max_words = max(slot.max_words for slot in slots.all)
        max_lines = max(slot.max_lines for slot in slots.all)
        self.spans = Spans(document.pages, max_words, max_lines)
        self.first_word = self.spans.sequence[self.spans.first]  # [S]
        self.last_word = self.spans.sequence[self.spans.last]  # [S]
        issuer = letterhead(self.spans.words)
        self.word_features = self._word_features(issuer)  # [W, F]
        self.written_features = written_features(self.spans, self.heights, issuer)  # [S, F]
        self.whole_texts = WholeTexts(self.spans)
        self.sets: list[CandidateSet] = []
        self._make_sets(habits)

    def under(self, habits: Habits) -> "Candidates":
        """Return the same candidates, with the values that a model of other habits would give them."""
        other = copy(self)
        other._make_sets(habits)
        return other

    def _make_sets(self, habits: Habits | None) -> None:
        self.reader = SpanReader(self.spans, Conventions(self.document.pages, self.slots.locale, habits))
        self.signs = self.reader.conventions.signs
        letters = Substrings(self.spans.lower_text, self.spans.characters("isalnum"))
        # No habit bears on free text, so its sets are made once.
        made = zip(self.slots.all, self.sets, strict=False)
        shared = {_limits(slot): found for slot, found in made if slot.kind.is_free_text}
        for slot in self.slots.all:
            if _limits(slot) not in shared:
                make = self._text_set if slot.kind.is_free_text else self._set
                shared[_limits(slot)] = make(slot, letters)
        self.sets = [shared[_limits(slot)] for slot in self.slots.all]

    def attach(self, document: Document) -> None:
        """Say which document this is, for sources that look at more than its words. They must not see its labels."""
        self.document = Document(file=document.file, pages=document.pages)

    @cached_property
    def text(self) -> str:
        return " ".join(self.spans.words)

    @cached_property
    def word_counts(self) -> Counter[str]:
        """How often the document has each word, in the form that names are compared in."""
        return Counter(parse_name.__wrapped__(self.text).words)

    @cached_property
    def clues(self) -> set[str]:
        """The ids and the domains that tell whose document this is."""
        return printed_clues(self.text)

    @cached_property
    def heights(self) -> np.ndarray:
        """The usual height of a word on each word's page, [W]."""
        layouts = self.spans.layouts
        usual = [np.median(np.diff(layout.word_boxes[:, 1::2])) if len(layout.line_of) else 1 for layout in layouts]
        return np.maximum(usual, 1e-6)[self.spans.page_of]

    @cached_property
    def levels(self) -> np.ndarray:
        """How far each word's middle is from the top of its page, in word heights, [W]."""
        return self.spans.boxes[:, 1::2].mean(1) / self.heights

    @cached_property
    def page_sizes(self) -> np.ndarray:
        """The width and height of each word's page, [W, 2]."""
        return np.array([layout.size[:2] for layout in self.spans.layouts]).reshape(-1, 2)[self.spans.page_of]

    def span_features(self, slot: int, members: np.ndarray | slice) -> np.ndarray:
        """Return the hashed features [C, F] of some members of a slot's set, each taken as a whole."""
        found = self.sets[slot]
        return np.hstack([self.written_features[found.spans[members]], found.value_features[members]])

    def value(self, slot: int, member: int) -> FieldValue:
        """Return a member's value, and the place of all of it. Text that does not parse is its own value."""
        read = self.sets[slot].read
        span = int(self.sets[slot].spans[member])
        place = self.spans.place(read.wholes.get(span, span))
        value = read.values.get(span) or self.slots.all[slot].kind.as_keyed(place.text)
        return FieldValue(value, place.text, place.page, place.box)

    def words_as_value(self, value: str, words: Sequence[int]) -> FieldValue:
        """Return a value that these words of one page speak for, if there are any."""
        if not words:
            return FieldValue(value)
        text = join_words(self.spans.words[word] for word in words)
        return FieldValue(value, text, *self.spans.printed_box(words))

    def row_words(self, anchor: int) -> list[int]:
        """Return the words that are level with the word that marks a row."""
        page = self.spans.page_of[anchor]
        words = np.arange(*self.spans.page_starts[page : page + 2])
        return words[np.abs(self.levels[words] - self.levels[anchor]) < SAME_ROW].tolist()

    def _word_features(self, issuer: int) -> np.ndarray:
        spans = self.spans
        by_page = []
        for index, layout in enumerate(spans.layouts):
            if texts := spans.words[spans.page_starts[index] : spans.page_starts[index + 1]]:
                by_page.append(word_features(texts, layout, index, len(spans.layouts), issuer))
        features = np.concatenate(by_page) if by_page else np.zeros((0, 1), np.int32)
        return np.hstack([features, sentence_features(spans.words)]) if self.slots.are_in_prose else features

    def _text_set(self, slot: Slot, letters: Substrings) -> CandidateSet:
        spans = self.spans
        fits = (spans.word_counts <= slot.max_words) & (spans.line_counts <= slot.max_lines)
        # A value of no letters or digits is one word, or a tick that is joined to one. A word's own colon is none.
        is_whole_word = spans.end - spans.begin == np.diff(spans.offsets)[spans.first] - 1
        is_mark = (spans.word_counts == 1) & (is_whole_word | (spans.count_of("isascii") == 0))
        fits &= (spans.count_of("isalnum") > 0) | is_mark
        chosen = np.flatnonzero(fits).astype(np.int32)
        key = letters.hashes(spans.begin[chosen], spans.end[chosen])
        marks = np.flatnonzero(spans.count_of("isalnum")[chosen] == 0)
        key[marks] = hashed(map(spans.text_of, chosen[marks].tolist()))
        parse = np.full(len(chosen), PARSED, np.int8)
        number = np.broadcast_to(np.nan, len(chosen))
        features = value_features(spans, chosen, key, parse, number)
        return CandidateSet(chosen, key, parse, number, SpanValues({}), features)

    def _set(self, slot: Slot, letters: Substrings) -> CandidateSet:
        """Take the spans that parse as the slot's kind, and those that may be such values as OCR has garbled them."""
        spans = self.spans
        kind = slot.kind
        read = self.reader.values(kind)
        parsed = read.values
        repaired = self._repaired(kind, parsed)
        figures = spans.uncut_figures
        is_garbled = kind.may_be_garbled(spans.count_of("isdigit")[figures], spans.count_of("isalnum")[figures])
        is_garbled &= spans.line_counts[figures] <= slot.max_lines
        chosen = np.union1d(figures[is_garbled], np.array([*parsed, *repaired], int)).astype(np.int32)
        key = letters.hashes(spans.begin[chosen], spans.end[chosen])
        parse = np.full(len(chosen), UNPARSED, np.int8)
        number = np.full(len(chosen), np.nan)
        for status, values in ((PARSED, parsed), (REPAIRED, repaired)):
            members = np.searchsorted(chosen, np.array(list(values), int))
            parse[members] = status
            key[members] = hashed(map(kind.comparable, values.values()))
            number[members] = kind.magnitudes(list(values.values()))
        features = value_features(spans, chosen, key, parse, number)
        return CandidateSet(chosen, key, parse, number, replace(read, values=parsed | repaired), features)

    def _repaired(self, kind: ValueKind, parsed: dict[int, str]) -> dict[int, str]:
        chosen = kind.may_repair(self.spans, self.spans.uncut_figures)
        unparsed = np.array([span for span in chosen.tolist() if span not in parsed], int)
        return self.spans.read_each(unparsed, kind.repair, self.reader.conventions.locale)


def _limits(slot: Slot) -> tuple[ValueKind, int, int | None]:
    """All free text has the same candidates, however it is keyed."""
    if slot.kind.is_free_text:
        return TEXT, slot.max_lines, slot.max_words
    return slot.kind, slot.max_lines, None
