"""Scorers that need no familiar inputs. l is an input's logits, K their number and h its features."""

import numpy as np

from wukong_reader.ood.evidence import Evidence, Scorer
from wukong_reader.probabilities import logsumexp, softmax


class MaxSoftmax(Scorer):
    """max softmax(l)"""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        return softmax(inputs.exact_logits()).max(axis=1)


class MaxLogit(Scorer):
    """max l"""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        return inputs.exact_logits().max(axis=1)


class Energy(Scorer):
    """log sum exp l"""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        return logsumexp(inputs.exact_logits())


class GradNorm(Scorer):
    """|h|_1 |softmax(l) - 1/K|_1: the L1 norm of the last layer's gradient under a uniform target."""

    learns = False

    def _score(self, inputs: Evidence) -> np.ndarray:
        probabilities = softmax(inputs.exact_logits())
        lean = np.abs(probabilities - 1 / probabilities.shape[1]).sum(axis=1)
        return np.abs(inputs.features).sum(axis=1, dtype=np.float64) * lean
