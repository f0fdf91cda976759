"""Telling which of the places that print a field's value is the field, from the rest of the data set.

An amount may be printed as a line item, a subtotal and the total. In other documents those differ, and there only the
words beside the total go with the label. So a linear softmax learns, from the words around them, to tell each
document's places from its other words of the same shape. It is trained on the places' summed probability.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from wukong_reader.page import Document, Page
from wukong_reader.schema.placing import Place

MAX_RIVALS = 60  # in one document
_WORDS_TO_THE_LEFT = 6
_STEPS, _RATE, _DECAY = 60, 0.5, 1.0


def rank_places(documents: Sequence[Document], places: Sequence[Sequence[Place]]) -> list[list[Place]]:
    """Return each document's places of one field, the most likely first. With no evidence, they keep their order."""
    if all(len(found) < 2 for found in places):
        return [list(found) for found in places]
    candidates = [_candidates(document, found) for document, found in zip(documents, places, strict=True) if found]
    scores = iter(_fit(candidates, [len(found) for found in places if found]))
    return [
        [found[it] for it in np.argsort(-next(scores).round(6), kind="stable")] if found else [] for found in places
    ]


def _candidates(document: Document, places: Sequence[Place]) -> list[list[str]]:
    """Return the features of each place, and then those of each rival."""
    pages = {page.number: page.upright() for page in document.pages}
    starts = [(place.page, place.words[0]) for place in places]
    taken = {(place.page, index) for place in places for index in place.words}
    shapes = {_shape(pages[number].words[index].text) for number, index in starts}
    rivals = [
        (number, index)
        for number, page in pages.items()
        for index, word in enumerate(page.words)
        if _shape(word.text) in shapes and (number, index) not in taken
    ]
    starts += rivals[:: 1 + len(rivals) // MAX_RIVALS]
    boxes = {number: np.array([word.box for word in pages[number].words]) for number in {it for it, _ in starts}}
    return [_features(pages[number], boxes[number], index) for number, index in starts]


def _features(page: Page, boxes: np.ndarray, index: int) -> list[str]:
    left, top, right, bottom = boxes[index]
    middle = (boxes[:, 1] + boxes[:, 3]) / 2
    in_row = np.flatnonzero((top <= middle) & (middle <= bottom) & (boxes[:, 0] < left))
    nearest = in_row[np.argsort(boxes[in_row, 0])][-_WORDS_TO_THE_LEFT:]
    before = [token for it in nearest for token in _tokens(page.words[it].text)]
    over = np.flatnonzero((middle < top) & (boxes[:, 0] < right) & (boxes[:, 2] > left))
    above = _tokens(page.words[over[middle[over].argmax()]].text) if len(over) else ()
    return [
        f"row {before}",
        f"above {above}",
        f"page {page.number}, part {int(5 * top / page.height)}",
        *(f"left {token}" for token in dict.fromkeys(before)),
        *(f"inside {token}" for token in _tokens(page.words[index].text)),
    ]


@lru_cache(1 << 16)
def _tokens(word: str) -> tuple[str, ...]:
    """Return the runs of letters in lower case, and a 0 for each number."""
    return tuple(re.findall(r"[^\W\d_]+|0", re.sub(r"\d[\d.,]*", "0", word.casefold())))


@lru_cache(1 << 16)
def _shape(word: str) -> str:
    return re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+(,\d{3})*", "0", word))


def _fit(candidates: Sequence[Sequence[list[str]]], counts: Sequence[int]) -> list[np.ndarray]:
    """Return the scores of each document's places, which are the first `counts` of its candidates."""
    flat = [features for of_document in candidates for features in of_document]
    names: dict[str, int] = {}
    feature = np.array([names.setdefault(name, len(names)) for features in flat for name in features])
    candidate = np.repeat(np.arange(len(flat)), [len(features) for features in flat])
    sizes = [len(of_document) for of_document in candidates]
    document, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes[:-1]])
    is_place = np.arange(len(flat)) < (firsts + counts)[document]

    def softmax(scores: np.ndarray) -> np.ndarray:
        powers = np.exp(scores - np.maximum.reduceat(scores, firsts)[document])
        return powers / np.add.reduceat(powers, firsts)[document]

    weights, squares = np.zeros(len(names)), np.ones(len(names))
    for _ in range(_STEPS):  # AdaGrad
        scores = np.bincount(candidate, weights[feature])
        errors = softmax(scores) - softmax(np.where(is_place, scores, -np.inf))
        gradient = np.bincount(feature, errors[candidate]) + _DECAY * weights
        squares += gradient**2
        weights -= _RATE * gradient / np.sqrt(squares)
    return [scores[first : first + count] for first, count in zip(firsts, counts, strict=True)]
