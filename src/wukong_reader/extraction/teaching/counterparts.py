"""Finding the span of one document that stands where a span of another does, among the same words."""

import re

import numpy as np
from rapidfuzz import fuzz

from wukong_reader.extraction.teaching.sheet import Sheet

NEIGHBOURS = 10
MAX_REPEATS = 40  # A word that is printed more often says nothing of a place.
ROW_SPREAD = 0.6  # in word heights, as is the next
COLUMN_SPREAD = 1.5
ABSENT_WEIGHT = 0.2  # A neighbour that the other document lacks may only be another value.
IN_ITS_ROW = 0.6  # In running text a value moves along its line, so a key speaks this much for any place there.
BY_PLACE_ALONE = 0.55
_SHAPES = ((re.compile(r"[^\W\d_]"), "a"), (re.compile(r"\d"), "9"))


def place_likeness(known: Sheet, span: int, new: Sheet, candidates: np.ndarray) -> np.ndarray:
    """Return the share [C] of the span's neighbours that a candidate has at the same distance. Near ones weigh most."""
    edges = known.edges(np.array([span]))[0]
    candidate_edges = new.edges(candidates)
    candidate_pages = new.spans.page_of[new.first_word[candidates]]
    likeness = np.zeros(len(candidates))
    total = 0.0
    for word, weight, is_key in _neighbours(known, span):
        twins = new.words_by_letters.get(known.letters[word], [])
        if len(twins) > MAX_REPEATS:
            continue
        total += weight if twins else ABSENT_WEIGHT * weight
        if twins:
            moves = _corners(new.boxes[twins]) - _corners(known.boxes[[word]])  # [T, 3]
            fits = _fit(candidate_edges[:, None] - edges - moves, IN_ITS_ROW * is_key)  # [C, T]
            likeness += weight * (fits * (candidate_pages[:, None] == new.spans.page_of[twins])).max(1)
    # A printed form's keys may be a picture, and then the place on the page is all that there is.
    on_same_page = candidate_pages == known.spans.page_of[known.first_word[span]]
    on_page = on_same_page * _fit(candidate_edges - edges * _scale(known, new), 0)
    return np.maximum(likeness / max(total, 1e-6), BY_PLACE_ALONE * on_page)


def form_likeness(known: Sheet, span: int, new: Sheet, candidate: int) -> float:
    """Return how alike two spans are in their pattern of letters and digits, and in how they start and end."""
    pattern = fuzz.ratio(_shape(known.spans.text_of(span)), _shape(new.spans.text_of(candidate))) / 100
    ends = zip(_ends(known, span), _ends(new, candidate), strict=True)
    return (pattern + sum(own == other for own, other in ends)) / 3


def _neighbours(sheet: Sheet, span: int) -> list[tuple[int, float, bool]]:
    """Return the nearest words with letters, their weights, and whether each is on the left, where a key mostly is."""
    left, right, level = sheet.edges(np.array([span]))[0]
    own = sheet.spans.words_of(span)
    words = sheet.page_words(sheet.spans.page_of[own[0]])
    is_whole = sheet.spans.begin[span] == sheet.spans.offsets[sheet.spans.first[span]]
    words = np.setdiff1d(words, own if is_whole else own[1:])
    words = words[np.array([bool(sheet.letters[word]) for word in words], bool)]
    boxes = sheet.boxes[words]
    rise = level - boxes[:, 1::2].mean(1)
    gap = np.maximum(np.maximum(left - boxes[:, 2], boxes[:, 0] - right), 0)
    is_key = (np.abs(rise) < ROW_SPREAD) & (boxes[:, 0] < right)
    distances = np.where(is_key, gap / 12, 1 + np.hypot(gap / 3, np.where(rise > 0, rise, 1.5 * rise)))
    nearest = np.argsort(distances, kind="stable")[:NEIGHBOURS]
    weights = 1 / (1 + distances[nearest])
    return list(zip(words[nearest].tolist(), weights.tolist(), is_key[nearest].tolist(), strict=True))


def _scale(known: Sheet, new: Sheet) -> float:
    """Return what makes the two pages equally wide."""
    return new.page_width / known.page_width


def _corners(boxes: np.ndarray) -> np.ndarray:
    return np.column_stack([boxes[:, 0], boxes[:, 0], boxes[:, 1::2].mean(1)])


def _fit(misses: np.ndarray, anywhere_in_row: float) -> np.ndarray:
    """`misses` [..., 3] are those of `Sheet.edges`. A longer value keeps its left, its right or its middle."""
    across = np.minimum(np.abs(misses[..., :2]).min(-1), np.abs(misses[..., :2].mean(-1)))
    in_column = np.maximum(1 / (1 + (across / COLUMN_SPREAD) ** 2), anywhere_in_row)
    return in_column * np.exp(-((misses[..., 2] / ROW_SPREAD) ** 2) / 2)


def _shape(text: str) -> str:
    for characters, mark in _SHAPES:
        text = characters.sub(mark, text)
    return text


def _ends(sheet: Sheet, span: int) -> tuple[str, str]:
    """Describe what comes before the span and after it: the rest of a word that it cuts, a word, or a line's end."""
    spans = sheet.spans
    first = spans.first[span]
    last = spans.last[span]
    before = spans.text[spans.offsets[first] : spans.begin[span]]
    after = spans.text[spans.end[span] : spans.offsets[last + 1] - 1]
    if not before and first > 0 and spans.line[first - 1] == spans.line[first]:
        before = " " + sheet.letters[spans.sequence[first - 1]]
    if not after and last + 1 < len(spans.line) and spans.line[last + 1] == spans.line[last]:
        after = " " + sheet.letters[spans.sequence[last + 1]]
    return before, after
