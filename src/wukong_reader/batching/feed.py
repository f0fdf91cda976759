"""Which rows each device trains on at each step.

A step's rows are a function of the seed and the step alone, and a row's randomness of (seed, epoch, example). So a
resumed run needs no saved data state, and the data is the same however many devices share it.
"""

import math
from typing import Protocol

import numpy as np

from wukong_reader.batching.builder import IMAGE_TOKENS, NOISE_RANGE, Arrays, stack_rows


class Examples(Protocol):
    lengths: np.ndarray  # [N]: the shortest row length that holds each example

    def row(self, index: int, length: int, random: np.random.Generator) -> Arrays: ...


class Feed:
    def __init__(
        self, examples: Examples, *, seed: int, batch_size: int, accumulate: int = 1, rank: int = 0, ranks: int = 1
    ) -> None:
        self.examples, self.seed, self.rank = examples, seed, rank
        self.shape = (accumulate, ranks, batch_size)
        self.rows_per_step = math.prod(self.shape)
        self.steps_per_epoch = math.ceil(len(examples.lengths) / self.rows_per_step)
        self._planned: tuple[int, np.ndarray] | None = None

    def batches(self, step: int) -> list[Arrays]:
        """This device's batches for a step, counted from 0: one for each pass that is accumulated."""
        epoch, position = divmod(step, self.steps_per_epoch)
        chosen = self._plan(epoch)[position]
        length = int(self.examples.lengths[chosen].max())  # over all devices, so that they run the same graph
        return [
            stack_rows([self._row(int(index), epoch, length) for index in indices])
            for indices in chosen.reshape(self.shape)[:, self.rank]
        ]

    def _plan(self, epoch: int) -> np.ndarray:
        """[steps, rows]. Rows of a length go together; a few examples come twice, to fill the last step."""
        if self._planned is None or self._planned[0] != epoch:
            random = np.random.default_rng([self.seed, epoch])
            order = np.resize(random.permutation(len(self.examples.lengths)), self.steps_per_epoch * self.rows_per_step)
            order = order[np.argsort(self.examples.lengths[order], kind="stable")]
            self._planned = epoch, random.permutation(order.reshape(self.steps_per_epoch, -1))
        return self._planned[1]

    def _row(self, index: int, epoch: int, length: int) -> Arrays:
        random = np.random.default_rng([self.seed, epoch, index + 1])  # a trailing 0 would repeat the plan's seed
        row = self.examples.row(index, length, random)
        return row | {"noise": random.integers(NOISE_RANGE, size=length + IMAGE_TOKENS, dtype=np.int32)}
