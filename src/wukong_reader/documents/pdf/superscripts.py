"""Spelling small raised digits as superscripts, so that cents and footnotes differ from a number's other digits."""

import re

import numpy as np

_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Cents may bring their currency sign, and footnotes come in lists and brackets.
_MARK = re.compile(r"[(\[]?[0-9]{1,3}(,[0-9]{1,2})*[)\]*€$£¢]?")
_MAX_MARK_LENGTH = 8
# These are in the font size of the character beside the mark.
_MIN_SIZE = 0.3
_MAX_SIZE = 0.85
_MIN_INK_RISE = 0.12
_MIN_BOX_RISE = 0.17
_MAX_INK_RISE = 0.75
_MAX_OVERLAP = 0.15
_MAX_GAP_AFTER_LETTER = 0.15
_MAX_GAP_AFTER_DIGIT = 0.35
_BLOCK = 256  # This many marks are compared at a time, which bounds memory on dense pages.


def attach_superscripts(characters: np.ndarray, breaks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the upright characters and the breaks between them, with raised digits respelt and in their word.

    A mark is matched to its word by where it stands, since a PDF may draw it at any time.
    """
    if len(characters) < 2:
        return characters, breaks
    sizes = characters["size"]
    # A piece is a part of a word that has one size.
    starts = np.flatnonzero(np.append(True, breaks | (abs(np.diff(sizes)) > 0.05 * sizes[1:])))
    ends = np.append(starts[1:], len(characters))
    marks = _possible_marks(characters, starts, ends)
    if not len(marks):
        return characters, breaks

    starts_word = np.append(True, breaks)
    places = np.arange(len(characters), dtype=float)
    for mark, host in _with_hosts(characters, marks, starts, ends):
        piece = slice(starts[mark], ends[mark])
        _respell(characters["text"][piece])
        if host != piece.start - 1 and piece.stop < len(characters):
            starts_word[piece.stop] = True
        starts_word[piece.start] = False
        places[piece] = host + 0.5

    # A footnote's own number stands before its first word.
    leading = marks[ends[marks] < len(characters)]
    leading = leading[starts_word[starts[leading]] & ~starts_word[ends[leading]]]
    for mark in leading[_is_raised(characters[starts[leading]], characters[ends[leading]])]:
        _respell(characters["text"][starts[mark] : ends[mark]])

    if (np.diff(places) >= 0).all():
        return characters, starts_word[1:]
    order = np.argsort(places, kind="stable")
    return characters.take(order), starts_word[order][1:]


def _possible_marks(characters: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    """Return the pieces that read like cents or a footnote, and are smaller than some other text."""
    texts = characters["text"]
    sizes = characters["size"][starts]
    has_digit = np.logical_or.reduceat(_is_digit(texts), starts)
    pieces = np.flatnonzero(has_digit & (ends - starts <= _MAX_MARK_LENGTH) & (sizes <= _MAX_SIZE * sizes.max()))
    spelt = texts.tolist()
    spans = zip(starts[pieces].tolist(), ends[pieces].tolist(), strict=True)
    return pieces[[bool(_MARK.fullmatch("".join(spelt[start:end]))) for start, end in spans]]


def _with_hosts(
    characters: np.ndarray, marks: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> list[tuple[int, int]]:
    """Return each mark that is raised just after a piece, with the index of that piece's last character."""
    lasts = ends - 1
    lasts = lasts[_MAX_SIZE * characters["size"][lasts] >= characters["size"][starts[marks]].min()]
    hosts = characters.take(lasts)
    max_gaps = np.where(_is_digit(hosts["text"]), _MAX_GAP_AFTER_DIGIT, _MAX_GAP_AFTER_LETTER)
    found: dict[int, int] = {}
    for first in range(0, len(marks), _BLOCK):
        block = marks[first : first + _BLOCK]
        digits = characters.take(starts[block])
        gaps = (digits["box"][:, :1] - hosts["box"][:, 2]) / hosts["size"]
        rows, columns = np.nonzero((gaps > -_MAX_OVERLAP) & (gaps < max_gaps))
        is_raised = _is_raised(digits.take(rows), hosts.take(columns))
        found.update(zip(block[rows[is_raised]].tolist(), lasts[columns[is_raised]].tolist(), strict=True))
    return list(found.items())


def _is_raised(marks: np.ndarray, hosts: np.ndarray) -> np.ndarray:
    """Return whether each mark's character is smaller than its host, and stands above the host's baseline."""
    size = marks["size"] / hosts["size"]
    # The ink alone would be misled by a descender, and the box alone by a font with a deep descent.
    ink_rise = (hosts["ink"][:, 3] - marks["ink"][:, 3]) / hosts["size"]
    box_rise = (hosts["box"][:, 3] - marks["box"][:, 3]) / hosts["size"]
    is_small = (size > _MIN_SIZE) & (size <= _MAX_SIZE)
    return is_small & (box_rise > _MIN_BOX_RISE) & (ink_rise > _MIN_INK_RISE) & (ink_rise < _MAX_INK_RISE)


def _is_digit(texts: np.ndarray) -> np.ndarray:
    codes = texts.astype("U1").view(np.uint32)
    return (codes >= ord("0")) & (codes <= ord("9"))


def _respell(texts: np.ndarray) -> None:
    texts[:] = [text.translate(_SUPERSCRIPTS) for text in texts.tolist()]
