"""The contents of one document."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from enum import Enum, auto
from random import Random

from wukong_reader.synth.business.content.inventor import Inventor
from wukong_reader.synth.business.content.items import Item, make_items
from wukong_reader.synth.business.content.languages import countries, trades
from wukong_reader.synth.business.content.parties import Party, make_company, make_person
from wukong_reader.synth.business.content.sender import FORMS, KINDS, Sender
from wukong_reader.synth.business.content.sums import ZERO, Adjustment, Charge, Sums, TaxMode, add_up, cents, split_tax


class Payment(Enum):
    OPEN = auto()
    PAID = auto()
    PART_PAID = auto()
    DIRECT_DEBIT = auto()


@dataclass(frozen=True)
class Bill:
    """`paid` is taken off the total, and `arrears` from earlier bills is added to it, to give what is due."""

    kind: str
    customer: Party
    number: str
    order_number: str
    day: date
    term_days: int
    due_day: date | None
    items: tuple[Item, ...]
    sums: Sums
    payment: Payment
    paid: Decimal
    arrears: Decimal

    @property
    def due(self) -> Decimal:
        return self.sums.total - self.paid + self.arrears


def make_bill(sender: Sender, kinds: Sequence[str], random: Random) -> Bill:
    habits = sender.habits
    inventor = Inventor(sender.country, sender.lists, random)
    kind = _kind(sender, kinds, random)
    day = _day(sender, random)
    items = make_items(sender, inventor, day)
    if kind == "credit_note":
        items = _credited(sender, items)
    if parts := _tax_parts(sender):
        rate = sum((line.rate for line in split_tax(ZERO, parts)), Decimal(0))
        items = [replace(item, rate=rate) for item in items]
    sums = _sums(sender, kind, items, random)
    payment = _payment(sender, kind, random)
    term_days = habits.pick("term days", (0, 7, 8, 10, 14, 14, 14, 15, 20, 21, 28, 30, 30, 30, 30, 30, 45, 60, 90))
    due_share = 0.2 if payment is Payment.PAID or sender.layout == "typewritten" else 0.72
    has_due_day = kind != "receipt" and habits.chance("due date", due_share)
    has_order = kind in ("invoice", "credit_note") and habits.chance("order", 0.48) and random.random() < 0.9
    has_arrears = kind == "utility_bill" and payment is not Payment.PAID and random.random() < 0.15
    paid = {Payment.PAID: sums.total, Payment.PART_PAID: cents(sums.total * random.choice((10, 15, 30, 50)) / 100)}
    return Bill(
        kind=kind,
        customer=_customer(sender, inventor),
        number=_number(sender, inventor, kind, day),
        order_number=inventor.slot("order_numbers", year=str(day.year)) if has_order else "",
        day=day,
        term_days=term_days or 14,
        due_day=day + timedelta(term_days) if has_due_day else None,
        items=tuple(items),
        sums=sums,
        payment=payment,
        paid=paid.get(payment, ZERO),
        arrears=cents(sums.total * Decimal(random.uniform(0.1, 1.2))) if has_arrears else ZERO,
    )


def _kind(sender: Sender, kinds: Sequence[str], random: Random) -> str:
    if sender.trade.kind != "invoice":
        return sender.trade.kind
    allowed = [kind for kind in ("invoice", "credit_note") if kind in kinds]
    return random.choices(allowed, [KINDS[kind] for kind in allowed])[0]


def _day(sender: Sender, random: Random) -> date:
    if sender.layout == "typewritten":
        first_year = sender.habits.between("first year", 1968, 1998)
    else:
        first_year = 2029 - 24 * sender.habits.share("first year") ** 1.5
    return date(int(first_year), 1, 1) + timedelta(random.randrange(730))


def _number(sender: Sender, inventor: Inventor, kind: str, day: date) -> str:
    habits = sender.habits
    template = habits.favourite("number", sender.lists["till_numbers" if kind == "receipt" else "invoice_numbers"])
    return inventor.expand(
        template,
        prefix=habits.favourite("prefix", sender.lists["credit_prefixes" if kind == "credit_note" else "prefixes"]),
        series=sender.inventor("series").slot("=???"),
        year=f"{day:%Y}",
        yy=f"{day:%y}",
        mm=f"{day:%m}",
        dd=f"{day:%d}",
        next=f"{(day.year + 1) % 100:02}",
    )


def _customer(sender: Sender, inventor: Inventor) -> Party:
    random = inventor.random
    if sender.language != "zh" and sender.layout not in FORMS and random.random() < 0.09:
        country = random.choice([country for country in countries() if country.language != "zh"])
        inventor = Inventor(country, country.lists, random)
    person_share = 0.22 if sender.trade.kind == "invoice" or sender.layout in FORMS else 0.6
    if random.random() < person_share:
        return make_person(inventor)
    is_shop = random.random() < 0.15
    choices = [trade for trade in trades() if trade.kind == ("receipt" if is_shop else "invoice")]
    return make_company(inventor, random.choice(choices))


def _credited(sender: Sender, items: list[Item]) -> list[Item]:
    """Some senders print a credit note's amounts with a minus, and others leave that to its title."""
    manner = sender.habits.pick("credit sign", ("none", "none", "quantity", "quantity", "price"))
    if manner == "quantity" or sender.layout in FORMS:
        return [replace(item, quantity=-item.quantity) for item in items]
    if manner == "price":
        return [replace(item, unit_price=ZERO - item.unit_price) for item in items]
    return items


