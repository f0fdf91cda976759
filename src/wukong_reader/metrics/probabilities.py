"""Conversions from logits to probabilities, in NumPy.

scipy.special has the same functions, but the installation for reading has no SciPy.
"""

import numpy as np


def logsumexp(logits: np.ndarray) -> np.ndarray:
    """Return log(sum(exp(logits))) over the last axis: [..., K] -> [...]."""
    return np.logaddexp.reduce(logits, axis=-1)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return the softmax over the last axis."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def log_softmax(logits: np.ndarray, axis: int = -1) -> np.ndarray:
    shifted = logits - logits.max(axis=axis, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=axis, keepdims=True))


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))


def logit(probabilities: np.ndarray) -> np.ndarray:
    """Return the inverse of the sigmoid, for probabilities above 0 and below 1."""
    return np.log(probabilities / (1 - probabilities))
