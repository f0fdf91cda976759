"""Grouping upright words into textlines from their boxes alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from wukong_reader.documents.words.reading_order import order_lines
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box, union

# A line breaks at a gap wider than both of these. The second keeps typewritten text whole.
_GAP_IN_HEIGHTS = 0.8
_GAP_IN_CHARACTERS = 2.0
_MIN_VERTICAL_OVERLAP = 0.5
_MAX_SIZE_RATIO = 3.0
_MAX_BANDS = 1000
_MAX_OPEN_LINES = 16


class _Tail(NamedTuple):
    """The last few words of a line: the last one, the tallest box, their right edge, and their width and length."""

    last: Word
    tallest: Box
    right: float
    width: float
    length: int


def arrange(words: Sequence[Word]) -> list[tuple[int, int]]:
    """Return (index into `words`, line number) in reading order. Neither the given order nor the given lines matter."""
    if not words:
        return []
    lines = _group_lines(words)
    slope = _slope([[words[index].box for index in line] for line in lines])
    boxes = [union(_deskewed(words[index].box, slope) for index in line) for line in lines]
    order = order_lines(boxes, [" ".join(words[index].text for index in line) for line in lines])
    return [(index, number) for number, line in enumerate(order) for index in lines[line]]


def chain_lines(groups: Iterable[Sequence[Word]]) -> list[Word]:
    """Put groups of words one after the other, and number their lines from 0 so that no two groups share one."""
    numbers: dict[tuple[int, int], int] = {}
    return [
        Word(word.text, word.box, numbers.setdefault((group, word.line), len(numbers)))
        for group, words in enumerate(groups)
        for word in words
    ]


def _group_lines(words: Sequence[Word]) -> list[list[int]]:
    """Sweep from left to right, adding each word to the line that it continues best.

    Lines are indexed by the horizontal bands that their last word touches, so a word is compared only with neighbours.
    """
    extent = union(word.box for word in words)
    band_height = max(median(_height(word.box) for word in words), _height(extent) / _MAX_BANDS) or 1.0
    lines: list[list[int]] = []
    tails: dict[int, _Tail] = {}
    recent: defaultdict[int, list[int]] = defaultdict(list)
    for index in sorted(range(len(words)), key=lambda index: (tuple(words[index].box), words[index].text)):
        word = words[index]
        bands = range(int(word.box[1] // band_height), int(word.box[3] // band_height) + 1)
        nearby = {line for band in bands for line in recent[band]}
        fits = [(_fit(tails[line], word), line) for line in nearby]
        fit, line = max(fits, default=(0.0, 0))
        if not fit:
            line = len(lines)
            lines.append([])
        lines[line].append(index)
        tails[line] = _tail([words[member] for member in lines[line][-3:]])
        for band in bands:
            recent[band] = [*(other for other in recent[band] if other != line), line][-_MAX_OPEN_LINES:]
    return lines


def _tail(words: Sequence[Word]) -> _Tail:
    # The tallest of the last words stands for the line, since a full stop or a dash says little about it.
    tallest = max((word.box for word in reversed(words)), key=_height)
    width, length = sum(word.box[2] - word.box[0] for word in words), sum(len(word.text) or 1 for word in words)
    return _Tail(words[-1], tallest, max(word.box[2] for word in words), width, length)


def _fit(tail: _Tail, word: Word) -> float:
    """Score how well `word` continues a line that ends in `tail`. The score is 0 if it cannot."""
    (left, top, right, bottom), (_, tail_top, _, tail_bottom) = word.box, tail.tallest
    if bottom <= tail_top or tail_bottom <= top:
        return 0.0
    short, tall = sorted((tail_bottom - tail_top, bottom - top))
    vertical_overlap = min(tail_bottom, bottom) - max(tail_top, top)
    if vertical_overlap <= 0 or vertical_overlap < _MIN_VERTICAL_OVERLAP * short:
        return 0.0
    gap = left - tail.right
    character_width = (tail.width + (right - left)) / (tail.length + (len(word.text) or 1))
    if gap > max(_GAP_IN_HEIGHTS * min(tall, 2 * short), _GAP_IN_CHARACTERS * min(character_width, 0.7 * tall)):
        return 0.0
    # A watermark or a logo is no part of the small print beside it, but punctuation is small in any line.
    smaller = word if _height(word.box) == short else tail.last
    if tall > _MAX_SIZE_RATIO * short and any(map(str.isalnum, smaller.text)):
        return 0.0
    return vertical_overlap / tall


def _slope(lines: Sequence[Sequence[Box]]) -> float:
    """Estimate the skew of the scan as a slope, so that the two ends of a row still count as one row."""
    slopes = [
        (last[1] + last[3] - first[1] - first[3]) / run
        for first, last in ((line[0], line[-1]) for line in lines)
        if (run := last[0] + last[2] - first[0] - first[2]) > 16 * _height(first) > 0
    ]
    return median(slopes) if len(slopes) >= 3 else 0.0


def _deskewed(box: Box, slope: float) -> Box:
    drop = slope * (box[0] + box[2]) / 2
    return box[0], box[1] - drop, box[2], box[3] - drop


def _height(box: Box) -> float:
    return box[3] - box[1]
