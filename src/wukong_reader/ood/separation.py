"""How well scores tell familiar inputs from unfamiliar ones."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import average_precision_score, roc_auc_score


def separation(familiar: ArrayLike, unfamiliar: ArrayLike) -> dict[str, float]:
    """`auroc`, `fpr95`, and the average precision with either side as the positives: `aupr_in` and `aupr_out`.

    `fpr95` is the share of unfamiliar inputs accepted by the highest threshold that keeps 95% of familiar ones.
    """
    known, unknown = finite_scores(familiar), finite_scores(unfamiliar)
    scores = np.concatenate([known, unknown])
    is_known = np.arange(len(scores)) < len(known)
    return {
        "auroc": float(roc_auc_score(is_known, scores)),
        "fpr95": float(np.mean(unknown >= np.sort(known)[len(known) // 20])),
        "aupr_in": float(average_precision_score(is_known, scores)),
        "aupr_out": float(average_precision_score(~is_known, -scores)),
    }


def finite_scores(scores: ArrayLike) -> np.ndarray:
    array = np.asarray(scores, np.float64)
    if array.ndim != 1 or not len(array) or not np.isfinite(array).all():
        raise ValueError("scores must be a list of one or more finite numbers")
    return array
