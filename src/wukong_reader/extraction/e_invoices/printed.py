"""Finding where an e-invoice's pages print the values of its XML."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wukong_reader.extraction.e_invoices.columns import kind_of_term
from wukong_reader.page import FieldValue, Page
from wukong_reader.page.e_invoice import SIGNED_TERMS, EInvoice, negated
from wukong_reader.schema.document_conventions import MAX_ORIGIN, Conventions
from wukong_reader.schema.kinds import ValueKind
from wukong_reader.schema.matching import Matcher
from wukong_reader.schema.placing import words_needed
from wukong_reader.schema.span_values import SpanReader
from wukong_reader.schema.spans import MAX_LINES, Spans

_LINES_BETWEEN_PAGES = 10_000
_GROUP_DIGITS = 3


class Printed:
    """A model's own spans are only as long as its labels were, so the search has others."""

    def __init__(self, pages: Sequence[Page], invoice: EInvoice, locale: str) -> None:
        names = [*invoice.fields.get("supplier", ()), *invoice.fields.get("customer", ())]
        descriptions = [line["description"][0] for line in invoice.lines if "description" in line]
        words = words_needed(FieldValue(text=text) for text in [*names, *descriptions])
        words = max(words, kind_of_term("iban").printed_words)
        self.spans = Spans(pages, words, min(words, MAX_LINES))
        # The XML settles how 03/04/20 is meant, so the locale alone rules nothing out.
        self._reader = SpanReader(self.spans, Conventions(pages, locale, sure=MAX_ORIGIN))
        self._matcher = Matcher(self._reader)
        self._by_value: dict[ValueKind, dict[str, list[int]]] = {}
        self._found: dict[tuple[str, str], list[int]] = {}
        self._is_credit_note = invoice.is_credit_note
        totals = invoice.fields.get("total", ())
        self._is_unsigned = any(
            not self.find("total", total) and self.find("total", negated(total)) for total in totals
        )
        boxes = self.spans.boxes
        line_height = max(np.median(boxes[:, 3] - boxes[:, 1]), 1e-6) if len(boxes) else 1
        # This is how many lines each word's middle lies below the start of the document, [W].
        self.levels = boxes[:, 1::2].mean(1) / line_height + _LINES_BETWEEN_PAGES * self.spans.page_of

    def with_signs(self, term: str, value: str) -> list[str]:
        """Return the value in each form that agrees with the XML. The first has the sign of the page's total."""
        kind = kind_of_term(term)
        if not (self._is_credit_note and kind.adds_up and kind.is_parsed(value)):
            return [value]
        if self._is_unsigned and term in SIGNED_TERMS:
            return [negated(value), value]
        return [value, negated(value)]

    def find(self, term: str, value: str) -> list[int]:
        """Return a span for each place that prints the value, in the order of the words."""
        if (term, value) not in self._found:
            spans = self._search(kind_of_term(term), value)
            self._found[term, value] = sorted(spans, key=lambda span: self.spans.words_of(span)[0])
        return self._found[term, value]

    def value_at(self, span: int, value: str) -> FieldValue:
        place = self.spans.place(span)
        return FieldValue(value, place.text, place.page, place.box)

    def _search(self, kind: ValueKind, value: str) -> list[int]:
        if kind.is_ordered and kind.is_parsed(value):
            parsed = self._one_a_place(self._index(kind).get(kind.comparable(value), ()))
            # On a German page 3.3333 parses as nothing, yet it may be printed just as the XML has it.
            if parsed or len(value.partition(".")[2]) <= _GROUP_DIGITS:
                return parsed
            return [span for span in self._matcher.find_exactly(value) if self.spans.text_of(span) == value]
        if kind.is_chosen:
            single = np.flatnonzero((self.spans.word_counts == 1) & (self.spans.count_of("isdigit") == 0)).tolist()
            return self._one_a_place([span for span in single if kind.speaks_for(self.spans.text_of(span), value)])
        return self._matcher.find_exactly(value)

    def _index(self, kind: ValueKind) -> dict[str, list[int]]:
        if kind not in self._by_value:
            read = self._reader.values(kind)
            self._by_value[kind] = defaultdict(list)
            for span, value in [*read.values.items(), *read.rivals.items()]:
                self._by_value[kind][kind.comparable(value)].append(read.wholes.get(span, span))
        return self._by_value[kind]

    def _one_a_place(self, spans: Sequence[int]) -> list[int]:
        """Of spans that overlap, keep the longest of those with the fewest words."""
        taken: set[int] = set()
        kept = []
        for span in sorted(spans, key=lambda span: (self.spans.word_counts[span], -len(self.spans.text_of(span)))):
            words = self.spans.words_of(span).tolist()
            if taken.isdisjoint(words):
                taken.update(words)
                kept.append(span)
        return kept
