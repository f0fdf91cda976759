"""From the logits of some windows to a question's likeliest values, each with its probability.

A span's score is its margin over its own window's "not here", so that windows can be compared. Spans that spell one
value add up their probabilities, as a total that is printed twice is the likelier for it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from wukong_reader.metrics.probabilities import softmax
from wukong_reader.networks.tasks.qa.answer_types import expected_kind
from wukong_reader.networks.tasks.qa.beside_key import with_places
from wukong_reader.networks.tasks.qa.question_marks import stems
from wukong_reader.networks.tasks.qa.skimming import ReadWindow
from wukong_reader.page import FieldValue, Page
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.schema.span_values import SpanReader, SpanValues
from wukong_reader.schema.spans import Spans
from wukong_reader.settings import QuestionSettings

MAX_LINES = 6
SPANS_A_WINDOW, VALUES_KEPT = 30, 6
# A model that has read only prose doubts that a form answers anything, and is too sure of its first choice. That a span
# parses as the wanted kind is evidence that it lacks, and earns the kind's `zero_shot_bonus`.
# These are in logits, and were chosen on training splits.
ZERO_SHOT_TEMPERATURE = 2.0
LINE_BREAK, REPEATED_KEY, REPAIRED, BARE = -2.0, -8.0, -1.0, -4.0


class Candidate(NamedTuple):
    """`characters` say where the value is printed, as (page, offset). "None" has none, and no `found.value`.

    `rival` is the other reading of a value that is in doubt.
    """

    found: FieldValue
    characters: frozenset[tuple[int, int]] = frozenset()
    rival: FieldValue | None = None
    is_repaired: bool = False  # It does not parse as it is printed, as when its checksum fails.


class _Scored(NamedTuple):
    score: float
    page_index: int
    span: int
    value: str


class Ranking:
    """Ranks values for any number of questions about one document's pages."""

    def __init__(self, pages: Sequence[Page], settings: QuestionSettings, locale: str) -> None:
        self._settings = settings
        self._conventions = Conventions(pages, locale)
        self._spans = cache(lambda index: Spans([pages[index]], settings.answer_words, MAX_LINES))
        self._readers = cache(lambda index: SpanReader(self._spans(index), self._conventions))
        self._typed = cache(self._typed_spans)

    def ranked(self, windows: Sequence[ReadWindow], question: str, kind: ValueKind) -> list[Candidate]:
        """Return the best values and "none", the likeliest first. Text may be anything, and other kinds must parse."""
        places: dict[str, dict[tuple[int, int], _Scored]] = defaultdict(dict)
        spans = (it for window in windows for it in self._best_spans(window, question, kind))
        for it in sorted(spans, reverse=True):
            # A value counts once for each place, however many windows hold it and however its span is cut.
            places[kind.comparable(it.value)].setdefault(
                (it.page_index, int(self._spans(it.page_index).words_of(it.span)[-1])), it
            )
        groups = [list(group.values()) for group in places.values()]
        temperature = ZERO_SHOT_TEMPERATURE if self._settings.zero_shot else 1
        totals = [np.logaddexp.reduce([it.score / temperature for it in group]) for group in groups]
        nothing, *chances = softmax(
            np.array([0 if self._settings.abstain or not groups else -np.inf, *totals])
        ).tolist()
        best = np.argsort(np.negative(chances), kind="stable")[:VALUES_KEPT]
        found = [
            Candidate(FieldValue(confidence=nothing)),
            *(self._candidate(groups[it][0], chances[it], kind) for it in best),
        ]
        return sorted(found, key=lambda it: -(it.found.confidence or 0))

    def _candidate(self, scored: _Scored, probability: float, kind: ValueKind) -> Candidate:
        spans = self._spans(scored.page_index)
        read = SpanValues({}) if kind.is_free_text else self._readers(scored.page_index).values(kind)
        whole = read.wholes.get(scored.span, scored.span)
        place = spans.place(whole)
        ranges = spans.character_ranges(whole)
        characters = frozenset((scored.page_index, offset) for start, end in ranges for offset in range(start, end))
        rival = read.rivals.get(scored.span)
        is_repaired = not kind.is_free_text and scored.span not in read.values
        found = FieldValue(scored.value, place.text, place.page, place.box, probability)
        return Candidate(found, characters, replace(found, value=rival) if rival else None, is_repaired)

    def _best_spans(self, read: ReadWindow, question: str, kind: ValueKind) -> Iterator[_Scored]:
        spans, zero_shot = self._spans(read.page_index), self._settings.zero_shot
        scores = _margins(spans, read, self._settings.squad)
        if zero_shot:
            scores += LINE_BREAK * (spans.line_counts - 1) + REPEATED_KEY * _repeats(spans, question)
        else:
            scores = with_places(scores, spans, question)
        wanted = expected_kind(question) if kind.is_free_text and zero_shot else kind
        values, penalties = self._typed(read.page_index, wanted)
        typed = scores + penalties + zero_shot * wanted.zero_shot_bonus
        scores = np.maximum(scores, typed) if kind.is_free_text else typed
        for span in np.argsort(-scores, kind="stable")[:SPANS_A_WINDOW].tolist():
            if np.isfinite(scores[span]):
                yield _Scored(
                    scores[span], read.page_index, span, spans.text_of(span) if kind.is_free_text else values[span]
                )

    def _typed_spans(self, index: int, kind: ValueKind) -> tuple[dict[int, str], np.ndarray]:
        """Return the spans' values, and what their form adds to their scores, [S]. It is -inf where they have none."""
        spans = self._spans(index)
        values, penalties = {}, np.full(len(spans), 0.0 if kind.is_free_text else -np.inf)
        to_parse = [] if kind.is_free_text else spans.uncut(kind.spans_to_parse(spans)).tolist()
        for span in to_parse:
            text = spans.text_of(span)
            parsed = self._readers(index).values(kind).values.get(span)
            if value := parsed or kind.repair(text, self._conventions.locale):
                values[span] = value
                penalties[span] = REPAIRED * (parsed is None) + BARE * kind.is_bare(text)
        return values, penalties


