"""Metrics for document classification, where each file has one class."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from wukong_reader.page import Document


def confusion(pairs: Sequence[tuple[Document, Document]]) -> Counter[tuple[str, str | None]]:
    """Count the files for each pair of gold class and predicted class."""
    return Counter((gold.label.name, found.label.name if found.label else None) for gold, found in pairs if gold.label)


def class_scores(pairs: Sequence[tuple[Document, Document]]) -> dict[str, Any]:
    """Return the accuracy and per-class scores over the (gold, predicted) pairs whose gold has a class.

    A file with no prediction counts as wrong.
    """
    named = list(confusion(pairs).elements())
    wanted, given = Counter(gold for gold, _ in named), Counter(found for _, found in named)
    right = Counter(gold for gold, found in named if gold == found)
    labels = {
        name: {
            "precision": right[name] / max(given[name], 1),
            "recall": right[name] / wanted[name],
            "f1": 2 * right[name] / (given[name] + wanted[name]),
            "gold": wanted[name],
        }
        for name in sorted(wanted)
    }
    return {"accuracy": right.total() / max(len(named), 1), "labels": labels}
