"""Region proposals from a page's ink alone, found by grouping connected components.

DETR's learned queries need some hundred thousand pages to converge. Queries that start at these boxes need a few
hundred. Saved models index a table by the buckets: changing one changes the model format.
"""

from collections import Counter
from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from PIL.Image import Image, Resampling

from wukong_reader.networks.batching.local_geometry import step_buckets
from wukong_reader.networks.tasks.layout.components import connected_components

BLOCK_FEATURES = 18
_SIDE = 1000  # pixels of the page's longer side
_MAX_PIECES = 600
# The gaps that are bridged, in letter heights.
_ACROSS = (1.0, 4.0, 1000.0)
_DOWN = (-1.0, 0.45, 0.7, 0.95, 1.25, 1.6, 2.1, 2.8, 3.8)


@dataclass(frozen=True)
class _Pieces:
    """N connected components: runs of letters, ruled lines and patches of figures. Lengths are in letter heights."""

    boxes: np.ndarray
    is_rule: np.ndarray
    stroke: np.ndarray  # the stroke thickness, relative to the page's median


def ink_blocks(image: Image, max_blocks: int) -> tuple[np.ndarray, np.ndarray]:
    """Return boxes [K, 4] in 0..1, best first, and buckets [K, BLOCK_FEATURES] of their contents and margins."""
    scale = _SIDE / max(image.size)
    size = (max(round(image.width * scale), 1), max(round(image.height * scale), 1))
    pieces, unit = _pieces(np.asarray(image.convert("L").resize(size, Resampling.BILINEAR, reducing_gap=2)))
    if not len(pieces.boxes):
        return np.zeros((0, 4), np.float32), np.zeros((0, BLOCK_FEATURES), np.int32)
    votes = _vote_on_boxes(pieces)
    boxes, counts = np.array(list(votes)), np.array(list(votes.values()))
    # A block that many gap thresholds agree on is likely. The size term ranks paragraphs above stray words.
    merit = counts * np.sqrt(np.minimum(boxes[:, 2] - boxes[:, 0], 30) * np.minimum(boxes[:, 3] - boxes[:, 1], 6))
    best = _deduplicate(boxes, np.argsort(-merit, kind="stable"), max_blocks)
    buckets = _block_features(boxes[best], counts[best], pieces)
    return (boxes[best] * unit / np.tile(size, 2)).astype(np.float32), buckets


def _pieces(grey: np.ndarray) -> tuple[_Pieces, float]:
    """Return the page's connected components, and its letter height in pixels."""
    paper = np.percentile(grey, 80)
    ink = (grey < 0.78 * paper).astype(np.uint8)
    rules = np.maximum(*(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(bar, np.uint8)) for bar in ((1, 51), (41, 1))))
    letters = ink & (1 - cv2.dilate(rules, np.ones((3, 3), np.uint8)))
    heights = _components(letters)[:, 3]
    unit = float(np.clip(np.percentile(heights[heights > 3], 70), 5, 40)) if (heights > 3).any() else 10.0
    runs = _components(cv2.morphologyEx(letters, cv2.MORPH_CLOSE, np.ones((1, int(unit) | 1), np.uint8)))
    found = [part[part[:, 2] * part[:, 3] > unit * unit / 8] for part in (runs, _components(rules))]
    boxes, is_rule = np.concatenate(found)[:, :4], np.repeat([False, True], [len(part) for part in found])
    largest = np.sort(np.argsort(-boxes[:, 2] * boxes[:, 3], kind="stable")[:_MAX_PIECES])
    boxes, is_rule = boxes[largest], is_rule[largest]
    boxes[:, 2:] += boxes[:, :2]
    darkness = np.maximum(paper - grey.astype(np.float32), 0)
    crops = (darkness[y0:y1, x0:x1] for x0, y0, x1, y1 in boxes)
    stroke = np.array([crop.sum() / (np.abs(np.diff(crop)).sum() + 1) for crop in crops]) + 1e-3
    return _Pieces(boxes / unit, is_rule, stroke / np.median(stroke) if len(stroke) else stroke), unit


def _components(mask: np.ndarray) -> np.ndarray:
    """Return the left, top, width, height and area [N, 5] of each connected component."""
    return cv2.connectedComponentsWithStats(mask)[2][1:]


