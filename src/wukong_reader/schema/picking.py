"""Picking a part of a trained model's schema, and of its results."""

from collections.abc import Collection
from dataclasses import replace
from typing import TypeVar

from wukong_reader.errors import SettingsError
from wukong_reader.results import Result
from wukong_reader.schema.rules import parse_rule, rules_of
from wukong_reader.schema.schema_file import check_schema
from wukong_reader.settings import FieldSpec, Schema, TableSpec

Own = TypeVar("Own", bound=Schema)


def picked_schema(own: Own, given: Schema) -> Own:
    """Return the fields and columns that are `given`, or all if it lists none, with its lookups, rules and locale."""
    fields = own.fields
    tables = own.tables
    if given.slots:
        if unknown := [name for name in given.slot_names if name not in own.slot_names]:
            raise SettingsError(f"--schema: the model has no {unknown[0]!r}, but only {', '.join(own.slot_names)}")
        specs = dict(own.slots)
        fields = tuple(_picked(specs[field.name], field) for field in given.fields)
        tables = tuple(
            TableSpec(
                name=table.name, columns=tuple(_picked(specs[f"{table.name}.{one.name}"], one) for one in table.columns)
            )
            for table in given.tables
        )
    picked = own.model_copy(update={"fields": fields, "tables": tables, "locale": given.locale or own.locale})
    fields = tuple(field if picked.summed(field) else field.model_copy(update={"sum_of": None}) for field in fields)
    picked = picked.model_copy(update={"fields": fields})
    rules = (*(rule for rule in own.rules if _fits(rule, picked)), *given.rules)
    picked = picked.model_copy(update={"rules": tuple(dict.fromkeys(rules))})
    check_schema(picked)
    rules_of(picked)
    return picked


def _picked(own: FieldSpec, given: FieldSpec) -> FieldSpec:
    if "type" in given.model_fields_set and given.type != own.type:
        raise SettingsError(f"--schema: the model's {own.name} is of the type {own.type}, and not {given.type}")
    return own.model_copy(update={"lookup": given.lookup}) if "lookup" in given.model_fields_set else own


def _fits(rule: str, schema: Schema) -> bool:
    try:
        parse_rule(rule, schema)
    except SettingsError:
        return False
    return True


def shared_schema(schema: Schema, names: Collection[str]) -> Schema:
    """Return the fields and the columns that have these slots' names."""
    tables = [
        TableSpec(name=table.name, columns=tuple(one for one in table.columns if f"{table.name}.{one.name}" in names))
        for table in schema.tables
    ]
    fields = tuple(field for field in schema.fields if field.name in names)
    return Schema(locale=schema.locale, fields=fields, tables=tuple(table for table in tables if table.columns))


def with_picked(whole: Schema, picked: Schema) -> Schema:
    """Return the whole schema with what a part of it has added. The rules that need other fields still hold."""
    lookups = {field.name: field.lookup for field in picked.fields}
    fields = tuple(field.model_copy(update={"lookup": lookups.get(field.name)}) for field in whole.fields)
    rules = tuple(dict.fromkeys([*whole.rules, *picked.rules]))
    return Schema(locale=picked.locale, fields=fields, tables=whole.tables, rules=rules)


def picked_result(result: Result, picked: Schema) -> Result:
    names = [field.name for field in picked.fields]
    columns = {table.name: [column.name for column in table.columns] for table in picked.tables}
    return replace(
        result,
        fields={name: result.fields[name] for name in names},
        candidates={name: result.candidates[name] for name in names},
        tables={
            table: [{name: row[name] for name in own} for row in result.tables[table]] for table, own in columns.items()
        },
        row_candidates={
            table: [{name: row[name] for name in own} for row in result.row_candidates[table]]
            for table, own in columns.items()
        },
        more_rows={table: result.more_rows[table] for table in columns},
        reasons=[reason for reason in result.reasons if reason.field in (None, *names, *columns)],
    )
