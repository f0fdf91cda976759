"""How a sender writes numbers, money and dates."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from babel.dates import format_date

from wukong_reader.synth.business.content.habits import Habits
from wukong_reader.synth.business.content.languages import Country, Lists

_FOREIGN_SHARE = 0.06
_RARE_CURRENCIES = ("CHF", "AED", "DKK", "NOK", "CZK", "SEK", "PLN", "CAD", "AUD", "HKD", "SGD")
_FOREIGN_CURRENCIES = {"USD": 5, "EUR": 4, "GBP": 1} | dict.fromkeys(_RARE_CURRENCIES, 0.2)
_IN_THOUSANDTHS = ("BHD", "KWD", "OMR")
_ORDINALS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


@dataclass(frozen=True)
class Notation:
    """`sample` shows the marks, as in "1.234,56". In `money` and `negative`, # stands for the digits.

    The patterns of dates are Babel's, with ° for an English ordinal's ending.
    """

    currency: str
    is_foreign_currency: bool
    sample: str
    money: str
    negative: str
    date_pattern: str
    second_date_pattern: str
    date_locale: str
    has_capital_months: bool

    @property
    def sign(self) -> str:
        return self.money.replace("#", "").strip()

    @property
    def places(self) -> int:
        return 3 if self.currency in _IN_THOUSANDTHS else 2

    def number(self, value: Decimal, places: int) -> str:
        """Write a number without its sign."""
        whole, _, fraction = f"{abs(value):.{places}f}".partition(".")
        separator = "" if self.sample[1].isdigit() else self.sample[1]
        is_indian = self.sample.count(",") == 2
        groups = r"(?<=\d)(?=(\d\d)*\d{3}$)" if is_indian else r"(?<=\d)(?=(\d{3})+$)"
        grouped = re.sub(groups, separator, whole) if len(whole) > 3 else whole
        return grouped + self.sample[-3] + fraction if fraction else grouped

    def day(self, value: date, pattern: str = "") -> str:
        text = format_date(value, pattern or self.date_pattern, locale=self.date_locale)
        text = text.replace("°", _ORDINALS.get(value.day, "th"))
        return text.upper() if self.has_capital_months else text


def places_of(value: Decimal) -> int:
    """Return how many decimal places the number needs."""
    return len(f"{value.normalize():f}".partition(".")[2])


def make_notation(habits: Habits, country: Country, language: str, lists: Lists, layout: str) -> Notation:
    is_abroad = language != country.language
    may_be_foreign = layout not in ("chinese_form", "boxed_form", "typewritten")
    foreign_share = may_be_foreign * (0.5 if is_abroad else _FOREIGN_SHARE)
    currency = country.currency
    if layout != "receipt" and habits.chance("foreign currency", foreign_share * 0.6):
        currency = habits.weighted("currency", _FOREIGN_CURRENCIES)
    is_foreign_currency = currency != country.currency
    money = lists[f"money_{currency}"] if is_foreign_currency else lists["money"]
    samples = lists["foreign_numbers" if habits.chance("foreign numbers", foreign_share * 1.5) else "numbers"]
    patterns = lists["till_dates" if layout == "receipt" else "dates"]
    if habits.chance("foreign dates", foreign_share):
        patterns = lists["foreign_dates"]
    if is_abroad:
        # A pattern with quoted words is in the country's own language.
        patterns = tuple(pattern for pattern in patterns if "'" not in pattern)
    date_pattern = habits.favourite("date pattern", patterns)
    has_two_patterns = habits.chance("two date patterns", 0.3)
    return Notation(
        currency=currency,
        is_foreign_currency=is_foreign_currency,
        sample=habits.favourite("number sample", samples),
        money=habits.favourite("money", money),
        negative=habits.favourite("negative", lists["negatives"]),
        date_pattern=date_pattern,
        second_date_pattern=habits.pick("second date pattern", patterns) if has_two_patterns else date_pattern,
        date_locale=country.locale if country.locale.startswith(language) else "en",
        has_capital_months=habits.chance("capital months", 0.12),
    )
