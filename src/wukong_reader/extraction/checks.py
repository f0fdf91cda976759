"""Checking a result's values against each other, and against lookup files. What fails is never accepted."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import reduce
from typing import NamedTuple

from wukong_reader.extraction.confidence import UNTESTED
from wukong_reader.page import FieldValue, Row
from wukong_reader.results import Reason, Result
from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.rules import Operand, Rule, as_number, rules_of
from wukong_reader.settings import Schema

CHECKS = ("not_in_lookup", "sum_mismatch", "rule_failed")  # These are the codes of the reasons that are given here.


class _Failure(NamedTuple):
    """The values in doubt are the `operands`, in all rows or in only one."""

    reasons: Sequence[Reason]
    operands: Sequence[Operand]
    row: int | None = None


def checked(result: Result, schema: Schema) -> Result:
    """Add a reason for each check that fails, and cap the confidence of its values."""
    failures = [*_unlisted(result, schema), *_wrong_sums(result, schema)]
    return obeying_rules(reduce(_doubted, failures, result), schema)


def obeying_rules(result: Result, schema: Schema) -> Result:
    """Do the same for the rules alone."""
    return reduce(_doubted, [failure for rule in rules_of(schema) for failure in _broken(result, rule)], result)


def _unlisted(result: Result, schema: Schema) -> Iterator[_Failure]:
    for field in schema.fields:
        found = result.fields[field.name]
        unlisted = [part for part in found.parts or [found] if part.value and part.lookup is None]
        if field.lookup and unlisted:
            message = f"{field.name} is {unlisted[0].value}, which matches no one row of its lookup file"
            reason = Reason("not_in_lookup", unlisted[0].page or 1, message, field.name)
            yield _Failure([reason], [Operand(field.name, kind_of(field))])


def _wrong_sums(result: Result, schema: Schema) -> Iterator[_Failure]:
    for field in schema.fields:
        total = result.fields[field.name]
        summed = schema.summed(field)
        kind = kind_of(field)
        if not summed or as_number(total.value, kind) is None:
            continue
        table, column = summed
        added = sum((as_number(row[column].value, kind) or 0 for row in result.tables.get(table, ())), Decimal(0))
        if added != as_number(total.value, kind):
            owner = f"{table}'" if table.endswith("s") else f"{table}'s"
            message = f"{field.name} is {total.value}, but the {owner} {column} adds up to {added}"
            reason = Reason("sum_mismatch", total.page or 1, message, field.name)
            yield _Failure([reason], [Operand(field.name, kind), Operand(column, kind, table, summed=True)])


def _broken(result: Result, rule: Rule) -> Iterator[_Failure]:
    rows: Sequence[Row | None] = result.tables.get(rule.row_table, ()) if rule.row_table else [None]
    for index, row in enumerate(rows):
        numbers = rule.numbers(result.fields, result.tables, row)
        if rule.holds(numbers) is not False:
            continue
        values = {operand: _value(result, operand, row, numbers.get(operand)) for operand in rule.operands}
        stated = ", ".join(f"{operand} is {value.value or 'empty'}" for operand, value in values.items())
        message = f"the rule {rule.text} fails{f' in row {index + 1}' * (row is not None)}: {stated}"
        pages = {operand.table or operand.name: value.page or 1 for operand, value in values.items()}
        reasons = [Reason("rule_failed", page, message, name) for name, page in pages.items()]
        yield _Failure(reasons, rule.operands, None if row is None else index)


def _value(result: Result, operand: Operand, row: Row | None, number: Decimal | None) -> FieldValue:
    if operand.summed:
        return FieldValue(None if number is None else str(number))
    return (row or {} if operand.table else result.fields)[operand.name]


def _doubted(result: Result, failure: _Failure) -> Result:
    fields = _capped(result.fields, [operand.name for operand in failure.operands if not operand.table])
    tables = dict(result.tables)
    for operand in failure.operands:
        if operand.table in tables:
            tables[operand.table] = [
                _capped(row, [operand.name]) if operand.summed or index == failure.row else row
                for index, row in enumerate(tables[operand.table])
            ]
    # A sum may also be wrong because a row is missing.
    more_rows = _capped(result.more_rows, [operand.table for operand in failure.operands if operand.summed])
    return replace(
        result, fields=fields, tables=tables, more_rows=more_rows, reasons=[*result.reasons, *failure.reasons]
    )


def _capped(values: Row, names: Collection[str | None]) -> Row:
    return {
        name: replace(value, confidence=min(value.confidence or 0, UNTESTED), accepted=False)
        if name in names
        else value
        for name, value in values.items()
    }
