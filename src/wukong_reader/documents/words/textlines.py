"""Grouping upright words into textlines from their boxes alone."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import median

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
# No gap of more than this many of the taller word's heights passes the two limits above.
_FURTHEST_GAP = 2 * _GAP_IN_HEIGHTS
_TAIL_WORDS = 3


class _Tail:
    """The last few words of a line: the tallest one's top and bottom, their right edge, and their width and length."""

    __slots__ = ("bottom", "length", "right", "top", "width", "words")

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.top = self.bottom = self.right = self.width = 0.0
        self.length = 0
        for word in words:
            left, top, right, bottom = word.box
            # The tallest word stands for the line, since a full stop or a dash says little about it.
            if not self.length or bottom - top >= self.bottom - self.top:
                self.top = top
                self.bottom = bottom
            if not self.length or right > self.right:
                self.right = right
            self.width += right - left
            self.length += len(word.text) or 1


def arrange(words: Sequence[Word]) -> list[tuple[int, int]]:
    """Return (index into `words`, line number) in reading order. Neither the given order nor the given lines matter."""
    if not words:
        return []
    lines = _group_lines(words)
    slope = _slope([[words[index].box for index in line] for line in lines])
    level_boxes = [_deskewed(word.box, slope) if slope else word.box for word in words]
    boxes = [union([level_boxes[index] for index in line]) for line in lines]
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
    for (left, top, _, bottom), _, index in sorted((tuple(word.box), word.text, n) for n, word in enumerate(words)):
        word = words[index]
        bands = [recent[band] for band in range(int(top // band_height), int(bottom // band_height) + 1)]
        reach = left - _FURTHEST_GAP * (bottom - top)
        best = (0.0, 0)
        for line in set().union(*bands):
            tail = tails[line]
            # Most lines are out of reach, and this rules them out without a call.
            is_level = bottom > tail.top and tail.bottom > top
            if is_level and (tail.right >= reach or tail.right >= left - _FURTHEST_GAP * (tail.bottom - tail.top)):
                best = max(best, (_fit(tail, word), line))
        fit, line = best
        if fit:
            lines[line].append(index)
            tails[line] = _Tail([*tails[line].words[1 - _TAIL_WORDS :], word])
        else:
            line = len(lines)
            lines.append([index])
            tails[line] = _Tail([word])
        for open_lines in bands:
            if line in open_lines:
                open_lines.remove(line)
            open_lines.append(line)
            del open_lines[:-_MAX_OPEN_LINES]
    return lines


def _fit(tail: _Tail, word: Word) -> float:
    """Score how well `word` continues a line that ends in `tail`. The score is 0 if it cannot."""
    left, top, right, bottom = word.box
    short, tall = sorted((tail.bottom - tail.top, bottom - top))
    vertical_overlap = min(tail.bottom, bottom) - max(tail.top, top)
    if vertical_overlap <= 0 or vertical_overlap < _MIN_VERTICAL_OVERLAP * short:
        return 0.0
    gap = left - tail.right
    character_width = (tail.width + (right - left)) / (tail.length + (len(word.text) or 1))
    if gap > max(_GAP_IN_HEIGHTS * min(tall, 2 * short), _GAP_IN_CHARACTERS * min(character_width, 0.7 * tall)):
        return 0.0
    # A watermark or a logo is no part of the small print beside it, but punctuation is small in any line.
    smaller = word if _height(word.box) == short else tail.words[-1]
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
