"""A summary of how a whole page is set in type. Stored models depend on these numbers, so they can never change."""

from collections import Counter

import numpy as np

from wukong_reader.page import Page

QUANTILES = np.array([0.1, 0.25, 0.5, 0.75, 0.9])
STATISTICS = 2 + 10 * len(QUANTILES) + 6


def layout_statistics(page: Page) -> np.ndarray:
    """Return [STATISTICS] for an upright page: two counts, the quantiles of ten measures, and six shares.

    Lengths are relative to the page's sides. A page with no words gives zeros.
    """
    if not page.words:
        return np.zeros(STATISTICS, np.float32)
    texts = [word.text for word in page.words]
    boxes = np.array([word.box for word in page.words]) / ([page.width, page.height] * 2)
    _, line_of = np.unique([word.line for word in page.words], return_inverse=True)
    lines = np.tile([np.inf, np.inf, -np.inf, -np.inf], (line_of.max() + 1, 1))
    np.minimum.at(lines[:, :2], line_of, boxes[:, :2])
    np.maximum.at(lines[:, 2:], line_of, boxes[:, 2:])
    (left, top, right, bottom), letters = boxes.T, np.maximum([len(text) for text in texts], 1)
    spaces = (left[1:] - right[:-1])[np.diff(line_of) == 0]
    sizes = (bottom - top, (right - left) / letters, spaces, np.diff(lines[:, 1]))
    measures = [np.log1p(1000 * np.abs(size)) for size in sizes]
    measures += [lines[:, 2] - lines[:, 0], lines[:, 0], lines[:, 2], (top + bottom) / 2]
    measures += [np.log(np.bincount(line_of)), np.log(letters)]
    parts = [np.log1p([len(boxes), len(lines)]), *map(_quantiles, measures), np.sqrt(_shares(texts))]
    return np.concatenate(parts).astype(np.float32)


def _quantiles(values: np.ndarray) -> np.ndarray:
    """This is `np.quantile`, which takes several times as long on so few values."""
    if not len(values):
        return np.zeros(len(QUANTILES))
    return np.interp(QUANTILES * (len(values) - 1), np.arange(len(values)), np.sort(values))


def _shares(texts: list[str]) -> list[float]:
    """Return the shares of digits, capitals and marks among the characters, and of three kinds among the words."""
    characters = Counter("".join(texts))
    tests = (str.isdigit, str.isupper, lambda character: not character.isalnum())
    of_characters = [sum(count for character, count in characters.items() if test(character)) for test in tests]
    of_words = [
        sum(text.endswith(":") for text in texts),
        sum(text.islower() and text.isalpha() for text in texts),
        sum(map(str.istitle, texts)),
    ]
    return [it / max(characters.total(), 1) for it in of_characters] + [it / len(texts) for it in of_words]
