"""One bill with known values, written by hand in each syntax and as a page."""

import io

import pypdfium2 as pdfium
from reportlab.pdfgen.canvas import Canvas

FIELDS = {
    "supplier": "Tischlerei Brandl GmbH",
    "customer": "Hotel Seeblick KG",
    "invoice_number": "2024-0317",
    "order_number": "PO-88412",
    "date": "2024-03-04",
    "due_date": "2024-03-18",
    "net": "250.00",
    "tax": "47.50",
    "total": "297.50",
    "currency": "EUR",
    "iban": "DE89370400440532013000",
    "vat_id": "DE136695976",
}
ITEMS = [["Regalböden Eiche", "4", "35.00", "140.00"], ["Montage vor Ort", "2", "55.00", "110.00"]]

UBL_LINE = """<a:InvoiceLine><b:ID>9</b:ID><b:InvoicedQuantity unitCode="C62">{1}.000</b:InvoicedQuantity>
<b:LineExtensionAmount currencyID="EUR">{3}</b:LineExtensionAmount><a:Item><b:Name>{0}</b:Name></a:Item>
<a:Price><b:PriceAmount currencyID="EUR">{2}</b:PriceAmount></a:Price></a:InvoiceLine>"""
# Each has what must not be taken for a value: a tax in another currency, a prepayment, and other parties' ids.
_UBL = """<?xml version="1.0" encoding="UTF-8"?>
<Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
 xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
 xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
<b:ID>2024-0317</b:ID><b:IssueDate>2024-03-04</b:IssueDate><b:DueDate>2024-03-18+01:00</b:DueDate>
<b:InvoiceTypeCode>380</b:InvoiceTypeCode><b:DocumentCurrencyCode>EUR</b:DocumentCurrencyCode>
<a:OrderReference><b:ID>PO-88412</b:ID></a:OrderReference>
<a:AccountingSupplierParty><a:Party><a:PartyName><b:Name>Holzwurm</b:Name></a:PartyName>
 <a:PartyTaxScheme><b:CompanyID>153/201/00417</b:CompanyID><a:TaxScheme><b:ID>FC</b:ID></a:TaxScheme></a:PartyTaxScheme>
 <a:PartyTaxScheme><b:CompanyID>DE136695976</b:CompanyID><a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme></a:PartyTaxScheme>
 <a:PartyLegalEntity><b:RegistrationName>Tischlerei
   Brandl GmbH</b:RegistrationName></a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
<a:AccountingCustomerParty><a:Party>
 <a:PartyTaxScheme><b:CompanyID>ATU13585627</b:CompanyID><a:TaxScheme><b:ID>VAT</b:ID></a:TaxScheme></a:PartyTaxScheme>
 <a:PartyLegalEntity><b:RegistrationName>Hotel Seeblick KG</b:RegistrationName></a:PartyLegalEntity>
</a:Party></a:AccountingCustomerParty>
<a:PaymentMeans><a:PayeeFinancialAccount><b:ID>0532013000</b:ID></a:PayeeFinancialAccount></a:PaymentMeans>
<a:PaymentMeans><a:PayeeFinancialAccount><b:ID>DE89 3704 0044 0532 0130 00</b:ID></a:PayeeFinancialAccount>
</a:PaymentMeans>
<a:TaxTotal><b:TaxAmount currencyID="SEK">533.10</b:TaxAmount></a:TaxTotal>
<a:TaxTotal><b:TaxAmount currencyID="EUR">47.5</b:TaxAmount></a:TaxTotal>
<a:LegalMonetaryTotal><b:TaxExclusiveAmount currencyID="EUR">250</b:TaxExclusiveAmount>
 <b:TaxInclusiveAmount currencyID="EUR">297.50</b:TaxInclusiveAmount>
 <b:PayableAmount currencyID="EUR">197.50</b:PayableAmount></a:LegalMonetaryTotal>
{lines}</Invoice>"""
_CII_LINE = """<a:IncludedSupplyChainTradeLineItem><a:SpecifiedTradeProduct><a:Name>{0}</a:Name>
</a:SpecifiedTradeProduct><a:SpecifiedLineTradeAgreement><a:NetPriceProductTradePrice>
<a:ChargeAmount>{2}00</a:ChargeAmount></a:NetPriceProductTradePrice></a:SpecifiedLineTradeAgreement>
<a:SpecifiedLineTradeDelivery><a:BilledQuantity>{1}</a:BilledQuantity></a:SpecifiedLineTradeDelivery>
<a:SpecifiedLineTradeSettlement><a:SpecifiedTradeSettlementLineMonetarySummation>
<a:LineTotalAmount>{3}</a:LineTotalAmount></a:SpecifiedTradeSettlementLineMonetarySummation>
</a:SpecifiedLineTradeSettlement></a:IncludedSupplyChainTradeLineItem>"""
_CII = """<?xml version="1.0" encoding="UTF-8"?>
<r:CrossIndustryInvoice xmlns:r="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100"
 xmlns:a="urn:un:unece:uncefact:data:standard:ReusableAggregateBusinessInformationEntity:100"
 xmlns:u="urn:un:unece:uncefact:data:standard:UnqualifiedDataType:100">
<r:ExchangedDocument><a:ID>2024-0317</a:ID><a:TypeCode>380</a:TypeCode>
 <a:IssueDateTime><u:DateTimeString format="102">20240304</u:DateTimeString></a:IssueDateTime></r:ExchangedDocument>
<r:SupplyChainTradeTransaction>{lines}
<a:ApplicableHeaderTradeAgreement><a:SellerTradeParty><a:Name>Tischlerei Brandl GmbH</a:Name>
 <a:SpecifiedTaxRegistration><a:ID schemeID="FC">153/201/00417</a:ID></a:SpecifiedTaxRegistration>
 <a:SpecifiedTaxRegistration><a:ID schemeID="VA">DE136695976</a:ID></a:SpecifiedTaxRegistration></a:SellerTradeParty>
 <a:BuyerTradeParty><a:Name>Hotel Seeblick KG</a:Name></a:BuyerTradeParty>
 <a:BuyerOrderReferencedDocument><a:IssuerAssignedID>PO-88412</a:IssuerAssignedID></a:BuyerOrderReferencedDocument>
</a:ApplicableHeaderTradeAgreement>
<a:ApplicableHeaderTradeSettlement><a:InvoiceCurrencyCode>EUR</a:InvoiceCurrencyCode>
 <a:SpecifiedTradeSettlementPaymentMeans>
 <a:PayerPartyDebtorFinancialAccount><a:IBANID>GB82WEST12345698765432</a:IBANID></a:PayerPartyDebtorFinancialAccount>
 <a:PayeePartyCreditorFinancialAccount><a:IBANID>DE89370400440532013000</a:IBANID></a:PayeePartyCreditorFinancialAccount>
 </a:SpecifiedTradeSettlementPaymentMeans>
 <a:ApplicableTradeTax><a:CalculatedAmount>26.60</a:CalculatedAmount></a:ApplicableTradeTax>
 <a:ApplicableTradeTax><a:CalculatedAmount>20.90</a:CalculatedAmount></a:ApplicableTradeTax>
 <a:SpecifiedTradePaymentTerms><a:DueDateDateTime><u:DateTimeString format="102">20240318</u:DateTimeString>
 </a:DueDateDateTime></a:SpecifiedTradePaymentTerms>
 <a:SpecifiedTradeSettlementHeaderMonetarySummation><a:TaxBasisTotalAmount>250.00</a:TaxBasisTotalAmount>
 <a:TaxTotalAmount currencyID="SEK">533.10</a:TaxTotalAmount><a:TaxTotalAmount currencyID="EUR">47.50</a:TaxTotalAmount>
 <a:GrandTotalAmount>297.50</a:GrandTotalAmount><a:DuePayableAmount>197.50</a:DuePayableAmount>
 </a:SpecifiedTradeSettlementHeaderMonetarySummation>
</a:ApplicableHeaderTradeSettlement></r:SupplyChainTradeTransaction></r:CrossIndustryInvoice>"""

