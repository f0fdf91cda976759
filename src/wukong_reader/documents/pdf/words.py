"""Joining the characters of a text layer into words as they are printed, and the words into textlines."""

import unicodedata
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from wukong_reader.documents.box_arrays import centres, sides
from wukong_reader.documents.pdf.ink import Ink
from wukong_reader.documents.pdf.overprint import attach_accents, is_copy, is_watermark
from wukong_reader.documents.pdf.superscripts import attach_superscripts
from wukong_reader.documents.pdf.ticks import MARKS
from wukong_reader.documents.words.glyphs import Glyph, join_run
from wukong_reader.documents.words.textlines import arrange
from wukong_reader.page import Word
from wukong_reader.page.geometry import turn

# This gap is in line heights, and those below are in font sizes.
_MAX_LETTER_GAP = 0.3
_MIN_SPACE = 0.1
_MAX_SEAM = 0.22
_MAX_TRACKING = 0.6
# Character spacing that the PDF declares is believed further than spacing that is only even.
_MAX_DECLARED_TRACKING = 1.05
_TRACKING_TOLERANCE = 0.09
_MAX_SKEW = 8


def read_words(characters: np.ndarray, shapes: Ink, width: float, height: float) -> list[list[Word]]:
    """Return groups of words that share no lines: the body, text that runs in other directions, and watermarks.

    Characters with no contrast are left out. `shapes` is what else is drawn on the page.
    """
    is_space = characters["text"] == " "
    is_guessed, is_shown = characters["is_guessed"], characters["contrast"] > 0
    # These count the real spaces, guessed spaces, hidden and shown characters so far, so that any can be left out.
    counts = np.stack([is_space & ~is_guessed, is_guessed, ~is_space & ~is_shown, is_shown], axis=1).cumsum(axis=0)
    shown = np.flatnonzero(is_shown)
    shown = shown[~is_copy(characters.take(shown))]
    characters, counts = characters.take(shown), counts[shown]
    angles = characters["angle"]
    skew = np.median((angles + 45) % 90 - 45) if len(angles) else 0
    rotations = np.round((angles - skew) / 90).astype(int) % 4 * 90
    is_slanted = np.minimum(*(abs((angles - level + 45) % 90 - 45) for level in (0, skew))) > _MAX_SKEW
    is_slanted |= (abs(skew) > 2 * _MAX_SKEW) & (abs((angles + 45) % 90 - 45) > _MAX_SKEW)
    groups = []
    for rotation in sorted({0, *rotations.tolist()}):
        members = np.flatnonzero((rotations == rotation) & ~is_slanted)
        upright = characters.take(members)
        for field in ("box", "ink"):
            corners: Any = upright[field].clip(0, (width, height) * 2).T
            upright[field] = np.stack(turn(tuple(corners), rotation, width, height), axis=1)
        size = (height, width) if rotation % 180 else (width, height)
        is_accent, is_aside = attach_accents(upright), is_watermark(upright)
        for chosen in (~is_accent & ~is_aside, ~is_accent & is_aside):
            part = upright.compress(chosen)
            breaks = _breaks(part, counts[members[chosen]], shapes, rotation)
            words = list(_words(*attach_superscripts(part, breaks)))
            boxes = [turn(word.box, -rotation, *size) if rotation else word.box for word in words]
            groups.append([Word(words[index].text, boxes[index], line) for index, line in arrange(words)])
    return [*groups, list(_slanted_words(characters[is_slanted], counts[is_slanted], width, height))]


def _words(characters: np.ndarray, breaks: np.ndarray) -> Iterator[Word]:
    if not len(characters):
        return
    texts, boxes = characters["text"].tolist(), characters["box"]
    starts = np.flatnonzero(np.append(True, breaks))
    whole = np.hstack([np.minimum.reduceat(boxes[:, :2], starts), np.maximum.reduceat(boxes[:, 2:], starts)])
    for (start, end), box in zip(pairwise([*starts.tolist(), len(texts)]), whole.tolist(), strict=True):
        if (text := "".join(texts[start:end])).isascii():
            yield Word(text, tuple(box), 0)
        else:
            run = [
                Glyph(text, tuple(box)) for text, box in zip(texts[start:end], boxes[start:end].tolist(), strict=True)
            ]
            yield from (Word(text, box, 0) for text, box in join_run(run))


