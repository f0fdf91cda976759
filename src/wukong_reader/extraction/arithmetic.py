"""The sums and products among a document's numbers, which tell a total from its parts in any language."""

import re
from functools import cache, cached_property
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.candidates import SAME_ROW, Candidates
from wukong_reader.extraction.rows import distinct

COLUMN_WIDTH = 4  # in word heights, between the right edges of a column's numbers
MAX_TERMS = 30  # above and below a number
MIN_TAX = 10  # cents

_RATE = re.compile(r"(?<![\d.,])(\d\d?(?:[.,]\d{1,3})?) ?[%％]")


class ColumnFacts(NamedTuple):
    """What the numbers above and below say of a number. All are -1 for a value that is no number."""

    numbers_above: float = -1
    numbers_below: float = -1
    is_column_sum: float = -1
    is_column_term: float = -1
    repeats_below: float = -1


class RowFacts(NamedTuple):
    numbers_left: float
    numbers_right: float
    is_row_product: float
    repeats_in_row: float


class PairFacts(NamedTuple):
    """The share of the document's numbers that make this one with another: as a sum, and as a difference."""

    pair_sums: float = -1
    pair_differences: float = -1


class RateFacts(NamedTuple):
    """Whether a number and another of the document's are a tax, its base or their sum, at a rate that is printed."""

    is_tax: float = -1
    is_taxed: float = -1
    is_with_tax: float = -1


class FieldFacts(NamedTuple):
    """How a number goes with the other fields' likeliest. The rate is its own, if it is the tax in the largest."""

    is_tax_of_field: float = -1
    is_part_of_field: float = -1
    is_sum_of_fields: float = -1
    rate_in_largest: float = -1
    off_a_whole_rate: float = -1
    rates_printed: float = -1


class _Neighbours(NamedTuple):
    """The other numbers on a word's page, in cents, and by how many word heights they are below it and right of it."""

    cents: np.ndarray
    down: np.ndarray
    across: np.ndarray


