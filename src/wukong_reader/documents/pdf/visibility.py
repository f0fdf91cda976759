"""Finding which characters of a text layer can be seen, by rendering the page with and without them.

One comparison covers every way of hiding text: a box or an image over it, a clip, a layer that is off, no opacity,
and the colour of the paper.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

import cv2
import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wukong_reader.documents.box_arrays import overlapping_pairs, padded, shared_area, sides
from wukong_reader.documents.pdf.characters import read_characters
from wukong_reader.documents.pdf.ink import Ink, render, sample, scale_of
from wukong_reader.documents.pdf.objects import by_address, is_clipped, set_active

_MIN_CONTRAST = 5
_WHITE = 245
_MIN_OVERLAP = 0.3
_MAX_PASSES = 4
# A letter is seen if its ink reaches this far in from every side, so one that is mostly clipped is not.
_MIN_REACH = 0.4
# A character is too small to judge if it has fewer pixels than this, and too small to read if it has fewer points.
_MIN_SIZE = 2.0


def measure_contrast(page: pdfium.PdfPage, texts: list[int], characters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the characters, with a `contrast` of 0 where they are not seen, and the page in grey without text."""
    passes = _separate(characters.compress(characters["text"] != " "))
    for owners in passes[1:]:
        with _alone(owners, passes):
            characters = _restore_dropped(characters, read_characters(page), owners)
    background = _compare(page, texts, passes, characters, in_colour=False)
    unseen = characters[(characters["contrast"] == 0) & (characters["text"] != " ")]
    shades = sample(background, unseen["ink"][~is_invisible(unseen)], scale_of(page))
    if (np.median(shades, axis=1) < _WHITE).any():  # Two colours may be the same grey.
        set_active(texts, True)
        _compare(page, texts, passes, characters, in_colour=True)
    _fill_gaps(characters)
    _complete_clipped(characters)
    return characters, background


def is_invisible(characters: np.ndarray) -> np.ndarray:
    """Return which characters are written in a mode that paints nothing, as OCR programs write theirs."""
    modes = [*map(by_address(raw.FPDFTextObj_GetTextRenderMode), characters["owner"].tolist())]
    return np.isin(modes, (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP))


def lacks_glyph(characters: np.ndarray) -> np.ndarray:
    """Return which characters cannot be drawn here, because their font is neither embedded nor installed."""
    fonts = [font for font in set(characters["font"].tolist()) if not by_address(raw.FPDFFont_GetIsEmbedded)(font)]
    is_flat = sides(characters["ink"]).min(axis=1) < 0.005 * characters["size"]
    is_flat &= characters["size"] >= _MIN_SIZE
    return np.isin(characters["font"], np.array(fonts, np.uint64)) & is_flat & np.char.isalnum(characters["text"])


