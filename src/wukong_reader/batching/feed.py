"""Which examples each device trains on at each step.

A step's examples depend only on the seed and the step, and an example's randomness on (seed, epoch, example). So a
resumed run needs no saved data state, and the data is the same however many devices share it.
"""

import math
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from wukong_reader.batching.builder import IMAGE_TOKENS, NOISE_RANGE, Arrays, stack_rows


class Examples(Protocol):
    lengths: np.ndarray  # [N]: the shortest row length that holds each example

    def rows(self, index: int, length: int, random: np.random.Generator) -> list[Arrays]:
        """Return an example's rows. Every example has the same number of them."""


class Feed:
    def __init__(
        self, examples: Examples, *, seed: int, batch_size: int, accumulate: int = 1, rank: int = 0, ranks: int = 1
    ) -> None:
        self.examples, self.seed, self.rank = examples, seed, rank
        self.shape = (accumulate, ranks, batch_size)
        self.examples_per_step = math.prod(self.shape)
        self.steps_per_epoch = math.ceil(len(examples.lengths) / self.examples_per_step)
        self._planned: tuple[int, np.ndarray] | None = None

    def batches(self, step: int) -> list[Arrays]:
        """Return this device's batches for a step, counted from 0. There is one for each accumulated pass."""
        epoch, position = divmod(step, self.steps_per_epoch)
        chosen = self._plan(epoch)[position]
        length = int(self.examples.lengths[chosen].max())  # All devices use one length, so they run the same graph.
        return [
            stack_rows([row for index in indices for row in self._rows(int(index), epoch, length)])
            for indices in chosen.reshape(self.shape)[:, self.rank]
        ]

    def _plan(self, epoch: int) -> np.ndarray:
        """Return the epoch's examples, [steps, examples], grouped by length. A few come twice to fill the last step."""
        if self._planned is None or self._planned[0] != epoch:
            random = np.random.default_rng([self.seed, epoch])
            places = self.steps_per_epoch * self.examples_per_step
            order = np.resize(random.permutation(len(self.examples.lengths)), places)
            order = order[np.argsort(self.examples.lengths[order], kind="stable")]
            self._planned = epoch, random.permutation(order.reshape(self.steps_per_epoch, -1))
        return self._planned[1]

    def _rows(self, index: int, epoch: int, length: int) -> list[Arrays]:
        random = np.random.default_rng([self.seed, epoch, index + 1])  # A trailing 0 would repeat the plan's seed.
        return [
            row | {"noise": random.integers(NOISE_RANGE, size=length + IMAGE_TOKENS, dtype=np.int32)}
            for row in self.examples.rows(index, length, random)
        ]


class Rounds:
    """Several feeds in turn, each for the same number of steps. An epoch is as long as one of the last feed."""

    def __init__(self, feeds: Sequence[Feed], steps: int) -> None:
        self.feeds, self.steps = feeds, steps
        self.examples_per_step, self.steps_per_epoch = feeds[-1].examples_per_step, feeds[-1].steps_per_epoch

    def batches(self, step: int) -> list[Arrays]:
        return self.feeds[step // self.steps].batches(step % self.steps)
