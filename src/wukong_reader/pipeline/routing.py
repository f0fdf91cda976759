"""Sending a document to the model of its type. Each model's gate says whether the first page is like its own."""

from collections.abc import Sequence
from dataclasses import replace

from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.page import Document, Page
from wukong_reader.pipeline.decide import decide
from wukong_reader.pipeline.document_types import DocumentType, Likeness
from wukong_reader.pipeline.titles import Kind, kind_of_page
from wukong_reader.results import Reason, Result

UNKNOWN_TYPE = "unknown_type"
UNCERTAIN_TYPE = "uncertain_type"
MIN_XML_FIELDS = 3  # A model of any kind of document may have a date and a total.
MIN_LEAD = 0.05  # The likeliest type is in doubt unless its nearest training page is this much nearer than another's.


def read_routed(document: Document, types: Sequence[DocumentType], doubts: Sequence[Reason] = ()) -> Result:
    """Read a document with the model of its type. A bill that no model knows goes to one that is for invoices."""
    page = next((page for page in document.pages if page.words), document.pages[0])
    kind = Kind.INVOICE if document.e_invoice else kind_of_page(page)
    # The page that is drawn for an XML file says nothing of its sender.
    found = [] if document.is_only_xml else _likenesses(page, kind, types)
    if found:
        best, likeness = found[0]
        rivals = [other for other, rival in found[1:] if not _leads(likeness, rival)]
        return read_as(document, best, [*doubts, *_doubts_of_type(page, rivals)])
    if document.e_invoice:
        best = max(types, key=lambda one: one.e_invoice_fields)
        is_of_use = best.is_for_invoices or best.e_invoice_fields >= MIN_XML_FIELDS
        return read_as(document, best if is_of_use else None, doubts)
    general = next((one for one in types if one.takes_any_bill), None)
    if general and kind is not Kind.OTHER:
        result = read_as(document, general, doubts)
        if kind is not Kind.UNTITLED or all(found.score >= found.threshold for found in result.familiarity.values()):
            return result
    for_invoices = [one for one in types if one.is_for_invoices] if kind is Kind.INVOICE else []
    if not for_invoices:
        return read_as(document, None, doubts)
    return read_as(document, for_invoices[0], [*doubts, *_doubts_of_type(page, for_invoices[1:])])


def read_as(document: Document, document_type: DocumentType | None, doubts: Sequence[Reason] = ()) -> Result:
    """Read a document as this type. With None, it gets no values and goes to review."""
    if document_type:
        return replace(document_type.pipeline.read(document, doubts), type=document_type.name, is_routed=True)
    reason = Reason(UNKNOWN_TYPE, document.pages[0].number, "it is like none of the models' documents")
    result = Result(file=document.file, pages=document.pages, reasons=[*doubts, reason], is_routed=True)
    return decide(Prediction(result, {}), None)


def _likenesses(page: Page, kind: Kind, types: Sequence[DocumentType]) -> list[tuple[DocumentType, Likeness]]:
    """Return the types that the page may be of, with the likeliest first.

    A model of varied documents has a wide gate, which gives a high p-value to others' pages too. So the nearest
    training page decides, where the gates have the same features.
    """
    found = []
    for one in types:
        likeness = None if one.takes_any_bill else one.likeness(one.evidence(page))
        if likeness and (one.knows_sender(page) or (one.suits(kind) and one.knows_words(page))):
            found.append((one, likeness))
    if all(likeness.similarity is not None for _, likeness in found):
        return sorted(found, key=lambda pair: -(pair[1].similarity or 0))
    return sorted(found, key=lambda pair: -pair[1].p_value)


def _doubts_of_type(page: Page, rivals: Sequence[DocumentType]) -> list[Reason]:
    names = " or ".join(str(rival.name) for rival in rivals)
    return [Reason(UNCERTAIN_TYPE, page.number, f"it may also be of the type {names}")] if rivals else []


def _leads(best: Likeness, rival: Likeness) -> bool:
    return (
        best.similarity is not None and rival.similarity is not None and best.similarity - rival.similarity >= MIN_LEAD
    )
