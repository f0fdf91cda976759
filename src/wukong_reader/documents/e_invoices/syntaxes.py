"""Where each syntax keeps the business terms of EN 16931, and how its files are recognised.

The paths have no namespaces. A term's paths are in the order of preference.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wukong_reader.system.memory_file import File

Paths = Mapping[str, tuple[str, ...]]

_HEAD_BYTES = 2**16  # A licence may come before the first element.
_NAMESPACE = re.compile(
    rb"""xmlns(?::[\w.-]+)?\s*=\s*["']urn:(?:
        oasis:names:specification:ubl:schema:xsd:(?:Invoice|CreditNote)-2
        | un:unece:uncefact:data:standard:CrossIndustryInvoice:\d+
        | ferd:CrossIndustryDocument:invoice:1p0
    )["']""",
    re.VERBOSE,
)


class Syntax(NamedTuple):
    """`line` leads to each invoice line, and the paths of `cells` start there."""

    name: str
    type_code: str
    fields: Paths
    line: str
    cells: Paths


def _ubl(document: str, quantity: str) -> Syntax:
    seller = "AccountingSupplierParty/Party"
    buyer = "AccountingCustomerParty/Party"
    fields = {
        "invoice_number": ("ID",),  # BT-1
        "date": ("IssueDate",),  # BT-2
        "currency": ("DocumentCurrencyCode",),  # BT-5
        "due_date": ("DueDate", "PaymentMeans/PaymentDueDate"),  # BT-9
        "order_number": ("OrderReference/ID",),  # BT-13
        "payment_terms": ("PaymentTerms/Note",),  # BT-20
        "supplier": (f"{seller}/PartyLegalEntity/RegistrationName", f"{seller}/PartyName/Name"),  # BT-27, BT-28
        "vat_id": (f"{seller}/PartyTaxScheme/TaxScheme[ID='VAT']/../CompanyID",),  # BT-31
        "customer": (f"{buyer}/PartyLegalEntity/RegistrationName", f"{buyer}/PartyName/Name"),  # BT-44, BT-45
        "iban": ("PaymentMeans/PayeeFinancialAccount/ID",),  # BT-84
        "net": ("LegalMonetaryTotal/TaxExclusiveAmount",),  # BT-109
        "tax": ("TaxTotal/TaxAmount",),  # BT-110
        "total": ("LegalMonetaryTotal/TaxInclusiveAmount",),  # BT-112
        "amount_due": ("LegalMonetaryTotal/PayableAmount",),  # BT-115
        "tax_parts": ("TaxTotal/TaxSubtotal/TaxAmount",),  # BT-117
    }
    cells = {
        "quantity": (quantity,),  # BT-129
        "amount": ("LineExtensionAmount",),  # BT-131
        "unit_price": ("Price/PriceAmount", "Price/AllowanceCharge/BaseAmount"),  # BT-146, BT-148
        "base_quantity": ("Price/BaseQuantity",),  # BT-149
        "description": ("Item/Name", "Item/Description"),  # BT-153, BT-154
    }
    return Syntax("UBL", f"{document}TypeCode", fields, f"{document}Line", cells)


def _cii(name: str, *, document: str, transaction: str, header: str, line: str, sums: str, line_sums: str) -> Syntax:
    """ZUGFeRD 1 has the structure of CII D16B under other names."""
    agreement = f"{transaction}/{header}Agreement"
    settlement = f"{transaction}/{header}Settlement"
    seller = f"{agreement}/SellerTradeParty"
    buyer = f"{agreement}/BuyerTradeParty"
    order = f"{agreement}/BuyerOrderReferencedDocument"
    net_price = f"{line}Agreement/NetPriceProductTradePrice"
    fields = {
        "invoice_number": (f"{document}/ID",),
        "date": (f"{document}/IssueDateTime/DateTimeString",),
        "currency": (f"{settlement}/InvoiceCurrencyCode",),
        "due_date": (f"{settlement}/SpecifiedTradePaymentTerms/DueDateDateTime/DateTimeString",),
        "order_number": (f"{order}/IssuerAssignedID", f"{order}/ID"),
        "payment_terms": (f"{settlement}/SpecifiedTradePaymentTerms/Description",),
        "supplier": (f"{seller}/Name", f"{seller}/SpecifiedLegalOrganization/TradingBusinessName"),
        "vat_id": (f"{seller}/SpecifiedTaxRegistration/ID[@schemeID='VA']",),
        "customer": (f"{buyer}/Name", f"{buyer}/SpecifiedLegalOrganization/TradingBusinessName"),
        "iban": (f"{settlement}/SpecifiedTradeSettlementPaymentMeans/PayeePartyCreditorFinancialAccount/IBANID",),
        "net": (f"{settlement}/{sums}/TaxBasisTotalAmount",),
        "tax": (f"{settlement}/{sums}/TaxTotalAmount",),
        "total": (f"{settlement}/{sums}/GrandTotalAmount",),
        "amount_due": (f"{settlement}/{sums}/DuePayableAmount",),
        "tax_parts": (f"{settlement}/ApplicableTradeTax/CalculatedAmount",),
    }
    cells = {
        "quantity": (f"{line}Delivery/BilledQuantity",),
        "amount": (f"{line}Settlement/{line_sums}/LineTotalAmount",),
        "unit_price": (f"{net_price}/ChargeAmount", f"{line}Agreement/GrossPriceProductTradePrice/ChargeAmount"),
        "base_quantity": (f"{net_price}/BasisQuantity",),
        "description": ("SpecifiedTradeProduct/Name", "SpecifiedTradeProduct/Description"),
    }
    return Syntax(name, f"{document}/TypeCode", fields, f"{transaction}/IncludedSupplyChainTradeLineItem", cells)


# The key is the name of the invoice's outermost element.
SYNTAXES = {
    "Invoice": _ubl("Invoice", "InvoicedQuantity"),
    "CreditNote": _ubl("CreditNote", "CreditedQuantity"),
    "CrossIndustryInvoice": _cii(
        "CII",
        document="ExchangedDocument",
        transaction="SupplyChainTradeTransaction",
        header="ApplicableHeaderTrade",
        line="SpecifiedLineTrade",
        sums="SpecifiedTradeSettlementHeaderMonetarySummation",
        line_sums="SpecifiedTradeSettlementLineMonetarySummation",
    ),
    "CrossIndustryDocument": _cii(
        "ZUGFeRD 1",
        document="HeaderExchangedDocument",
        transaction="SpecifiedSupplyChainTradeTransaction",
        header="ApplicableSupplyChainTrade",
        line="SpecifiedSupplyChainTrade",
        sums="SpecifiedTradeSettlementMonetarySummation",
        line_sums="SpecifiedTradeSettlementMonetarySummation",
    ),
}


def is_e_invoice(file: File) -> bool:
    """Return whether the file starts like one. A damaged one counts, so that reading it can say why."""
    with file.open("rb") as stream:
        # Without byte-order marks and zero bytes, ASCII looks the same in every Unicode encoding.
        head = stream.read(_HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return head.startswith(b"<") and bool(_NAMESPACE.search(head))
