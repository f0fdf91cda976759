"""Scorers that describe familiar features by their covariance.

All work in float64 and shrink or truncate it: with fewer inputs than dimensions it is singular.
"""

import numpy as np

from wukong_reader.metrics.probabilities import logsumexp
from wukong_reader.ood.evidence import Evidence, Scorer, unit_rows

_MIN_VARIANCE = 1e-10  # as a share of the largest


def class_statistics(features: np.ndarray, classes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the class means [C, D] and their shared covariance [D, D], with Ledoit-Wolf shrinkage."""
    means = np.stack([features[classes == number].mean(axis=0) for number in range(classes.max() + 1)])
    centred = features - means[classes]
    return means, shrunk_covariance(centred) if centred.any() else np.eye(features.shape[1])


def shrunk_covariance(centred: np.ndarray) -> np.ndarray:
    """Return the Ledoit-Wolf covariance of centred rows.

    scikit-learn's is not used: every `read` fits its gate, and that import takes longer than reading a page.
    """
    count, width = centred.shape
    covariance = centred.T @ centred / count
    sphere = np.trace(covariance) / width * np.eye(width)
    noise = (np.square(np.square(centred).sum(axis=1)).mean() - np.square(covariance).sum()) / count
    distance = np.square(covariance - sphere).sum()
    return covariance + (sphere - covariance) * (min(noise / distance, 1) if distance else 0)


class Gaussians:
    def __init__(self, means: np.ndarray, covariance: np.ndarray) -> None:
        variances, axes = np.linalg.eigh(covariance)
        self.whiten = axes / np.sqrt(np.maximum(variances, _MIN_VARIANCE * variances[-1]))
        self.means = means @ self.whiten

    def nearest(self, features: np.ndarray) -> np.ndarray:
        """Return each row's squared Mahalanobis distance [N] to the nearest class."""
        whitened = features @ self.whiten
        return np.min([np.square(whitened - mean).sum(axis=1) for mean in self.means], axis=0)


class Mahalanobis(Scorer):
    """Scores -min over classes of (h - mean)' inverse(covariance) (h - mean), on unit vectors if `normalise`."""

    def __init__(self, normalise: bool) -> None:
        self.normalise = normalise

    def _features(self, inputs: Evidence) -> np.ndarray:
        return unit_rows(inputs.features, np.float64) if self.normalise else inputs.features.astype(np.float64)

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:
        self.classes = Gaussians(*class_statistics(self._features(familiar), classes))

    def _score(self, inputs: Evidence) -> np.ndarray:
        return -self.classes.nearest(self._features(inputs))


class RelativeMahalanobis(Scorer):
    """Scores the squared distance to one Gaussian over all classes, minus that to the nearest class."""

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:
        if not classes.any():
            raise ValueError("relative Mahalanobis needs two classes: with one, every score is 0")
        means, within = class_statistics(familiar.features.astype(np.float64), classes)
        # Shrunk separately, the overall covariance would differ in every unseen direction, and invert the scores.
        counts = np.bincount(classes)
        between = np.cov(means.T, fweights=counts, bias=True)
        self.classes = Gaussians(means, within)
        self.whole = Gaussians(np.average(means, 0, counts, keepdims=True), within + between)

    def _score(self, inputs: Evidence) -> np.ndarray:
        features = inputs.features.astype(np.float64)
        return self.whole.nearest(features) - self.classes.nearest(features)


class VirtualLogit(Scorer):
    """ViM: scores logsumexp(logits) - a * r, where r is the norm of the features outside their principal subspace.

    That subspace has half of the familiar features' axes, and `a` makes r as large as the largest logit on familiar
    inputs. Features are centred on their mean. ViM's authors use the last layer's weights, which `Evidence` lacks.
    """

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:
        self.centre = familiar.features.mean(axis=0, dtype=np.float64)
        centred = familiar.features - self.centre
        main = min(len(centred) - 1, len(self.centre)) // 2
        self.minor_axes = np.linalg.eigh(centred.T @ centred)[1][:, : len(self.centre) - main]
        # The logits' absolute value is used, because a negative factor would reward a long residual.
        size, residual = np.abs(familiar.exact_logits().max(axis=1)).mean(), self._residual(familiar).mean()
        self.factor = size / residual if residual else 1.0

    def _residual(self, inputs: Evidence) -> np.ndarray:
        return np.linalg.norm((inputs.features - self.centre) @ self.minor_axes, axis=1)

    def _score(self, inputs: Evidence) -> np.ndarray:
        return logsumexp(inputs.exact_logits()) - self.factor * self._residual(inputs)
