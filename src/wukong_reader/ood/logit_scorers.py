"""Scorers that need no fitting. In the formulas, l is an input's logits, K their number and h its features."""

import numpy as np

from wukong_reader.metrics.probabilities import logsumexp, softmax
from wukong_reader.ood.evidence import Evidence, Scorer


class MaxSoftmax(Scorer):
    """Scores the maximum softmax probability (MSP), max softmax(l)."""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        return softmax(inputs.exact_logits()).max(axis=1)


class MaxLogit(Scorer):
    """Scores the largest logit, max l."""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        return inputs.exact_logits().max(axis=1)


class Energy(Scorer):
    """Scores the negative free energy, log sum exp l."""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        return logsumexp(inputs.exact_logits())


class GradNorm(Scorer):
    """Scores |h|_1 |softmax(l) - 1/K|_1, the L1 norm of the last layer's gradient under a uniform target."""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        probabilities = softmax(inputs.exact_logits())
        distance_from_uniform = np.abs(probabilities - 1 / probabilities.shape[1]).sum(axis=1)
        return np.abs(inputs.features).sum(axis=1, dtype=np.float64) * distance_from_uniform
