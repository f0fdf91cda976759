"""Sorting out characters that are drawn over each other: copies, loose accents and watermarks."""

import unicodedata

import numpy as np

from wukong_reader.documents.box_arrays import bounds, centres, overlapping_pairs, padded, shared_area, sides

# A copy that makes text bold, or gives it a shadow, is offset by less than this fraction of its size.
_MAX_COPY_OFFSET = 0.16
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENTS |= {mark: mark for mark in _ACCENTS.values()}
_DOTTED = {"ı": "i", "ȷ": "j"}
_MIN_WATERMARK_SIZE = 1.5
_MAX_PALE_CONTRAST = 130
_MAX_WATERMARKS = 200


def is_copy(characters: np.ndarray) -> np.ndarray:
    """Return which characters repeat an earlier one in nearly the same place."""
    first, second = overlapping_pairs(characters["box"])
    same = characters["text"][first] == characters["text"][second]
    first, second = first[same], second[same]
    boxes, size = characters["box"], characters["size"][first, None]
    limit = np.minimum(_MAX_COPY_OFFSET * size, 0.6 * sides(boxes[first]))
    is_near = (abs(boxes[first] - boxes[second]) <= np.tile(limit, 2)).all(axis=1)
    # Letters that are set tight, as in "ll", follow each other in one text object.
    is_near &= (second - first > 1) | (characters["owner"][first] != characters["owner"][second])
    return np.isin(np.arange(len(characters)), second[is_near])


def attach_accents(characters: np.ndarray) -> np.ndarray:
    """Add each accent that is drawn over or under a letter to that letter's text, and return which those were."""
    texts = characters["text"]
    attached = np.zeros(len(characters), bool)
    is_accent = np.isin(texts, list(_ACCENTS))
    if not is_accent.any():
        return attached
    # An accent's ink is stretched down to the letter, and that of a cedilla up.
    reach = padded(characters["ink"], 0, 0.3 * characters["size"] * is_accent)
    pairs = np.array(overlapping_pairs(reach))
    accents, letters = np.hstack([pairs, pairs[::-1]])
    offsets = abs(centres(reach[accents]) - centres(reach[letters]))
    fits = is_accent[accents] & ~is_accent[letters] & np.char.isalpha(texts[letters])
    fits &= offsets[:, 0] < 0.4 * sides(characters["box"][letters])[:, 0]
    for pair in np.flatnonzero(fits)[np.argsort(offsets[fits].sum(axis=1))]:
        accent, letter = accents[pair], letters[pair]
        if not attached[accent]:
            texts[letter] = unicodedata.normalize(
                "NFC", _DOTTED.get(texts[letter], texts[letter]) + _ACCENTS[texts[accent]]
            )
            attached[accent] = True
    return attached


def is_watermark(characters: np.ndarray) -> np.ndarray:
    """Return which upright characters are in a large or pale line that lies across the page's ordinary text."""
    found = np.zeros(len(characters), bool)
    sizes, boxes = characters["size"], characters["ink"]
    if len(characters) < 2:
        return found
    is_next = (abs(np.diff(sizes)) < 0.1) & (abs(np.diff(characters["box"][:, 3])) < 0.3 * sizes[1:])
    is_next &= abs(np.diff(characters["box"][:, 0])) < 3 * sizes[1:]
    starts = np.flatnonzero(np.append(True, ~is_next))
    ends = np.append(starts[1:], len(characters))
    is_pale = np.maximum.reduceat(characters["contrast"], starts) < _MAX_PALE_CONTRAST
    is_large = sizes[starts] >= _MIN_WATERMARK_SIZE * np.percentile(sizes, 30)
    is_dark = np.repeat(~is_pale, ends - starts)
    for line in np.argsort(-sizes[starts], kind="stable")[:_MAX_WATERMARKS]:
        if is_large[line] or is_pale[line]:
            members, size = slice(starts[line], ends[line]), sizes[starts[line]]
            others = boxes[(sizes * _MIN_WATERMARK_SIZE <= size) if is_large[line] else is_dark & (sizes <= size)]
            # Large pale text need only stand among the lines, where it would otherwise be read as part of one.
            area = padded(np.array(bounds(boxes[members])), size * (is_pale[line] and is_large[line]), 0)
            found[members] = (shared_area(others, area) > 0.3 * sides(others).prod(axis=1)).sum() >= 2
    return found
