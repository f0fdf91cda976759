"""The line items of a document."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

from wukong_reader.synth.business.content.inventor import Inventor
from wukong_reader.synth.business.content.sender import FORMS, Sender
from wukong_reader.synth.business.content.sums import ZERO, TaxMode, cents

_COUNTS = {
    "single": (1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 5, 10, 12),
    "few": (1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4),
    "goods": (1, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 24, 25, 30, 48, 50, 100, 250),
    "time": (1, 1, 1, 1, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 20, 40, 0.5, 0.75, 1.5, 2.5, 3.25, 7.5, 12.5),
}
_LONG_SHARE = 0.07  # This share of the invoices have enough items for a second page.
_FORM_ROWS = 6


@dataclass(frozen=True)
class Item:
    """`discount` is a percentage, which `amount` has already lost. `places` are those of the currency."""

    description: str
    details: tuple[str, ...]
    code: str
    day: date
    quantity: Decimal
    unit: str
    unit_price: Decimal
    discount: Decimal
    rate: Decimal
    places: int

    @property
    def amount(self) -> Decimal:
        return cents(self.quantity * self.unit_price * (100 - self.discount) / 100, self.places)


def make_items(sender: Sender, inventor: Inventor, day: date) -> list[Item]:
    random = inventor.random
    goods = sender.lists[f"goods_{sender.trade.words or sender.trade.name}"]
    count = _count(sender, random)
    templates = random.sample(goods, count) if count <= len(goods) else random.choices(goods, k=count)
    if sender.trade.name in ("fuel", "energy"):
        # The first few of these goods are what the customer came for.
        templates = [random.choice(goods[:3]), *random.choices(goods[3:], k=count - 1)]
    days = sorted(day - timedelta(random.randrange(5 if sender.trade.name == "hotel" else 28)) for _ in templates)
    items = [_item(sender, inventor, template, when) for template, when in zip(templates, days, strict=True)]
    if count > 1 and sender.layout not in FORMS and random.random() < 0.14:
        items[-1] = _odd_item(sender, inventor, items[-1], items[0])
    return items


def has_discounts(sender: Sender) -> bool:
    is_plain = sender.layout in (*FORMS, "typewritten")
    return sender.trade.kind == "invoice" and not is_plain and sender.habits.chance("item discounts", 0.2)


def _count(sender: Sender, random: Random) -> int:
    most = sender.trade.most_items
    if sender.layout in ("chinese_form", "typewritten"):
        most = min(most, _FORM_ROWS)
    elif sender.trade.kind != "receipt" and random.random() < _LONG_SHARE:
        return random.randint(14, 42)
    return 1 + int(most * random.random() ** 1.9)


def _item(sender: Sender, inventor: Inventor, template: str, day: date) -> Item:
    random = inventor.random
    habits = sender.habits
    notation = sender.notation
    slots = {
        "month": notation.day(day, sender.lists["month_patterns"][0]),
        "year": str(day.year),
        "day": notation.day(day),
        "later": notation.day(day + timedelta(random.choice((6, 29, 30, 364)))),
    }
    # A good whose name ends in a unit, as in "Diesel [l]", is sold by measure.
    template, _, measure = template.removesuffix("]").partition(" [")
    description = inventor.expand(template, **slots)
    if not measure:
        description = _varied(sender, inventor, description, slots)
    detail_share = habits.pick("detail share", (0, 0, 0, 0.2, 0.5, 1))
    detail_count = random.choice((1, 1, 1, 2, 2, 3, 4)) if random.random() < detail_share else 0
    quantity, price = _measured(sender, measure, random) if measure else _counted(sender, random)
    rate = _rate(sender, random)
    if sender.layout == "chinese_form":
        # The form gives the price without tax, and so to many places.
        price = round(price * 100 / (100 + rate), habits.pick("price places", (2, 2, 4, 6, 8)))
    is_discounted = has_discounts(sender) and random.random() < 0.5
    units = "units_time" if sender.trade.quantities == "time" else "units_count"
    return Item(
        description=description.upper() if habits.chance("capital goods", _capital_share(sender)) else description,
        details=tuple(inventor.slot("details", **slots) for _ in range(detail_count)),
        code=inventor.expand(habits.pick("code pattern", sender.lists["item_codes"])),
        day=day,
        quantity=quantity,
        unit=measure or habits.favourite(f"unit {random.randrange(2)}", sender.lists[units]),
        unit_price=price,
        discount=Decimal(random.choice((2, 3, 5, 10, 10, 15, 20, 25, 30, 40, 50)) if is_discounted else 0),
        rate=rate,
        places=notation.places,
    )


def _varied(sender: Sender, inventor: Inventor, description: str, slots: dict[str, str]) -> str:
    """Real goods are endless, so a model must not be able to know a description by its words."""
    if inventor.random.random() < (0.55 if sender.trade.category not in ("travel", "utilities") else 0.85):
        return description
    if sender.trade.kind == "receipt":
        variants = "till_variants"
    else:
        variants = "goods_variants" if sender.trade.quantities == "goods" else "service_variants"
    return inventor.slot(variants, **slots).replace("*", description)


def _capital_share(sender: Sender) -> float:
    return 0.45 if sender.layout in ("receipt", "typewritten", "boxed_form") else 0.14


def _counted(sender: Sender, random: Random) -> tuple[Decimal, Decimal]:
    quantity = Decimal(str(random.choice(_COUNTS[sender.trade.quantities])))
    low, high = sender.trade.prices
    price = math.exp(random.uniform(math.log(low), math.log(high))) * sender.country.price_level
    if quantity > 9:
        price /= 4
    ending = sender.habits.pick("price ending", ("any", "any", "round", "round", "nines", "tenths"))
    if ending == "any" or price < 1:
        return quantity, cents(Decimal(price), sender.notation.places)
    if ending == "round" and price > 8:
        return quantity, cents(Decimal(f"{price:.2g}"))
    if ending == "nines":
        return quantity, int(price) + Decimal(random.choice(("0.99", "0.99", "0.95", "0.49", "0.90", "0.29")))
    return quantity, cents(Decimal(round(price, 1)))


def _measured(sender: Sender, measure: str, random: Random) -> tuple[Decimal, Decimal]:
    level = sender.country.price_level
    if sender.trade.kind == "utility_bill":
        return Decimal(random.randint(20, 2400)), round(Decimal(random.uniform(0.02, 0.4) * level), 4)
    if measure in ("kg", "lb"):
        return Decimal(random.randint(120, 2400)) / 1000, cents(Decimal(random.uniform(1, 18) * level))
    return Decimal(random.randint(500, 6500)) / 100, round(Decimal(random.uniform(1.1, 3.4) * level), 3)


def _rate(sender: Sender, random: Random) -> Decimal:
    if sender.tax_mode is TaxMode.NONE:
        return Decimal(0)
    # Half of the senders that could have two rates have all their goods at one.
    draw = sender.habits.share("one rate") if sender.habits.chance("has one rate", 0.5) else random.random()
    if len(sender.rates) == 1 or draw >= sender.trade.reduced_share:
        return sender.rates[0]
    return sender.rates[1] if draw < 0.88 * sender.trade.reduced_share else sender.rates[-1]


def _odd_item(sender: Sender, inventor: Inventor, item: Item, first: Item) -> Item:
    """Make a row that is free, a rebate or a fee."""
    single = replace(item, quantity=Decimal(1), discount=Decimal(0), details=(), rate=first.rate)
    choice = inventor.random.random()
    if choice < 0.2:
        return replace(single, unit_price=ZERO)
    if choice < 0.55:
        return replace(single, description=inventor.slot("discount"), unit_price=cents(-first.amount / 10))
    fee = Decimal(inventor.random.choice((25, 50, 100, 390, 495, 690, 1200))) / 100
    name = "shipping" if sender.trade.kind == "invoice" else "surcharge"
    return replace(single, description=inventor.slot(name), unit_price=cents(fee))
