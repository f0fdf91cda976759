"""Faster R-CNN's anchors and their training targets. Boxes are corners in 0..1."""

import numpy as np

from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.settings import DetectSettings

STRIDES = (4, 8, 16, 32)
OBJECT_IOU, BACKGROUND_IOU = 0.7, 0.3
ANCHORS_PER_PAGE = 256  # the number of anchors that a page's loss weights add up to; at most half are objects


def anchor_boxes(size: int, settings: DetectSettings) -> np.ndarray:
    """Return all anchors [A, 4], ordered by level, row, column, size and ratio."""
    roots = np.sqrt(settings.anchor_ratios)
    halves = np.multiply.outer(settings.anchor_sizes, np.column_stack([roots, 1 / roots])).reshape(-1, 2) / 2
    levels = []
    for stride in STRIDES:
        centres = np.indices((size // stride,) * 2)[::-1].reshape(2, -1, 1).transpose(1, 2, 0) + 0.5
        levels.append(np.concatenate([centres - halves, centres + halves], -1).reshape(-1, 4) * stride / size)
    return np.concatenate(levels).astype(np.float32)


def anchor_targets(anchors: np.ndarray, objects: np.ndarray) -> Arrays:
    """Return the region proposal network's targets for one page.

    These are `objectness` and its `anchor_weights` [A], and for box regression `object_anchors` [128] with their
    `anchor_objects` and weights. Faster R-CNN samples `ANCHORS_PER_PAGE` anchors. Here each anchor is weighted by its
    probability of being sampled, which gives the same loss in expectation.
    """
    best, nearest, is_best = np.zeros(len(anchors), np.float32), np.zeros(len(anchors), np.int32), False
    x0, y0, x1, y1 = np.ascontiguousarray(anchors.T)
    areas = (x1 - x0) * (y1 - y0)
    for index, (left, top, right, bottom) in enumerate(objects.astype(np.float32)):
        across, down = np.minimum(x1, right) - np.maximum(x0, left), np.minimum(y1, bottom) - np.maximum(y0, top)
        shared = across.clip(0) * down.clip(0)
        ious = shared / (areas + (right - left) * (bottom - top) - shared)
        is_best |= (ious >= ious.max() * (1 - 1e-4)) & (ious > 0)  # so that no object goes without an anchor
        nearest[ious > best], best = index, np.maximum(best, ious)
    on_object = (best >= OBJECT_IOU) | is_best
    background, places = (best < BACKGROUND_IOU) & ~on_object, np.flatnonzero(on_object)
    drawn = min(len(places), ANCHORS_PER_PAGE // 2)
    weights = on_object * drawn / max(len(places), 1) + background * min(
        (ANCHORS_PER_PAGE - drawn) / max(background.sum(), 1), 1
    )
    chosen = np.pad(places[np.linspace(0, len(places) - 1, drawn).astype(int)], (0, ANCHORS_PER_PAGE // 2 - drawn))
    return {
        "objectness": on_object.astype(np.float32),
        "anchor_weights": weights.astype(np.float32),
        "object_anchors": chosen.astype(np.int32),
        "anchor_objects": nearest[chosen],
        "object_anchor_weights": (np.arange(ANCHORS_PER_PAGE // 2) < drawn).astype(np.float32),
    }
