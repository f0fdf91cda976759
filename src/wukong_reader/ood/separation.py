"""Metrics of how well scores separate familiar inputs from unfamiliar ones: AUROC, FPR95 and AUPR."""

import numpy as np
from numpy.typing import ArrayLike

from wukong_reader.system.installation import require


def separation(familiar: ArrayLike, unfamiliar: ArrayLike) -> dict[str, float]:
    """Return `auroc`, `fpr95`, and the average precision with either side as positive: `aupr_in` and `aupr_out`.

    `fpr95` is the share of unfamiliar inputs accepted by the highest threshold that keeps 95% of familiar ones.
    """
    require("separation", ["sklearn"])
    from sklearn.metrics import average_precision_score  # slow to import, and a gate does without it

    known, unknown = finite_scores(familiar), finite_scores(unfamiliar)
    scores = np.concatenate([known, unknown])
    is_known = np.arange(len(scores)) < len(known)
    return {
        "auroc": auroc(known, unknown),
        "fpr95": fpr95(known, unknown),
        "aupr_in": float(average_precision_score(is_known, scores)),
        "aupr_out": float(average_precision_score(~is_known, -scores)),
    }


def auroc(familiar: np.ndarray, unfamiliar: np.ndarray) -> float:
    """Return the AUROC: the fraction of pairs in the right order, with a tie counting half.

    scikit-learn's version is too slow for bootstrapping.
    """
    ordered = np.sort(unfamiliar)
    below = np.searchsorted(ordered, familiar, "left") + np.searchsorted(ordered, familiar, "right")
    return float(below.mean() / (2 * len(ordered)))


def fpr95(familiar: np.ndarray, unfamiliar: np.ndarray) -> float:
    return float(np.mean(unfamiliar >= np.sort(familiar)[len(familiar) // 20]))


def finite_scores(scores: ArrayLike) -> np.ndarray:
    array = np.asarray(scores, np.float64)
    if array.ndim != 1 or not len(array) or not np.isfinite(array).all():
        raise ValueError("scores must be a list of one or more finite numbers")
    return array
