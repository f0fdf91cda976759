"""Giving labels their values, by the schema's types and the conventions in which each column was keyed in."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.conventions import COMMON_LOCALES, CONVENTIONS, Kind, convention_of, kind_of
from wukong_reader.schema.label_columns import (
    PLACEHOLDERS,
    LabelColumn,
    is_certain,
    keyed_text,
    label_columns,
    label_readings,
    locale_for,
    name_key,
    without_point_zero,
)
from wukong_reader.schema.locales import decimal_mark
from wukong_reader.schema.parsing import parse_value
from wukong_reader.settings import FieldSpec, Schema, ValueType

TypedColumn = tuple[LabelColumn, ValueType]


def typed_labels(documents: Sequence[Document], schema: Schema) -> list[Document]:
    """Return the documents with only the schema's fields and columns, and with a `value` in each label.

    A label that does not parse is its own value. A line item that is left with no value is dropped.
    """
    locale = schema.locale or COMMON_LOCALES[0]
    fields, cells = label_columns(documents)
    columns = [
        (known.get(name_key(spec.name), LabelColumn(spec.name)), spec.type)
        for known, specs in ((fields, schema.fields), (cells, schema.columns))
        for spec in specs
    ]
    keyed_as = table_locales(columns, locale)
    for_fields, for_cells = keyed_as[: len(schema.fields)], keyed_as[len(schema.fields) :]

    def typed(row: Mapping[str, FieldValue], specs: Sequence[FieldSpec], locales: list[str]) -> dict[str, FieldValue]:
        by_key = {name_key(name): label for name, label in row.items()}
        return {
            spec.name: typed_label(label, spec.type, table_locale)
            for spec, table_locale in zip(specs, locales, strict=True)
            if (label := row.get(spec.name) or by_key.get(name_key(spec.name)))
        }

    def typed_items(document: Document) -> list[dict[str, FieldValue]] | None:
        if document.items is None or not schema.columns:
            return None
        rows = (typed(row, schema.columns, for_cells) for row in document.items)
        return [row for row in rows if any(cell.value for cell in row.values())]

    return [replace(it, fields=typed(it.fields, schema.fields, for_fields), items=typed_items(it)) for it in documents]


def typed_label(label: FieldValue, type: ValueType, locale: str) -> FieldValue:
    """Return the label with its value. `locale` is that of the label's column."""
    text = parse_value(label.value or label.text or "", "text", locale)
    if text is None or (type != "text" and text.casefold() in PLACEHOLDERS):
        return FieldValue()
    if type == "text":
        return replace(label, value=without_point_zero(text))
    kind = kind_of(type)
    if not is_certain(label, kind):
        keyed = keyed_text(label, kind)
        return replace(label, value=parse_value(keyed, type, locale_for(keyed, kind, locale)) or text)
    if type == "amount" and label.value == label.text:
        # A number cell has lost its trailing zeros.
        return replace(label, value=parse_value(text.replace(".", decimal_mark(locale)), type, locale) or text)
    return label


def table_locales(columns: Sequence[TypedColumn], locale: str) -> list[str]:
    """Return a locale that reads each column as it was keyed in. `locale` is the documents'."""
    table_votes: Counter[str] = Counter()
    for column, type in columns:
        if type != "text":
            table_votes += column.votes(kind_of(type), locale)
    return [
        locale if type == "text" else _column_locale(column, kind_of(type), locale, table_votes)
        for column, type in columns
    ]


def _column_locale(column: LabelColumn, kind: Kind, locale: str, table_votes: Counter[str]) -> str:
    """The pages count first, so that one foreign date among a few labels does not turn the others round."""
    ambiguous = [it for it in column.labels if len(set(label_readings(it[0], kind, locale).values())) > 1]
    if not ambiguous:
        return locale
    own = convention_of(kind, locale)
    found, votes = LabelColumn(column.name, ambiguous).found(kind, locale), column.votes(kind, locale)
    best = max(CONVENTIONS[kind], key=lambda it: (found[it], votes[it], table_votes[it], it == own))
    return locale if best == own else CONVENTIONS[kind][best]
