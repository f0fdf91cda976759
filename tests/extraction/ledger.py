"""Small bills, and the row that a bookkeeper would key for each. It has every kind of column."""

import json
from datetime import date, timedelta
from random import Random

from stdnum import iban
from stdnum.iso7064 import mod_11_10

from tests.extraction.samples import page_of
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import pages_json

# Each is the name as it is printed, as the ledger spells it, and its currency as printed and as keyed.
SUPPLIERS = [
    ("MÜLLER & SOHN GMBH", "Mueller and Sohn", "€", "EUR"),
    ("Harbour Timber Co., Ltd.", "Harbour Timber", "£", "GBP"),
    ("NORTHWIND TRADERS", "northWind Traders", "CHF", "CHF"),
    ("Blue Finch Supplies Inc.", "Blue Finch Supplies", "€", "EUR"),
]
GOODS = {"meals": ["soup", "salad", "noodles"], "travel": ["ticket", "parking", "ferry"], "office": ["toner", "paper"]}
SIGNERS = ["Alder", "Birch", "Cedar", "Elm", "Hazel", "Larch", "Maple", "Rowan", "Spruce", "Willow"]
TERMS = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}


def account(random):
    digits = f"{random.randrange(10**17, 10**18)}"
    return f"DE{iban.calc_check_digits(f'DE00{digits}')}{digits}"


def vat_id(random):
    digits = str(random.randrange(10**7, 10**8))
    return f"DE{digits}{mod_11_10.calc_check_digit(digits)}"


def bill(seed, supplier=None, years=None, tax_error=0, printed_iban=None):
    random = Random(seed)
    printed, ledger, sign, currency = supplier or SUPPLIERS[seed % len(SUPPLIERS)]
    own = Random(ledger)
    own_iban = account(own)
    own_vat_id = vat_id(own)
    issued = date(2024, 1, 1) + timedelta(random.randrange(300))
    due = issued + timedelta(random.randrange(5, 60))
    category = random.choice(list(GOODS))
    rows = [(random.choice(GOODS[category]), random.randrange(10, 400)) for _ in range(2)]
    rows.append(("deposit", random.randrange(10, 400)))
    random.shuffle(rows)
    net = sum(amount for _, amount in rows)
    tax = net // 5
    is_urgent = random.random() < 0.5
    years = years or random.randint(1, 5)
    signers = random.sample(SIGNERS, random.randint(1, 3))
    spaced_iban = iban.format(printed_iban or own_iban)
    lines = [(printed, 40, 20), (f"VAT ID {own_vat_id[:2]} {own_vat_id[2:]}", 40, 40), (f"IBAN {spaced_iban}", 40, 60)]
    lines += [(f"Dated {issued:%d %B %Y}", 380, 20), (f"Due {due:%d %B %Y}", 380, 40)]
    lines += [(f"Urgent {'☑' if is_urgent else '☐'}", 40, 90), (f"Insured {random.choice('☑☐')}", 200, 90)]
    for index, (what, amount) in enumerate(rows):
        lines += [(what, 40, 130 + 20 * index), (f"{amount}.00", 500, 130 + 20 * index)]
    lines += [("Net", 380, 210), (f"{net}.00", 500, 210), ("Tax", 380, 230), (f"{tax + tax_error}.00", 500, 230)]
    lines += [
        ("Total", 380, 250),
        (f"{sign} {net + tax}.00", 480, 250),
        ("Levy 7.5", 40, 210),
        (f"{net % 9 + 1}.25", 140, 210),
    ]
    lines.append((f"The warranty lasts {TERMS[years]} ({years}) year{'s' * (years > 1)} from today", 40, 290))
    lines += [(f"Signed by {name} Works", 40, 330 + 20 * index) for index, name in enumerate(signers)]
    keyed = {
        "supplier": ledger,
        "vat_id": own_vat_id,
        "iban": own_iban,
        "date": issued.isoformat(),
        "due": due.isoformat(),
        "net": f"{net}.00",
        "tax": f"{tax}.00",
        "total": f"{net + tax}.00",
        "currency": currency,
        "category": category,
        "urgent": "yes" if is_urgent else "no",
        "warranty": f"{years} year{'s' * (years > 1)}",
        "signers": "; ".join(f"{name} Works" for name in signers),
    }
    items = [
        {"what": what, "account": "1360" if what == "deposit" else "6800", "amount": f"{amount}.00"}
        for what, amount in rows
    ]
    tables = {"items": list(map(as_labels, items))}
    return Document(file=f"{seed}.json", pages=[page_of(*lines)], fields=as_labels(keyed), tables=tables)


def as_labels(texts):
    return {name: FieldValue(text=text) for name, text in texts.items()}


def write_pages(folder, documents):
    folder.mkdir(parents=True, exist_ok=True)
    for document in documents:
        (folder / document.file).write_text(json.dumps(pages_json(document)), encoding="utf-8")
