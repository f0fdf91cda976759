"""Reading and writing a schema as YAML."""

from pathlib import Path
from typing import Any

import yaml

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.results import ITEMS
from wukong_reader.schema.kinds import kind_named
from wukong_reader.schema.locales import find_locale
from wukong_reader.settings import FieldSpec, Schema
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
    for spec in (*schema.fields, *schema.columns):
        try:
            kind_named(spec.type)
        except SettingsError as error:
            raise SettingsError(f"{spec.name}: {error}") from error


def check_schema(schema: Schema) -> None:
    """Refuse an unknown type or locale, and a `sum_of` that cannot be added up."""
    check_types(schema)
    if schema.locale is not None:
        find_locale(schema.locale)
    columns = {column.name: column for column in schema.columns}
    if columns and any(spec.name == ITEMS for spec in schema.fields):
        raise SettingsError(f"a field cannot be called {ITEMS!r}, which is the name of the line items; rename it")
    for spec in schema.fields:
        if spec.sum_of is None:
            continue
        if spec.sum_of not in columns:
            known = ", ".join(columns) or "none"
            raise SettingsError(f"{spec.name}: sum_of names {spec.sum_of!r}, but the items' columns are: {known}")
        for part in (spec, columns[spec.sum_of]):
            if "type" in part.model_fields_set and not kind_named(part.type).adds_up:
                raise SettingsError(f"{spec.name}: sum_of needs amounts or numbers, but {part.name} is {part.type}")


def schema_yaml(schema: Schema) -> str:
    """Return the text of a file that `read_schema` reads as this schema."""
    fields = {spec.name: _described(spec) for spec in schema.fields}
    if schema.columns:
        fields[ITEMS] = {"columns": {it.name: _described(it) if it.question else it.type for it in schema.columns}}
    tree = ({"locale": schema.locale} if schema.locale else {}) | {"fields": fields}
    return yaml.safe_dump(tree, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)


def _described(spec: FieldSpec) -> dict[str, Any]:
    described = {"type": spec.type, "sum_of": spec.sum_of and f"{ITEMS}.{spec.sum_of}", "question": spec.question}
    return {key: value for key, value in described.items() if value}


def _schema(given: Any) -> Schema:
    top = _mapping(given, "the file", ("locale", "fields"))
    fields = _mapping(top.get("fields", ""), "fields")
    columns = {}
    if isinstance(items := fields.get(ITEMS), dict) and "type" not in items:
        columns = _mapping(_mapping(fields.pop(ITEMS), ITEMS, ("columns",)).get("columns", ""), f"{ITEMS}.columns")
        if not columns:
            raise SettingsError(f"{ITEMS} needs its columns, as in {{columns: {{description: text, amount: amount}}}}")
    return Schema(
        locale=_scalar(top.get("locale", ""), "locale"),
        fields=tuple(_spec(name, it, ("type", "sum_of", "question")) for name, it in fields.items()),
        columns=tuple(_spec(name, it, ("type", "question")) for name, it in columns.items()),
    )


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
