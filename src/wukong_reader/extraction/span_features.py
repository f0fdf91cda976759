"""What a span looks like as a whole: how it is written and cut, and how its value stands among the others."""

import numpy as np

from wukong_reader.extraction.hashing import Substrings, bucket, code_points, feature
from wukong_reader.extraction.word_features import shape
from wukong_reader.schema.spans import Spans

UNPARSED, REPAIRED, PARSED = range(3)
COUNTS = (2, 3, 4, 5, 6, 8, 11, 15, 22, 32)
LENGTHS = (*range(2, 14), 16, 20, 26, 34, 45, 60, 80, 110)


def written_features(spans: Spans, heights: np.ndarray, issuer: int) -> np.ndarray:
    """Return the features [S, F] of how each span is written, and of where it is cut from its words and lines."""
    # NumPy converts an index of any other type on each use.
    first = spans.first.astype(np.int64)
    last = spans.last.astype(np.int64)
    begin = spans.begin.astype(np.int64)
    end = spans.end.astype(np.int64)
    word_begin = spans.offsets[first]
    word_end = spans.offsets[last + 1] - 1
    shaped = shape(spans.text)
    shapes = Substrings(shaped)
    padded = code_points(f" {shaped} ").astype(np.int64)
    codes = padded[1:-1]
    first_code = padded[begin + 1]
    last_code = padded[end]
    opens = (np.diff(spans.line, prepend=-1) != 0)[first] & (begin == word_begin)
    closes = (np.diff(spans.line, append=-1) != 0)[last] & (end == word_end)
    words = _bucket_counts(last - first + 1, COUNTS)
    lines = spans.line_counts.clip(max=6)
    outline = Substrings(shaped, codes != padded[:-2]).hashes(begin + 1, end)
    issuers = np.full(len(spans), issuer)
    sideways, downward, indent = _widest_gaps(spans, heights, first, last)
    features = [
        feature("words", words),
        feature("length", _bucket_counts(end - begin, LENGTHS)),
        feature("lines", lines, spans.order[first]),
        feature("edges", opens, closes, lines.clip(max=2)),
        feature("cut before", padded[begin], first_code),
        feature("cut after", last_code, padded[end + 1]),
        feature("dropped before", shapes.hashes(word_begin, begin)),
        feature("dropped after", shapes.hashes(end, word_end)),
        feature("shape", shapes.hashes(begin, end)),
        feature("outline", outline, first_code),
        feature("issuer's outline", outline, first_code, issuers),
        feature("issuer's ends", first_code, last_code, issuers),
        feature("issuer's size", lines, opens, closes, issuers),
        feature("text", Substrings(spans.text).hashes(begin, end)),
        feature("brackets", spans.count((codes == ord("(")).astype(np.int32) - (codes == ord(")")))),
        feature("digits", 5 * spans.count(codes == ord("0")) // (end - begin), words.clip(max=3)),
        feature("sideways gap", sideways),
        feature("downward gap", downward),
        feature("indent", indent),
    ]
    return np.stack(features).T


def _bucket_counts(counts: np.ndarray, edges: tuple[int, ...]) -> np.ndarray:
    """Bucket whole numbers from 0 through a table, which is several times as fast as a search."""
    return bucket(np.arange(edges[-1] + 1), edges).take(counts, mode="clip")


def _widest_gaps(spans: Spans, heights: np.ndarray, first: np.ndarray, last: np.ndarray) -> list[np.ndarray]:
    """Bucket each span's widest step along a row, its widest step down, and its widest shift between two rows."""
    boxes = spans.boxes[spans.sequence]
    heights = heights[spans.sequence][1:]
    down = (boxes[1:, 1::2].mean(1) - boxes[:-1, 1::2].mean(1)) / heights
    same_row = np.abs(down) < 0.6
    line_left = boxes[np.searchsorted(spans.line, spans.line), 0]
    steps = (
        (same_row * np.abs(boxes[1:, 0] - boxes[:-1, 2]) / heights, (0.8, 1.5, 3, 6, 12)),
        (np.where(same_row, 0, np.where(down > 0, down, np.inf)), (0.1, 1.5, 2, 2.7, 3.6, 5, 1e6)),
        (~same_row * np.abs(np.diff(line_left)) / heights, (0.7, 2, 5, 12)),
    )
    widest = []
    for sizes, edges in steps:
        reached = np.zeros(len(first), np.int64)
        for passed in np.cumsum(np.append(0, sizes) >= np.array(edges)[:, None], 1):
            reached += passed.take(last) > passed.take(first)
        widest.append(reached)
    return widest


def value_features(
    spans: Spans, chosen: np.ndarray, key: np.ndarray, parse: np.ndarray, number: np.ndarray
) -> np.ndarray:
    """Return the features [C, F] of the chosen spans' values: how often each recurs, and how it ranks."""
    count, turn = _recurrences(key, spans.sequence[spans.last[chosen]])
    words = spans.word_counts[chosen]
    is_whole = (parse == PARSED) & ~np.isnan(number) & (spans.end[chosen] - spans.begin[chosen] >= 4)
    is_decimal = is_whole
    smaller = np.zeros(len(chosen), np.int64)
    larger = smaller
    size = np.full(len(chosen), 99)
    if not np.isnan(number).all():
        is_decimal = is_whole & (spans.count(np.isin(code_points(spans.text), code_points(".,/-")))[chosen] > 0)
        known = np.unique(number[is_decimal if is_decimal.any() else is_whole])
        smaller = np.searchsorted(known, number)
        larger = len(known) - smaller
        size = np.nan_to_num(np.sign(number) * (1 + 2 * np.log10(np.abs(number) + 1)), nan=99).astype(int)
    features = [
        feature("value", key),
        feature("parse", parse, words.clip(max=4)),
        feature("count", _bucket_counts(count, COUNTS), _bucket_counts(words, (2, 3, 5))),
        feature("turn", turn.clip(max=3), (count - turn).clip(max=3)),
        feature("smaller values", _bucket_counts(smaller, (1, *COUNTS)), parse, is_decimal),
        feature("larger values", _bucket_counts(larger, (1, *COUNTS)), parse, is_decimal),
        feature("size", size),
    ]
    return np.stack(features).T


def _recurrences(key: np.ndarray, last_word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return at how many words each candidate's value ends, and how many of those come before its own."""
    value_of = np.unique(key, return_inverse=True)[1]
    words = int(last_word.max(initial=0)) + 1
    places, place_of = np.unique(value_of * words + last_word, return_inverse=True)
    counts = np.bincount(places // words)
    starts = np.cumsum(counts) - counts
    return counts[value_of], place_of - starts[value_of]
