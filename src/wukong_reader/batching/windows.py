"""Overlapping windows over a page's tokens."""

import math
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Window:
    """The model sees the tokens `seen`, and answers for `owned`: those that no other window has nearer its middle.

    `first` is their place in a row, after the start token and any question.
    """

    seen: range
    owned: range
    first: int = 1

    @property
    def end(self) -> int:
        """The place of the row's end token."""
        return self.first + len(self.seen)


def cut_windows(tokens: int, size: int, overlap: int, first: int = 1) -> list[Window]:
    """The fewest full windows, evenly spaced, that share at least `overlap` tokens. Each token has one owner."""
    if tokens <= size:
        return [Window(range(tokens), range(tokens), first)]
    count = math.ceil((tokens - overlap) / (size - overlap))
    starts = [index * (tokens - size) // (count - 1) for index in range(count)]
    seams = [0, *((earlier + size + later) // 2 for earlier, later in pairwise(starts)), tokens]
    places = zip(starts, pairwise(seams), strict=True)
    return [Window(range(start, start + size), range(*ends), first) for start, ends in places]