def _tax_parts(sender: Sender) -> str:
    """Return the taxes that a sender adds side by side, such as a state's and a city's, or else nothing."""
    if sender.tax_mode is not TaxMode.ADDED or sender.layout in FORMS or not sender.has_habit("split_tax"):
        return ""
    return sender.habits.pick("split", sender.lists["split_taxes"])


def _sums(sender: Sender, kind: str, items: list[Item], random: Random) -> Sums:
    is_form = sender.layout in FORMS
    charges = [Charge(item.amount, item.rate) for item in items]
    subtotal = sum((item.amount for item in items), ZERO)
    adjustments = [] if is_form else _adjustments(sender, kind, subtotal, random)
    sums = add_up(
        charges, adjustments, sender.tax_mode, sender.tax_name, by_item=is_form, places=sender.notation.places
    )
    if parts := _tax_parts(sender):
        taxes = split_tax(sums.net, parts)
        sums = replace(sums, taxes=taxes, tax=sum((line.amount for line in taxes), ZERO), is_split=True)
    if not is_form and sender.has_habit("rounding"):
        step = Decimal(1) if sender.country.price_level > 5 else Decimal("0.05")
        sums = replace(sums, rounding=cents(round(sums.total / step) * step - sums.total))
    if sender.trade.name == "restaurant" and random.random() < sender.country.chances["tip"]:
        sums = replace(sums, tip=cents(sums.total * random.choice((5, 10, 15, 18, 20)) / 100))
    return sums


def _adjustments(sender: Sender, kind: str, subtotal: Decimal, random: Random) -> list[Adjustment]:
    adjustments = []
    if random.random() < 0.1:
        adjustments.append(Adjustment("discount", cents(-subtotal * random.choice((2, 3, 5, 10, 15, 20)) / 100)))
    if kind == "invoice" and sender.trade.quantities == "goods" and random.random() < 0.25:
        fee = Decimal(random.choice((395, 490, 595, 750, 990, 1250, 1500, 2500))) / 100
        adjustments.append(Adjustment("shipping", cents(fee * Decimal(sender.country.price_level))))
    if sender.trade.name == "restaurant" and sender.has_habit("service_charge"):
        adjustments.append(Adjustment("service", cents(subtotal / 10)))
    if kind == "invoice" and random.random() < 0.04:
        adjustments.append(Adjustment("surcharge", cents(subtotal * random.choice((1, 2, 3)) / 100)))
    return adjustments


def _payment(sender: Sender, kind: str, random: Random) -> Payment:
    if kind == "receipt":
        return Payment.PAID
    if kind == "credit_note" or sender.layout in (*FORMS, "typewritten"):
        return Payment.OPEN
    if kind == "invoice" and random.random() < 0.07 + sender.country.chances["withholding"] / 5:
        return Payment.PART_PAID
    paid_share = {"hotel": 0.75, "energy": 0.03, "telecom": 0.03, "software": 0.4}.get(sender.trade.name, 0.12)
    if sender.habits.chance("paid", paid_share):
        return Payment.PAID
    is_debited = sender.habits.chance("debited", 0.5 if kind == "utility_bill" else 0.08)
    return Payment.DIRECT_DEBIT if is_debited else Payment.OPEN
