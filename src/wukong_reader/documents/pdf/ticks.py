"""Reading ticks and empty boxes as the words ☑ and ☐, whether they are form fields, symbols or drawn squares."""

import re

import numpy as np

from wukong_reader.documents.box_arrays import centred_in, overlapping_pairs, padded, shared_area, sides
from wukong_reader.documents.pdf.characters import CHARACTER, font_name
from wukong_reader.documents.pdf.ink import Ink

MARKS = EMPTY, TICKED = "☐", "☑"
_CROSSES = [*"Xx×✕✖✗✘√•●■"]
_SYMBOLS = dict.fromkeys("□▢◻❏❐❑❒⬜", EMPTY) | dict.fromkeys("☒⊠✅✓✔🗸🗹🗷", TICKED)
# These fonts have their symbols at the codes of letters, or at those codes in the private range from U+F000.
_FONT_SYMBOLS = {
    r"wingdings\W?2": dict.fromkeys("\xa3*", EMPTY) | dict.fromkeys("PQRST", TICKED) | {"O": "✗"},
    r"wingdings(?!\W?3)": dict.fromkeys("opqr\xa8", EMPTY) | dict.fromkeys("x\xfc\xfd\xfe", TICKED) | {"\xfb": "✗"},
}
# A drawn box has sides of this many points, and a label within this many of its sides.
_SIDES = (5.5, 24)
_MAX_LABEL_DISTANCE = 8
_MAX_BOXES = 1000
_MIN_MARK_CONTRAST = 60


def spell_symbols(characters: np.ndarray) -> None:
    """Change the text of each symbol for a tick or an empty box to ☑ or ☐."""
    texts = characters["text"]
    for font in set(characters["font"].tolist()) - {0}:
        name = font_name(font).lower()
        if table := next((table for pattern, table in _FONT_SYMBOLS.items() if re.search(pattern, name)), None):
            for index in np.flatnonzero(characters["font"] == font):
                code = ord(texts[index])
                texts[index] = table.get(chr(code - 0xF000 if 0xF000 <= code < 0xF100 else code), texts[index])
    for symbol in _SYMBOLS.keys() & set(texts.tolist()):
        texts[texts == symbol] = _SYMBOLS[symbol]


def drawn_boxes(paths: np.ndarray, images: np.ndarray, blobs: np.ndarray, shapes: Ink, grey: np.ndarray) -> np.ndarray:
    """Return a row for each small square that stands alone: its box, and 1 if something is drawn in it.

    `blobs` are the boxes of connected ink, which find a square of four lines. `paths` find one that its tick overruns.
    """
    boxes = np.vstack([blobs, paths])
    short, long = np.sort(sides(boxes), axis=1).T
    found: list[np.ndarray] = []
    for box in boxes[(short >= _SIDES[0]) & (long <= _SIDES[1]) & (long <= 1.25 * short)][:_MAX_BOXES]:
        if not _is_square(shapes.crop(shapes.mask, padded(box, 0.5, 0.5))):
            continue
        if (sides(images[centred_in(box, images)]) > 2 * sides(box)).any():
            continue  # It may be a letter of a logo or of a scan.
        around = blobs[shared_area(blobs, box) > 0.6 * sides(box).prod()]
        is_alone = (sides(around) < 2.5 * sides(box)).all(axis=1).any()  # A table's cell is joined to the others.
        if not is_alone or (found and centred_in(box, np.array(found)[:, :4]).any()):
            continue
        paper = np.median(shapes.crop(grey, padded(box, *sides(box))))
        inside = shapes.crop(grey, padded(box, *-np.maximum(0.22 * sides(box), 2))).astype(int)
        # A square that is filled with a colour is a bullet, or the key to a chart.
        if inside.size and (inside.max() > 215 or abs(inside - paper).min() < 25):
            found.append(np.append(box, np.ptp(inside) > _MIN_MARK_CONTRAST))
    return np.array(found).reshape(-1, 5)


def add_ticks(characters: np.ndarray, fields: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Return the characters with a mark for each field and each labelled square, in place of what is written in it."""
    shown = np.flatnonzero((characters["contrast"] > 0) & (characters["text"] != " "))
    _tick_symbols(characters, shown)
    marks: np.ndarray = np.zeros(len(fields) + len(squares), CHARACTER)
    inks, texts = characters["ink"][shown], characters["text"][shown]
    for index, (*corners, is_ticked) in enumerate([*fields, *squares][:_MAX_BOXES]):
        box = np.array(corners)
        inside = centred_in(inks, box)
        if index >= len(fields):
            is_labelled = centred_in(inks[~inside], padded(box, _MAX_LABEL_DISTANCE * sides(box)[0], 1)).any()
            holds_text = inside.sum() > 1 or not np.isin(texts[inside], [*_CROSSES, TICKED]).all()
            if holds_text or not is_labelled or centred_in(fields[:, :4], box).any():
                continue
            is_ticked = is_ticked or inside.any()
        characters["contrast"][shown[inside]] = 0
        marks[index] = MARKS[bool(is_ticked)], box, box, min(sides(box)[1], 10), 0, 0, 0, False, False, 255
    return np.concatenate([characters, marks[marks["contrast"] > 0]]) if len(marks) else characters


def _tick_symbols(characters: np.ndarray, shown: np.ndarray) -> None:
    """Make one tick of an empty box's symbol and a cross that is typed over it."""
    texts = characters["text"]
    if EMPTY in texts:
        pairs = shown[np.array(overlapping_pairs(characters["ink"][shown]))]
        boxes, crosses = np.hstack([pairs, pairs[::-1]])
        is_crossed = (texts[boxes] == EMPTY) & np.isin(texts[crosses], [*_CROSSES, TICKED])
        is_crossed &= centred_in(characters["ink"][crosses], characters["ink"][boxes])
        texts[boxes[is_crossed]] = TICKED
        characters["contrast"][crosses[is_crossed]] = 0


def _is_square(mask: np.ndarray) -> bool:
    """Return whether a straight line runs along each of the four edges."""
    for edge in (mask, mask[::-1], mask.T, mask.T[::-1]):
        depth, length = edge.shape
        corner = max(round(0.17 * length), 2)
        if length <= 2 * corner or not edge[: max(depth // 5, 3), corner:-corner].all(axis=1).any():
            return False
    return True
