"""Virtual outlier synthesis (Du et al., 2022): a loss that gives unlikely features a low energy score."""

import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.layers.parameters import filled
from wukong_reader.settings import DetectSettings

RIDGE = 1e-4


class VirtualOutliers:
    """A training hook that keeps each class's latest features, and draws an outlier from the tail of its Gaussian.

    A class takes part as soon as it has been seen, so a rare one does not hold up the others.
    """

    def __init__(self, settings: DetectSettings, classes: int) -> None:
        self.settings = settings
        self.memory: Arrays = {
            "features": np.zeros((classes, settings.vos_features, settings.width), np.float32),
            "seen": np.zeros(classes, np.int64),
        }

    def record(self, outputs: np.ndarray) -> None:
        """Remember rows [..., D + 1] of features and their class. Rows of the background are skipped."""
        rows, seen = outputs.reshape(-1, outputs.shape[-1]), self.memory["seen"]
        for row in rows[(rows[:, -1] < len(seen)) & np.isfinite(rows).all(axis=1)]:
            label = int(row[-1])
            self.memory["features"][label, seen[label] % self.settings.vos_features] = row[:-1]
            seen[label] += 1

    def inputs(self, progress: float, random: np.random.Generator) -> Arrays:
        features, seen = self.memory["features"], self.memory["seen"]
        outliers, real = np.zeros_like(features[:, 0]), (seen > 0) & (progress >= self.settings.vos_start)
        if real.any():
            classes = [features[label, : seen[label]] for label in np.flatnonzero(real)]
            outliers[real] = least_likely(classes, self.settings.vos_draws, random)
        return {"outliers": outliers, "outlier_real": real.astype(np.float32)}


def least_likely(classes: list[np.ndarray], draws: int, random: np.random.Generator) -> np.ndarray:
    """Return [K, D]: for each class's features [N, D], the least likely of `draws` samples. They share a covariance.

    A sample's likelihood depends on its whitened length alone, so only the lengths are drawn, and one direction.
    """
    means = np.array([rows.mean(axis=0, dtype=np.float64) for rows in classes])
    centred = np.concatenate([rows - mean for rows, mean in zip(classes, means, strict=True)])
    width = means.shape[1]
    root = np.linalg.cholesky(centred.T @ centred / len(centred) + RIDGE * np.eye(width))
    lengths = np.sqrt(random.chisquare(width, (len(means), draws)).max(axis=1, keepdims=True))
    directions = random.standard_normal(means.shape)
    return means + (lengths * directions / np.linalg.norm(directions, axis=1, keepdims=True)) @ root.T


class UncertaintyLoss(nn.Cell):
    """Logistic regression on the energy score. Objects and outliers each weigh half, and with no outliers it is 0."""

    def __init__(self) -> None:
        super().__init__()
        self.slope, self.shift = filled(1, 1), filled(0, 1)

    def construct(self, logits: Tensor, found: Tensor, virtual: Tensor, real: Tensor) -> Tensor:
        """The objects' `logits` [..., K] have the weights `found`, and the outliers' `virtual` [K, K] have `real`."""
        return (self._mean_loss(logits, found, 1.0) + self._mean_loss(virtual, real, 0.0)) * ops.amax(real) / 2

    def _mean_loss(self, logits: Tensor, weights: Tensor, familiar: float) -> Tensor:
        largest = ops.stop_gradient(ops.amax(logits, -1))
        energy = ops.log(ops.exp(logits - largest.expand_dims(-1)).sum(-1)) + largest
        wanted = ops.ones(weights.shape, weights.dtype) * familiar
        losses = ops.SigmoidCrossEntropyWithLogits()(energy * self.slope + self.shift, wanted)
        return (losses * weights).sum() / ops.maximum(weights.sum(), 1)