def _breaks(characters: np.ndarray, counts: np.ndarray, shapes: Ink, rotation: int) -> np.ndarray:
    """Return whether a word ends between each upright character and the next."""
    if len(characters) < 2:
        return np.zeros(0, bool)
    first, second = characters["box"][:-1], characters["box"][1:]
    short, tall = np.sort([sides(first)[:, 1], sides(second)[:, 1]], axis=0)
    is_level = np.minimum(first[:, 3], second[:, 3]) - np.maximum(first[:, 1], second[:, 1]) >= 0.4 * short
    distance = np.maximum(second[:, 0] - first[:, 2], first[:, 0] - second[:, 2])
    gap = distance / np.maximum(characters["size"][:-1], characters["size"][1:])
    spaces, guesses, hidden, steps = np.diff(counts, axis=0).T
    is_seam = characters["owner"][:-1] != characters["owner"][1:]
    is_alone = np.append(True, is_seam) & np.append(is_seam, True)
    both_alone = is_alone[:-1] & is_alone[1:]

    is_spaced = spaces > 0
    # A space may have been guessed from a character that is now left out.
    is_guessed = (guesses > 0) & ((steps + hidden == 1) | (gap > _MIN_SPACE))
    is_apart = is_guessed | (distance > _MAX_LETTER_GAP * tall) | (is_seam & (gap > _MAX_SEAM))
    is_open = is_level & ~is_spaced
    is_apart &= ~_is_tracked(characters, gap, is_open, ~is_seam & ~is_guessed)
    # One cell's text may run under the next, or be cut off where the next begins.
    overflows = is_seam & ~both_alone & ((gap < -0.3) | (hidden > 0) | characters["is_cut_off"][:-1])
    may_be_cells = is_open & ~is_apart & ((gap > 0.04) | (is_seam & ~both_alone))
    is_apart[may_be_cells] = _has_rule(first[may_be_cells], second[may_be_cells], shapes, rotation)
    is_mark = np.isin(characters["text"], MARKS)
    breaks = ~is_open | is_apart | overflows | is_mark[:-1] | is_mark[1:]
    return breaks & ~(_is_combining(characters["text"][1:]) & ~is_spaced)


def _is_combining(texts: np.ndarray) -> np.ndarray:
    return np.isin(texts, [text for text in set(texts.tolist()) if unicodedata.combining(text[0])])


def _is_tracked(characters: np.ndarray, gap: np.ndarray, is_open: np.ndarray, is_declared: np.ndarray) -> np.ndarray:
    """Return which gaps are letter spacing: they are even, and no letter beside them is set close to another."""
    is_wide = is_open & (gap > _MIN_SPACE) & (gap < np.where(is_declared, _MAX_DECLARED_TRACKING, _MAX_TRACKING))
    narrowest = np.pad(np.where(is_open, gap, np.inf), 1, constant_values=np.inf)
    is_wide &= np.minimum(narrowest[:-2], narrowest[2:]) > np.maximum(gap - 2 * _TRACKING_TOLERANCE, _MIN_SPACE / 2)
    tracked = np.zeros(len(gap), bool)
    edges = np.flatnonzero(np.diff(is_wide, prepend=False, append=False)).reshape(-1, 2).tolist()
    is_alphanumeric = np.char.isalnum(characters["text"])
    for start, end in edges:
        is_long = end - start >= (2 if is_declared[start:end].all() else 3)
        is_even = np.ptp(gap[start:end]) < 2 * _TRACKING_TOLERANCE
        tracked[start:end] = is_long and is_even and is_alphanumeric[start : end + 1].mean() > 0.6
    # A short word is spaced like the long one beside it.
    for (start, end), (later, last) in pairwise(edges):
        if (
            later - end <= 3
            and abs(gap[end - 1] - gap[later]) < _TRACKING_TOLERANCE
            and tracked[start] != tracked[later]
        ):
            tracked[start:end] = tracked[later:last] = True
    return tracked


def _has_rule(first: np.ndarray, second: np.ndarray, shapes: Ink, rotation: int) -> np.ndarray:
    """Return whether a rule runs down between each pair of upright boxes."""
    height, width = np.array(shapes.mask.shape) / shapes.scale
    size = (height, width) if rotation % 180 else (width, height)
    middle, inset = (first[:, 2] + second[:, 0]) / 2, 0.1 * sides(first)[:, 1]
    reach = ((second[:, 0] - first[:, 2]) / 2).clip(0.5)
    found = np.zeros(len(first), bool)
    for step in np.linspace(-1, 1, 7):
        x = middle + step * reach
        column: Any = x, first[:, 1] + inset, x + 0.01, first[:, 3] - inset
        found |= shapes.fraction(np.stack(turn(column, -rotation, *size), axis=1)) > 0.9
    # The edge of a filled band is as dark as a rule, but it goes on under the letters.
    under = [shapes.fraction(np.stack(turn(tuple(boxes.T), -rotation, *size), axis=1)) for boxes in (first, second)]
    return found & (np.maximum(*under) < 0.7)


def _slanted_words(characters: np.ndarray, counts: np.ndarray, width: float, height: float) -> Iterator[Word]:
    """Join slanted characters in the order written. Each unbroken run of them is a line."""
    steps = np.hypot(*np.diff(centres(characters["box"]), axis=0).T) / characters["size"][1:]
    characters["box"] = characters["box"].clip(0, (width, height) * 2)
    starts = [0, *np.flatnonzero(steps > 2.5) + 1, len(characters)]
    for line, (start, end) in enumerate(pairwise(starts)):
        breaks = np.diff(counts[start:end, :2], axis=0).any(axis=1)
        yield from (Word(word.text, word.box, line) for word in _words(characters[start:end], breaks))