def _repeats(spans: Spans, question: str) -> np.ndarray:
    """Return which spans have only the question's own words, [S]. Such a span is the key, and not its value."""
    asked = stems(question)
    held = [stems(spans.words[word]) for word in spans.sequence.tolist()]
    own, other = (
        np.cumsum([0, *counts]) for counts in ([len(it & asked) for it in held], [len(it - asked) for it in held])
    )
    return (own[spans.last + 1] > own[spans.first]) & (other[spans.last + 1] == other[spans.first])


def _margins(spans: Spans, read: ReadWindow, by_token: bool) -> np.ndarray:
    """Return each span's margin, [S]. It is -inf for a span that is not a stretch of this window's text.

    Unless the model points `by_token`, it has learned only the logits of each word's first token.
    """
    page, seen = read.tokenised, read.window.seen
    assert page.offsets is not None
    first, last = spans.sequence[spans.first], spans.sequence[spans.last]
    starts, ends = page.first_token[first], page.first_token[last]
    if by_token:
        # Each character's position in the page's text finds its token.
        word_starts = np.cumsum([0, *map(len, spans.words)])
        token_starts = word_starts[page.word_of] + page.offsets
        starts = (
            np.searchsorted(token_starts, word_starts[first] + spans.begin - spans.offsets[spans.first], "right") - 1
        )
        # The bytes of one character may be several tokens.
        starts = np.searchsorted(token_starts, token_starts[starts])
        ends = np.searchsorted(token_starts, word_starts[last] + spans.end - spans.offsets[spans.last]) - 1
    inside = (starts >= seen.start) & (ends < seen.stop) & (last - first == spans.last - spans.first)
    logits = read.logits.astype(np.float64) - read.logits[0]
    rows = [np.where(inside, tokens - seen.start + read.window.first, 0) for tokens in (starts, ends)]
    # Of spans that share their tokens, the longest wins.
    return np.where(inside, logits[rows[0], 0] + logits[rows[1], 1] + 1e-6 * (spans.end - spans.begin), -np.inf)


def not_finite_pages(windows: Sequence[ReadWindow]) -> set[int]:
    return {it.page_index for it in windows if not np.isfinite(it.logits).all()}
