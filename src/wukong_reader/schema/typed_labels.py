"""Giving labels their values, by the schema's types and the conventions in which each column was keyed in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.conventions import COMMON_LOCALES, Notation
from wukong_reader.schema.kinds import ValueKind, kind_named
from wukong_reader.schema.label_columns import LabelColumn, label_columns, name_key
from wukong_reader.settings import FieldSpec, Schema

TypedColumn = tuple[LabelColumn, ValueKind]


def typed_labels(documents: Sequence[Document], schema: Schema) -> list[Document]:
    """Return the documents with only the schema's fields and columns, and with a `value` in each label.

    A label that does not parse is its own value. A line item that is left with no value is dropped.
    """
    locale = schema.locale or COMMON_LOCALES[0]
    fields, cells = label_columns(documents)
    columns = [
        (known.get(name_key(spec.name), LabelColumn(spec.name)), kind_named(spec.type))
        for known, specs in ((fields, schema.fields), (cells, schema.columns))
        for spec in specs
    ]
    keyed_as = table_locales(columns, locale)
    for_fields, for_cells = keyed_as[: len(schema.fields)], keyed_as[len(schema.fields) :]

    def typed(row: Mapping[str, FieldValue], specs: Sequence[FieldSpec], locales: list[str]) -> dict[str, FieldValue]:
        by_key = {name_key(name): label for name, label in row.items()}
        return {
            spec.name: kind_named(spec.type).typed_label(label, table_locale)
            for spec, table_locale in zip(specs, locales, strict=True)
            if (label := row.get(spec.name) or by_key.get(name_key(spec.name)))
        }

    def typed_items(document: Document) -> list[dict[str, FieldValue]] | None:
        if document.items is None or not schema.columns:
            return None
        rows = (typed(row, schema.columns, for_cells) for row in document.items)
        return [row for row in rows if any(cell.value for cell in row.values())]

    return [replace(it, fields=typed(it.fields, schema.fields, for_fields), items=typed_items(it)) for it in documents]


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
