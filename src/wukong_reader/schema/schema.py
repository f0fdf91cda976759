"""The schema: what it is given, what is inferred from the labels, and the labels as it types them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from wukong_reader.errors import InputError
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import infer_kind, kind_named
from wukong_reader.schema.label_columns import LabelColumn, label_columns, name_key
from wukong_reader.schema.locale_inference import infer_locale
from wukong_reader.schema.parsing import PLAIN_DECIMAL
from wukong_reader.schema.schema_file import check_schema, read_schema, schema_yaml
from wukong_reader.schema.typed_labels import typed_labels
from wukong_reader.settings import FieldSpec, Schema

__all__ = ["infer_schema", "read_schema", "schema_yaml", "typed_labels"]

MIN_SUMS = 0.9  # The share of documents in which a field must equal its column's sum.


def infer_schema(documents: Sequence[Document], given: Schema, source: str) -> Schema:
    """Return `given` with the rest inferred from the labels. Messages call the labels `source`.

    If `given` lists any field or column, the schema has only those. A `type` or `sum_of` is inferred where it was
    never set, which `model_fields_set` tells.
    """
    check_schema(given)
    fields, cells = label_columns(documents)
    if not (fields or cells):
        raise InputError(source, "has no values to learn from; give them in values.csv, or as `fields` in JSON Lines")
    if not (given.fields or given.columns):
        named = [tuple(FieldSpec(name=column.name) for column in known.values()) for known in (fields, cells)]
        given = Schema(locale=given.locale, fields=named[0], columns=named[1])
    field_specs = _with_types(given.fields, fields, given.locale, source, "field")
    column_specs = _with_types(given.columns, cells, given.locale, source, "line item column")
    columns = [
        (known[name_key(spec.name)], kind_named(spec.type))
        for known, specs in ((fields, field_specs), (cells, column_specs))
        for spec in specs
    ]
    schema = Schema(locale=given.locale or infer_locale(columns, source), fields=field_specs, columns=column_specs)
    with_rows = [document for document in typed_labels(documents, schema) if document.items] if column_specs else []
    schema = schema.model_copy(update={"fields": tuple(_with_sum(it, column_specs, with_rows) for it in field_specs)})
    check_schema(schema)
    return schema


def _with_types(
    specs: Sequence[FieldSpec], known: Mapping[str, LabelColumn], locale: str | None, source: str, what: str
) -> tuple[FieldSpec, ...]:
    if absent := [spec.name for spec in specs if name_key(spec.name) not in known]:
        names = ", ".join(column.name for column in known.values()) or "none"
        raise InputError(source, f"has no labels for the schema's {what} {absent[0]!r}; its columns are: {names}")
    return tuple(
        spec
        if "type" in spec.model_fields_set
        else spec.model_copy(update={"type": infer_kind(known[name_key(spec.name)], locale or COMMON_LOCALES[0]).name})
        for spec in specs
    )


def _with_sum(spec: FieldSpec, columns: Sequence[FieldSpec], documents: Sequence[Document]) -> FieldSpec:
    if "sum_of" in spec.model_fields_set or not kind_named(spec.type).adds_up:
        return spec
    totals = [(total, it.items or ()) for it in documents if (total := _decimal(it.fields.get(spec.name))) is not None]
    # Of columns that tie, the last is the line's total, and an earlier one its price.
    matches = {
        column.name: sum(total == sum(_decimal(row.get(column.name)) or 0 for row in rows) for total, rows in totals)
        for column in reversed(columns)
        if kind_named(column.type).adds_up
    }
    best = max(matches, key=matches.__getitem__, default=None)
    # A field that is always zero would equal the sum of any empty column.
    if best is None or not any(total for total, _ in totals) or matches[best] < MIN_SUMS * len(totals):
        return spec
    return spec.model_copy(update={"sum_of": best})


def _decimal(label: FieldValue | None) -> Decimal | None:
    return Decimal(label.value) if label and label.value and PLAIN_DECIMAL.fullmatch(label.value) else None
