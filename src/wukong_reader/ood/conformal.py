"""Split-conformal decisions. `held_out` are scores of familiar inputs that neither model nor scorer was fitted on."""

import math
from fractions import Fraction

import numpy as np
from numpy.typing import ArrayLike

from wukong_reader.ood.separation import finite_scores


def conformal_threshold(held_out: ArrayLike, keep: float = 0.95) -> float:
    """Return the highest threshold that a new familiar input reaches with a probability of at least `keep`."""
    if not 0 < keep < 1:
        raise ValueError(f"keep must lie between 0 and 1, not {keep}")
    scores = np.sort(finite_scores(held_out))
    lost = 1 - Fraction(str(keep))  # exactly: in floats, 10 * (1 - 0.9) is below 1
    rank = math.floor((len(scores) + 1) * lost)
    if not rank:
        raise ValueError(f"keeping {keep} needs {math.ceil(1 / lost) - 1} held-out inputs, and there are {len(scores)}")
    return float(scores[rank - 1])


def p_values(held_out: ArrayLike, scores: ArrayLike) -> np.ndarray:
    """Return each score's conformal p-value: the probability that a familiar input scores as low. NaN gets 0."""
    known, asked = np.sort(finite_scores(held_out)), np.asarray(scores, np.float64)
    return np.where(np.isnan(asked), 0, (1 + np.searchsorted(known, asked, side="right")) / (len(known) + 1))
