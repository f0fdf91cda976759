"""The registry of scorers by name, and the ensemble that sums several."""

import re
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from wukong_reader.ood.evidence import Evidence, Scorer
from wukong_reader.ood.fisher import Fisher
from wukong_reader.ood.gaussian_scorers import Mahalanobis, RelativeMahalanobis, VirtualLogit
from wukong_reader.ood.logit_scorers import Energy, GradNorm, MaxLogit, MaxSoftmax
from wukong_reader.ood.neighbours import NearestNeighbours

SCORERS: dict[str, Callable[[], Scorer]] = {
    "msp": MaxSoftmax,
    "maxlogit": MaxLogit,
    "energy": Energy,
    "gradnorm": GradNorm,
    "mahalanobis": partial(Mahalanobis, normalise=False),
    "mahalanobis-norm": partial(Mahalanobis, normalise=True),
    "mahalanobis-relative": RelativeMahalanobis,
    "vim": VirtualLogit,
    "fisher": Fisher,
}
_PROBE_EVERY, _MAX_PROBES = 5, 2000


def make_scorer(name: str) -> Scorer:
    """Build a scorer from a name in `SCORERS`, `knn10` for any k, or several joined by `+`, as in `knn10+energy`."""
    if "+" in name:
        return Sum([make_scorer(part) for part in name.split("+")])
    if neighbours := re.fullmatch(r"knn([1-9][0-9]*)", name):
        return NearestNeighbours(int(neighbours[1]))
    if name not in SCORERS:
        raise ValueError(f"{name!r} is not knn and a number, or one of {', '.join(SCORERS)}")
    return SCORERS[name]()


class Sum(Scorer):
    """An ensemble that sums its parts' z-scores, taken against each part's scores on familiar inputs.

    The means and standard deviations come from every fifth input while the part is fitted on the others, since an input
    would otherwise be its own nearest neighbour.
    """

    def __init__(self, parts: Sequence[Scorer]) -> None:
        self.parts = parts

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:
        if len(familiar) < 2 * _PROBE_EVERY:
            raise ValueError(f"a sum of scorers needs at least {2 * _PROBE_EVERY} familiar inputs")
        probes = np.arange(len(familiar)) % max(_PROBE_EVERY, len(familiar) // _MAX_PROBES) == 0
        usual = [part.fit(familiar[~probes], classes[~probes]).score(familiar[probes]) for part in self.parts]
        self.means, self.stds = np.mean(usual, axis=1), np.std(usual, axis=1)
        self.stds[self.stds == 0] = 1
        for part in self.parts:
            part.fit(familiar, classes)

    def _score(self, inputs: Evidence) -> np.ndarray:
        return ((np.column_stack([part.score(inputs) for part in self.parts]) - self.means) / self.stds).sum(axis=1)
