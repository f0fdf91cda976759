"""Finding the words in which the recogniser has dropped or changed a letter, an accent or a currency sign.

It is often sure of such a word, so the word is compared with its ink. Only clean print is judged, in which each letter
is a piece of ink of its own: in faded print, any piece may be a part of a letter.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wukong_reader.documents.box_arrays import bounds, centred_in, centres, padded, sides
from wukong_reader.documents.ocr.rereading import read_again
from wukong_reader.documents.ocr.scan import Scan, boxes_of, pieces_of
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box, union
from wukong_reader.page.spacing import is_unspaced

_MIN_LETTER_PIXELS = 9
# These are in the height of the word's tall letters.
_MIN_BODY = 0.55
_MAX_BODY = 1.8
_MAX_LETTER_GAP = 0.3
_MAX_SIGN_GAP = 0.7
_MIN_MARK = 0.1
_MAX_MARK = 0.7
_MIN_MARK_GAP = 0.04
_MAX_MARK_GAP = 0.3
# A page is clean if no more than this share of its words have a broken letter.
_MAX_BROKEN_SHARE = 0.1
_MAX_IDEOGRAPH_SHARE = 0.1
_MAX_SIGNS_TRIED = 3
_MIN_SIGN_SCORE = 0.7
_NAME = re.compile(r"[^\W\d_]{2,}[.,]?")
_AMOUNT = re.compile(r"\d[\d.,]*")


class _WordInk(NamedTuple):
    """The boxes of the pieces of ink in a word and beside it. `height` is that of its tallest letter."""

    letters: np.ndarray
    neighbours: np.ndarray
    small: np.ndarray
    height: float


def doubtful_words(scan: Scan, words: Sequence[Word]) -> list[Box]:
    """Return the box of each word that does not account for its ink, with that ink."""
    found = [*_signs_read_as_ideographs(words), *_guessed_signs(scan, words)]
    judged = [word for word in words if _is_name(word.text) or _AMOUNT.fullmatch(word.text)]
    boxes = boxes_of(words)
    lines = np.array([word.line for word in words])
    inks = [(word, ink) for word in judged if (ink := _ink_of(scan, word, boxes[lines != word.line]))]
    whole = [(word, ink) for word, ink in inks if not _is_broken(word.text, ink)]
    if len(inks) - len(whole) > max(_MAX_BROKEN_SHARE * len(inks), 1):
        return found
    for word, ink in whole:
        if len(dropped := _unread_neighbours(ink, boxes, _MAX_LETTER_GAP if _is_name(word.text) else _MAX_SIGN_GAP)):
            found.append(union([word.box, bounds(dropped)]))
        elif _is_name(word.text) and _has_unwritten_accent(word.text, ink):
            found.append(word.box)
    return found


def _is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and not is_unspaced(text)


def _signs_read_as_ideographs(words: Sequence[Word]) -> Iterator[Box]:
    """On a page in Latin script, a lone ideograph before a number stands for a sign such as ₹."""
    is_ideograph = [is_unspaced(word.text) and word.text.isalpha() for word in words]
    signs = [
        sign.box
        for index, (sign, number) in enumerate(pairwise(words))
        if is_ideograph[index] and sign.line == number.line and _AMOUNT.fullmatch(number.text)
    ]
    if sum(is_ideograph) - len(signs) <= _MAX_IDEOGRAPH_SHARE * len(signs):
        yield from signs


def _guessed_signs(scan: Scan, words: Sequence[Word]) -> Iterator[Box]:
    """The recogniser writes $ or ¥ for many a rarer sign, but is then less sure. A few of each are read again."""
    for sign in "$¥":
        signed = [word for word in words if word.text[0] == sign and _AMOUNT.fullmatch(word.text[1:])]
        if not any(_is_sure_of(sign, scan, word) for word in signed[:_MAX_SIGNS_TRIED]):
            yield from (word.box for word in signed)


def _is_sure_of(sign: str, scan: Scan, word: Word) -> bool:
    left, top, right, bottom = word.box
    line, _ = read_again(scan, (left - 0.15 * (bottom - top), top, right, bottom), margin=0.05)
    letters = zip(line.text, line.character_scores, strict=True)
    return any(unicodedata.normalize("NFKC", letter) == sign and score >= _MIN_SIGN_SCORE for letter, score in letters)


def _ink_of(scan: Scan, word: Word, other_lines: np.ndarray) -> _WordInk | None:
    box = np.array(word.box)
    width, height = sides(box)
    if height > 1.5 * width:  # It may run downwards.
        return None
    x0, y0, x1, y1 = padded(box, 1.2 * height, 0.25 * height).tolist()
    patch = scan.patch((x0, y0, x1, y1))
    pieces = pieces_of(patch)
    limits = np.array([0, 0, *patch.ink.shape[::-1]]) + (patch.left, patch.top) * 2
    pieces = pieces[(pieces != limits).all(axis=1)]
    middle = centres(box)[1]
    is_level = (pieces[:, 1] < middle + 0.1 * height) & (pieces[:, 3] > middle - 0.1 * height)
    is_inside = (centres(pieces)[:, 0] > box[0]) & (centres(pieces)[:, 0] < box[2])
    heights = sides(pieces)[:, 1]
    tall = float(heights[is_level & is_inside].max(initial=0))
    if tall < _MIN_LETTER_PIXELS:
        return None
    is_body = is_level & (heights >= _MIN_BODY * tall) & (heights <= _MAX_BODY * tall)
    is_small = is_inside & (heights < _MIN_BODY * tall)
    small = pieces[is_small]
    small = small[~centred_in(small[:, None], other_lines).any(axis=1)]  # These are the next line's dots and commas.
    return _WordInk(pieces[is_body & is_inside], pieces[is_body & ~is_inside], small, tall)


def _is_broken(text: str, ink: _WordInk) -> bool:
    """Return whether there are bits of ink among the letters that are neither accents nor punctuation."""
    _, top, _, bottom = bounds(ink.letters)
    middles = centres(ink.small)[:, 1]
    bits = (middles > top) & (middles < bottom) & ~_marks_on_letters(ink).any(axis=1)
    return int(bits.sum()) > sum(not letter.isalnum() for letter in text)


def _unread_neighbours(ink: _WordInk, word_boxes: np.ndarray, max_gap_before: float) -> np.ndarray:
    """Return the pieces that stand against the word as a letter would, but are in no word."""
    left, _, right, _ = bounds(ink.letters)
    pieces = ink.neighbours
    gaps = np.maximum(left - pieces[:, 2], pieces[:, 0] - right)
    widths, heights = sides(pieces).T
    is_letter = (widths > 0.35 * heights) & (widths < 1.5 * heights)
    stands_level = abs(pieces[:, 3] - np.median(ink.letters[:, 3])) < 0.2 * ink.height
    max_gaps = np.where(pieces[:, 0] < left, max_gap_before, _MAX_LETTER_GAP)
    beside = pieces[is_letter & stands_level & (gaps < max_gaps * ink.height)]
    return beside[~centred_in(beside[:, None], word_boxes).any(axis=1)]


def _marks_on_letters(ink: _WordInk) -> np.ndarray:
    """Return whether each small piece is an accent just over or under each whole letter, as [pieces, letters]."""
    sizes = sides(ink.small) / ink.height
    is_mark = (sizes.min(axis=1) >= _MIN_MARK) & (sizes.max(axis=1) < _MAX_MARK)
    letters = ink.letters
    marks = ink.small[:, None]
    middles = centres(marks)[..., 0]
    is_in_line = (middles >= letters[:, 0]) & (middles <= letters[:, 2])
    gaps = np.maximum(letters[:, 1] - marks[..., 3], marks[..., 1] - letters[:, 3]) / ink.height
    is_near = (gaps >= _MIN_MARK_GAP) & (gaps < _MAX_MARK_GAP)
    # What lies under a letter that stops short of the baseline is the rest of that letter.
    is_whole = letters[:, 3] > np.median(letters[:, 3]) - 0.15 * ink.height
    return is_mark[:, None] & is_in_line & is_near & is_whole


def _has_unwritten_accent(text: str, ink: _WordInk) -> bool:
    marks = _marks_on_letters(ink)
    written = sum(letter in "ij" or len(unicodedata.normalize("NFD", letter)) > 1 for letter in text)
    unwritten = marks.any(axis=0).sum() - written
    # A dotted rule leaves bits beside the letters too, and on many of them. One may be a second accent.
    others = (~marks.any(axis=1)).sum() - sum(not letter.isalnum() for letter in text)
    return bool(0 < unwritten <= 2 and others <= 1)
