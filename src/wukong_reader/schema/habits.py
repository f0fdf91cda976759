"""What a model's labels have shown of how their documents write values, as counts."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

EVERYONE = ""
MIN_AGREEMENT = 0.9
SENDER_WORDS = 4

# This names a group of documents, and what one of them did: a convention, or how its label treated a mark.
Observation = tuple[str, str]


@dataclass(frozen=True)
class Habits:
    """For each group of documents, how many did each thing. A group is everyone, a sender, a sign or a mark."""

    counts: Mapping[str, Mapping[str, int]] = field(default_factory=dict)

    @classmethod
    def of(cls, observations: Iterable[Observation]) -> "Habits":
        counts: dict[str, dict[str, int]] = {}
        for (group, choice), count in sorted(Counter(observations).items()):
            counts.setdefault(group, {})[choice] = count
        return cls(counts)

    def count(self, group: str, choice: str) -> int:
        return self.counts.get(group, {}).get(choice, 0)

    def usual(self, group: str, choices: Iterable[str], at_least: int) -> str | None:
        """Return the choice that nearly all of a group made, if enough did."""
        counts = {choice: self.count(group, choice) for choice in choices}
        best = max(counts, key=counts.__getitem__)
        return best if counts[best] >= max(at_least, MIN_AGREEMENT * sum(counts.values())) else None


def sender_group(words: Sequence[str], locale: str) -> str:
    """A document's first words mostly name its sender. The locale tells a chain's shops in two countries apart."""
    first = islice((word.casefold() for word in words if len(word) > 2 and word.isalpha()), SENDER_WORDS)
    return hashlib.sha256(" ".join([locale, *first]).encode(errors="replace")).hexdigest()[:12]
