"""Gradient-boosted trees for a softmax over short lists, stored as plain arrays.

scikit-learn grows the trees. Its own boosting has no such loss, and is stored only by pickling.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

ROUNDS, RATE, DEPTH = 120, 0.08, 4
MIN_LEAF, LEAF_PENALTY = 8, 6.0
ROW_SHARE, FEATURE_SHARE = 0.7, 0.3
LINEAR = 6  # The first features are other models' scores, and enter linearly too.
PRIOR, PRIOR_STRENGTH = np.array([1.0, *[0] * LINEAR]), 2.0


@dataclass(frozen=True)
class Booster:
    """`weights` [LINEAR + 1] are the linear part's, and each other array is [trees, nodes]. A leaf points to itself."""

    weights: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    left: np.ndarray
    right: np.ndarray
    value: np.ndarray

    def probabilities(self, lists: Sequence[np.ndarray]) -> list[np.ndarray]:
        """Return the probabilities [C] for each list's features [C, F]. What they leave is for "none of these"."""
        if not lists:
            return []
        features, starts = np.concatenate(lists), _starts(lists)
        trees, rows = np.arange(len(self.value))[:, None], np.arange(len(features))
        node = np.zeros((len(trees), len(features)), int)
        while (self.left[trees, node] != node).any():
            lower = features[rows, self.feature[trees, node]] <= self.threshold[trees, node]
            node = np.where(lower, self.left[trees, node], self.right[trees, node])
        scores = _design(features) @ self.weights + self.value[trees, node].sum(0)
        return np.split(_softmax(scores, starts, 1), starts[1:])


def fit_booster(lists: Sequence[np.ndarray], right: Sequence[np.ndarray], seed: int) -> Booster:
    """Fit on each list's features [C, F] and which of its members are `right` [C]. That may be none, or several."""
    from sklearn.tree import DecisionTreeRegressor

    nodes = 2 ** (DEPTH + 1) - 1
    feature, left, to_right = np.zeros((3, ROUNDS if lists else 0, nodes), np.int32)
    threshold, value = np.zeros((2, *feature.shape))
    if not lists:
        return Booster(PRIOR, feature, threshold, left, to_right, value)
    features, starts, wanted = np.concatenate(lists), _starts(lists), np.concatenate(right)
    weights = _fit_linear(_design(features), starts, wanted)
    scores, random = _design(features) @ weights, np.random.default_rng(seed)
    for index in range(ROUNDS):
        found = _softmax(scores, starts, 1)
        residual, curvature = _posterior(scores, starts, wanted) - found, found * (1 - found) + 1e-3
        rows = np.flatnonzero(np.repeat(random.random(len(lists)) < ROW_SHARE, [len(it) for it in lists]))
        rows = rows if len(rows) else np.arange(len(features))
        least = min(1.0 / curvature[rows].sum(), 0.5)
        grower = DecisionTreeRegressor(
            max_depth=DEPTH,
            min_samples_leaf=MIN_LEAF,
            min_weight_fraction_leaf=least,
            max_features=FEATURE_SHARE,
            random_state=index,
        )
        tree = grower.fit(features[rows], (residual / curvature)[rows], curvature[rows]).tree_
        leaf, count = tree.apply(features), tree.node_count
        sums, sizes = (np.bincount(leaf[rows], it[rows], nodes) for it in (residual, curvature))
        value[index] = RATE * sums / (sizes + LEAF_PENALTY)
        scores += value[index][leaf]
        feature[index, :count], threshold[index, :count] = tree.feature.clip(0), tree.threshold
        for stored, children in ((left, tree.children_left), (to_right, tree.children_right)):
            stored[index, :count] = np.where(children < 0, np.arange(count), children)
    return Booster(weights, feature, threshold, left, to_right, value)


def _fit_linear(design: np.ndarray, starts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """With few documents, the weights stay near those that trust the first score alone."""
    from scipy.optimize import minimize  # Only training needs SciPy.

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores, moved = design @ weights, weights - PRIOR
        found = _softmax(scores, starts, 1)
        of_truth = np.where(
            np.add.reduceat(wanted, starts), np.add.reduceat(found * wanted, starts), 1 - np.add.reduceat(found, starts)
        )
        gradient = design.T @ (found - _posterior(scores, starts, wanted)) + PRIOR_STRENGTH * moved
        return PRIOR_STRENGTH * moved @ moved / 2 - np.log(of_truth.clip(1e-15)).sum(), gradient

    return minimize(loss, PRIOR, jac=True, method="L-BFGS-B").x


def _design(features: np.ndarray) -> np.ndarray:
    return np.column_stack([features[:, :LINEAR], np.ones(len(features))])


def _starts(lists: Sequence[np.ndarray]) -> np.ndarray:
    return np.cumsum([0, *(len(it) for it in lists[:-1])])


def _softmax(scores: np.ndarray, starts: np.ndarray, outside: float, kept: np.ndarray | float = 1) -> np.ndarray:
    weights = np.exp(scores.clip(-50, 50)) * kept
    return weights / np.repeat(np.add.reduceat(weights, starts) + outside, np.diff(starts, append=len(scores)))


def _posterior(scores: np.ndarray, starts: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    return _softmax(scores, starts, 1e-100, wanted)
