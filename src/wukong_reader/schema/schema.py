"""The schema: what it is given, what is inferred from the labels, and the labels as it types them."""

from collections.abc import Mapping, Sequence

from wukong_reader.errors import InputError
from wukong_reader.page import ITEMS, Document
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import TEXT, infer_kind, kind_of
from wukong_reader.schema.label_columns import LabelColumn, LabelTable, label_tables, name_key
from wukong_reader.schema.locale_inference import infer_locale
from wukong_reader.schema.rule_inference import infer_rules, with_sum
from wukong_reader.schema.rules import parse_rule, rules_of
from wukong_reader.schema.schema_file import check_schema, read_schema, schema_yaml
from wukong_reader.schema.several import column_of_parts, has_several
from wukong_reader.schema.table_names import sheet_name
from wukong_reader.schema.typed_labels import typed_columns, typed_labels
from wukong_reader.settings import FieldSpec, Schema, TableSpec

__all__ = ["infer_schema", "read_schema", "schema_yaml", "typed_labels"]


def infer_schema(documents: Sequence[Document], given: Schema, source: str) -> Schema:
    """Return `given` with the rest inferred from the labels. Messages call the labels `source`.

    If `given` lists any field or table, the schema has only those. Whatever else was never set, which
    `model_fields_set` tells, is inferred. Rules are added to those given, unless the schema says that it has none.
    """
    check_schema(given)
    given_rules = given.rules
    infers_rules = bool(given_rules) or "rules" not in given.model_fields_set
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
    typed = typed_labels(documents, schema)
    with_sums = tuple(with_sum(field, schema.tables, typed) for field in schema.fields)
    schema = schema.model_copy(update={"fields": with_sums, "rules": given_rules})
    check_schema(schema)
    return _with_rules(schema, infer_rules(schema, typed) if infers_rules else ())


def _with_rules(schema: Schema, inferred: Sequence[str]) -> Schema:
    """What the given rules say of some values is not said again. That includes a `sum_of`."""
    ruled = [frozenset(map(str, rule.operands)) for rule in rules_of(schema)]
    added = [text for text in inferred if frozenset(map(str, parse_rule(text, schema).operands)) not in ruled]
    fields = []
    for field in schema.fields:
        is_ruled = {field.name, f"sum({'.'.join(schema.summed(field) or ())})"} in ruled
        fields.append(field.model_copy(update={"sum_of": None}) if is_ruled else field)
    return schema.model_copy(update={"fields": tuple(fields), "rules": (*schema.rules, *added)})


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
    return tuple(_completed(spec, labels.column(spec.name), locale, what == "field") for spec in specs)


def _completed(spec: FieldSpec, column: LabelColumn, locale: str, is_field: bool) -> FieldSpec:
    if is_field and "several" not in spec.model_fields_set and has_several(column):
        spec = spec.model_copy(update={"several": True})
    if spec.several:
        column = column_of_parts(column)
    if "type" not in spec.model_fields_set:
        kind = TEXT if spec.lookup else infer_kind(column, locale)
        spec = spec.model_copy(update={"type": kind.name})
    return kind_of(spec).completed(spec, column)
