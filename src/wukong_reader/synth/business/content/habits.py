"""A sender's fixed choices."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b
from random import Random
from typing import TypeVar

Option = TypeVar("Option")

_FAVOUR = 1.7  # With this power, the first quarter of a list gets 44% of the choices.


class Habits:
    """Each choice follows from the owner and the choice's name alone.

    A stream of random numbers would not do: a document with more items would draw more of them, and so change every
    later choice of its sender.
    """

    def __init__(self, owner: str) -> None:
        self._owner = owner

    def share(self, name: str) -> float:
        """Return a number that is at least 0 and less than 1."""
        digest = blake2b(f"{self._owner}/{name}".encode(), digest_size=6).digest()
        return int.from_bytes(digest) / 2**48

    def chance(self, name: str, probability: float) -> bool:
        return self.share(name) < probability

    def between(self, name: str, low: float, high: float) -> float:
        return low + (high - low) * self.share(name)

    def pick(self, name: str, options: Sequence[Option]) -> Option:
        return options[int(self.share(name) * len(options))]

    def favourite(self, name: str, options: Sequence[Option]) -> Option:
        """Pick from a list that has its commonest entries first."""
        return options[int(self.share(name) ** _FAVOUR * len(options))]

    def weighted(self, name: str, weights: Mapping[Option, float]) -> Option:
        left = self.share(name) * sum(weights.values())
        for option, weight in weights.items():
            left -= weight
            if left < 0:
                return option
        return next(iter(weights))

    def some(self, name: str, options: Sequence[Option], fewest: int, most: int) -> list[Option]:
        """Return a few of the options, in an order of their own."""
        random = self.random(name)
        return random.sample(options, min(random.randint(fewest, most), len(options)))

    def shuffled(self, name: str, options: Sequence[Option]) -> list[Option]:
        return self.some(name, options, len(options), len(options))

    def random(self, name: str) -> Random:
        return Random(int(self.share(name) * 2**48))
