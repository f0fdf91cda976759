"""Reading the `fields` of a line of JSON Lines: strings, numbers and nulls, or the objects that `read` prints."""

from collections.abc import Iterator, Mapping
from typing import Any

from wukong_reader.datasets.grids import number_label, text_label
from wukong_reader.errors import InputError
from wukong_reader.page import ITEMS, SEVERAL_MARK, FieldValue
from wukong_reader.schema.conventions import COMMON_LOCALES
from wukong_reader.schema.kinds import notations

Labels = dict[str, FieldValue]
_OF_A_VALUE = ("value", "text", "confidence", "box")


def read_fields(where: str, given: Mapping[str, Any]) -> tuple[Labels, dict[str, list[Labels]]]:
    """Return the fields, and the tables, each of which is a list of objects among them."""
    fields = {}
    tables = {}
    for name, entry in _flattened(given):
        if isinstance(entry, list) and (name == ITEMS or all(isinstance(row, dict) for row in entry)):
            tables[name] = [_labels(where, f"fields.{name}[{index}]", row) for index, row in enumerate(entry)]
        elif name != ITEMS or entry is not None:
            fields[name] = entry
    return _labels(where, "fields", fields), tables


def _flattened(given: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The members of a nested object get dotted names, as in a JSON Schema."""
    for name, entry in given.items():
        if isinstance(entry, dict) and entry and entry.keys().isdisjoint(_OF_A_VALUE):
            yield from _flattened(entry, f"{prefix}{name}.")
        else:
            yield prefix + name, entry


def _labels(where: str, place: str, given: Any) -> Labels:
    if not isinstance(given, dict):
        raise InputError(where, f"{place}: should be a JSON object")
    return {name: _label(where, f"{place}.{name}", label) for name, label in _flattened(given)}


def _label(where: str, place: str, given: Any) -> FieldValue:
    if not isinstance(given, dict):
        return _plain_label(where, place, given)
    if not given.keys() & {"value", "text"}:
        raise InputError(where, f"{place}: an object needs `value` or `text`")
    printed = _plain_label(where, f"{place}.text", given.get("text"))
    if "value" not in given:
        return printed
    if (value := _plain_label(where, f"{place}.value", given["value"]).text) is None:
        return FieldValue()
    # A person who corrects `value` leaves the wrong `text` beside it.
    return FieldValue(value=value, text=printed.text if _spells(printed, value) else value)


def _plain_label(where: str, place: str, given: Any) -> FieldValue:
    if given is None or isinstance(given, str):
        return text_label(given or "")
    if isinstance(given, bool):
        return text_label(str(given).lower())
    if isinstance(given, int | float):
        return number_label(given)
    if isinstance(given, list) and not any(isinstance(part, list | dict) for part in given):
        parts = (_plain_label(where, place, part).text for part in given)
        return text_label(SEVERAL_MARK.join(filter(None, parts)))
    raise InputError(where, f"{place}: should be a string, a number, a list of those, or null")


def _spells(printed: FieldValue, value: str) -> bool:
    return (printed.text or "").split() == value.split() or any(
        notation.comparable(value) in notation.label_readings(printed, COMMON_LOCALES[0]).values()
        for notation in notations()
    )
