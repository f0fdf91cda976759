"""Where a document prints its labels, which come as values with no boxes."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from wukong_reader.page import Document, FieldValue
from wukong_reader.page.spacing import word_spans
from wukong_reader.schema.document_conventions import MAX_ORIGIN, Conventions
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.matching import Match, Matcher
from wukong_reader.schema.row_placing import RowMatches, find_rows
from wukong_reader.schema.span_values import SpanReader
from wukong_reader.schema.spans import MAX_LINES, MAX_TYPED_WORDS, MAX_WORDS, Place, Spans
from wukong_reader.settings import Schema

__all__ = ["Matches", "Place", "Placement", "match_labels", "place_labels", "words_needed"]


@dataclass(frozen=True)
class Placement:
    """All places of each labelled field, and for each row of each table, those of its cells that were found.

    `parts` has the places of each value of a field apart. Most fields have only one.
    """

    fields: dict[str, list[Place]]
    tables: dict[str, list[dict[str, Place]]]
    parts: dict[str, list[list[Place]]]


@dataclass(frozen=True)
class Matches:
    """A `Placement` as indices of spans."""

    parts: dict[str, list[list[Match]]]
    tables: dict[str, list[RowMatches]]


def place_labels(document: Document, schema: Schema) -> Placement:
    """Place a document's labels, which `typed_labels` has parsed."""
    cells = [cell for rows in document.tables.values() for row in rows for cell in row.values()]
    labels = [part for label in document.fields.values() for part in label.parts or [label]]
    words = max(words_needed([*labels, *cells]), *(kind_of(spec).printed_words for _, spec in schema.slots), 0)
    spans = Spans(document.pages, words, min(words, MAX_LINES))
    # The labels may show the model's locale to be wrong for this document, so the locale alone rules nothing out.
    conventions = Conventions(document.pages, schema.locale or "en_US", sure=MAX_ORIGIN)
    found = match_labels(Matcher(SpanReader(spans, conventions)), document, schema)

    def place(match: Match) -> Place:
        return spans.place(match.span, match.similarity == 1)

    parts = {name: [list(map(place, matches)) for matches in of_field] for name, of_field in found.parts.items()}
    fields = {name: list(chain.from_iterable(of_field)) for name, of_field in parts.items()}
    tables = {
        table: [{column: place(match) for column, match in row.items()} for row in rows]
        for table, rows in found.tables.items()
    }
    return Placement(fields, tables, parts)


def match_labels(matcher: Matcher, document: Document, schema: Schema) -> Matches:
    fields = {}
    for field in schema.fields:
        if label := document.fields.get(field.name):
            parts = label.parts or [label]
            fields[field.name] = [_matches(matcher, part, kind_of(field), document.verbatim) for part in parts]
    tables = {
        table.name: find_rows(matcher, document.tables.get(table.name, ()), table.columns) for table in schema.tables
    }
    return Matches(fields, tables)


def _matches(matcher: Matcher, label: FieldValue, kind: ValueKind, is_verbatim: bool) -> list[Match]:
    matches = matcher.find(label, kind)
    verbatim = [match for match in matches if is_verbatim and matcher.spans.text_of(match.span) == label.text]
    return verbatim or matches


def words_needed(labels: Iterable[FieldValue]) -> int:
    """Return how many words a span needs to hold any of the labels, with room for words that OCR has split."""
    longest = max((len(list(word_spans(label.text or ""))) for label in labels), default=0)
    return min(max(longest * 3 // 2 + 2, MAX_TYPED_WORDS), MAX_WORDS)
