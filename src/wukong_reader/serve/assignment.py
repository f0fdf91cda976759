"""Reading stored pages again in a worker, as the document and the type that they have been assigned to."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple

from wukong_reader.extraction.several_documents import SEVERAL_DOCUMENTS
from wukong_reader.page import Document
from wukong_reader.pipeline.jobs import Finish, ReadJob, unchanged
from wukong_reader.results import Reason, Result
from wukong_reader.store.numbering import as_own_file


class Assignment(NamedTuple):
    """How to read a stored document's pages: as this `type`, unless it `finds_type`.

    Of the `reasons` of an earlier reading, the doubts about its pages and its type go on holding, but for what a
    person has `changed`.
    """

    type: str | None = None
    finds_type: bool = False
    reasons: Sequence[Reason] = ()
    changed: Literal["type", "pages"] | None = None


def predict_again(assignment: Assignment, job: ReadJob, document: Document, finish: Finish) -> Any:
    """Read stored pages, which have their numbers in the file, as one document."""
    from wukong_reader.extraction.accepting import withheld

    def predict(own: Result) -> Result:
        unread = Document(file=own.file, pages=own.pages)
        doubts = own.reasons if assignment.changed != "pages" else _further_starts(assignment, job, unread)
        result = _as_assigned(assignment, job, unread)
        if not doubts:
            return result
        codes = {doubt.code for doubt in doubts}
        others = [reason for reason in result.reasons if reason.code not in codes]
        return withheld(replace(result, reasons=[*doubts, *others]))

    lasting = _lasting_doubts(assignment, job)
    return finish(as_own_file(Result(file=document.file, pages=document.pages, reasons=lasting), predict))


def _lasting_doubts(assignment: Assignment, job: ReadJob) -> list[Reason]:
    """Return those that only the whole file or the other models can give, so that reading again would lose them."""
    from wukong_reader.pipeline.routing import UNCERTAIN_TYPE
    from wukong_reader.pipeline.splitting import UNCERTAIN_SPLIT

    codes = [UNCERTAIN_SPLIT]
    if job.model.types:
        codes.append(SEVERAL_DOCUMENTS)
    if assignment.changed is None:
        codes.append(UNCERTAIN_TYPE)
    return [reason for reason in assignment.reasons if reason.code in codes]


def _further_starts(assignment: Assignment, job: ReadJob, document: Document) -> list[Reason]:
    """A person may have cut only the first document off a batch, and a model notices only those of its own type."""
    if not (job.model.types and any(reason.code == SEVERAL_DOCUMENTS for reason in assignment.reasons)):
        return []
    return [reason for reason in job.predict(document, unchanged).reasons if reason.code == SEVERAL_DOCUMENTS]


def _as_assigned(assignment: Assignment, job: ReadJob, document: Document) -> Result:
    from wukong_reader.pipeline.routing import read_as

    if not job.model.types:
        return job.predict(document, unchanged)
    if assignment.type is None and not assignment.finds_type:
        return read_as(document, None)
    return job.predict_pages(document, [page.number for page in document.pages], assignment.type, unchanged)
