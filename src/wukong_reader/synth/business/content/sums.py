"""The arithmetic of a bill, from its items to its total."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from enum import Enum, auto
from typing import NamedTuple

ZERO = Decimal("0.00")


class TaxMode(Enum):
    ADDED = auto()
    INCLUDED = auto()
    ON_GROSS = auto()  # The prices include the tax, and its rate is a share of them, as in Brazil.
    NONE = auto()


class Charge(NamedTuple):
    amount: Decimal
    rate: Decimal


class Adjustment(NamedTuple):
    """A discount or a fee that is no line item. `name` is the list that words it."""

    name: str
    amount: Decimal


class TaxLine(NamedTuple):
    name: str
    rate: Decimal
    base: Decimal
    amount: Decimal


@dataclass(frozen=True)
class Sums:
    """`subtotal` is the sum of the items' amounts. `is_split` says that all the taxes have the whole net as base."""

    subtotal: Decimal
    adjustments: tuple[Adjustment, ...]
    taxes: tuple[TaxLine, ...]
    net: Decimal
    tax: Decimal
    is_split: bool = False
    rounding: Decimal = ZERO
    tip: Decimal = ZERO

    @property
    def total(self) -> Decimal:
        return self.net + self.tax + self.rounding + self.tip


def cents(value: Decimal, places: int = 2) -> Decimal:
    """Round to a currency's smallest unit."""
    # Adding zero turns a negative zero into a plain one.
    return value.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP) + ZERO


def tax_of(charge: Charge, mode: TaxMode, places: int = 2) -> Decimal:
    whole = 100 + charge.rate if mode is TaxMode.INCLUDED else 100
    return cents(charge.amount * charge.rate / whole, places)


def add_up(
    charges: Sequence[Charge],
    adjustments: Sequence[Adjustment],
    mode: TaxMode,
    tax_name: str,
    by_item: bool,
    places: int,
) -> Sums:
    """Adjustments bear the rate that has the largest sum. With `by_item`, each item's tax is rounded by itself."""
    amounts: dict[Decimal, list[Decimal]] = {}
    for charge in charges:
        amounts.setdefault(charge.rate, []).append(charge.amount)
    main_rate = max(amounts, key=lambda rate: abs(sum(amounts[rate], ZERO)))
    amounts[main_rate] += [adjustment.amount for adjustment in adjustments]
    taxes = []
    for rate in sorted(amounts, reverse=True):
        whole = sum(amounts[rate], ZERO)
        parts = amounts[rate] if by_item else [whole]
        tax = sum((tax_of(Charge(part, rate), mode, places) for part in parts), ZERO)
        taxes.append(TaxLine(tax_name, rate, whole if mode is TaxMode.ADDED else whole - tax, tax))
    return Sums(
        subtotal=sum((charge.amount for charge in charges), ZERO),
        adjustments=tuple(adjustments),
        taxes=tuple(taxes),
        net=sum((line.base for line in taxes), ZERO),
        tax=sum((line.amount for line in taxes), ZERO),
    )


def split_tax(net: Decimal, parts: str) -> tuple[TaxLine, ...]:
    """Return the lines of several taxes on one base. `parts` is written as "CGST 9 + SGST 9"."""
    lines = []
    for part in parts.split(" + "):
        name, _, rate = part.rpartition(" ")
        lines.append(TaxLine(name, Decimal(rate), net, cents(net * Decimal(rate) / 100)))
    return tuple(lines)
