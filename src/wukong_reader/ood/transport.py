"""The optimal transport distance between two labelled data sets (OTDD, Alvarez-Melis and Fusi 2020)."""

import math
import os
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import product

import numpy as np
from scipy.spatial.distance import cdist

MAX_ROWS = 1000
# POT stops after this many iterations, even short of the optimum, so the limit is set out of reach.
MAX_PIVOTS = 10**8


def dataset_distance(
    first: np.ndarray, first_labels: Sequence[Hashable], second: np.ndarray, second_labels: Sequence[Hashable]
) -> float:
    """Return the OTDD between features [N, D] and [M, D], which have a label for each row.

    Labels only group rows, and None is a label too. Moving a row onto another costs their squared distance plus the
    squared 2-Wasserstein distance of their classes. A set of more than `MAX_ROWS` rows is subsampled to that many, the
    same ones on every call.
    """
    first, first_classes = _sampled(first, first_labels)
    second, second_classes = _sampled(second, second_labels)
    if first.shape[1] != second.shape[1]:
        raise ValueError(f"the sets have features of different widths, {first.shape[1]} and {second.shape[1]}")
    # The costs [N, M] come from differences. POT's expanded square rounds, which puts a set at a distance from itself.
    costs = cdist(first, second, "sqeuclidean")
    for rows, columns in product(first_classes, second_classes):
        block = np.ix_(rows, columns)
        costs[block] += _transport_cost(costs[block])
    return math.sqrt(_transport_cost(costs))


def _sampled(features: np.ndarray, labels: Sequence[Hashable]) -> tuple[np.ndarray, list[list[int]]]:
    """Return at most `MAX_ROWS` of the rows, in float64, and each class's indices among them."""
    if features.ndim != 2 or not features.size or len(features) != len(labels):
        raise ValueError(f"a set needs rows of features and a label for each, not {features.shape} and {len(labels)}")
    if not np.isfinite(features).all():
        raise ValueError("a set's features must all be finite")
    kept = np.random.default_rng(0).choice(len(features), min(len(features), MAX_ROWS), replace=False)
    classes = defaultdict(list)
    for place, row in enumerate(kept):
        classes[labels[row]].append(place)
    return features[kept].astype(np.float64), list(classes.values())


def _transport_cost(costs: np.ndarray) -> float:
    """Return the optimal transport cost between uniformly weighted rows and uniformly weighted columns."""
    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or POT spends seconds importing it
    import ot

    scale = costs.max() or 1.0  # The solver's tolerance is absolute, so it would take tiny costs for equal.
    return float(scale * ot.emd2(ot.unif(len(costs)), ot.unif(costs.shape[1]), costs / scale, numItermax=MAX_PIVOTS))
