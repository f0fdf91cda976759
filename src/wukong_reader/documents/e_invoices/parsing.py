"""Reading the values of an e-invoice from its XML."""

import re
from collections.abc import Iterator
from decimal import Decimal
from xml.etree.ElementTree import Element

from wukong_reader.documents.e_invoices.syntaxes import SYNTAXES, Paths, Syntax
from wukong_reader.documents.ocr.formats.syntax import as_input_errors, load_xml
from wukong_reader.errors import InputError
from wukong_reader.page.e_invoice import SIGNED_TERMS, EInvoice, Terms, negated
from wukong_reader.system import limits
from wukong_reader.system.memory_file import File, MemoryFile

# EN 16931 takes these codes of UNTDID 1001 for credit notes. A self-billed invoice, 389, is none.
_CREDIT_NOTES = frozenset({"81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "502", "503", "532"})
# The profile EXTENDED has lines that only sum up or describe other lines.
_UNBILLED_LINES = ("GROUP", "INFORMATION")
_NO_ORDER = "NA"  # UBL demands an order number beside the seller's own reference, and this stands for none.
_MAX_KEPT_TEXT = 100  # characters; a longer text is a note or an attachment, and no value

_DECIMAL = re.compile(r"[+-]?(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})")
_DATE = re.compile(r"([0-9]{4})-?([0-9]{2})-?([0-9]{2})(?:Z|[+-][0-9]{2}:[0-9]{2})?")
_IBAN_START = re.compile(r"[A-Z]{2}[0-9]{2}")
_MONEY_TERMS = SIGNED_TERMS | {"unit_price"}


def read_e_invoice(file: File) -> EInvoice:
    """Any failure is an `InputError`."""
    root = _invoice_element(file)
    syntax = SYNTAXES[root.tag]
    lines = root.findall(syntax.line)
    limits.check_count(file, "the e-invoice", len(lines), "lines", limits.MAX_INVOICE_LINES)
    fields = _fields(file, root, syntax)
    if "invoice_number" not in fields and "total" not in fields:
        raise InputError(file, f"is not a valid {syntax.name} invoice: it has neither a number nor a total")
    rows = [row for line in lines if (row := _row(file, line, syntax))]
    is_credit_note = root.tag == "CreditNote" or root.findtext(syntax.type_code) in _CREDIT_NOTES
    is_negative = any(total.startswith("-") for total in fields.get("total", ()))
    if is_credit_note and not is_negative:
        fields = _with_signs_turned(fields)
        rows = [_with_signs_turned(row) for row in rows]
    for line in lines:
        line.clear()
    texts = {element.text for element in root.iter() if element.text and len(element.text) <= _MAX_KEPT_TEXT}
    return EInvoice(syntax.name, fields, rows, sorted(texts), is_credit_note, is_credit_note and is_negative)


def _invoice_element(file: File) -> Element:
    """The invoice may lie in an envelope, as it does when it comes through Peppol."""
    limits.check_file_size(file, limits.MAX_XML_BYTES)
    with as_input_errors(file, "XML"):
        content = file.read_bytes().lstrip()
        limits.check_count(file, "the XML", content.count(b"<"), "tags", limits.MAX_XML_TAGS)
        root = load_xml(MemoryFile(content))
    for element in root.iter():
        element.text = (element.text or "").strip()
    invoices = [root] if root.tag in SYNTAXES else [element for element in root.iter() if element.tag in SYNTAXES]
    if not invoices:
        raise InputError(file, "holds no UBL or CII invoice")
    if len(invoices) > 1:
        raise InputError(file, f"holds {len(invoices)} invoices; save each as a file of its own")
    return invoices[0]


def _fields(file: File, root: Element, syntax: Syntax) -> Terms:
    currency = root.findtext(syntax.fields["currency"][0])
    fields = _terms(file, root, syntax.fields, currency)
    # UBL has one element for an IBAN and for any other account number.
    fields["iban"] = [account for account in fields["iban"] if _IBAN_START.match(account)]
    fields["order_number"] = [number for number in fields["order_number"] if number != _NO_ORDER]
    return {term: values for term, values in fields.items() if values}


def _row(file: File, line: Element, syntax: Syntax) -> Terms:
    if line.findtext("AssociatedDocumentLineDocument/LineStatusReasonCode") in _UNBILLED_LINES:
        return {}
    cells = _terms(file, line, syntax.cells)
    base_quantities = cells.pop("base_quantity")
    prices = cells["unit_price"]
    of_one = _price_of_one(prices[0], base_quantities[0]) if prices and base_quantities else None
    if of_one and of_one not in prices:
        prices.insert(0, of_one)
    return {term: values for term, values in cells.items() if values}


def _price_of_one(price: str, base_quantity: str) -> str | None:
    """A price may be that of a hundred pieces."""
    if not _DECIMAL.fullmatch(price) or not _DECIMAL.fullmatch(base_quantity) or not Decimal(base_quantity):
        return None
    return _plain_decimal(f"{Decimal(price) / Decimal(base_quantity):.10f}", min_decimals=2)


def _terms(file: File, parent: Element, paths: Paths, currency: str | None = None) -> dict[str, list[str]]:
    terms = {}
    for term, of_term in paths.items():
        values = []
        for text in _texts(parent, of_term, currency):
            limits.check_count(file, f"its {term}", len(text), "characters", limits.MAX_XML_VALUE_CHARACTERS)
            values.append(_normal_form(term, text))
        # Two rates may come to the same tax.
        terms[term] = values if term == "tax_parts" else list(dict.fromkeys(values))
        limits.check_count(file, f"its {term}", len(terms[term]), "values", limits.MAX_XML_TERM_VALUES)
    return terms


def _texts(parent: Element, paths: tuple[str, ...], currency: str | None) -> Iterator[str]:
    """The tax may be stated again in the currency of the seller's accounts (BT-111), which is left out."""
    for path in paths:
        for element in parent.iterfind(path):
            if element.text and (not currency or element.get("currencyID", currency) == currency):
                yield " ".join(element.text.split())


def _normal_form(term: str, text: str) -> str:
    """A date or a number in no valid form stays as it is, so that a person can see it."""
    if term in ("date", "due_date") and (date := _DATE.fullmatch(text)):
        return "-".join(date.groups())
    if term in _MONEY_TERMS and _DECIMAL.fullmatch(text):
        return _plain_decimal(text, min_decimals=2)
    if term == "quantity" and _DECIMAL.fullmatch(text):
        return _plain_decimal(text, min_decimals=0)
    if term in ("iban", "vat_id"):
        return "".join(filter(str.isalnum, text)).upper() or text
    return text


def _plain_decimal(text: str, min_decimals: int) -> str:
    whole, _, fraction = text.lstrip("+-").partition(".")
    fraction = fraction.rstrip("0").ljust(min_decimals, "0")
    size = f"{whole.lstrip('0') or 0}.{fraction}".removesuffix(".")
    return negated(size) if text.startswith("-") else size


def _with_signs_turned(terms: Terms) -> Terms:
    return {
        term: [negated(value) if term in SIGNED_TERMS and _DECIMAL.fullmatch(value) else value for value in values]
        for term, values in terms.items()
    }
