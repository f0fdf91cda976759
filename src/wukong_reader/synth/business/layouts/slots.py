"""The values that a template can name, such as `{total}` or `{due_date}`, each with its role and its label."""

from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal

from wukong_reader.synth.business.content.bill import Bill
from wukong_reader.synth.business.content.inventor import Inventor
from wukong_reader.synth.business.content.languages import trades
from wukong_reader.synth.business.content.notation import places_of
from wukong_reader.synth.business.content.parties import company_name
from wukong_reader.synth.business.content.sender import Sender
from wukong_reader.synth.business.content.sums import ZERO, TaxMode, cents
from wukong_reader.synth.business.paper.text import Span, Text, plain
from wukong_reader.synth.business.roles import VALUE_ROLES

_NAME_LISTS = ("people", "providers", "programs", "carriers", "first", "last")


class Slots:
    """`absent` names the slots that this document cannot fill.

    A slot that is not listed here is made up by the `Inventor`. With a leading ~, the sender keeps it for good.
    """

    def __init__(self, sender: Sender, bill: Bill, inventor: Inventor) -> None:
        self._sender = sender
        self._bill = bill
        self._inventor = inventor
        self._random = inventor.random
        self._notation = sender.notation
        self._minutes = self._random.randrange(7 * 60, 23 * 60)
        # A till receipt is keyed under the name at its head, which is mostly the shop's and not its company's.
        is_shop = sender.layout == "receipt" and not sender.has_habit("legal_name_on_till")
        self.supplier_name = sender.party.name.brand if is_shop else sender.party.name.full
        self._makers = self._names_and_ids() | self._dates() | self._amounts()
        present = {
            "order": bill.order_number,
            "due_date": bill.due_day,
            "iban": sender.party.iban,
            "vat_id": sender.party.vat_id,
            "customer_vat_id": bill.customer.vat_id,
            "customer_iban": bill.customer.iban,
            "tax_amount": sender.tax_mode is not TaxMode.NONE,
        }
        self.absent = frozenset(name for name, value in present.items() if not value)

    def text(self, name: str, template: str = "") -> Text:
        if name in self.absent:
            return []
        if name in self._makers:
            return self._makers[name]()
        inventor = self._sender.inventor(template + name) if name[0] == "~" else self._inventor
        name = name.removeprefix("~")
        is_id = name[0] == "=" or name in ("phones", "references", "card_numbers")
        role = "other_name" if name in _NAME_LISTS else "other_id" * is_id
        return plain(inventor.slot(name, city=self._sender.party.city, days=str(self._bill.term_days)), role)

    def supplier(self, printed: str) -> Text:
        """Return the supplier's name in any of its forms."""
        is_label = printed.casefold() == self.supplier_name.casefold()
        return [Span(printed, "supplier" if is_label else "supplier_alias", printed)]

    def day(self, value: date, role: str = "other_date", pattern: str = "") -> Text:
        return [Span(self._notation.day(value, pattern), role, value.isoformat())]

    def amount(self, value: Decimal, role: str = "other_amount", has_sign: bool = False, places: int = 2) -> Text:
        """`has_sign` adds the currency's sign or code."""
        notation = self._notation
        places = max(places, places_of(value), notation.places if places else 0)
        is_whole = value == int(value) and self._sender.has_habit("whole_amounts")
        digits = notation.number(value, 0 if is_whole else places)
        label = f"{value:.{places}f}" if role in VALUE_ROLES else ""
        before, _, after = notation.money.partition("#") if has_sign else ("", "", "")
        if value < 0 and before and not before.endswith(" "):
            return [Span(notation.negative.replace("#", before + digits), role, label)]
        number = Span(notation.negative.replace("#", digits) if value < 0 else digits, role, label)
        return [*self._currency(before), number, *self._currency(after)]

    def rate(self, value: Decimal, has_mark: bool = True) -> Text:
        habits = self._sender.habits
        places = max(places_of(value), habits.pick("rate places", (0, 0, 0, 0, 1, 2, 2)))
        return plain(self._notation.number(value, places) + habits.pick("percent", ("%", "%", " %")) * has_mark)

    def _currency(self, sign: str) -> Text:
        return [Span(sign, "currency", self._notation.currency)] if sign else []

    def _names_and_ids(self) -> dict[str, Callable[[], Text]]:
        party = self._sender.party
        bill = self._bill
        customer = bill.customer
        return {
            "supplier": lambda: self.supplier(party.name.full),
            "brand": lambda: self.supplier(party.name.brand),
            "customer": lambda: [Span(customer.name.full, "customer", customer.name.full)],
            "number": lambda: [Span(bill.number, "invoice_number", bill.number)],
            "order": lambda: [Span(bill.order_number, "order_number", bill.order_number)],
            "iban": lambda: [Span(party.iban, "iban", party.iban.replace(" ", ""))],
            "vat_id": lambda: [Span(party.vat_id, "vat_id", "".join(filter(str.isalnum, party.vat_id)))],
            "customer_vat_id": lambda: plain(customer.vat_id, "other_id"),
            "customer_iban": lambda: plain(customer.iban, "other_id"),
            "customer_address": lambda: plain(", ".join(customer.address), "customer_address"),
            "address": lambda: plain(", ".join(party.address), "supplier_address"),
            "city": lambda: plain(party.city),
            "phone": lambda: plain(party.phone, "other_id"),
            "web": lambda: plain(party.web, "supplier_web"),
            "mail": lambda: plain(party.mail, "supplier_web"),
            "bank": lambda: plain(party.bank, "other_name"),
            "bic": lambda: plain(party.bic, "other_id"),
            "other_company": self._other_company,
            "tax": lambda: plain(self._sender.tax_name),
            "sign": lambda: self._currency(self._notation.sign),
            "code": lambda: self._currency(self._notation.currency),
        }

    def _dates(self) -> dict[str, Callable[[], Text]]:
        bill = self._bill
        random = self._random
        month_start = (bill.day - timedelta(20)).replace(day=1)
        return {
            "date": lambda: self.day(bill.day, "date"),
            "date_again": lambda: self.day(bill.day, "date", self._notation.second_date_pattern),
            "due_date": lambda: self.day(bill.due_day or bill.day, "due_date"),
            "same_day": lambda: self.day(bill.day),
            "past": lambda: self.day(bill.day - timedelta(random.choice((0, 0, 1, 2, 3, 5, 8, 13, 21, 34)))),
            "soon": lambda: self.day(bill.day + timedelta(random.randint(3, 9))),
            "future": lambda: self.day(bill.day + timedelta(random.choice((28, 31, 62, 92, 365)))),
            "arrival": lambda: self.day(bill.items[0].day - timedelta(1)),
            "start": lambda: self.day(month_start),
            "end": lambda: self.day((month_start + timedelta(32)).replace(day=1) - timedelta(1)),
            "timestamp": lambda: plain(f"{bill.day}T{self._minutes // 60:02}:{self._minutes % 60:02}:00", "other_date"),
            "days": lambda: plain(str(bill.term_days)),
            "time": lambda: self._time(self._minutes),
            "earlier": lambda: self._time(self._minutes - random.randint(10, 300)),
        }

    def _amounts(self) -> dict[str, Callable[[], Text]]:
        bill = self._bill
        total = bill.sums.total
        random = self._random
        capital = Decimal(self._sender.habits.pick("capital", (1000, 5000, 7500, 10000, 38000, 120000, 2500000)))
        return {
            "total": lambda: self.amount(total, "total", True),
            "tax_amount": lambda: self.amount(bill.sums.tax, "tax", True),
            "due": lambda: self.amount(bill.due, "total" if bill.due == total else "other_amount", True),
            "paid_sum": lambda: self.amount(bill.paid, "paid_amount", True),
            "bare_total": lambda: self.amount(total, "total"),
            "bare_tax": lambda: self.amount(bill.sums.tax, "tax"),
            "items_sum": lambda: self.amount(bill.sums.subtotal),
            "zero": lambda: self.amount(ZERO),
            "discounted": lambda: self.amount(cents(total * Decimal("0.98")), has_sign=True),
            "saving": lambda: self.amount(total - cents(total * Decimal("0.98")), has_sign=True),
            "charge": lambda: self.amount(cents(Decimal(random.random() ** 3 * 6))),
            "other_sum": lambda: self.amount(cents(abs(total) * Decimal(random.uniform(0.1, 2.5)))),
            "part": lambda: self.amount(cents(abs(total) * random.randint(5, 45) / 100), has_sign=True),
            "fee": lambda: self.amount(Decimal(random.choice((5, 10, 15, 25, 40, 100, 500))), has_sign=True),
            "capital": lambda: self.amount(capital, has_sign=True, places=0),
        }

    def _other_company(self) -> Text:
        inventor = self._sender.inventor("other company")
        trade = inventor.random.choice([trade for trade in trades() if trade.kind == "invoice"])
        return plain(company_name(inventor, trade, self._sender.party.city).full, "other_name")

    def _time(self, minutes: int) -> Text:
        hour, minute = divmod(minutes, 60)
        seconds = f":{minutes * 7 % 60:02}" if self._sender.habits.chance("seconds", 0.45) else ""
        if self._sender.has_habit("twelve_hours"):
            return plain(f"{(hour - 1) % 12 + 1}:{minute:02}{seconds} {'AM' if hour < 12 else 'PM'}")
        return plain(f"{hour:02}:{minute:02}{seconds}")
