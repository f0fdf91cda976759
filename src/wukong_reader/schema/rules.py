"""The rules that a document's values must obey, such as `net + tax = total`. They are parsed, and never run as code."""

import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from functools import lru_cache
from math import prod
from typing import NamedTuple

from wukong_reader.errors import SettingsError
from wukong_reader.page import Row
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.settings import Schema

MAX_LENGTH = 500
MIN_PRESENT = 3  # A sum is checked if it has this many of its values, or all.
ROUNDING = Decimal("0.01")  # A product may be off by this much.

_RELATIONS: dict[str, Callable[[Decimal, Decimal], bool]] = {
    "==": operator.eq,
    "=": operator.eq,
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}
_NUMBER = re.compile(r"\d{1,15}(?:\.\d{1,15})?")
_EXAMPLES = "such as `net + tax = total`, `sum(items.amount) = net` or `due_date >= date`"


class Operand(NamedTuple):
    """A field, or a column of a `table`. That is taken row by row, unless it is `summed`."""

    name: str
    kind: ValueKind
    table: str | None = None
    summed: bool = False

    def __str__(self) -> str:
        full = f"{self.table}.{self.name}" if self.table else self.name
        return f"sum({full})" if self.summed else full


class Term(NamedTuple):
    """A number times some operands."""

    factor: Decimal
    operands: tuple[Operand, ...]


@dataclass(frozen=True)
class Rule:
    """The sum of the `terms` stands in the `relation` to 0. Those of the right side have their signs turned."""

    text: str
    terms: tuple[Term, ...]
    relation: str

    @property
    def operands(self) -> list[Operand]:
        return list(dict.fromkeys(operand for term in self.terms for operand in term.operands))

    @property
    def is_equation(self) -> bool:
        return _RELATIONS[self.relation] is operator.eq

    @property
    def row_table(self) -> str | None:
        """The table for each of whose rows the rule holds, if it is one of those."""
        return next((operand.table for operand in self.operands if operand.table and not operand.summed), None)

    def numbers(
        self, fields: Row, tables: Mapping[str, Sequence[Row]], row: Row | None = None
    ) -> dict[Operand, Decimal]:
        """Return the number of each operand that has one."""
        numbers = {}
        for operand in self.operands:
            rows = tables.get(operand.table or "", ()) if operand.summed else [row or {} if operand.table else fields]
            values = [of_row[operand.name].value for of_row in rows if operand.name in of_row]
            found = [number for value in values if (number := as_number(value, operand.kind)) is not None]
            if found:
                numbers[operand] = sum(found, Decimal(0))
        return numbers

    def holds(self, numbers: Mapping[Operand, Decimal]) -> bool | None:
        """Return None if too many operands have no number to say. In a longer sum, such a one counts as 0."""
        is_product = any(len(term.operands) > 1 or abs(term.factor) != 1 for term in self.terms if term.operands)
        may_lack = self.is_equation and not is_product and all(operand.kind.adds_up for operand in self.operands)
        needed = min(MIN_PRESENT, len(self.operands)) if may_lack else len(self.operands)
        if len(numbers) < needed:
            return None
        products = (term.factor * prod(numbers.get(operand, 0) for operand in term.operands) for term in self.terms)
        difference = sum(products, Decimal(0))
        if self.is_equation and is_product:
            return abs(difference) <= ROUNDING
        return _RELATIONS[self.relation](difference, Decimal(0))


def as_number(value: str | None, kind: ValueKind) -> Decimal | None:
    """A date counts in days."""
    if not value or not kind.is_parsed(value):
        return None
    return Decimal(value) if kind.adds_up else Decimal(date.fromisoformat(value).toordinal())


def rules_of(schema: Schema) -> list[Rule]:
    return [parse_rule(text, schema) for text in schema.rules]


@lru_cache(1 << 8)
def parse_rule(text: str, schema: Schema) -> Rule:
    if len(text) > MAX_LENGTH:
        raise SettingsError(f"rules: one has {len(text)} characters, and the limit is {MAX_LENGTH}")
    try:
        return _rule(text, list(_tokens(text, schema)))
    except ValueError as error:
        raise SettingsError(f"rules: {text!r} {error}") from error


def _operands(schema: Schema) -> dict[str, Operand]:
    operands = [Operand(field.name, kind_of(field)) for field in schema.fields if not field.several]
    for table in schema.tables:
        for column in table.columns:
            operands += [Operand(column.name, kind_of(column), table.name, summed) for summed in (False, True)]
    return {str(operand): operand for operand in operands}


def _tokens(text: str, schema: Schema) -> Iterator[Operand | Decimal | str]:
    """Names may have spaces, dots and hyphens in them, so the longest that fits is taken."""
    operands = _operands(schema)
    known = sorted([*operands, *_RELATIONS, "+", "-", "*"], key=len, reverse=True)
    rest = re.sub(r"sum\s*\(\s*(.*?)\s*\)", r"sum(\1)", text).strip()
    while rest:
        token = next((word for word in known if rest.startswith(word) and not _runs_on(word, rest)), None)
        number = _NUMBER.match(rest)
        if token is None and number is None:
            names = ", ".join(
                name for name, operand in operands.items() if operand.kind.is_ordered and not operand.summed
            )
            raise ValueError(
                f"has {rest.split()[0]!r}, which is none of its amounts, numbers and dates: {names or 'none'}"
            )
        written = token or (number[0] if number else "")
        yield operands.get(token, token) if token else Decimal(written)
        rest = rest[len(written) :].lstrip()


def _runs_on(word: str, text: str) -> bool:
    return bool(re.match(r"\w\w", text[len(word) - 1 :]))


def _rule(text: str, tokens: Sequence[Operand | Decimal | str]) -> Rule:
    relations = [index for index, token in enumerate(tokens) if isinstance(token, str) and token in _RELATIONS]
    if len(relations) != 1:
        raise ValueError(f"needs one of =, >=, <=, > and <, {_EXAMPLES}")
    [middle] = relations
    terms = (*_terms(tokens[:middle], 1), *_terms(tokens[middle + 1 :], -1))
    rule = Rule(" ".join(text.split()), terms, str(tokens[middle]))
    if not rule.operands:
        raise ValueError("names no field")
    for operand in rule.operands:
        if not operand.kind.is_ordered or (operand.summed and not operand.kind.adds_up):
            raise ValueError(f"cannot reckon with {operand}, which is of the type {operand.kind.name}")
    if len({operand.table for operand in rule.operands if operand.table and not operand.summed}) > 1:
        raise ValueError("compares the rows of two tables; take the sum(...) of one")
    return rule


def _terms(tokens: Sequence[Operand | Decimal | str], sign: int) -> list[Term]:
    """Read one side, in which values and the marks between them alternate."""
    marked = list(tokens) if tokens[:1] == ["-"] else ["+", *tokens]
    terms: list[Term] = []
    if len(marked) % 2:
        raise ValueError(f"is not a rule {_EXAMPLES}")
    for mark, value in zip(marked[::2], marked[1::2], strict=True):
        if not isinstance(mark, str) or isinstance(value, str):
            raise ValueError(f"is not a rule {_EXAMPLES}")
        factor, operands = terms.pop() if mark == "*" else Term(Decimal(-sign if mark == "-" else sign), ())
        terms.append(Term(factor * value, operands) if isinstance(value, Decimal) else Term(factor, (*operands, value)))
    return terms
