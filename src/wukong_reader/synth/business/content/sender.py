"""A sender, and all that stays the same from one of its documents to the next."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from wukong_reader.synth.business.content.habits import Habits
from wukong_reader.synth.business.content.inventor import Inventor
from wukong_reader.synth.business.content.languages import Country, Lists, Trade, countries, trades, wording
from wukong_reader.synth.business.content.notation import Notation, make_notation
from wukong_reader.synth.business.content.parties import Party, make_company
from wukong_reader.synth.business.content.sums import TaxMode

KINDS = {"invoice": 55, "credit_note": 5, "hotel_bill": 5, "utility_bill": 7, "receipt": 28}
FORMS = ("boxed_form", "chinese_form")  # The law fixes these layouts.

_ABROAD_SHARE = 0.1  # This share of the senders of English invoices are in a country with another language.
_BILINGUAL_SHARE = 0.06
_TRADE_WORDING_SHARE = 0.55


@dataclass(frozen=True)
class Sender:
    """`rates` has the standard rate of tax first. `second_lists` is the wording that a bilingual sender adds."""

    habits: Habits
    country: Country
    language: str
    lists: Lists
    second_lists: Lists | None
    trade: Trade
    layout: str
    party: Party
    notation: Notation
    tax_mode: TaxMode
    tax_name: str
    rates: tuple[Decimal, ...]

    def has_habit(self, name: str) -> bool:
        """Decide a habit whose share depends on the country."""
        return self.habits.chance(name, self.country.chances[name])

    def inventor(self, name: str) -> Inventor:
        """Return an inventor that makes up the same things for each of the sender's documents."""
        return Inventor(self.country, self.lists, self.habits.random(name))


def make_sender(habits: Habits, languages: Sequence[str], kinds: Sequence[str]) -> Sender:
    trade = _trade(habits, kinds)
    country = _country(habits, "country", languages, trade)
    language = country.language
    lists = country.lists
    if language == "en" and trade.kind != "receipt" and habits.chance("abroad", _ABROAD_SHARE):
        country = _country(habits, "country abroad", ("de", "fr", "es", "it", "nl", "pl", "sv"), trade)
        lists = {**wording("en"), **country.local, "tax_names": ("VAT",)}
    lists = _with_trade_wording(habits, lists, trade)
    layout = _layout(habits, country, trade, is_abroad=language != country.language)
    is_bilingual = language != "en" and layout not in FORMS and habits.chance("bilingual", _BILINGUAL_SHARE)
    rates = habits.favourite("rates", lists["rates"])
    return Sender(
        habits=habits,
        country=country,
        language=language,
        lists=lists,
        second_lists=wording("en") if is_bilingual else None,
        trade=trade,
        layout=layout,
        party=make_company(Inventor(country, lists, habits.random("party")), trade),
        notation=make_notation(habits, country, language, lists, layout),
        tax_mode=_tax_mode(habits, country, trade, layout),
        tax_name=habits.favourite("tax name", lists["tax_names"]),
        rates=tuple(Decimal(rate) for rate in rates.split()),
    )


def _trade(habits: Habits, kinds: Sequence[str]) -> Trade:
    weights: dict[str, float] = {}
    for kind, share in KINDS.items():
        if kind in kinds:
            # Credit notes come from the senders of invoices.
            issued = "invoice" if kind == "credit_note" else kind
            weights[issued] = weights.get(issued, 0) + share
    chosen = habits.weighted("kind", weights)
    shares = {index: trade.share for index, trade in enumerate(trades()) if trade.kind == chosen}
    return trades()[habits.weighted("trade", shares)]


def _country(habits: Habits, name: str, languages: Sequence[str], trade: Trade) -> Country:
    shares = {
        index: country.share
        for index, country in enumerate(countries())
        if country.language in languages and (country.has_tills or trade.kind != "receipt")
    }
    return countries()[habits.weighted(name, shares)]


def _with_trade_wording(habits: Habits, lists: Lists, trade: Trade) -> Lists:
    """Many senders of a trade or a kind use its own list, such as `hotel.total`, in place of the general one."""
    chosen = dict(lists)
    for full_name, entries in lists.items():
        owner, _, name = full_name.rpartition(".")
        if owner in (trade.name, trade.kind) and habits.chance(full_name, _TRADE_WORDING_SHARE):
            chosen[name] = entries
    return chosen


def _layout(habits: Habits, country: Country, trade: Trade, is_abroad: bool) -> str:
    if trade.kind == "receipt":
        return "receipt"
    weights = dict(country.layouts)
    if is_abroad or trade.kind != "invoice":
        weights.pop("boxed_form", None)
        weights.pop("typewritten", None)
    return habits.weighted("layout", weights)


def _tax_mode(habits: Habits, country: Country, trade: Trade, layout: str) -> TaxMode:
    chances = country.chances
    if layout in FORMS:
        return TaxMode.ON_GROSS if country.code == "BR" else TaxMode.ADDED
    if layout == "typewritten":
        return TaxMode.ADDED if habits.chance("taxed", 0.2) else TaxMode.NONE
    if habits.chance("tax-free", chances["tax_free_till" if layout == "receipt" else "tax_free"]):
        return TaxMode.NONE
    included = chances["tax_included"] * {"invoice": 0.14, "utility_bill": 0.35}.get(trade.kind, 1)
    return TaxMode.INCLUDED if habits.chance("tax included", included) else TaxMode.ADDED
