"""The values that a document's spans spell, by its own conventions and with no part taken for the whole."""

import re
from dataclasses import dataclass, field

import numpy as np

from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.schema.spans import Spans
from wukong_reader.schema.wholes import BREAK, GAP, Whole

# A label either has the value of the whole with a doubtful mark, or ignores that mark.
OBEYED = "obeyed"
IGNORED = "ignored"
MIN_TO_TEACH = 3  # labels

_SPACE_AMONG_DIGITS = re.compile(r"(?<=\d) (?=\d)")


@dataclass
class SpanValues:
    """All go by span. `rivals` has the other value of one in doubt, and `wholes` the span of a part's whole."""

    values: dict[int, str]
    rivals: dict[int, str] = field(default_factory=dict)
    wholes: dict[int, int] = field(default_factory=dict)

    def give(self, span: int, readings: list[str]) -> None:
        self.values[span] = readings[0]
        self.rivals.pop(span, None)
        if len(readings) > 1:
            self.rivals[span] = readings[1]


class SpanReader:
    def __init__(self, spans: Spans, conventions: Conventions) -> None:
        self.spans = spans
        self.conventions = conventions
        self._values: dict[ValueKind, SpanValues] = {}

    def values(self, kind: ValueKind) -> SpanValues:
        """Return the values of a kind other than free text."""
        if kind not in self._values:
            self._values[kind] = self._read(kind)
        return self._values[kind]

    def _read(self, kind: ValueKind) -> SpanValues:
        spans = self.spans
        locale = self.conventions.locale
        chosen = kind.spans_to_parse(spans)
        found = SpanValues(spans.read_each(kind.may_parse(spans, chosen), kind.parse, locale))
        if kind.adds_up:
            self._drop_joined_cells(found)
        if kind.notation:
            self._settle_contested(kind, found)
        begins = spans.begin[chosen]
        ends = spans.end[chosen]
        for whole in kind.whole_values(spans.spaced_text, locale):
            overlapping = chosen[(begins < whole.core[1]) & (ends > whole.core[0])]
            if len(overlapping):
                self._complete(kind, found, whole, overlapping)
        return found

    def _drop_joined_cells(self, found: SpanValues) -> None:
        """Spaces may group a number's digits, but the gap between two columns does not."""
        spans = self.spans
        parsed = np.array(list(found.values), int)
        for span in parsed[spans.word_counts[parsed] > 1].tolist():
            spaces = _SPACE_AMONG_DIGITS.finditer(spans.text, spans.begin[span], spans.end[span])
            if any(spans.spaced_text[space.start()] in (GAP, BREAK) for space in spaces):
                del found.values[span]

    def _settle_contested(self, kind: ValueKind, found: SpanValues) -> None:
        parsed = np.array(list(found.values), int)
        # A text with fewer digits, such as 1.50, has one reading.
        parsed = parsed[self.spans.count_of("isdigit")[parsed] >= 4]
        for span in self.spans.read_each(parsed, kind.if_contested, self.conventions.locale):
            if readings := self.conventions.readings(kind, self.spans.text_of(span)):
                found.give(span, readings)

    def _complete(self, kind: ValueKind, found: SpanValues, whole: Whole, overlapping: np.ndarray) -> None:
        """Give the whole's value to the spans that overlap its digits, and that have no others."""
        readings = self.conventions.readings(kind, whole.text)
        if not readings:
            return
        spans = self.spans
        begins = spans.begin[overlapping]
        ends = spans.end[overlapping]
        # Such a span may not parse alone, as the date of an era does not without the era's name.
        first, last = (whole.begin, whole.end) if whole.mark else whole.core
        is_within = (begins >= whole.begin) & (ends <= whole.end)
        covers = (begins <= first) & (ends >= last)
        for span in overlapping[is_within & covers].tolist():
            found.values.setdefault(span, readings[0])
        # Habits change only the values and never which spans have one, so labels stay valid under any.
        habit = self.conventions.habits.usual(whole.mark, (OBEYED, IGNORED), MIN_TO_TEACH)
        if habit == IGNORED:
            return
        shown = np.flatnonzero((spans.begin == whole.begin) & (spans.end == whole.end)).tolist()
        if whole.mark and habit is None and (of_part := self.conventions.readings(kind, whole.part)):
            both = [readings[0], of_part[0]] if whole.is_likely else [of_part[0], readings[0]]
            readings = list(dict.fromkeys(both))
        for span, begin, end in zip(overlapping.tolist(), begins.tolist(), ends.tolist(), strict=True):
            outside = spans.text[begin : whole.begin] + spans.text[whole.end : end]
            if span not in found.values or any(map(str.isdigit, outside)):
                continue
            found.give(span, readings)
            if shown and (begin > whole.begin or end < whole.end):
                found.wholes[span] = shown[0]
