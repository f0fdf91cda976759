"""Overlapping sliding windows over a page's tokens, for pages longer than the model's input."""

import math
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Window:
    """One sliding window. The model reads the tokens in `seen`, and its predictions are kept for those in `owned`.

    A token is owned by the window that has it nearest the middle. `first` is the position in the row of the first seen
    token, after the start token and any question.
    """

    seen: range
    owned: range
    first: int = 1

    @property
    def end(self) -> int:
        """The position of the end token in the row."""
        return self.first + len(self.seen)


def cut_windows(tokens: int, size: int, overlap: int, first: int = 1) -> list[Window]:
    """Return the fewest full, evenly spaced windows that overlap by at least `overlap`. Each token has one owner."""
    if tokens <= size:
        return [Window(range(tokens), range(tokens), first)]
    count = math.ceil((tokens - overlap) / (size - overlap))
    starts = [index * (tokens - size) // (count - 1) for index in range(count)]
    seams = [0, *((earlier + size + later) // 2 for earlier, later in pairwise(starts)), tokens]
    places = zip(starts, pairwise(seams), strict=True)
    return [Window(range(start, start + size), range(*ends), first) for start, ends in places]
