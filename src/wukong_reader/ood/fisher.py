"""The scorer that tests each view of an input on its own, and combines the p-values by Fisher's method."""

import numpy as np

from wukong_reader.ood.evidence import Evidence, Scorer
from wukong_reader.ood.neighbours import NearestNeighbours

NEIGHBOUR, MAX_PROBES = 10, 1000
_TAIL_SHARE, _MIN_FALL = 0.1, 1e-3


class Fisher(Scorer):
    """Scores the sum over the views of log p, where p is the share of familiar inputs whose KNN+ score is as low.

    One distance over all the features would be ruled by the views that vary most. The views are not independent, so
    the sum is only a score, and needs a threshold from held-out inputs like any other. The p-values come from the
    inputs that it is fitted on, so the held-out ones stay fresh.
    """

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:
        self.edges = np.cumsum(familiar.views, dtype=int)[:-1]
        self.parts, self.usual = [], []
        k = max(min(NEIGHBOUR, len(familiar) - 1), 1)
        for view in self._views(familiar):
            # A familiar input is its own nearest neighbour, so its score is taken one neighbour further out.
            part = NearestNeighbours(k + 1).fit(view)
            self.usual.append(np.sort(part.score(view[:: -(-len(view) // MAX_PROBES)])))
            part.k = k
            self.parts.append(part)

    def _views(self, inputs: Evidence) -> list[Evidence]:
        return [Evidence(columns) for columns in np.split(inputs.features, self.edges, axis=1)]

    def _score(self, inputs: Evidence) -> np.ndarray:
        by_view = zip(self.parts, self.usual, self._views(inputs), strict=True)
        return np.sum([log_p_values(usual, part.score(view)) for part, usual, view in by_view], axis=0)


def log_p_values(usual: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """Return the log of the share of the sorted `usual` scores that are as low, interpolated between them.

    Below them all it goes on falling as their lowest tenth does, so that one view alone can still reject an input.
    """
    shares = np.searchsorted(usual, usual, side="right") / len(usual)
    tail = usual[: 2 + int(_TAIL_SHARE * len(usual))]
    fall = max((tail[-1] - tail).sum() / max(len(tail) - 1, 1), _MIN_FALL)
    return np.interp(scores, usual, np.log(shares)) + np.minimum(scores - usual[0], 0) / fall
