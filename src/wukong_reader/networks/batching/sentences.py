"""Inputs for models that read by line (UDoc).

Each textline is a region, and is tokenised as a sentence with its own start and end tokens.
"""

import numpy as np

from wukong_reader.documents.words.page_layout import PageLayout


def max_regions(length: int) -> int:
    """Return the maximum number of regions in a row. Each has at least three tokens, unless the window cuts it."""
    return length // 3 + 2


def line_runs(lines: np.ndarray) -> np.ndarray:
    """Return each word's region number [W], from 0. A region is a run of consecutive words on one line."""
    return np.cumsum(np.diff(lines, prepend=lines[:1]) != 0)


def as_sentences(
    token_ids: np.ndarray, word_of: np.ndarray, region_of: np.ndarray, start: int, end: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Put a start and an end token around each region.

    Returns the token ids [T], each token's word [T], and whether it is that word's first token [T]. An added token
    belongs to the word beside it.
    """
    regions, starts_word = region_of[word_of], np.diff(word_of, prepend=-1) != 0
    first, last = np.diff(regions, prepend=-1) != 0, np.diff(regions, append=-1) != 0
    kept = np.column_stack([first, np.ones_like(first), last])  # [tokens, 3]: a start token, the token, an end token
    ids = np.column_stack([np.full_like(token_ids, start), token_ids, np.full_like(token_ids, end)])
    return ids[kept], word_of.repeat(kept.sum(axis=1)), np.outer(starts_word, [False, True, False])[kept]


def region_places(layout: PageLayout, region_of: np.ndarray) -> dict[str, np.ndarray]:
    """Return, for each word, its region's number from 1 and its region's box in 0..1000."""
    firsts = np.flatnonzero(np.diff(region_of, prepend=-1))
    corners = (
        np.minimum.reduceat(layout.word_boxes[:, :2], firsts),
        np.maximum.reduceat(layout.word_boxes[:, 2:], firsts),
    )
    return {"region_of": region_of + 1, "boxes": layout.on_grid(np.hstack(corners))[region_of]}


def with_regions(row: dict[str, np.ndarray], length: int) -> dict[str, np.ndarray]:
    """Return the row with `places` [L] (positions within a sentence), `region_token` [R] and `region_mask` [R] added.

    `region_of` [L] is renumbered from 1 within the row. It stays 0 for the row's own end tokens and its padding.
    """
    opens = (np.diff(row["region_of"], prepend=0) != 0) & (row["region_of"] > 0)
    firsts, inside = np.flatnonzero(opens), row["region_of"] > 0
    region_of = (np.cumsum(opens) * inside).astype(np.int32)
    places = (np.arange(length) - np.append(0, firsts)[region_of]) * inside
    spare = (0, max_regions(length) - len(firsts))
    return row | {
        "region_of": region_of,
        "places": places.astype(np.int32),
        "region_token": np.pad(firsts, spare).astype(np.int32),
        "region_mask": np.pad(np.ones(len(firsts), np.float32), spare),
    }
