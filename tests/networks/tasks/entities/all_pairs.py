"""The pairs' features as they are defined, with every source compared to every target at once."""

import numpy as np

from wukong_reader.networks.batching.local_geometry import step_buckets
from wukong_reader.networks.tasks.entities.pairs import MAX_SOURCES


def pairs_of_kind(boxes: np.ndarray, order: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Return a row for each pair: its rank by distance, its source, its target and its buckets.

    The intermediate arrays are [S, T], and lengths are in word heights.
    """
    left, top, right, bottom = boxes[sources].T[:, :, None]
    x0, y0, x1, y1 = boxes[targets].T[:, None]
    across = np.maximum(np.maximum(x0 - right, left - x1), 0)
    down = np.maximum(np.maximum(y0 - bottom, top - y1), 0)
    shared_height = (np.minimum(bottom, y1) - np.maximum(top, y0)) / (np.minimum(bottom - top, y1 - y0) + 1e-6)
    shared_width = (np.minimum(right, x1) - np.maximum(left, x0)) / (np.minimum(right - left, x1 - x0) + 1e-6)
    itself = sources[:, None] == targets
    beside = (shared_height > 0.3) & (left + right < x0 + x1)
    above = ~beside & (across < 0.5) & (top + bottom < y0 + y1)
    # A table's heading is far from its cells but in line with them, so the lesser gap weighs most.
    distance = np.where(itself, np.inf, np.maximum(across, down) + 4 * np.minimum(across, down))
    ahead = (top < y1) & (left < x1) & ~itself

    def rank(gaps: np.ndarray, among: np.ndarray, axis: int) -> np.ndarray:
        places = np.argsort(np.argsort(np.where(among, gaps, np.inf), axis, "stable"), axis, "stable")
        return np.where(among, 1 + np.minimum(places, 5), 0)

    left_rank, above_rank = rank(across, beside, 0), rank(down, above, 0)
    right_rank, below_rank = rank(across, beside, 1), rank(down, above, 1)
    # Whether the target has a key beside it, and whether the source has a value beside it.
    rivals = ((left_rank == 1) & (right_rank == 1)).any(0) + 2 * above.any(0) + np.zeros_like(left_rank)
    takers = ((left_rank == 1) & (right_rank == 1)).any(1, keepdims=True) + 2 * (above_rank == 1).any(1, keepdims=True)
    side = np.where(beside, 0, np.where(above, 1, np.where(ahead, 2, 3)))
    offset = order[targets] - order[sources, None]
    earlier = offset > 0
    features = (
        *map(step_buckets, (x0 - right, y0 - bottom, x0 - left, y0 - top, x1 - right, y1 - bottom)),
        step_buckets((x0 + x1 - left - right) / 2),
        step_buckets(np.hypot(across, down)),
        np.clip(np.ceil(shared_height * 3), 0, 3) * 4 + np.clip(np.ceil(shared_width * 3), 0, 3),
        np.minimum(left_rank, 3) * 4 + np.minimum(right_rank, 3),
        np.minimum(above_rank, 3) * 4 + np.minimum(below_rank, 3),
        rank(np.hypot(across, 2 * down), ahead, 0),
        rank(np.hypot(across, 2 * down), ahead, 1),
        rank(distance, ~itself, 0),
        step_buckets(offset),
        np.minimum(rank(offset, earlier, 0), 3) * 4 + np.minimum(rank(offset, earlier, 1), 3),
        side * 4 + rivals,
        side * 4 + takers,
        side * 6 + np.minimum(np.log2(1 + (above_rank == 1).sum(1, keepdims=True)), 5).astype(int),
        np.minimum(left_rank, 3) * 4 + np.minimum(above_rank, 3),
    )
    nearness = np.argsort(np.argsort(distance, 0, "stable"), 0, "stable")
    columns = np.broadcast_arrays(nearness, sources[:, None], targets, *features)
    return np.stack(columns, -1)[(nearness < MAX_SOURCES) & ~itself].astype(np.int32)
