"""Trivial baselines for pre-training's scores: what can be scored on the same pages without learning anything.

A baseline's key is its score's, then `_by_` and the method, as in `trc_by_chance`.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.settings import PRETRAINING_LOSSES

MARGIN = 0.01  # A score must be better than its baseline by this share, so that a near tie does not count.
WIDTH_STEPS = 28  # A page is this many cells wide in the map that a 224-pixel image gives at stride 8.
_BY = "_by_"


@dataclass
class Targets:
    """Counts of what the objectives had to predict. Each baseline is fitted to the scored pages, which favours it."""

    counts: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add(self, batch: Arrays, vocabulary: Vocabulary) -> None:
        """Count the targets of one masked batch."""
        found = {}
        if "mlm" in batch:
            masked, tokens = batch["mlm"] > 0, batch["token_ids"].copy()
            tokens[masked.nonzero()[0], batch["mlm_places"][masked]] = found["mlm"] = batch["mlm_tokens"][masked]
            found["tokens"] = tokens[~np.isin(tokens, [vocabulary.start, vocabulary.end, vocabulary.padding])]
        if "trc" in batch:  # Each page has as many candidates as the batch has pages with lines.
            found["trc"] = np.full(pages := int(batch["trc"].sum()), pages)
        if "tgm" in batch:
            found["tgm"] = batch["tgm_cells"][batch["tgm"] > 0]
        for name in batch.keys() & {"mrm", "mim"}:
            found[name] = batch[f"{name}_pixels"].transpose(0, 2, 3, 1)[batch[name] > 0]
        for name, values in found.items():
            distinct, counts = np.unique(values, return_counts=True)
            self.counts[name].update(dict(zip(distinct.tolist(), counts.tolist(), strict=True)))

    def baselines(self) -> dict[str, float]:
        """Return the baseline of each loss that had anything to predict."""
        counts, losses = self.counts, {}
        if counts["mlm"]:
            losses["mlm_by_word_frequencies"] = _cross_entropy(counts["mlm"], counts["tokens"])
        if counts["tgm"]:
            losses["tgm_by_cell_frequencies"] = _cross_entropy(counts["tgm"], counts["tgm"])
        if choices := counts["trc"]:
            losses["trc_by_chance"] = _mean({count: math.log(count) for count in choices}, choices)
        for name in ("mrm", "mim"):
            if levels := counts[name]:
                errors = (_mean({level: abs(level - grey) for level in levels}, levels) for grey in levels)
                losses[f"{name}_by_constant_grey"] = min(errors) / 255
        return losses

    @classmethod
    def joined(cls, parts: Iterable["Targets"]) -> "Targets":
        whole = cls()
        for part in parts:
            for name, counts in part.counts.items():
                whole.counts[name].update(counts)
        return whole


def _cross_entropy(targets: Counter[int], seen: Counter[int]) -> float:
    total = seen.total()
    return _mean({target: math.log(total / seen[target]) for target in targets}, targets)


def _mean(values: Mapping[int, float], counts: Counter[int]) -> float:
    return math.fsum(values[key] * count for key, count in counts.items()) / counts.total()


def found_by_width(boxes: np.ndarray) -> int:
    """Return how many of a page's lines [K, 4] a guess among those of the same width finds: one for each width."""
    return len(np.unique(np.rint((boxes[:, 2] - boxes[:, 0]) * WIDTH_STEPS)))


def baselines_of(scores: Mapping[str, object]) -> dict[str, dict[str, float]]:
    """Return each score that is not itself a baseline, with its baselines by their methods in words."""
    numbers = {key: value for key, value in scores.items() if isinstance(value, int | float)}
    grouped: dict[str, dict[str, float]] = {key: {} for key in numbers}
    for key, value in numbers.items():
        name, _, method = key.partition(_BY)
        if method and name in grouped:
            grouped[name][method.replace("_", " ")] = value
            del grouped[key]
    return grouped


def in_brackets(baselines: Mapping[str, float], digits: int) -> str:
    """Return the text that follows a score, such as " (chance 1.386)"."""
    listed = ", ".join(f"{method} {value:.{digits}f}" for method, value in baselines.items())
    return f" ({listed})" if listed else ""


def verdict(scores: Mapping[str, float]) -> list[str]:
    """Return a sentence on which objectives beat their baselines, and one on the alignment."""
    grouped, sentences = baselines_of(scores), []
    lowest = {name: min(grouped[name].values()) for name in PRETRAINING_LOSSES if grouped.get(name)}
    if failed := [name.upper() for name, loss in lowest.items() if not scores[name] < (1 - MARGIN) * loss]:
        sentences.append(f"Not every objective beats its baseline. These do not: {', '.join(failed)}.")
    elif lowest:
        gains = (f"{name.upper()} by {1 - scores[name] / loss:.0%}" for name, loss in lowest.items())
        sentences.append(f"Every objective beats its baseline: {', '.join(gains)}.")
    if guesses := grouped.get("alignment"):
        share, best = scores["alignment"], max(guesses, key=guesses.__getitem__)
        outcome = "beats" if share > (1 + MARGIN) * guesses[best] else "does not beat"
        sentences.append(f"The alignment of {share:.3f} {outcome} that of {best} alone, {guesses[best]:.3f}.")
    return sentences