class Numbers:
    """The N numbers among a slot's candidates, one for each place, from the top of the document down.

    Where several candidates share a word, the slot's `logits` [C] help to choose.
    """

    def __init__(self, candidates: Candidates, slot: int, logits: np.ndarray) -> None:
        self._candidates = candidates
        spans = candidates.spans
        options = candidates.sets[slot]
        members = np.flatnonzero(~np.isnan(options.number) & candidates.slots.all[slot].kind.adds_up)
        digits = spans.count_of("isdigit")[options.spans[members]]
        lengths = [len(spans.words[word]) for word in candidates.last_word[options.spans[members]].tolist()]
        is_whole = 2 * digits >= lengths
        members = members[is_whole]
        members = members[distinct(candidates, options.spans[members], digits[is_whole] + logits[members] / 2)]
        self._words = candidates.last_word[options.spans[members]]
        self._cents = cents(options.number[members])
        self._pages = spans.page_of[self._words]
        self.known = np.unique(self._cents[self._cents != 0])
        self._known = set(self.known.tolist())
        self._neighbours = cache(self._find_neighbours)

    def _find_neighbours(self, word: int) -> _Neighbours:
        spans = self._candidates.spans
        page = spans.page_of[word]
        on_page = slice(*self._pages.searchsorted([page, page + 1]))
        is_other = self._words[on_page] != word
        offsets = (spans.boxes[self._words[on_page][is_other]] - spans.boxes[word]) / self._candidates.heights[word]
        return _Neighbours(self._cents[on_page][is_other], (offsets[:, 1] + offsets[:, 3]) / 2, offsets[:, 2])

    def column_facts(self, word: int, number: float) -> ColumnFacts:
        if np.isnan(number):
            return ColumnFacts()
        value = float(cents(number))
        others = self._neighbours(word)
        in_column = np.abs(others.across) < COLUMN_WIDTH
        above = others.cents[in_column & (others.down < -SAME_ROW)][-MAX_TERMS:].tolist()
        below = others.cents[in_column & (others.down > SAME_ROW)][:MAX_TERMS].tolist()
        upward = list(accumulate(map(abs, reversed(above))))
        is_net = len(above) > 1 and value == above[-2] - abs(above[-1])
        is_sum = value != 0 and (value in upward[1:] or is_net)
        # A run has this number, those down to a total, and any number of those above. It has two terms or more.
        downward = accumulate(map(abs, below), initial=abs(value))
        missing = [total - run for total, run in zip(below, downward, strict=False)]
        is_term = 0 in missing[1:] or not set(upward).isdisjoint(missing)
        return ColumnFacts(len(above), len(below), is_sum, is_term, value in below)

    def row_facts(self, word: int, number: float) -> RowFacts:
        others = self._neighbours(word)
        in_row = np.abs(others.down) < SAME_ROW
        row = others.cents[in_row][:MAX_TERMS].tolist()
        value = 0.0 if np.isnan(number) else float(cents(number))
        is_product = value != 0 and any(abs(one * other / 100 - value) < 1 for one, other in combinations(row, 2))
        across = others.across[in_row]
        return RowFacts(np.count_nonzero(across < 0), np.count_nonzero(across > 0), is_product, value in row)

    def completes(self, word: int, numbers: np.ndarray, product: float) -> np.ndarray:
        """Say of each number [C] whether it gives the `product` with another that is near the word's row."""
        others = self._neighbours(word)
        near = others.cents[np.abs(others.down) < 4 * SAME_ROW]
        wanted = 0.0 if np.isnan(product) else cents(product)
        return (np.abs(numbers[:, None] * near - wanted) < 1).any(1) & (product != 0)

    def pair_facts(self, number: float) -> PairFacts:
        if np.isnan(number) or not number:
            return PairFacts()
        count = max(len(self.known), 1)
        sums = len(self._known.intersection((cents(number) - self.known).tolist()))
        differences = len(self._known.intersection((cents(number) + self.known).tolist()))
        return PairFacts(sums / count, differences / count)

    def rate_facts(self, number: float) -> RateFacts:
        if np.isnan(number) or not number or not len(self.known):
            return RateFacts()
        rates = self._rates
        value = abs(cents(number))
        others = np.abs(self.known[np.abs(self.known) != value])[:, None]

        def is_share(part: np.ndarray, whole: np.ndarray, *shares: np.ndarray) -> bool:
            # Any rate makes a few cents of some small number.
            return any(((np.abs(whole * share - part) < 1) & (part >= MIN_TAX)).any() for share in shares)

        is_tax = is_share(value, others, rates, rates / (1 + rates))
        is_taxed = is_share(others, value, rates, 1 + rates)
        is_with_tax = is_share(others, value, rates / (1 + rates), 1 / (1 + rates))
        return RateFacts(is_tax, is_taxed, is_with_tax)

    def field_facts(self, number: float, of_fields: np.ndarray) -> FieldFacts:
        others = np.abs(cents(of_fields[~np.isnan(of_fields)]))
        if np.isnan(number) or not others.any():
            return FieldFacts()
        value = abs(cents(number))
        shares = np.concatenate([self._rates, self._rates / (1 + self._rates)])
        is_tax = bool(value >= MIN_TAX and (np.abs(others[:, None] * shares - value) < 1.5).any())
        is_part = any(other > value > 0 and other - value in self._known for other in others.tolist())
        pairs = list(combinations(others.tolist(), 2))
        is_sum = any(value in (one + other, abs(one - other)) for one, other in pairs)
        rest = others.max() - value
        rate = 100 * value / rest if rest > 0 else -1
        off_in_cents = abs(rate - round(rate)) * rest / 100 if rest > 0 else -1
        return FieldFacts(is_tax, is_part, is_sum, rate, off_in_cents, len(self._rates))

    @cached_property
    def _rates(self) -> np.ndarray:
        printed = {float(rate.replace(",", ".")) for rate in _RATE.findall(self._candidates.text)}
        return np.array(sorted(printed - {0})[:MAX_TERMS]) / 100


def cents(numbers: np.ndarray | float) -> np.ndarray:
    return np.rint(np.multiply(numbers, 100))
