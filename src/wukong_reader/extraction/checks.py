"""Checking a result's values against each other."""

from dataclasses import replace
from decimal import Decimal

from wukong_reader.results import Reason, Result
from wukong_reader.schema.kinds import kind_named
from wukong_reader.settings import Schema


def checked(result: Result, schema: Schema) -> Result:
    """Add a reason for each field that is not the sum of its column."""
    reasons = list(result.reasons)
    for field in schema.fields:
        total = result.fields[field.name]
        summed = schema.summed(field)
        kind = kind_named(field.type)
        if not (summed and total.value and kind.is_parsed(total.value)):
            continue
        table, column = summed
        cells = [row[column].value or "" for row in result.tables.get(table, ())]
        added = sum(Decimal(cell) for cell in cells if kind.is_parsed(cell))
        if added != Decimal(total.value):
            owner = f"{table}'" if table.endswith("s") else f"{table}'s"
            message = f"{field.name} is {total.value}, but the {owner} {column} adds up to {added}"
            reasons.append(Reason("sum_mismatch", total.page or 1, message, field.name))
    return replace(result, reasons=reasons)
