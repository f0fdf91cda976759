"""Geometry on [n, 4] arrays of boxes, for pages with thousands of characters."""

import numpy as np

from wukong_reader.page.geometry import Box

_MAX_BANDS_PER_BOX = 32
_MAX_PARTNERS = 64


def sides(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., 2:] - boxes[..., :2]


def centres(boxes: np.ndarray) -> np.ndarray:
    return (boxes[..., :2] + boxes[..., 2:]) / 2


def padded(boxes: np.ndarray, across: float | np.ndarray, down: float | np.ndarray) -> np.ndarray:
    return np.stack([boxes[..., 0] - across, boxes[..., 1] - down, boxes[..., 2] + across, boxes[..., 3] + down], -1)


def bounds(boxes: np.ndarray) -> Box:
    (x0, y0), (x1, y1) = boxes[:, :2].min(axis=0).tolist(), boxes[:, 2:].max(axis=0).tolist()
    return x0, y0, x1, y1


def shared_area(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    width, height = (
        np.maximum(np.minimum(first[..., end], second[..., end]) - np.maximum(first[..., start], second[..., start]), 0)
        for start, end in ((0, 2), (1, 3))
    )
    return width * height


def centred_in(boxes: np.ndarray, area: np.ndarray) -> np.ndarray:
    middle = centres(boxes)
    return ((middle >= area[..., :2]) & (middle <= area[..., 2:])).all(axis=-1)


def overlapping_pairs(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the indices of the pairs of boxes that overlap, with the lower index first.

    A box is compared only with the next ones in the horizontal bands that it touches, so the time is linear.
    """
    pairs = [np.zeros(0, int)]
    if len(boxes) > 1:
        top, bottom = (boxes[:, 1::2] // max(np.median(sides(boxes)[:, 1]), 1)).T
        counts = (bottom - top + 1).clip(1, _MAX_BANDS_PER_BOX).astype(int)
        members = np.repeat(np.arange(len(boxes)), counts)
        bands = top[members] + np.arange(len(members)) - np.repeat(counts.cumsum() - counts, counts)
        order = np.lexsort((boxes[members, 0], bands))
        members, bands = members[order], bands[order]
        left, right, open_ = boxes[members, 0], boxes[members, 2], np.arange(len(members))
        for step in range(1, _MAX_PARTNERS + 1):
            open_ = open_[open_ + step < len(members)]
            open_ = open_[(bands[open_ + step] == bands[open_]) & (left[open_ + step] < right[open_] - 0.01)]
            if not len(open_):
                break
            first, second = np.sort([members[open_], members[open_ + step]], axis=0)
            pairs.append((first * len(boxes) + second)[shared_area(boxes[first], boxes[second]) > 0])
    return np.divmod(np.unique(np.concatenate(pairs)), max(len(boxes), 1))