PAGE = [
    *(("Tischlerei Brandl GmbH", 40, 30), ("Am Anger 4, 94032 Passau", 40, 44), ("Hotel Seeblick KG", 40, 120)),
    *(("Uferweg 9", 40, 134), ("83209 Prien", 40, 148), ("Rechnungsnummer: 2024-0317", 360, 120)),
    *(("Bestellnummer: PO-88412", 360, 134), ("Datum: 04.03.2024", 360, 148), ("Rechnung", 40, 200)),
    *(("Bezeichnung", 40, 240), ("Menge", 320, 240), ("Preis", 410, 240), ("Betrag", 510, 240)),
    *(("Regalböden Eiche", 40, 260), ("4", 344, 260), ("35,00", 410, 260), ("140,00", 510, 260)),
    *(("Montage vor Ort", 40, 278), ("2", 344, 278), ("55,00", 410, 278), ("110,00", 510, 278)),
    *(("Nettobetrag", 360, 320), ("250,00 €", 502, 320), ("MwSt. 19 %", 360, 336), ("47,50 €", 507, 336)),
    *(("Gesamtbetrag", 360, 352), ("297,50 €", 502, 352), ("Zahlbar bis 18.03.2024 ohne Abzug.", 40, 400)),
    *(("IBAN DE89 3704 0044 0532 0130 00", 40, 740), ("USt-IdNr. DE136695976", 360, 740)),
]


def ubl(items=ITEMS):
    return _UBL.format(lines="".join(UBL_LINE.format(*row) for row in items))


def cii(items=ITEMS):
    return _CII.format(lines="".join(_CII_LINE.format(*row) for row in items))


def changed(text, *old_and_new):
    for old, new in zip(old_and_new[::2], old_and_new[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def ubl_credit_note():
    due = "<b:DueDate>2024-03-18+01:00</b:DueDate>"
    means = "<a:PaymentMeans><b:PaymentDueDate>2024-03-18</b:PaymentDueDate></a:PaymentMeans>"
    return changed(ubl(), "InvoicedQuantity", "CreditedQuantity", "Invoice", "CreditNote", ">380<", ">381<", due, means)


def hybrid(attachments, page=PAGE):
    """A PDF of the page. `attachments` is the XML of a Factur-X, or has the text of each file by its name."""
    drawn = io.BytesIO()
    canvas = Canvas(drawn, (595, 842))
    canvas.setFont("Helvetica", 10)
    for text, left, top in page:
        canvas.drawString(left, 832 - top, text)
    canvas.save()
    document = pdfium.PdfDocument(drawn.getvalue())
    for name, text in ({"factur-x.xml": attachments} if isinstance(attachments, str) else attachments).items():
        document.new_attachment(name).set_data(text.encode())
    saved = io.BytesIO()
    document.save(saved)
    document.close()
    return saved.getvalue()
