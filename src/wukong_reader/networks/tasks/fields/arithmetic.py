"""The sums and products among a document's numbers, which tell a total from its parts in any language."""

import numpy as np

from wukong_reader.networks.tasks.fields.rows import SAME_ROW, distinct
from wukong_reader.networks.tasks.fields.scored import Scored

COLUMN_WIDTH = 4  # in word heights, between the right edges of a column's numbers
MAX_TERMS = 30  # above and below a number
SUMS = 5  # the length of what `column_sums` returns


class Numbers:
    """The N numbers that a slot's pool holds, one for each place, from the top of the document down."""

    def __init__(self, scored: Scored, slot: int) -> None:
        candidates = self.candidates = scored.candidates
        pool, spans = candidates.pools[slot], candidates.spans
        numeric = scored.slots.all[slot].kind.adds_up
        members = np.flatnonzero(~np.isnan(pool.number) & numeric)
        covered = spans.count(spans.characters("isdigit"))[pool.spans[members]]
        whole = 2 * covered >= [len(spans.words[word]) for word in candidates.last_word[pool.spans[members]].tolist()]
        members, covered = members[whole], covered[whole]
        members = members[distinct(candidates, pool.spans[members], covered + scored.linear[slot][members] / 2)]
        self.words, self.cents = candidates.last_word[pool.spans[members]], cents(pool.number[members])
        self.pages = spans.page_of[self.words]
        self.known = np.unique(self.cents[self.cents != 0])

    def _on_page(self, word: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the page's other numbers, and by how many word heights they are below the word and right of it."""
        spans = self.candidates.spans
        rows = slice(*np.searchsorted(self.pages, spans.page_of[word] + np.arange(2)))
        other = self.words[rows] != word
        offsets = (spans.boxes[self.words[rows][other]] - spans.boxes[word]) / self.candidates.heights[word]
        return self.cents[rows][other], offsets[:, 1::2].mean(1), offsets[:, 2]

    def column_sums(self, word: int, number: float) -> list[float]:
        """Say how many numbers of its column are above and below, and whether it is a run's sum or a term of one."""
        if np.isnan(number):
            return [-1] * SUMS
        value, (others, down, across) = cents(number), self._on_page(word)
        above, below = (others[(np.abs(across) < COLUMN_WIDTH) & (side * down > SAME_ROW)] for side in (-1, 1))
        above, below = above[-MAX_TERMS:], below[:MAX_TERMS]
        upward, downward = np.cumsum(np.abs(above[::-1])), np.cumsum(np.append(0, np.abs(below)))
        is_sum = value != 0 and (value in upward[1:] or (len(above) > 1 and value == above[-2] - abs(above[-1])))
        runs = abs(value) + np.append(0, upward)[:, None] + downward[:-1]  # [above + 1, below], each before its total
        is_term = bool((runs == below).ravel()[1:].any())
        return [len(above), len(below), is_sum, is_term, value in below]

    def row_facts(self, word: int, number: float) -> list[float]:
        """Count the row's numbers to its left and right, and say if it is the product of two, or equals one."""
        others, down, across = self._on_page(word)
        in_row = np.abs(down) < SAME_ROW
        row, value = others[in_row][:MAX_TERMS], cents(np.nan_to_num(number))
        is_product = value != 0 and (np.abs(np.triu(np.outer(row, row), 1) / 100 - value) < 1).any()
        return [(across[in_row] < 0).sum(), (across[in_row] > 0).sum(), is_product, value in row]

    def completes(self, word: int, numbers: np.ndarray, product: float) -> np.ndarray:
        """Say of each number [C] whether it gives the `product` with another that is near the word's row."""
        others, down, _ = self._on_page(word)
        near = others[np.abs(down) < 4 * SAME_ROW]
        return (np.abs(np.outer(numbers, near) - cents(np.nan_to_num(product))) < 1).any(1) & (product != 0)

    def pair_sums(self, number: float) -> list[float]:
        """Count the ways in which it is the sum of two of the document's numbers, and the difference of two."""
        if np.isnan(number) or not number:
            return [-1, -1]
        return [
            np.isin(cents(number) + sign * self.known, self.known).sum() / len(self.known.tolist() or [0])
            for sign in (-1, 1)
        ]


def cents(numbers: np.ndarray | float) -> np.ndarray:
    return np.rint(np.multiply(numbers, 100))
