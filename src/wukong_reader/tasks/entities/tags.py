"""Entities as one BIO tag a word, and back. Tag 0 is O; label k has B at 1 + 2k and I at 2 + 2k."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from wukong_reader.page import Entity


class Span(NamedTuple):
    label: int
    words: range
    confidence: float


def tag_words(word_count: int, entities: Iterable[Entity], labels: Sequence[str]) -> np.ndarray:
    """[W]. An entity whose words are not consecutive begins again at each break, which is all that BIO can say."""
    tags = np.zeros(word_count, np.int32)
    for entity in entities:
        members, begin = set(entity.words), 1 + 2 * labels.index(entity.label)
        for index in members:
            tags[index] = begin + (index - 1 in members)
    return tags


def decode_spans(logits: np.ndarray) -> list[Span]:
    """The entities of the likeliest valid tag sequence, for logits [W, tags].

    A confidence is the probability of exactly that span and label: the weight of the valid sequences that hold
    it, over the weight of all valid sequences.
    """
    scores = logits.astype(np.float64)
    tags = np.arange(scores.shape[1])
    inside = (tags > 0) & (tags % 2 == 0)
    # [from, to]: I follows only the B or I of its own label.
    moves = np.where(~inside | (tags[:, None] == tags) | (tags[:, None] == tags - 1), 0, -np.inf)
    scores[:1, inside] = -np.inf
    if not len(scores):
        return []

    path = _best_path(scores, moves)
    before, after = _path_weights(scores, moves)
    total = np.logaddexp.reduce(before[-1])
    spans = []
    ends = np.append(np.flatnonzero(~inside[path]), len(path))
    for start, stop in zip(ends[:-1].tolist(), ends[1:].tolist(), strict=True):
        if begin := int(path[start]):
            weight = before[start, begin] + scores[start + 1 : stop, begin + 1].sum()
            if stop < len(path):
                weight += np.logaddexp.reduce((scores[stop] + after[stop])[~inside])
            spans.append(Span(begin // 2, range(start, stop), min(float(np.exp(weight - total)), 1.0)))
    return spans


def _best_path(scores: np.ndarray, moves: np.ndarray) -> np.ndarray:
    best, sources = scores[0], []
    for word_scores in scores[1:]:
        options = best[:, None] + moves
        sources.append(options.argmax(axis=0))
        best = options.max(axis=0) + word_scores
    path = [best.argmax()]
    for source in reversed(sources):
        path.append(source[path[-1]])
    return np.array(path[::-1])


def _path_weights(scores: np.ndarray, moves: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Log weights [W, tags] of all valid beginnings up to and with a word's tag, and of all endings after it."""
    before, after = scores.copy(), np.zeros_like(scores)
    for index in range(1, len(scores)):
        before[index] += np.logaddexp.reduce(before[index - 1][:, None] + moves, axis=0)
        after[-index - 1] = np.logaddexp.reduce(moves + scores[-index] + after[-index], axis=1)
    return before, after
