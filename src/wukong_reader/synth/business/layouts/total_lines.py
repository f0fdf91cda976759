"""The lines from the subtotal to the balance, and which of their amounts are the net, the tax and the total."""

from decimal import Decimal

from wukong_reader.synth.business.content.sums import ZERO, TaxMode, cents
from wukong_reader.synth.business.layouts.writer import Pair, Writer, role_of
from wukong_reader.synth.business.paper.text import plain


def total_lines(writer: Writer, has_tax_table: bool) -> list[Pair]:
    """With `has_tax_table`, some senders leave the tax to that table."""
    habits = writer.habits
    sums = writer.bill.sums
    mode = writer.sender.tax_mode
    is_till = writer.bill.kind == "receipt"
    before = _subtotal_lines(writer)
    after: list[Pair] = []
    if mode is TaxMode.ADDED:
        is_summed = has_tax_table and habits.chance("tax only in table", 0.4)
        before += [line(writer, "tax_total", sums.tax, "tax")] if is_summed else _tax_lines(writer, "tax")
    elif mode is TaxMode.NONE:
        before += _tax_lines(writer, "tax") * habits.chance("zero tax", 0.3)
    elif not has_tax_table and not habits.chance("silent on tax", 0.08):
        net = [line(writer, "net", sums.net, "net")] * habits.chance("net of included", 0.55)
        if habits.chance("included tax first", 0.3):
            before += net + _tax_lines(writer, "tax")
        else:
            name = "tax" if habits.chance("plain tax key", 0.3) else "tax_included"
            after = habits.shuffled("included order", net + _tax_lines(writer, name))
    if sums.rounding or sums.tip:
        # The total is what was paid after rounding and with the tip, so the sum before them is a decoy.
        before += [line(writer, "total", sums.net + sums.tax, variant="before")] * habits.chance("total before", 0.55)
        before += [
            line(writer, name, amount) for name, amount in (("rounding", sums.rounding), ("tip", sums.tip)) if amount
        ]
    is_payable = writer.bill.due == sums.total and habits.chance("total is payable", 0.25)
    name = "till_total" if is_till else "payable" if is_payable else "total"
    total = writer.pair(name, writer.amount(sums.total, "total", _has_sign(writer, True)), is_strong=True)
    if habits.chance("currency in key", 0.08 if _has_sign(writer, True) else 0.35 if is_till else 0.65):
        total.key.extend(writer.fill(habits.pick("key currency", (" {code}", " {code}", " ({code})", " {sign}"))))
    return [*before, total, *after, *([] if is_till else _settlement(writer, is_payable))]


def as_boxes(writer: Writer, lines: list[Pair]) -> list[Pair]:
    """A printed row of boxes has one for the rate of tax, and others that this document has no use for."""
    habits = writer.habits
    taxes = writer.bill.sums.taxes
    has_rate_box = len(taxes) == 1 and habits.chance("rate box", 0.55)
    boxes = []
    for pair in lines:
        if has_rate_box and role_of(pair.value) == "tax":
            rate = writer.slots.rate(taxes[0].rate, habits.chance("percent in taxes", 0.75))
            boxes += [writer.pair("table_rate", rate), writer.pair("table_tax", pair.value)]
            has_rate_box = False
        else:
            boxes.append(pair)
    nothing = writer.amount(ZERO) * habits.chance("zero in boxes", 0.5)
    for name in habits.some("unused boxes", writer.lists["unused_boxes"], 0, 2):
        place = habits.pick(f"place of {name}", range(len(boxes)))
        boxes.insert(place, Pair(writer.cased(plain(name, "other_key")), nothing))
    return boxes


def line(writer: Writer, name: str, amount: Decimal, role: str = "other_amount", variant: str = "") -> Pair:
    return writer.pair(name, writer.amount(amount, role, _has_sign(writer, False)), variant)


