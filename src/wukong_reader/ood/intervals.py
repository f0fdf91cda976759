"""95% bootstrap confidence intervals. They reflect the sampling of test pages, and not the randomness of training."""

from collections.abc import Callable

import numpy as np

from wukong_reader.ood.separation import auroc, fpr95

RESAMPLES = 1000


def interval(measure: Callable[..., float], *samples: np.ndarray) -> list[float]:
    """Return the 95% bootstrap interval of `measure`. Each sample is resampled independently, at its own size."""
    random = np.random.default_rng(0)
    values = [measure(*(random.choice(sample, len(sample)) for sample in samples)) for _ in range(RESAMPLES)]
    return np.quantile(values, [0.025, 0.975]).tolist()


def separation_intervals(familiar: np.ndarray, unfamiliar: np.ndarray) -> dict[str, list[float]]:
    return {f"{measure.__name__}_interval": interval(measure, familiar, unfamiliar) for measure in (auroc, fpr95)}
