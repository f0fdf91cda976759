"""The KNN+ scorer and its exact k-nearest-neighbour search."""

import numpy as np

from wukong_reader.ood.evidence import Evidence, Scorer, unit_rows

QUERY_BLOCK, BANK_BLOCK = 2048, 4096  # 32 MB of similarities at a time


class NearestNeighbours(Scorer):
    """Scores the cosine similarity to the k-th nearest familiar input, or to the furthest if there are fewer than k."""

    def __init__(self, k: int) -> None:
        self.k = k

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:
        self.bank = unit_rows(familiar.features, np.float32)

    def _score(self, inputs: Evidence) -> np.ndarray:
        queries, k = unit_rows(inputs.features, np.float32), min(self.k, len(self.bank))
        starts = range(0, len(queries), QUERY_BLOCK)
        return np.concatenate([_kth_largest(queries[start : start + QUERY_BLOCK], self.bank, k) for start in starts])


def _kth_largest(queries: np.ndarray, bank: np.ndarray, k: int) -> np.ndarray:
    """Return each query's k-th largest dot product with the bank.

    A top-k selection in every block would cost half as much again as the products. Few products in a later block beat
    the k-th so far, so one comparison finds them, and only they are merged in.
    """
    first = max(BANK_BLOCK, k)
    best = _largest(queries @ bank[:first].T, k)
    for start in range(first, len(bank), BANK_BLOCK):
        products = queries @ bank[start : start + BANK_BLOCK].T
        rows, columns = np.divmod(np.flatnonzero(products > best[:, :1]), products.shape[1])
        counts = np.bincount(rows, minlength=len(queries))
        better = np.full((len(queries), counts.max()), -np.inf, np.float32)
        better[rows, np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]] = products[rows, columns]
        best = _largest(np.hstack([best, better]), k)
    return best[:, 0]


def _largest(values: np.ndarray, k: int) -> np.ndarray:
    """Return each row's k largest values, with the smallest of them first."""
    return np.partition(values, -k, axis=1)[:, -k:]
