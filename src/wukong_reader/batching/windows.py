"""Overlapping windows over a page's tokens."""

import math
from dataclasses import dataclass
from itertools import pairwise


@dataclass(frozen=True)
class Window:
    """The model sees the tokens `seen`, and answers for `owned`: those that no other window has nearer its middle."""

    seen: range
    owned: range


def cut_windows(tokens: int, size: int, overlap: int) -> list[Window]:
    """The fewest full windows, evenly spaced, that share at least `overlap` tokens. Each token has one owner."""
    if tokens <= size:
        return [Window(range(tokens), range(tokens))]
    count = math.ceil((tokens - overlap) / (size - overlap))
    starts = [index * (tokens - size) // (count - 1) for index in range(count)]
    seams = [0, *((earlier + size + later) // 2 for earlier, later in pairwise(starts)), tokens]
    return [
        Window(range(start, start + size), range(*ends)) for start, ends in zip(starts, pairwise(seams), strict=True)
    ]
