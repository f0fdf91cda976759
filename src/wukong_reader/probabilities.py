"""Conversions from logits to probabilities, in NumPy.

scipy.special has the same functions, but importing it takes longer than an exported model takes for a page.
"""

import numpy as np


def logsumexp(logits: np.ndarray) -> np.ndarray:
    """Return log(sum(exp(logits))) over the last axis: [..., K] -> [...]."""
    return np.logaddexp.reduce(logits, axis=-1)


def softmax(logits: np.ndarray) -> np.ndarray:
    """Return the softmax over the last axis."""
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logits))
