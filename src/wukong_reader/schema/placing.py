"""Where a document prints its labels, which come as values with no boxes."""

from collections.abc import Iterable
from dataclasses import dataclass

from wukong_reader.page import Document, FieldValue
from wukong_reader.page.spacing import word_spans
from wukong_reader.schema.document_conventions import MAX_ORIGIN, Conventions
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.matching import Match, Matcher
from wukong_reader.schema.row_placing import RowMatches, find_rows
from wukong_reader.schema.span_values import SpanReader
from wukong_reader.schema.spans import MAX_LINES, MAX_TYPED_WORDS, MAX_WORDS, Place, Spans
from wukong_reader.settings import Schema

__all__ = ["Matches", "Place", "Placement", "match_labels", "place_labels", "words_needed"]


@dataclass(frozen=True)
class Placement:
    """All places of each labelled field, and for each row of each table, those of its cells that were found."""

    fields: dict[str, list[Place]]
    tables: dict[str, list[dict[str, Place]]]


@dataclass(frozen=True)
class Matches:
    """A `Placement` as indices of spans."""

    fields: dict[str, list[Match]]
    tables: dict[str, list[RowMatches]]


def place_labels(document: Document, schema: Schema) -> Placement:
    """Place a document's labels, which `typed_labels` has parsed."""
    cells = [cell for rows in document.tables.values() for row in rows for cell in row.values()]
    words = words_needed([*document.fields.values(), *cells])
    spans = Spans(document.pages, words, min(words, MAX_LINES))
    # The labels may show the model's locale to be wrong for this document, so the locale alone rules nothing out.
    conventions = Conventions(document.pages, schema.locale or "en_US", sure=MAX_ORIGIN)
    found = match_labels(Matcher(SpanReader(spans, conventions)), document, schema)

    def place(match: Match) -> Place:
        return spans.place(match.span, match.similarity == 1)

    fields = {name: [place(match) for match in matches] for name, matches in found.fields.items()}
    tables = {
        table: [{column: place(match) for column, match in row.items()} for row in rows]
        for table, rows in found.tables.items()
    }
    return Placement(fields, tables)


def match_labels(matcher: Matcher, document: Document, schema: Schema) -> Matches:
    fields = {}
    for field in schema.fields:
        if label := document.fields.get(field.name):
            matches = matcher.find(label, kind_named(field.type))
            verbatim = [it for it in matches if document.verbatim and matcher.spans.text_of(it.span) == label.text]
            fields[field.name] = verbatim or matches
    tables = {
        table.name: find_rows(matcher, document.tables.get(table.name, ()), table.columns) for table in schema.tables
    }
    return Matches(fields, tables)


def words_needed(labels: Iterable[FieldValue]) -> int:
    """Return how many words a span needs to hold any of the labels, with room for words that OCR has split."""
    longest = max((len(list(word_spans(label.text or ""))) for label in labels), default=0)
    return min(max(longest * 3 // 2 + 2, MAX_TYPED_WORDS), MAX_WORDS)
