"""NumPy reference implementations of the operators, written from their definitions, and numerical gradients."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.optimize import linear_sum_assignment

Array = np.ndarray
STEP = 1e-6  # small enough to cross no kink, and in float64 large enough to leave eight digits


def binary_cross_entropy(logits: Array, shares: Array) -> Array:
    return np.logaddexp(0, logits) - logits * shares


def assignment(cost: Array) -> Array:
    return linear_sum_assignment(cost)[1]


def numerical_gradient(function: Callable[..., Array], inputs: Sequence[Array], position: int, weights: Array) -> Array:
    """Return the gradient of sum(weights * function(*inputs)) for the input at `position`, by central differences."""
    moved = [values.copy() for values in inputs]
    gradient = np.empty_like(moved[position])
    for place, value in np.ndenumerate(inputs[position]):
        sums = []
        for shift in (STEP, -STEP):
            moved[position][place] = value + shift
            sums.append((function(*moved) * weights).sum())
        moved[position][place] = value
        gradient[place] = (sums[0] - sums[1]) / (2 * STEP)
    return gradient


def windows(maps: Array, size: int, stride: int, padding: int = 0) -> Array:
    """Return the sliding windows [B, C, h, w, size, size] of maps [B, C, H, W]."""
    padded = np.pad(maps, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    return sliding_window_view(sliding_window_view(padded, size, 2), size, 3)[:, :, ::stride, ::stride]


def convolve(maps: Array, weight: Array, stride: int = 1) -> Array:
    size = weight.shape[-1]
    return np.einsum("bchwij,ocij->bohw", windows(maps, size, stride, size // 2), weight)


def unfold(maps: Array, size: int, stride: int) -> Array:
    """Return the im2col patches [B, C, size * size, h * w] of maps [B, C, H, W]."""
    patches = windows(maps, size, stride, size // 2).transpose(0, 1, 4, 5, 2, 3)
    return patches.reshape(*maps.shape[:2], size * size, -1)


def roi_align(maps: Array, rois: Array, size: int, samples: int) -> Array:
    """Return the crops [N, C, size, size]. `rois` [N, 5] are a page index and x0, y0, x1, y1, far edges included."""

    def shares(start: float, end: float, length: int) -> Array:
        """Return each pixel's linear interpolation weight in each bin, averaged over its samples: [size, length]."""
        points = start + (np.arange(size * samples) + 0.5) * (end + 1 - start) / (size * samples)
        nearness = np.maximum(1 - np.abs(points.clip(0, length - 1)[:, None] - np.arange(length)), 0)
        return nearness.reshape(size, samples, length).mean(1)

    height, width = maps.shape[2:]
    return np.stack([shares(y0, y1, height) @ maps[int(n)] @ shares(x0, x1, width).T for n, x0, y0, x1, y1 in rois])


def batch_norm(maps: Array, *per_channel: Array) -> Array:
    scale, shift, mean, variance = (values[:, None, None] for values in per_channel)
    return (maps - mean) / np.sqrt(variance + 1e-5) * scale + shift


def layer_norm(rows: Array, scale: Array, shift: Array) -> Array:
    return (rows - rows.mean(-1, keepdims=True)) / np.sqrt(rows.var(-1, keepdims=True) + 1e-5) * scale + shift


def softmax(logits: Array) -> Array:
    return np.exp(logits) / np.exp(logits).sum(-1, keepdims=True)


def cross_entropy(logits: Array, classes: Array) -> Array:
    return -np.log(softmax(logits)[np.arange(len(classes)), classes])


def first_adamw_step(weight: Array, gradient: Array, rate: float, decay: float) -> Array:
    """Return AdamW's first change to the weight. With bias correction, its moments are the gradient and its square."""
    return -rate * (gradient / (np.abs(gradient) + 1e-8) + decay * weight)
