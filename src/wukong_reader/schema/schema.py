"""The schema: what it is given, what is inferred from the labels, and the labels as it types them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from wukong_reader.errors import InputError
from wukong_reader.page import ITEMS, Document, FieldValue, Row
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import infer_kind, kind_named
from wukong_reader.schema.label_columns import LabelTable, label_tables, name_key
from wukong_reader.schema.locale_inference import infer_locale
from wukong_reader.schema.parsing import PLAIN_DECIMAL
from wukong_reader.schema.schema_file import check_schema, read_schema, schema_yaml
from wukong_reader.schema.table_names import sheet_name, short_name
from wukong_reader.schema.typed_labels import typed_columns, typed_labels
from wukong_reader.settings import FieldSpec, Schema, TableSpec

__all__ = ["infer_schema", "read_schema", "schema_yaml", "typed_labels"]

MIN_SUMS = 0.9  # The share of documents in which a field must equal its column's sum.


def infer_schema(documents: Sequence[Document], given: Schema, source: str) -> Schema:
    """Return `given` with the rest inferred from the labels. Messages call the labels `source`.

    If `given` lists any field or table, the schema has only those. A `type` or `sum_of` is inferred where it was
    never set, which `model_fields_set` tells.
    """
    check_schema(given)
    fields, tables = label_tables(documents)
    if not fields.columns and not any(table.columns for table in tables.values()):
        raise InputError(source, "has no values to learn from; give them in values.csv, or as `fields` in JSON Lines")
    if not (given.fields or given.tables):
        given = _all_labelled(fields, tables, given.locale)
    locale = given.locale or COMMON_LOCALES[0]
    schema = Schema(
        fields=_with_types(given.fields, fields, locale, source, "field"),
        tables=tuple(_table_with_types(table, tables, locale, source) for table in given.tables),
    )
    locale = given.locale or infer_locale(typed_columns(schema, fields, tables), source)
    schema = schema.model_copy(update={"locale": locale})
    if schema.tables:
        typed = typed_labels(documents, schema)
        with_sums = tuple(_with_sum(field, schema.tables, typed) for field in schema.fields)
        schema = schema.model_copy(update={"fields": with_sums})
    check_schema(schema)
    return schema


def _all_labelled(fields: LabelTable, tables: Mapping[str, LabelTable], locale: str | None) -> Schema:
    """Return a schema that names all that the labels have."""
    table_specs = tuple(
        TableSpec(name=table.name, columns=tuple(FieldSpec(name=column.name) for column in table.columns.values()))
        for table in tables.values()
        if table.columns
    )
    # In JSON, a table that is null looks like a field with no value.
    field_specs = tuple(
        FieldSpec(name=column.name)
        for column in fields.columns.values()
        if column.labels or not any(table.name == column.name for table in table_specs)
    )
    return Schema(locale=locale, fields=field_specs, tables=table_specs)


def _table_with_types(table: TableSpec, tables: Mapping[str, LabelTable], locale: str, source: str) -> TableSpec:
    if table.name != ITEMS and name_key(table.name) not in tables:
        raise InputError(
            source,
            f"has no labels for the schema's table {table.name!r}; give them in {sheet_name(table.name)}.csv beside "
            "values.csv, in a sheet of that name, or as a list among the `fields` in JSON Lines",
        )
    labels = tables.get(name_key(table.name), LabelTable())
    what = "line item column" if table.name == ITEMS else f"{table.name} column"
    return TableSpec(name=table.name, columns=_with_types(table.columns, labels, locale, source, what))


def _with_types(
    specs: Sequence[FieldSpec], labels: LabelTable, locale: str, source: str, what: str
) -> tuple[FieldSpec, ...]:
    if absent := [spec.name for spec in specs if name_key(spec.name) not in labels.columns]:
        names = ", ".join(column.name for column in labels.columns.values()) or "none"
        raise InputError(source, f"has no labels for the schema's {what} {absent[0]!r}; its columns are: {names}")
    return tuple(
        spec
        if "type" in spec.model_fields_set
        else spec.model_copy(update={"type": infer_kind(labels.column(spec.name), locale).name})
        for spec in specs
    )


def _with_sum(field: FieldSpec, tables: Sequence[TableSpec], documents: Sequence[Document]) -> FieldSpec:
    if "sum_of" in field.model_fields_set or not kind_named(field.type).adds_up:
        return field
    matches: dict[str, int] = {}
    for table in tables:
        matches |= _summing_columns(field, table, documents)
    if not matches:
        return field
    return field.model_copy(update={"sum_of": max(matches, key=matches.__getitem__)})


def _summing_columns(field: FieldSpec, table: TableSpec, documents: Sequence[Document]) -> dict[str, int]:
    """Return the columns that nearly always add up to the field, each with the number of documents where it does."""
    totals = []
    for document in documents:
        total = _decimal(document.fields.get(field.name))
        rows = document.tables.get(table.name)
        if total is not None and rows:
            totals.append((total, rows))
    # A field that is always zero would equal the sum of any empty column.
    if not any(total for total, _ in totals):
        return {}
    # Of columns that tie, the last is the line's total, and an earlier one its price.
    matches = {
        short_name(table.name, column.name): sum(total == _column_sum(rows, column.name) for total, rows in totals)
        for column in reversed(table.columns)
        if kind_named(column.type).adds_up
    }
    return {name: count for name, count in matches.items() if count >= MIN_SUMS * len(totals)}


def _column_sum(rows: Sequence[Row], column: str) -> Decimal:
    return sum((_decimal(row.get(column)) or Decimal(0) for row in rows), Decimal(0))


def _decimal(label: FieldValue | None) -> Decimal | None:
    return Decimal(label.value) if label and label.value and PLAIN_DECIMAL.fullmatch(label.value) else None
