"""The words by which business documents name themselves, in the languages that are most often met."""

import re
from enum import Enum, auto
from statistics import median

from wukong_reader.page import Page
from wukong_reader.page.geometry import union
from wukong_reader.pipeline.text_rows import Line, is_mostly_prose, rows_of

MAX_TITLE_WORDS = 8
TILL_ROLL = 30  # Its text is narrower than this many word heights, and a sheet's is wider.
LARGER_TITLE = 1.3  # A bill names its order too, so another kind's name counts only if it is this much larger.

_BILLS = (
    r"invoice|receipt|bill(?= *(?:no\b|number|#|$))|(?:credit|debit) (?:note|memo)|"
    r"\w*rechnung|quittung|gutschrift|\w*beleg|kassenbon|facture|"
    r"avoir|reçu|quittance|note d.honoraires|factura|recibo|boleta|fatt?ura|ricevuta|scontrino|nota fiscal|"
    r"nota d[ei] cr[eé]dito|\w*factuur|creditnota|\w*faktura|rachunek|paragon|kvitto|kvittering|lasku|kuitti|számla|"
    r"factură|račun|sąskaita|rēķins|arve|daňový doklad|τιμολόγιο|сч[её]т|фактура|рахунок|hóa đơn|faktur|فاتورة|חשבונית"
)
_UNSPACED_BILLS = r"发 ?票|發 ?票|收 ?据|收 ?據|账 ?单|請 ?求 ?書|領 ?収 ?[書証]|계산서|영수증|청구서|ใบกำกับภาษี|ใบแจ้งหนี้"
_OTHERS = (
    r"agreement|contract|order|quote|quotation|offer|statement|reminder|delivery note|certificate|\w*vertrag|"
    r"\w*vereinbarung|bestellung|auftrag\w*|angebot|mahnung|lieferschein|contrat|commande|devis|contrat[ot]o?|pedido|"
    r"ordine|overeenkomst|offerte|umowa|договор"
)
_UNSPACED_OTHERS = r"合 ?同|协 ?议|订 ?单|契 ?約 ?書|注 ?文 ?書|見 ?積 ?書"

_BILL = re.compile(rf"\b(?:{_BILLS})\b|{_UNSPACED_BILLS}", re.IGNORECASE)
ANY_KIND = re.compile(rf"\b(?:{_BILLS}|{_OTHERS})\b|{_UNSPACED_BILLS}|{_UNSPACED_OTHERS}", re.IGNORECASE)
# These are searched for in the names of types and fields, which may be plurals or compounds.
_INVOICE_STEM = r"(?:invoice|rechnung|(?<!manu)factu|fatt?ur|faktur|发票|發票|請求書)"
INVOICES = re.compile(_INVOICE_STEM, re.IGNORECASE)
INVOICE_NUMBER = re.compile(rf"{_INVOICE_STEM}\w{{0,3}}?[\W_]*(?:num\w*|no|nr|id|#|号码?)\W*$", re.IGNORECASE)
RECEIPTS = re.compile(r"receipt|quittung|kassenbon|reçu|recibo|ricevuta|scontrino|kvitt|收据", re.IGNORECASE)


class Kind(Enum):
    """A credit note counts as an invoice."""

    INVOICE = auto()
    RECEIPT = auto()
    UNTITLED = auto()
    OTHER = auto()


def is_short(line: Line) -> bool:
    return len(line.text.split()) <= MAX_TITLE_WORDS * (2 if line.text.isupper() else 1)


def kind_of_page(page: Page) -> Kind:
    """Return what a first page is, by its largest title, its width and its prose."""
    page = page.upright()
    rows = rows_of(page)
    titles = [line for row in rows for line in row if is_short(line) and ANY_KIND.search(line.text)]
    bill = max((line for line in titles if _BILL.search(line.text)), key=lambda line: line.height, default=None)
    if bill and bill.height * LARGER_TITLE >= max(line.height for line in titles):
        is_receipt = RECEIPTS.search(bill.text) and not INVOICES.search(bill.text)
        return Kind.RECEIPT if is_receipt or _is_till_roll(page) else Kind.INVOICE
    if not page.words or is_mostly_prose(rows):
        return Kind.OTHER
    # A till receipt may have no title, but the number of an order.
    return Kind.OTHER if titles and not _is_till_roll(page) else Kind.UNTITLED


def _is_till_roll(page: Page) -> bool:
    left, _, right, _ = union(word.box for word in page.words)
    return right - left < TILL_ROLL * median(word.box[3] - word.box[1] for word in page.words)
