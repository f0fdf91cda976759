"""Bucketed features that describe each word's surroundings.

A few hundred pages teach little about absolute coordinates, but enough about steps and gaps. Distances are in
median word heights, so they mean the same on any page. Saved models index tables by these buckets: changing
one changes the model format.
"""

from collections.abc import Sequence

import numpy as np

from wukong_reader.documents.words.page_layout import ABOVE, LEFT, NO_LINE, PageLayout
from wukong_reader.schema.word_facts import FACTS
from wukong_reader.settings import ModelSettings

BUCKETS = 24  # bucket 0 means "nothing known", for padding and special tokens
GEOMETRY_FEATURES = 21
SHAPE_FEATURES = 8


def bucket_features(model: ModelSettings) -> int:
    """Return the number of bucketed features that each word has in this model's rows."""
    return GEOMETRY_FEATURES * model.local_geometry + SHAPE_FEATURES * model.word_shape + FACTS * model.word_facts


def step_buckets(distance: np.ndarray) -> np.ndarray:
    """Return the bucket, in 1..23, of a signed distance in word heights. There are two buckets per doubling."""
    return 12 + np.sign(distance) * np.minimum(np.rint(2 * np.log2(1 + 1.5 * np.abs(distance))), 11)


def geometry_buckets(layout: PageLayout) -> np.ndarray:
    """Return the buckets [W, GEOMETRY_FEATURES] of each word's position, size and distances to its neighbours."""
    words, line_of = layout.word_boxes, layout.line_of
    if not len(words):
        return np.zeros((0, GEOMETRY_FEATURES), np.int32)
    lines = layout.line_boxes[line_of]
    heights = words[:, 3] - words[:, 1]
    unit = max(float(np.median(heights)), layout.size[1] / 1000)
    previous, following = np.roll(words, 1, axis=0), np.roll(words, -1, axis=0)
    previous_lines, following_lines = np.roll(lines, 1, axis=0), np.roll(lines, -1, axis=0)
    first, last = np.diff(line_of, prepend=-1) != 0, np.diff(line_of, append=-1) != 0
    neighbours = layout.neighbours[line_of]
    above = layout.line_boxes[neighbours[:, ABOVE]]
    share = lines / layout.size

    def steps(distance: np.ndarray, known: np.ndarray | bool = True) -> np.ndarray:
        return np.where(known & np.isfinite(distance), step_buckets(distance / unit), 0)

    def side_of(other_line: np.ndarray) -> np.ndarray:
        matches = neighbours == other_line[:, None]
        return np.where(matches.any(axis=1), 2 + matches.argmax(axis=1), 1)

    features = (
        steps(words[:, 0] - previous[:, 2]),
        steps(words[:, 3] - previous[:, 3]),
        steps(following[:, 0] - words[:, 2]),
        steps(following[:, 3] - words[:, 3]),
        1 + first + 2 * last,
        steps(lines[:, 0] - previous_lines[:, 0], first),
        steps(following_lines[:, 0] - lines[:, 0], last),
        np.where(first, side_of(np.roll(line_of, 1)), 0),
        np.where(last, side_of(np.roll(line_of, -1)), 0),
        steps(lines[:, 2] - lines[:, 0]),
        steps(lines[:, 3] - lines[:, 1]),
        1 + np.minimum(np.rint(2 * np.log2(np.bincount(line_of)[line_of])), 11),
        1 + np.floor(share[:, 0] * 10),
        1 + np.floor((share[:, 0] + share[:, 2]) * 5.5),
        1 + np.floor(share[:, 1] * 12),
        12 + np.clip(np.rint(4 * np.log2(np.maximum(heights / unit, 0.1))), -6, 8),
        *(steps(gap) for gap in layout.gaps[line_of].T),
        steps(lines[:, 0] - above[:, 0], neighbours[:, ABOVE] != NO_LINE),
    )
    return np.stack(features, axis=1).astype(np.int32)


def shape_buckets(texts: Sequence[str], layout: PageLayout) -> np.ndarray:
    """Return the word-shape buckets [W, SHAPE_FEATURES] of each word, its line and the lines around it.

    Uncased tokenizers hide capitals, and a colon on the line to the left says much about a value.
    """
    line_texts = [""] * len(layout.line_boxes)
    after_colon = []
    for text, line in zip(texts, layout.line_of, strict=True):
        after_colon.append(":" in line_texts[line])
        line_texts[line] += text + " "
    line_shapes = np.array([*(_shape(text.rstrip()) for text in line_texts), 0])  # NO_LINE indexes the final 0
    word_shapes = np.array([_shape(text) for text in texts])
    colon_in_line = np.array([":" in text for text in line_texts])[layout.line_of]
    around = line_shapes[layout.neighbours[layout.line_of]]
    second_left = np.append(layout.neighbours[:, LEFT], NO_LINE)[layout.neighbours[layout.line_of, LEFT]]
    colon = 1 + colon_in_line + np.array(after_colon)
    return np.column_stack([word_shapes, line_shapes[layout.line_of], colon, around, line_shapes[second_left]]).astype(
        np.int32
    )


def _shape(text: str) -> int:
    """Return the word shape, in 1..21: one of seven patterns of case and digits, with one of three endings."""
    letters, digits = sum(map(str.isalpha, text)), sum(map(str.isdigit, text))
    if digits:
        writing = 0 if digits > letters else 1
    elif letters < 2:
        writing = 2 + letters
    else:
        writing = 4 if text.isupper() else 5 if text[0].isupper() else 6
    ending = 1 if text.endswith((":", "：", "?")) else 2 if text.endswith((".", ",", "。")) else 0
    return 1 + writing + 7 * ending