def _vote_on_boxes(pieces: _Pieces) -> Counter[tuple[float, ...]]:
    """Group the pieces under many gap thresholds and rules, and count how many of the groupings give each box."""
    x0, y0, x1, y1 = pieces.boxes.T
    across = np.maximum(x0 - x1[:, None], x0[:, None] - x1)
    down = np.maximum(y0 - y1[:, None], y0[:, None] - y1)
    same_row = down < -0.3
    words = ~pieces.is_rule & ~pieces.is_rule[:, None]
    # A heading is heavier than the text below it. A paragraph may begin with an indent and no gap.
    alike = np.abs(np.log(pieces.stroke / pieces.stroke[:, None])) < 0.12
    indented = (y0 > y0[:, None]) & (x0 - x0[:, None] > 0.7) & (x0 - x0[:, None] < 5)
    unbroken = ~(indented | indented.T)
    votes: Counter[tuple[float, ...]] = Counter()
    for allowed in (np.ones_like(words), words, words & (same_row | alike), words & (same_row | unbroken)):
        for widest, tallest in product(_ACROSS, _DOWN):
            near = (same_row & (across < widest)) | ((down < tallest) & (across < min(widest, 1)))
            count, group = connected_components(near & allowed)
            boxes = np.tile([np.inf, np.inf, -np.inf, -np.inf], (count, 1))
            np.minimum.at(boxes[:, :2], group, pieces.boxes[:, :2])
            np.maximum.at(boxes[:, 2:], group, pieces.boxes[:, 2:])
            votes.update(map(tuple, boxes.tolist()))
    return votes


def _deduplicate(boxes: np.ndarray, order: np.ndarray, max_blocks: int) -> list[int]:
    """Return the first `max_blocks` indices in `order`, skipping boxes within half a letter height of a kept one."""
    kept: list[int] = []
    for index in order.tolist():
        if len(kept) < max_blocks and (np.abs(boxes[kept] - boxes[index]).max(axis=1) > 0.5).all():
            kept.append(index)
    return kept


def _block_features(boxes: np.ndarray, votes: np.ndarray, pieces: _Pieces) -> np.ndarray:
    left, top, right, bottom = boxes.T[:, :, None]  # each [K, 1], against the pieces [N]
    x0, y0, x1, y1 = pieces.boxes.T
    inside = (x0 >= left) & (y0 >= top) & (x1 <= right) & (y1 <= bottom)
    words, outside = inside & ~pieces.is_rule, ~inside
    in_row, in_column = outside & (y0 < bottom) & (y1 > top), outside & (x0 < right) & (x1 > left)
    sides = ((in_row, left - x1), (in_row, x0 - right), (in_column, top - y1), (in_column, y0 - bottom))
    margins = [np.where(among & (gap > -0.5), gap, np.inf).min(axis=1) for among, gap in sides]
    # Each piece's gap to the nearest one below it in the block, and the block's widest such gap.
    below = np.where(y0 > y1[:, None] - 0.3, y0 - y1[:, None], np.inf)
    gaps = [below[np.ix_(row, row)].min(axis=1, initial=np.inf) for row in words]
    inner = np.array([row[np.isfinite(row)].max(initial=0) for row in gaps])
    shares = words * (x1 - x0) / np.maximum((words * (x1 - x0)).sum(axis=1, keepdims=True), 1e-6)

    def ratio(values: np.ndarray, steps: float) -> np.ndarray:
        return 12 + np.clip(np.rint(steps * np.log2(np.maximum(values, 1e-3))), -11, 11)

    def weighted_std(values: np.ndarray) -> np.ndarray:
        return np.sqrt(np.maximum(shares @ values**2 - (shares @ values) ** 2, 0))

    width, height = (right - left)[:, 0], (bottom - top)[:, 0]
    features = (
        *(np.where(np.isfinite(margin), step_buckets(2 * margin), 0) for margin in margins),
        *(ratio(margin.clip(0, 1e3) / np.maximum(inner, 0.5), 4) for margin in margins[2:]),
        ratio(width / 16, 3),
        ratio(height / 6, 3),
        step_buckets(2 * inner),
        ratio(words.sum(axis=1) / 8, 2),
        np.minimum((inside & pieces.is_rule).sum(axis=1), 4) * 4 + np.minimum((in_row & in_column).sum(axis=1), 3),
        ratio(shares @ pieces.stroke, 16),
        np.minimum(np.rint(50 * weighted_std(pieces.stroke)), 23),
        ratio(shares @ (y1 - y0), 8),
        ratio(shares @ (x1 - x0) / width, 3),
        np.rint(12 * np.minimum((words * (x1 - x0) * (y1 - y0)).sum(axis=1) / (width * height), 1)),
        ratio(votes / 8, 2),
        step_buckets(left[:, 0] - x0.min()),
    )
    return np.stack(features, axis=1).astype(np.int32)
