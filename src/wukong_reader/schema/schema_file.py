"""Reading and writing a schema as YAML."""

from pathlib import Path
from typing import Any

import yaml

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import ITEMS
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.label_columns import name_key
from wukong_reader.schema.locales import find_locale
from wukong_reader.schema.table_names import sheet_name, short_name
from wukong_reader.settings import FieldSpec, Schema, TableSpec
from wukong_reader.system.strict_yaml import load_yaml

_NULLS = ("", "~", "null")


def read_schema(path: str | Path) -> Schema:
    """Return what the file says. A field's `model_fields_set` tells what it leaves to be inferred."""
    try:
        # Every scalar stays a string, so a field called `no` or `2020` keeps its name.
        given = load_yaml(Path(path).read_bytes(), typed=False)
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(path, f"is not valid YAML: {error}") from error
    try:
        schema = _schema(given)
        check_schema(schema)
    except SettingsError as error:
        raise SettingsError(f"{path}: {error}") from error
    return schema


def check_types(schema: Schema) -> None:
    """Refuse a type that is not the name of a kind."""
    for name, spec in schema.slots:
        try:
            kind_named(spec.type)
        except SettingsError as error:
            raise SettingsError(f"{name}: {error}") from error


def check_schema(schema: Schema) -> None:
    """Refuse an unknown type or locale, tables whose names clash, and a `sum_of` that cannot be added up."""
    check_types(schema)
    if schema.locale is not None:
        find_locale(schema.locale)
    _check_tables(schema)
    for field in schema.fields:
        if field.sum_of is not None:
            _check_sum(field, schema)


def _check_tables(schema: Schema) -> None:
    by_sheet: dict[str, str] = {}
    for table in schema.tables:
        if not table.name.strip():
            raise SettingsError("a table needs a name")
        if not table.columns:
            raise SettingsError(
                f"{table.name} needs its columns, as in {{columns: {{description: text, amount: amount}}}}"
            )
        if any(field.name == table.name for field in schema.fields):
            what = "the line items" if table.name == ITEMS else "a table"
            raise SettingsError(f"a field cannot be called {table.name!r}, which is the name of {what}; rename it")
        sheet = name_key(sheet_name(table.name))
        if sheet in by_sheet:
            raise SettingsError(f"the tables {by_sheet[sheet]!r} and {table.name!r} would share a sheet; rename one")
        by_sheet[sheet] = table.name


def _check_sum(field: FieldSpec, schema: Schema) -> None:
    summed = schema.summed(field)
    if summed is None:
        columns = [short_name(table.name, column.name) for table in schema.tables for column in table.columns]
        owner = "items'" if set(schema.table_names) <= {ITEMS} else "tables'"
        known = ", ".join(columns) or "none"
        raise SettingsError(f"{field.name}: sum_of names {field.sum_of!r}, but the {owner} columns are: {known}")
    column = dict(schema.slots)[".".join(summed)]
    for part in (field, column):
        if "type" in part.model_fields_set and not kind_named(part.type).adds_up:
            raise SettingsError(f"{field.name}: sum_of needs amounts or numbers, but {part.name} is {part.type}")


def schema_yaml(schema: Schema) -> str:
    """Return the text of a file that `read_schema` reads as this schema."""
    fields = {field.name: _described(field, schema) for field in schema.fields}
    for table in schema.tables:
        columns = {spec.name: _described(spec, schema) if spec.question else spec.type for spec in table.columns}
        fields[table.name] = {"columns": columns}
    tree = ({"locale": schema.locale} if schema.locale else {}) | {"fields": fields}
    return yaml.safe_dump(tree, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _described(spec: FieldSpec, schema: Schema) -> dict[str, Any]:
    described = {"type": spec.type, "sum_of": ".".join(schema.summed(spec) or ()), "question": spec.question}
    return {key: value for key, value in described.items() if value}


def _schema(given: Any) -> Schema:
    top = _mapping(given, "the file", ("locale", "fields"))
    fields = []
    tables = []
    for name, entry in _mapping(top.get("fields", ""), "fields").items():
        if isinstance(entry, dict) and "type" not in entry and (name == ITEMS or "columns" in entry):
            tables.append(_table(name, entry))
        else:
            fields.append(_spec(name, entry, ("type", "sum_of", "question")))
    return Schema(locale=_scalar(top.get("locale", ""), "locale"), fields=tuple(fields), tables=tuple(tables))


def _table(name: str, given: Any) -> TableSpec:
    columns = _mapping(_mapping(given, name, ("columns",)).get("columns", ""), f"{name}.columns")
    specs = tuple(_spec(column, entry, ("type", "question")) for column, entry in columns.items())
    return TableSpec(name=name, columns=specs)


def _spec(name: str, given: Any, keys: tuple[str, ...]) -> FieldSpec:
    listed = {"type": given} if isinstance(given, str) else _mapping(given, name, keys)
    said: dict[str, Any] = {key: _scalar(value, f"{name}.{key}") for key, value in listed.items()}
    if said.get("type") is None:
        said.pop("type", None)
    if said.get("sum_of"):
        said["sum_of"] = said["sum_of"].removeprefix(f"{ITEMS}.")
    return FieldSpec(name=name, **said)


def _mapping(given: Any, what: str, keys: tuple[str, ...] = ()) -> dict[str, Any]:
    if given is None or given in _NULLS:
        return {}
    if not isinstance(given, dict):
        raise SettingsError(f"{what} must hold lines of the form `name: value`")
    if keys and (unknown := [key for key in given if key not in keys]):
        raise SettingsError(f"{what} has the unknown key {unknown[0]!r}; it takes {', '.join(keys)}")
    return dict(given)


def _scalar(given: Any, what: str) -> str | None:
    if not isinstance(given, str):
        raise SettingsError(f"{what} must be one value")
    return None if given in _NULLS else given