def _collisions(characters: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs of characters, from different text objects, that are drawn over each other."""
    boxes = padded(characters["ink"], 0.3, 0.3)
    first, second = overlapping_pairs(boxes)
    areas = sides(boxes).prod(axis=1)
    collide = shared_area(boxes[first], boxes[second]) > _MIN_OVERLAP * np.minimum(areas[first], areas[second])
    collide &= characters["owner"][first] != characters["owner"][second]
    return first[collide], second[collide]


def _separate(characters: np.ndarray) -> list[list[int]]:
    """Divide the text objects among a few passes, so that no character is credited with the ink of another."""
    earlier = defaultdict(set)
    for first, second in zip(*(characters["owner"][side].tolist() for side in _collisions(characters)), strict=True):
        earlier[second].add(first)
    numbers: dict[int, int] = {}
    passes = defaultdict(list)
    for owner in dict.fromkeys(characters["owner"].tolist()):
        taken = {numbers.get(other) for other in earlier.get(owner, ())}
        numbers[owner] = min(set(range(_MAX_PASSES)) - taken, default=_MAX_PASSES - 1) if taken else 0
        passes[numbers[owner]].append(owner)
    return list(passes.values())


@contextmanager
def _alone(owners: list[int], passes: list[list[int]]) -> Iterator[None]:
    others = [owner for other in passes if other is not owners for owner in other]
    set_active(others, False)
    yield
    set_active(others, True)


def _restore_dropped(characters: np.ndarray, alone: np.ndarray, owners: list[int]) -> np.ndarray:
    """Complete the objects of one pass from a reading of that pass alone.

    PDFium drops a character that is drawn over an equal one, even if that one is covered up.
    """
    before, after = _spans(characters), _spans(alone)
    pieces, done = [], 0
    for owner in owners:
        (start, end), (new_start, new_end) = before[owner], after.get(owner, (0, 0))
        if start >= done and new_end - new_start > end - start:
            pieces += [characters[done:start], alone[new_start:new_end]]
            done = end
    return np.concatenate([*pieces, characters[done:]])


def _spans(characters: np.ndarray) -> dict[int, tuple[int, int]]:
    """Return where the characters of each text object start and end."""
    places = np.flatnonzero(characters["text"] != " ")
    owners, indices = characters["owner"][places].tolist(), places.tolist()
    starts = dict(zip(reversed(owners), reversed(indices), strict=True))
    return {owner: (starts[owner], last + 1) for owner, last in dict(zip(owners, indices, strict=True)).items()}


def _compare(
    page: pdfium.PdfPage, texts: list[int], passes: list[list[int]], characters: np.ndarray, in_colour: bool
) -> np.ndarray:
    """Set the contrast of the characters that are seen in their pass, and return the page without any text."""
    # An object in no pass stays in all. PDFium may have dropped it as a copy, so its ink speaks for the original.
    images = []
    for owners in passes:
        with _alone(owners, passes):
            images.append(render(page, in_colour))
    set_active(texts, False)
    background = render(page, in_colour)
    for owners, image in zip(passes, images, strict=True):
        change = cv2.absdiff(image, background)
        change = np.maximum.reduce([change[..., channel] for channel in range(3)]) if in_colour else change
        chosen = np.isin(characters["owner"], np.array(owners, np.uint64)) & (characters["contrast"] == 0)
        chosen &= characters["text"] != " "
        characters["contrast"][chosen] = _contrast(characters.compress(chosen), change, scale_of(page))
    return background


def _contrast(characters: np.ndarray, change: np.ndarray, scale: float) -> np.ndarray:
    ink = Ink(change > _MIN_CONTRAST, scale)
    boxes = characters["ink"]
    reaches = np.ones(len(boxes), bool)
    for side, inwards in enumerate((1, 1, -1, -1)):
        part = padded(boxes, 0.25 / scale, 0.25 / scale)
        part[:, side] += inwards * _MIN_REACH * sides(boxes)[:, side % 2]
        reaches &= ink.fraction(part) > 0
    is_thin = sides(boxes).min(axis=1) * scale < 3
    is_seen = reaches | (is_thin & (ink.fraction(padded(boxes, 0.5 / scale, 0.5 / scale)) > 0))
    is_seen |= (characters["size"] * scale < _MIN_SIZE) & (characters["size"] >= _MIN_SIZE)
    return is_seen * sample(change, boxes, scale).max(axis=1).clip(1)


def _complete_clipped(characters: np.ndarray) -> None:
    """Keep the whole of a word if a clip leaves most of it, or a figure without its last digit would pass."""
    is_space, owners = characters["text"] == " ", characters["owner"]
    starts = np.flatnonzero(np.append(True, is_space[1:] | is_space[:-1] | (owners[1:] != owners[:-1]))[: len(owners)])
    lengths = np.diff(starts, append=len(owners))
    seen = np.add.reduceat(characters["contrast"] > 0, starts)
    is_cut = (2 * seen > lengths) & (seen < lengths)
    for start, length in zip(starts[is_cut], lengths[is_cut], strict=True):
        if is_clipped(int(owners[start])):
            word = characters[start : start + length]
            word["is_cut_off"] = word["contrast"] == 0
            word["contrast"] = word["contrast"].max()


def _fill_gaps(characters: np.ndarray) -> None:
    """Count a character as seen if both its neighbours are, since a dash or a point may lie on a rule."""
    is_seen = characters["contrast"] > 0
    is_between = is_seen[:-2] & is_seen[2:] & (characters["owner"][:-2] == characters["owner"][2:])
    is_between &= (characters["owner"][1:-1] == characters["owner"][2:]) & (characters["text"][1:-1] != " ")
    characters["contrast"][1:-1] = np.maximum(characters["contrast"][1:-1], is_between)