def _subtotal_lines(writer: Writer) -> list[Pair]:
    """A subtotal is the net amount if only the tax is still to come."""
    habits = writer.habits
    sums = writer.bill.sums
    mode = writer.sender.tax_mode
    is_till = writer.bill.kind == "receipt"
    if sums.adjustments:
        lines = [line(writer, "subtotal", sums.subtotal)]
        for name, amount in sums.adjustments:
            lines.append(line(writer, name, abs(amount) if habits.chance("unsigned discount", 0.35) else amount))
        has_net = mode is TaxMode.ADDED and habits.chance("net after adjustments", 0.25 if is_till else 0.75)
        return lines + [line(writer, "net", sums.net, "net")] * has_net
    if not habits.chance("subtotal", 0.95 if mode is TaxMode.ADDED else 0.35):
        return []
    if mode is TaxMode.INCLUDED:
        return [line(writer, "subtotal", sums.subtotal)]
    is_subtotal = mode is TaxMode.NONE or is_till or writer.sender.has_habit("net_is_subtotal")
    lines = [line(writer, "subtotal" if is_subtotal else "net", sums.net, "net")]
    if habits.chance("zero lines", 0.12):
        lines += [
            line(writer, name, ZERO) for name in habits.some("zero names", ("discount", "shipping", "rounding"), 1, 2)
        ]
    return lines + [line(writer, "net", sums.net, "net")] * (is_subtotal and habits.chance("net twice", 0.12))


def _tax_lines(writer: Writer, name: str) -> list[Pair]:
    """Where several rates are printed, only their sum is the tax."""
    sums = writer.bill.sums
    is_single = len(sums.taxes) == 1
    has_sign = _has_sign(writer, False)
    total = line(writer, "tax_total", sums.tax, "tax")
    if not sums.is_split and writer.habits.chance("tax without rates", 0.18):
        return [total]
    lines = []
    role = "tax" if is_single else "other_amount"
    for tax in sums.taxes:
        base = writer.amount(tax.base, "net" if is_single or sums.is_split else "other_amount", has_sign)
        rate = writer.slots.rate(tax.rate)
        key = writer.key(name, role, given={"tax": plain(tax.name), "rate": rate, "base": base})
        if not is_single and "{rate}" not in writer.word(name):
            key += plain(" ") + rate
        lines.append(Pair(key, writer.amount(tax.amount, role, has_sign)))
    return lines + [total] * writer.habits.chance("tax sum", 0.06 if is_single else 0.45)


def _settlement(writer: Writer, is_payable: bool) -> list[Pair]:
    habits = writer.habits
    bill = writer.bill
    due = writer.amount(bill.due, "total" if bill.due == bill.sums.total else "other_amount", _has_sign(writer, True))
    balance = writer.pair("balance", due, is_strong=True)
    if bill.arrears:
        return [line(writer, "previous_balance", bill.arrears), balance]
    if bill.paid and (bill.due or habits.chance("shows payment", 0.7)):
        return [
            line(writer, "paid", -bill.paid if habits.chance("negative payment", 0.45) else bill.paid, "paid_amount"),
            balance,
        ]
    if not bill.paid and not is_payable and habits.chance("total twice", 0.25):
        if habits.chance("nothing paid", 0.45):
            return [line(writer, "paid", ZERO, "paid_amount"), balance]
        return [writer.pair("payable", due, is_strong=True)]
    notation = writer.sender.notation
    if not habits.chance("second currency", 0.3 if notation.is_foreign_currency else 0.015):
        return []
    converted = writer.amount(cents(bill.sums.total * Decimal(writer.random.uniform(0.6, 1.5))))
    return [writer.pair("converted", converted + plain(" USD" if notation.currency == "EUR" else " EUR"))]


def _has_sign(writer: Writer, is_total: bool) -> bool:
    sender = writer.sender
    if sender.layout == "receipt":
        return writer.habits.chance("sign on till", 0.42 if is_total else 0.25)
    if is_total and sender.notation.is_foreign_currency:
        return True
    return sender.has_habit("sign_in_cells") or writer.habits.chance("sign in totals", 0.7 if is_total else 0.45)
