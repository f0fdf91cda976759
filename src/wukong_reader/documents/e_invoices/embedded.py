"""The XML inside a ZUGFeRD or Factur-X PDF."""

from dataclasses import replace

from wukong_reader.documents.e_invoices.parsing import read_e_invoice
from wukong_reader.documents.e_invoices.syntaxes import is_e_invoice
from wukong_reader.documents.pdf.pages import attachment, attachment_names
from wukong_reader.errors import InputError
from wukong_reader.page import Page, PageWarning
from wukong_reader.page.e_invoice import EInvoice
from wukong_reader.system import limits
from wukong_reader.system.memory_file import File

STANDARD_NAMES = frozenset({"factur-x.xml", "zugferd-invoice.xml", "xrechnung.xml"})
_MAX_TRIED = 10  # XML files under other names


def with_embedded_invoice(first_page: Page, pdf: File) -> Page:
    """Return the page with the PDF's e-invoice, if it has one, or with a warning if that cannot be read."""
    try:
        return replace(first_page, e_invoice=_embedded_invoice(pdf))
    except InputError as error:
        message = f"only the pages were read, and not the XML inside the PDF ({error.file}: {error.cause})"
        return replace(first_page, warnings=(*first_page.warnings, PageWarning("unreadable_xml", message)))


def _embedded_invoice(pdf: File) -> EInvoice | None:
    names = [name.lower() for name in attachment_names(pdf)]
    standard = [index for index, name in enumerate(names) if name in STANDARD_NAMES]
    others = [index for index, name in enumerate(names) if name.endswith(".xml")]
    invoices = []
    for index in (standard or others)[:_MAX_TRIED]:
        xml = attachment(pdf, index, limits.MAX_XML_BYTES)
        if standard or is_e_invoice(xml):
            invoices.append(read_e_invoice(xml))
            if invoices[-1].fields != invoices[0].fields:
                raise InputError(xml, "is a second e-invoice, with other values")
    return invoices[0] if invoices else None
