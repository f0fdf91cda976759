"""Shorthands for schemas and documents whose only table is the line items."""

from wukong_reader.settings import TableSpec


def items_table(*columns):
    """Return a schema's `tables`."""
    return (TableSpec(name="items", columns=columns),)


def with_items(given):
    """Return a document's `tables`, or a result's `more_rows`. None says nothing about the line items."""
    return {} if given is None else {"items": given}
