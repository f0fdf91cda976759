"""Giving labels their values, by the schema's types and the conventions in which each column was keyed in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from wukong_reader.page import Document, FieldValue, Row
from wukong_reader.schema.conventions import COMMON_LOCALES, Notation
from wukong_reader.schema.document_conventions import Conventions
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.label_columns import LabelColumn, LabelTable, label_tables, name_key
from wukong_reader.schema.several import column_of_parts, parts_of
from wukong_reader.settings import FieldSpec, Schema

TypedColumn = tuple[LabelColumn, ValueKind]


def typed_labels(documents: Sequence[Document], schema: Schema) -> list[Document]:
    """Return the documents with only the schema's fields, tables and columns, and with a `value` in each label.

    A label that does not parse is its own value. A row that is left with no value is dropped.
    """
    columns = typed_columns(schema, *label_tables(documents))
    locales = iter(table_locales(columns, schema.locale or COMMON_LOCALES[0]))
    field_locales = list(islice(locales, len(schema.fields)))
    column_locales = [list(islice(locales, len(table.columns))) for table in schema.tables]

    def typed(document: Document) -> Document:
        copied = _CopiedLabels(document, schema.locale or COMMON_LOCALES[0])
        by_key = {name_key(name): rows for name, rows in document.tables.items()}
        tables = {}
        for table, locales in zip(schema.tables, column_locales, strict=True):
            if name_key(table.name) in by_key:
                rows = (_typed_row(row, table.columns, locales, copied) for row in by_key[name_key(table.name)])
                tables[table.name] = [row for row in rows if any(cell.value for cell in row.values())]
        # In JSON, a field with none of its several values looks like a table with no rows.
        empty = {name: FieldValue() for name, rows in document.tables.items() if not rows}
        fields = _typed_row(empty | dict(document.fields), schema.fields, field_locales, copied)
        return replace(document, fields=fields, tables=tables)

    return [typed(document) for document in documents]


def typed_columns(schema: Schema, fields: LabelTable, tables: Mapping[str, LabelTable]) -> list[TypedColumn]:
    """Return the labels and the kind of each of the schema's slots, in order."""
    columns = []
    for spec in schema.fields:
        column = fields.column(spec.name)
        columns.append((column_of_parts(column) if spec.several else column, kind_of(spec)))
    for table in schema.tables:
        labels = tables.get(name_key(table.name), LabelTable())
        columns += [(labels.column(spec.name), kind_of(spec)) for spec in table.columns]
    return columns


class _CopiedLabels:
    """A label that was copied from its page, such as 03/04/20, follows that page's conventions and not its column's."""

    def __init__(self, document: Document, locale: str) -> None:
        self._document = document
        self._locale = locale

    @cached_property
    def _conventions(self) -> Conventions:
        return Conventions(self._document.pages, self._locale)

    def typed(self, label: FieldValue, spec: FieldSpec, column_locale: str) -> FieldValue:
        if not spec.several:
            return self._typed(label, kind_of(spec), column_locale)
        parts = (self._typed(part, kind_of(spec), column_locale) for part in parts_of(label))
        return FieldValue.of_parts(part for part in parts if part.value)

    def _typed(self, label: FieldValue, kind: ValueKind, column_locale: str) -> FieldValue:
        typed = kind.typed_label(label, column_locale)
        notation = kind.notation
        if notation is None or notation.is_certain(label):
            return typed
        text = notation.keyed_text(label)
        if not notation.contested(text, column_locale) or text not in self._conventions.text:
            return typed
        readings = self._conventions.readings(kind, text)
        return replace(typed, value=readings[0]) if len(readings) == 1 else typed


def _typed_row(row: Row, specs: Sequence[FieldSpec], locales: Sequence[str], copied: _CopiedLabels) -> Row:
    by_key = {name_key(name): label for name, label in row.items()}
    return {
        spec.name: copied.typed(label, spec, locale)
        for spec, locale in zip(specs, locales, strict=True)
        if (label := row.get(spec.name) or by_key.get(name_key(spec.name)))
    }


def table_locales(columns: Sequence[TypedColumn], locale: str) -> list[str]:
    """Return a locale that reads each column as it was keyed in. `locale` is the documents'."""
    table_votes: Counter[str] = Counter()
    for column, kind in columns:
        if kind.notation:
            table_votes += column.votes(kind.notation, locale)
    return [
        _column_locale(column, kind.notation, locale, table_votes) if kind.notation else locale
        for column, kind in columns
    ]


def _column_locale(column: LabelColumn, notation: Notation, locale: str, table_votes: Counter[str]) -> str:
    """The pages count first, so that one foreign date among a few labels does not turn the others round."""
    ambiguous = [
        (label, printed)
        for label, printed in column.labels
        if len(set(notation.label_readings(label, locale).values())) > 1
    ]
    if not ambiguous:
        return locale
    of_documents = notation.convention_of(locale)
    found = LabelColumn(column.name, ambiguous).found(notation, locale)
    votes = column.votes(notation, locale)

    def evidence(convention: str) -> tuple[int, int, int, bool]:
        return found[convention], votes[convention], table_votes[convention], convention == of_documents

    best = max(notation.conventions, key=evidence)
    return locale if best == of_documents else notation.conventions[best]
