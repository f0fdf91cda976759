"""Finding the spans that spell a label."""

import re
from itertools import chain, compress
from typing import NamedTuple

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel

from wukong_reader.page import FieldValue
from wukong_reader.schema.kinds import TEXT, ValueKind
from wukong_reader.schema.names import other_spellings
from wukong_reader.schema.span_values import SpanReader

MIN_SIMILARITY = 0.8
MIN_FUZZY_LENGTH = 5  # With fewer letters and digits, one that differs makes another value.


class Match(NamedTuple):
    """A span that spells a label. `similarity` is 1 for the same value."""

    span: int
    similarity: float


def _letters_of(text: str) -> str:
    return "".join(character.lower()[0] for character in text if character.isalnum())


class Matcher:
    def __init__(self, reader: SpanReader) -> None:
        spans = reader.spans
        self.spans = spans
        self._reader = reader
        kept = spans.characters("isalnum")
        self._letters = "".join(compress(spans.lower_text, kept.tolist()))
        before = np.concatenate([[0], np.cumsum(kept)])
        self._begin, self._end = before[spans.begin], before[spans.end]

    def letters(self, span: int) -> str:
        """Return the span's letters and digits, in lower case."""
        return self._letters[self._begin[span] : self._end[span]]

    def find(self, label: FieldValue, kind: ValueKind, near_misses: bool = False) -> list[Match]:
        """Return a match for each place that has the label's value, or if there is none, that resembles it most.

        A well-formed date or number of another value is no match, unless `near_misses` are asked for. They suit a
        caller that has more evidence, such as the rest of a row. It then gets all similar places, too.
        """
        if label.text is None:
            return []
        wanted = _letters_of(label.text)
        if kind.is_free_text:
            found = self._similar(wanted, np.arange(len(self.spans))) if wanted else self._same_text(label.text)
            for text in kind.printed_forms(label.text):
                found |= self._same_letters(_letters_of(text))
            for text in () if found else other_spellings(label.text):
                found |= dict.fromkeys(self._same_letters(_letters_of(text)), MIN_SIMILARITY)
        elif kind.is_chosen:
            values = self._reader.values(kind).values
            found = {span: 1.0 for span, value in values.items() if value == label.value}
        else:
            read = self._reader.values(kind)
            values = read.values
            key = kind.comparable(label.value or label.text)
            found = self._similar(wanted, kind.spans_to_parse(self.spans)) if wanted else {}
            if kind.parse(label.value or "", "en_US") is not None:
                found = {it: min(score, 0.9) if it in values else score for it, score in found.items()}
                found = {it: score for it, score in found.items() if near_misses or it not in values}
            # The label settles a doubt.
            readings = chain(values.items(), read.rivals.items())
            same = {span for span, value in readings if kind.comparable(value) == key}
            # A part is a match only if its whole is too long to be one.
            found = {span: score for span, score in found.items() if span not in same}
            found |= {span: 1.0 for span in same if read.wholes.get(span) not in same}
        best = max(found.values(), default=1)
        return self._one_a_place({it: s for it, s in found.items() if near_misses or s == best}, label.text, kind)

    def find_exactly(self, text: str) -> list[int]:
        """Return the spans that have just the text's letters and digits, one for each place."""
        wanted = _letters_of(text)
        found = self._same_letters(wanted) if wanted else self._same_text(text)
        return [match.span for match in self._one_a_place(found, text, TEXT)]

    def _same_text(self, text: str) -> dict[int, float]:
        alike = np.flatnonzero(self.spans.end - self.spans.begin == len(text)).tolist()
        return {span: 1.0 for span in alike if self.spans.text_of(span) == text}

    def _same_letters(self, wanted: str) -> dict[int, float]:
        # Matches may overlap, as those of 33 do in "3 33", so each takes up only its first letter.
        pattern = f"{re.escape(wanted[:1])}(?={re.escape(wanted[1:])})"
        starts = [found.start() for found in re.finditer(pattern, self._letters)] if wanted else []
        if not starts:
            return {}
        alike = np.flatnonzero(self._end - self._begin == len(wanted))
        return dict.fromkeys(alike[np.isin(self._begin[alike], starts)].tolist(), 1.0)

    def _similar(self, wanted: str, among: np.ndarray) -> dict[int, float]:
        lengths = (self._end - self._begin)[among]
        fuzzy = len(wanted) >= MIN_FUZZY_LENGTH
        among = among[np.abs(lengths - len(wanted)) <= fuzzy * len(wanted) / 3]
        bounds = zip(self._begin[among].tolist(), self._end[among].tolist(), strict=True)
        texts = [self._letters[begin:end] for begin, end in bounds]
        cutoff = MIN_SIMILARITY if fuzzy else 1
        found = process.extract(wanted, texts, scorer=Indel.normalized_similarity, score_cutoff=cutoff, limit=None)
        return {int(among[index]): score for _, score, index in found}

    def _one_a_place(self, found: dict[int, float], keyed: str, kind: ValueKind) -> list[Match]:
        """Of spans that overlap, keep the one that is written most like the label, or else the whole of the value."""

        # "Three (3) years" is the whole of 3 years, but a figure is surer the fewer words it takes.
        spaces = 1 if kind.printed_forms(keyed) else -1

        def likeness(span: int) -> tuple[float, ...]:
            text = self.spans.text_of(span)
            written = Indel.normalized_similarity(kind.as_keyed(text), keyed) if kind.is_free_text else text == keyed
            is_balanced = text.count("(") == text.count(")")
            return found[span], written, is_balanced, text[-1].isalnum(), spaces * text.count(" "), len(text)

        taken: set[int] = set()
        matches = []
        for span in sorted(found, key=likeness, reverse=True):
            words = set(self.spans.words_of(span).tolist())
            if taken.isdisjoint(words):
                taken |= words
                matches.append(Match(span, found[span]))
        return sorted(matches)
