"""Sharing work among the processes of one job, each of which is a rank."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

CHUNK = 1 << 18  # Every exchange has this many numbers, so that one graph serves them all.
Value = TypeVar("Value")


@dataclass(frozen=True)
class Ranks:
    """`summed` adds up an FP32 array over all ranks. The default is a process on its own."""

    rank: int = 0
    count: int = 1
    summed: Callable[[np.ndarray], np.ndarray] = np.asarray

    def share(self, items: int) -> range:
        """Return the indices of this rank's items. Each item belongs to exactly one rank."""
        return range(self.rank, items, self.count)

    def gathered(self, value: Value) -> list[Value]:
        """Return every rank's value, in the order of the ranks. All ranks must call this together."""
        if self.count == 1:
            return [value]
        pickled = pickle.dumps(value)
        own = np.frombuffer(pickled + b"\0" * (len(pickled) % 2), np.uint16)
        sizes = self._exchanged(np.array([len(own)], np.uint64).view(np.uint16), [4] * self.count)
        return [
            pickle.loads(part.data) for part in self._exchanged(own, np.concatenate(sizes).view(np.uint64).tolist())
        ]

    def _exchanged(self, own: np.ndarray, sizes: Sequence[int]) -> list[np.ndarray]:
        """Return every rank's array. FP32 holds 16 bits exactly, and the other ranks add only zeros to them."""
        starts = np.cumsum([0, *sizes])
        joined = np.zeros((-(-starts[-1] // CHUNK), CHUNK), np.uint16)
        joined.reshape(-1)[starts[self.rank] : starts[self.rank + 1]] = own
        for chunk in joined:
            chunk[:] = self.summed(chunk.astype(np.float32))
        return np.split(joined.reshape(-1), starts[1:])[:-1]
