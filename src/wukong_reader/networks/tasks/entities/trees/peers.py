"""What is believed of a segment's peers. Those in its row, in its column or in its style mostly have its label."""

from collections.abc import Mapping, Sequence

import numpy as np

from wukong_reader.networks.tasks.entities.trees.sheet import centres, extents

COLUMN_REACH = 15.0  # In word heights, a column's weight falls to 1 / e over this distance.
DOUBT = 0.2  # This is added to the peers' total weight, so that faint peers say little.
BLOCK_PAIRS = 2**18  # Only so many pairs are compared at once.


def peer_features(
    texts: Sequence[str], boxes: np.ndarray, own: Mapping[str, np.ndarray], beliefs: np.ndarray
) -> dict[str, np.ndarray]:
    """Return, for each kind of peer, their weighted mean of `beliefs` [N, classes] and their total weight.

    `boxes` [N, 4] are in word heights, and `own` holds the segments' own features.
    """
    ink = own["ink"][:, 0]
    traits = {
        "left": boxes[:, 0],
        "across": centres(boxes)[:, 0],
        "down": centres(boxes)[:, 1],
        "text": np.unique([text.casefold() for text in texts], return_inverse=True)[1],
        "capitals": own["capitals"],
        "digits": own["digits"],
        "colon": own["ends_in_colon"].astype(float),
        "line_height": extents(boxes)[:, 1] / own["lines"],
        "ink": ink / (ink.std() + 1e-6),
    }
    blocks: dict[str, list[np.ndarray]] = {}
    size = max(BLOCK_PAIRS // len(boxes), 1)
    for start in range(0, len(boxes), size):
        rows = np.arange(start, min(start + size, len(boxes)))
        apart = {name: np.abs(values[rows, None] - values) for name, values in traits.items()}
        for kind, weights in _weights(apart).items():
            weights[rows - start, rows] = 0  # A segment is no peer of its own.
            total = weights.sum(1, keepdims=True)
            blocks.setdefault(kind, []).append(np.hstack([weights @ beliefs / (total + DOUBT), total]))
    return {f"peers.{kind}": np.vstack(parts) for kind, parts in blocks.items()}


def _weights(apart: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Return each kind's weights [B, N], from how far apart the pairs are in each trait."""
    style = np.exp(-3 * (apart["capitals"] + apart["digits"] + apart["line_height"]) - 2 * apart["colon"])
    in_row = np.exp(-3 * apart["down"])
    flush_left = np.exp(-2 * apart["left"])
    in_reach = np.exp(-apart["down"] / COLUMN_REACH)
    return {
        "left": flush_left * in_reach,
        "centre": np.exp(-apart["across"]) * in_reach,
        "row": in_row,
        "text": (apart["text"] == 0).astype(float),
        "style": style * np.exp(-apart["ink"]),
        "left_style": flush_left * style,
        "row_style": in_row * style,
        "page": np.ones_like(style),
    }
