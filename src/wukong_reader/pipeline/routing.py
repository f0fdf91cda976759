"""Sending a document to the model of its type. Each model's gate says whether the first page is like its own."""

from collections.abc import Sequence
from dataclasses import replace

from wukong_reader.networks.engine.predictor import Prediction
from wukong_reader.page import Document, Page
from wukong_reader.pipeline.decide import decide
from wukong_reader.pipeline.document_types import DocumentType, Likeness
from wukong_reader.pipeline.titles import names_a_bill
from wukong_reader.results import Reason, Result

UNKNOWN_TYPE = "unknown_type"
UNCERTAIN_TYPE = "uncertain_type"
MIN_XML_FIELDS = 3  # A model of any kind of document may have a date and a total.
MIN_LEAD = 0.05  # The likeliest type is in doubt unless its nearest training page is this much nearer than another's.


def read_routed(document: Document, types: Sequence[DocumentType], doubts: Sequence[Reason] = ()) -> Result:
    """Read a document with the model of its type. One that takes any bill gets only what no other knows."""
    page = next((page for page in document.pages if page.words), document.pages[0])
    # The page that is drawn for an XML file says nothing of its sender.
    found = [] if document.is_only_xml else _likenesses(page, [one for one in types if not one.takes_any_bill])
    if found:
        best, likeness = found[0]
        if rivals := [str(other.name) for other, rival in found[1:] if not _leads(likeness, rival)]:
            doubts = [*doubts, Reason(UNCERTAIN_TYPE, page.number, f"it is also like {' and '.join(rivals)}")]
        return read_as(document, best, doubts)
    if document.e_invoice:
        best = max(types, key=lambda one: one.e_invoice_fields)
        return read_as(document, best if best.e_invoice_fields >= MIN_XML_FIELDS else None, doubts)
    general = next((one for one in types if one.takes_any_bill), None)
    if general and names_a_bill(page):
        result = read_as(document, general, doubts)
        if all(found.score >= found.threshold for found in result.familiarity.values()):
            return result
    return read_as(document, None, doubts)


def read_as(document: Document, document_type: DocumentType | None, doubts: Sequence[Reason] = ()) -> Result:
    """Read a document as this type. With None, it gets no values and goes to review."""
    if document_type:
        return replace(document_type.pipeline.read(document, doubts), type=document_type.name, is_routed=True)
    reason = Reason(UNKNOWN_TYPE, document.pages[0].number, "it is like none of the models' documents")
    result = Result(file=document.file, pages=document.pages, reasons=[*doubts, reason], is_routed=True)
    return decide(Prediction(result, {}), None)


def _likenesses(page: Page, types: Sequence[DocumentType]) -> list[tuple[DocumentType, Likeness]]:
    """Return the types that the page may be of, with the likeliest first.

    A model of varied documents has a wide gate, which gives a high p-value to others' pages too. So the nearest
    training page decides, where the gates have the same features.
    """
    found = [(one, likeness) for one in types if (likeness := one.likeness(one.evidence(page)))]
    if all(likeness.similarity is not None for _, likeness in found):
        return sorted(found, key=lambda pair: -(pair[1].similarity or 0))
    return sorted(found, key=lambda pair: -pair[1].p_value)


def _leads(best: Likeness, rival: Likeness) -> bool:
    return (
        best.similarity is not None and rival.similarity is not None and best.similarity - rival.similarity >= MIN_LEAD
    )
