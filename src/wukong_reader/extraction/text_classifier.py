"""Logistic regression on the words of a text and their letters, stored as plain arrays."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from wukong_reader.extraction.hashing import hashed
from wukong_reader.metrics.probabilities import softmax

STRENGTH = 60.0  # the inverse of the penalty on the weights
MIN_TEXTS = 2  # that have a feature
MAX_FEATURES = 30_000
MAX_IN_DUAL = 1000  # With no more texts than this, it is faster to fit a weight for each text than for each feature.
MAX_WORD_LENGTH = 24
_GRAMS = (3, 4, 5)
_PAIR = np.int64(1_000_003)


@lru_cache(1 << 15)
def word_features(word: str) -> np.ndarray:
    """Return the hashes of a word and of its runs of letters. Stored classifiers depend on them."""
    padded = f" {re.sub('[0-9]', '0', word[:MAX_WORD_LENGTH].casefold())} "
    grams = (padded[start : start + size] for size in _GRAMS for start in range(len(padded) - size + 1))
    return hashed([f"word{padded}", *grams])


def pair_features(words: Sequence[str]) -> np.ndarray:
    """Return a hash of each word with the next, [W - 1]."""
    own = np.array([word_features(word)[0] for word in words], np.int64)
    return (own[:-1] * _PAIR + own[1:]) & 0xFFFFFFFF


def text_features(words: Sequence[str]) -> np.ndarray:
    """Return a text's distinct features, in ascending order."""
    return np.unique(np.concatenate([pair_features(words), *map(word_features, set(words))])).astype(np.uint32)


@dataclass(frozen=True)
class TextClassifier:
    """A text's `features` [F] count by their `scales` [F], and are normalised together. `weights` are [F, classes]."""

    features: np.ndarray
    scales: np.ndarray
    weights: np.ndarray
    bias: np.ndarray

    def probabilities(self, features: np.ndarray) -> np.ndarray:
        rows = self._rows(features)
        scales = self.scales[rows].astype(np.float32)
        return softmax(scales @ self.weights[rows].astype(np.float32) / (np.linalg.norm(scales) + 1e-9) + self.bias)

    def support(self, words: Sequence[str], chosen: int) -> np.ndarray:
        """Return how much each word [W] speaks for a class more than for the others."""
        leads = {}
        for word in set(words):
            rows = self._rows(word_features(word))
            by_class = self.scales[rows].astype(np.float32) @ self.weights[rows].astype(np.float32)
            # A row of stars or a long code has many features, and says nothing to a reader.
            is_readable = 2 * sum(map(str.isalpha, word)) > len(word) or len(word) == 1
            leads[word] = is_readable * (by_class[chosen] - by_class.mean()) / np.sqrt(len(word) + 2)
        return np.array([leads[word] for word in words])

    def _rows(self, features: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self.features, features)
        rows = rows[rows < len(self.features)]
        return rows[np.isin(self.features[rows], features)]


def fit_classifier(texts: Sequence[np.ndarray], classes: np.ndarray, count: int) -> TextClassifier:
    """Fit on each text's `text_features` and its class, which is below `count`. One with no text is ruled out."""
    from scipy.sparse import csr_array  # Reading imports this module, and has neither SciPy nor scikit-learn.
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import normalize

    seen, targets, sizes = np.unique(classes, return_inverse=True, return_counts=True)
    bias = np.full(count, -10, np.float32)
    bias[seen] = np.log(sizes / len(classes)) if len(seen) else 0
    features, columns = np.unique(np.concatenate([np.zeros(0, np.uint32), *texts]), return_inverse=True)
    starts = np.cumsum([0, *map(len, texts)])
    has = csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), len(features)))
    scales = _telling(has.T @ np.eye(len(seen), dtype=np.float32)[targets], sizes)
    kept = np.sort(np.argsort(-scales, kind="stable")[: min(MAX_FEATURES, np.count_nonzero(scales))])
    weights = np.zeros((len(kept), count), np.float16)
    if len(seen) > 1 and len(kept):
        design = normalize(csr_array(has[:, kept] * scales[kept]))
        regression = LogisticRegression(C=STRENGTH, max_iter=500)
        if len(texts) <= MAX_IN_DUAL:
            products = (design @ design.T).toarray()
            spreads, directions = np.linalg.eigh(products)
            basis = directions[:, spreads > 1e-5] / np.sqrt(spreads[spreads > 1e-5])
            fitted = design.T @ (basis @ regression.fit(products @ basis, targets).coef_.T)
        else:
            fitted = regression.fit(design, targets).coef_.T
        # With two classes, scikit-learn fits only the lead of the second.
        sides = np.array([[-0.5, 0.5]]) if len(seen) == 2 else 1
        weights[:, seen] = fitted * sides
        bias[seen] = np.ravel(regression.intercept_ * sides)
    return TextClassifier(features[kept], scales[kept].astype(np.float16), weights, bias)


def _telling(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the root of each feature's chi-squared, from its `counts` [F, classes].

    Scaled by this, the one word that tells is not lost among the thousands of features of a page.
    """
    totals = counts.sum(1)
    expected = totals[:, None] * sizes / max(sizes.sum(), 1)
    return np.sqrt(((counts - expected) ** 2 / (expected + 0.5)).sum(1)) * (totals >= MIN_TEXTS)
