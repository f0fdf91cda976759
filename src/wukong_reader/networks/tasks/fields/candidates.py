"""A document's candidates for each slot, with their values and their hashed features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wukong_reader.networks.tasks.fields.hashing import bucket, feature, hashed, substring_hashes
from wukong_reader.networks.tasks.fields.slots import Slot, Slots
from wukong_reader.networks.tasks.fields.word_features import letterhead, shape, word_features
from wukong_reader.page import Page
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.schema.spans import Spans

UNPARSED, REPAIRED, PARSED = range(3)
COUNTS = (2, 3, 4, 5, 6, 8, 11, 15, 22, 32)


@dataclass(frozen=True)
class Pool:
    """The C candidates of one slot. All arrays start with [C].

    `key` is equal for equal values. `number` is an amount, a number or a date's day count, or else NaN.
    """

    spans: np.ndarray
    features: np.ndarray  # [C, F]
    key: np.ndarray
    parse: np.ndarray
    number: np.ndarray
    values: dict[int, str]  # by span, for those that parse


class Candidates:
    def __init__(self, pages: Sequence[Page], slots: Slots) -> None:
        self.slots = slots
        self.spans = spans = Spans(
            pages, *(max(getattr(it, name) for it in slots.all) for name in ("max_words", "max_lines"))
        )
        self.issuer = letterhead(spans.words)
        by_page = [
            word_features([word.text for word in page.words], layout, index, len(pages), self.issuer)
            for index, (page, layout) in enumerate(zip(pages, spans.layouts, strict=True))
            if page.words
        ]
        self.words = np.concatenate(by_page) if by_page else np.zeros((0, 1), np.int32)  # [W, F]
        self.first_word, self.last_word = spans.sequence[spans.first], spans.sequence[spans.last]  # each [S]
        self.pools = [self._pool(slot) for slot in slots.all]

    @cached_property
    def heights(self) -> np.ndarray:
        """The usual height of a word on each word's page, [W]."""
        usual = [np.median(np.diff(it.word_boxes[:, 1::2])) if len(it.line_of) else 1 for it in self.spans.layouts]
        return np.maximum(usual, 1e-6)[self.spans.page_of]

    @cached_property
    def page_sizes(self) -> np.ndarray:
        """The width and height of each word's page, [W, 2]."""
        return np.array([layout.size[:2] for layout in self.spans.layouts]).reshape(-1, 2)[self.spans.page_of]

    def _pool(self, slot: Slot) -> Pool:
        spans, alnum = self.spans, self.spans.characters("isalnum")
        values, repaired = self._values(slot.kind)
        if slot.kind.is_free_text:
            # A value of no letters or digits, such as a tick, is one word.
            fits = (spans.word_counts <= slot.max_words) & (spans.line_counts <= slot.max_lines)
            chosen = np.flatnonzero(fits & ((spans.count(alnum) > 0) | (spans.word_counts == 1)))
        else:
            digits = spans.count(spans.characters("isdigit"))[spans.figures]
            garbled = slot.kind.may_be_garbled(digits, spans.count(alnum)[spans.figures])
            garbled &= (spans.line_counts[spans.figures] <= slot.max_lines) & np.isin(
                spans.figures, spans.uncut_figures
            )
            chosen = np.union1d(spans.figures[garbled], np.array([*values, *repaired], int))
        lower = "".join(it.lower()[0] for it in spans.text)
        key = substring_hashes(lower, alnum, spans.begin[chosen], spans.end[chosen])
        parse, number = (
            np.full(len(chosen), PARSED if slot.kind.is_free_text else UNPARSED, np.int8),
            np.full(len(chosen), np.nan),
        )
        for status, found in ((PARSED, values), (REPAIRED, repaired)):
            rows = np.searchsorted(chosen, np.array(list(found), int))
            parse[rows], key[rows] = status, hashed(slot.kind.comparable(value) for value in found.values())
            number[rows] = slot.kind.magnitudes(list(found.values()))
        features = [*self._written(chosen), *self._of_value(chosen, key, parse, number)]
        return Pool(chosen, np.stack(features, 1), key, parse, number, values | repaired)

    def _values(self, kind: ValueKind) -> tuple[dict[int, str], dict[int, str]]:
        if kind.is_free_text:
            return {}, {}
        spans, locale = self.spans, self.slots.locale
        values = spans.values(kind, locale)
        others = (span for span in spans.uncut_figures.tolist() if span not in values)
        repaired = ((span, kind.repair(spans.text_of(span), locale)) for span in others)
        return values, {span: value for span, value in repaired if value is not None}

    def _written(self, chosen: np.ndarray) -> list[np.ndarray]:
        """Return the features of how each span is written, and of where it is cut from its words and lines."""
        spans = self.spans
        first, last, begin, end = (part[chosen] for part in (spans.first, spans.last, spans.begin, spans.end))
        shapes = shape(spans.text)
        codes = np.frombuffer(f" {shapes} ".encode("utf-32-le", errors="replace"), np.uint32).astype(np.int64)
        every, changes = np.ones(len(shapes), bool), codes[1:-1] != codes[:-2]
        opens = (np.diff(spans.line, prepend=-1) != 0)[first] & (begin == spans.offsets[first])
        closes = (np.diff(spans.line, append=-1) != 0)[last] & (end == spans.offsets[last + 1] - 1)
        words, lines = bucket(last - first + 1, COUNTS), spans.line_counts[chosen].clip(max=6)
        gaps, issuer = self._widest_gaps(first, last), np.full(len(chosen), self.issuer)
        outline = substring_hashes(shapes, changes, begin + 1, end)
        return [
            feature("words", words),
            feature("length", bucket(end - begin, (*range(2, 14), 16, 20, 26, 34, 45, 60, 80, 110))),
            feature("lines", lines, spans.order[first]),
            feature("edges", opens, closes, lines.clip(max=2)),
            feature("cut before", codes[begin], codes[begin + 1]),
            feature("cut after", codes[end], codes[end + 1]),
            feature("dropped before", substring_hashes(shapes, every, spans.offsets[first], begin)),
            feature("dropped after", substring_hashes(shapes, every, end, spans.offsets[last + 1] - 1)),
            feature("shape", substring_hashes(shapes, every, begin, end)),
            feature("outline", outline, codes[begin + 1]),
            feature("issuer's outline", outline, codes[begin + 1], issuer),
            feature("issuer's ends", codes[begin + 1], codes[end], issuer),
            feature("issuer's size", lines, opens, closes, issuer),
            feature("text", substring_hashes(spans.text, every, begin, end)),
            feature(
                "brackets", spans.count(codes[1:-1] == ord("("))[chosen] - spans.count(codes[1:-1] == ord(")"))[chosen]
            ),
            feature("digits", (5 * spans.count(codes[1:-1] == ord("0"))[chosen]) // (end - begin), words.clip(max=3)),
            feature("sideways gap", gaps[0]),
            feature("downward gap", gaps[1]),
            feature("indent", gaps[2]),
        ]

    def _widest_gaps(self, first: np.ndarray, last: np.ndarray) -> list[np.ndarray]:
        """Bucket each span's widest step along a row, its widest step down, and its widest shift between two rows."""
        spans = self.spans
        boxes, heights = spans.boxes[spans.sequence], self.heights[spans.sequence][1:]
        down = (boxes[1:, 1::2].mean(1) - boxes[:-1, 1::2].mean(1)) / heights
        same_row = np.abs(down) < 0.6
        line_left = boxes[np.searchsorted(spans.line, spans.line), 0]
        steps = (
            (same_row * np.abs(boxes[1:, 0] - boxes[:-1, 2]) / heights, (0.8, 1.5, 3, 6, 12)),
            (np.where(same_row, 0, np.where(down > 0, down, np.inf)), (0.1, 1.5, 2, 2.7, 3.6, 5, 1e6)),
            (~same_row * np.abs(np.diff(line_left)) / heights, (0.7, 2, 5, 12)),
        )
        found = []
        for sizes, edges in steps:
            passed = np.cumsum(np.concatenate([[0], sizes])[:, None] >= edges, 0)
            found.append((passed[last] > passed[first]).sum(1))
        return found

    def _of_value(self, chosen: np.ndarray, key: np.ndarray, parse: np.ndarray, number: np.ndarray) -> list[np.ndarray]:
        """Return the features of each value: how often it recurs, and how it ranks among the document's others."""
        places, place_of = np.unique(np.stack([key, self.last_word[chosen]], 1), axis=0, return_inverse=True)
        _, starts, value_of, counts = np.unique(places[:, 0], True, True, True)
        count, turn = counts[value_of][place_of], (np.arange(len(places)) - starts[value_of])[place_of]
        whole = (parse == PARSED) & ~np.isnan(number)
        whole &= self.spans.end[chosen] - self.spans.begin[chosen] >= 4
        decimal = whole & (self.spans.count(np.isin(list(self.spans.text), list(".,/-")))[chosen] > 0)
        known = np.unique(number[decimal if decimal.any() else whole])
        rank = np.searchsorted(known, number)
        return [
            feature("value", key),
            feature("parse", parse, self.spans.word_counts[chosen].clip(max=4)),
            feature("count", bucket(count, COUNTS), bucket(self.spans.word_counts[chosen], (2, 3, 5))),
            feature("turn", turn.clip(max=3), (count - turn).clip(max=3)),
            feature("smaller values", bucket(rank, (1, *COUNTS)), parse, decimal),
            feature("larger values", bucket(len(known) - rank, (1, *COUNTS)), parse, decimal),
            feature(
                "size", np.nan_to_num(np.sign(number) * (1 + 2 * np.log10(np.abs(number) + 1)), nan=99).astype(int)
            ),
        ]
