"""A person's correction of where a file's documents start, and of their types."""

import asyncio
from collections.abc import Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PositiveInt

from wukong_reader.errors import SettingsError
from wukong_reader.page import Page
from wukong_reader.results import Reason
from wukong_reader.serve.assignment import Assignment
from wukong_reader.serve.errors import RefusalError
from wukong_reader.serve.inbox import Inbox, review_of
from wukong_reader.store.changes import Read
from wukong_reader.store.parts import FileDocument
from wukong_reader.system.limits import MAX_PAGES


class WantedDocument(BaseModel):
    """`pages` are numbers in the file. A `type` of null means none, and one that is left out is found."""

    model_config = ConfigDict(extra="forbid")

    pages: Annotated[list[PositiveInt], Field(min_length=1, max_length=MAX_PAGES)]
    type: str | None = None

    @property
    def finds_type(self) -> bool:
        return "type" not in self.model_fields_set

    def is_met_by(self, document: FileDocument) -> bool:
        return sorted(self.pages) == document.page_numbers and (self.finds_type or self.type == document.type)


class Cut(BaseModel):
    """The `documents` replace those that have their pages now, whose `revisions` go by their ids, as fetched.

    One that stays as it is keeps its id and its values. No check of a person's is dropped without `discard_checks`.
    """

    model_config = ConfigDict(extra="forbid")

    documents: Annotated[list[WantedDocument], Field(min_length=1, max_length=MAX_PAGES)]
    revisions: dict[int, int]
    discard_checks: bool = False


async def apply_cut(inbox: Inbox, id: int, cut: Cut, person: str | None) -> list[FileDocument]:
    """Cut the file of a document again, and return all its documents. Nothing changes until all are read."""
    store = inbox.store
    present = await asyncio.to_thread(store.parts.beside, id)
    if not present[0].pages:
        raise RefusalError(409, f"document {id} has not been read")
    _check_pages(cut, present)
    wanted = [one for one in cut.documents if not any(map(one.is_met_by, present))]
    if not wanted:
        return present
    wanted.sort(key=lambda one: min(one.pages))
    _check_types(wanted, inbox.types, present[0].name)
    old = _replaced(cut, wanted, present)
    served = inbox.served
    reads = await _read(inbox, wanted, old)
    after = []

    def make_room() -> list[int]:
        """Somebody may have changed the documents while the new ones were read."""
        still = _replaced(cut, wanted, store.parts.beside(old[0].id))
        after.extend(store.parts.replace(still, [sorted(one.pages) for one in wanted], person))
        return after

    await asyncio.to_thread(inbox.recorder.record_new, make_room, reads, served)
    await asyncio.to_thread(inbox.note_change)
    return await asyncio.to_thread(store.parts.beside, after[0])


def _check_pages(cut: Cut, present: Sequence[FileDocument]) -> None:
    known = {number for document in present for number in document.page_numbers}
    named = set()
    for number in (number for wanted in cut.documents for number in wanted.pages):
        if number not in known:
            raise SettingsError(f"{present[0].name}: none of its documents has a page {number}")
        if number in named:
            raise SettingsError(f"{present[0].name}: page {number} is named twice")
        named.add(number)


def _check_types(wanted: Sequence[WantedDocument], types: Sequence[str], name: str) -> None:
    for document in wanted:
        if document.type is not None and document.type not in types:
            known = f"the types are {', '.join(types)}" if types else "only a folder of models has types"
            raise SettingsError(f"{name}: the type {document.type!r} is unknown; {known}")


def _replaced(cut: Cut, wanted: Sequence[WantedDocument], present: Sequence[FileDocument]) -> list[FileDocument]:
    """Return the documents that would go, if neither a page nor anybody's work would be lost unawares."""
    named = {number for document in wanted for number in document.pages}
    old = [document for document in present if not named.isdisjoint(document.page_numbers)]
    held = {number for document in old for number in document.page_numbers}
    # The server's own rereading changes a revision too, but loses nothing.
    changed = [
        one for one in old if one.id not in cut.revisions or (one.is_checked and cut.revisions[one.id] != one.revision)
    ]
    if changed or named - held:
        raise RefusalError(409, f"{present[0].name}: someone else has changed its documents; fetch them again")
    if left_out := held - named:
        raise SettingsError(f"{present[0].name}: page {min(left_out)} would be in no document")
    checked = [str(document.id) for document in old if document.is_checked]
    if checked and not cut.discard_checks:
        lost = f"what was checked in document {', '.join(checked)} would be lost"
        raise RefusalError(409, f"{present[0].name}: {lost}; give discard_checks to go on")
    return old


async def _read(inbox: Inbox, wanted: Sequence[WantedDocument], old: Sequence[FileDocument]) -> list[Read]:
    """The words are the stored ones, so no OCR is run again."""
    pages: dict[int, Page] = {}
    reasons: dict[int, Sequence[Reason]] = {}
    questions: list[str] = []
    for document in old:
        review = review_of(await asyncio.to_thread(inbox.store.fetch, document.id, with_pages=True))
        pages |= {page.number: page for page in review.result.pages}
        reasons |= dict.fromkeys(document.page_numbers, review.result.reasons)
        questions += review.found_answers
    reads = []
    for one in wanted:
        numbers = sorted(one.pages)
        has_same_pages = any(document.page_numbers == numbers for document in old)
        assignment = Assignment(one.type, one.finds_type, reasons[numbers[-1]], "type" if has_same_pages else "pages")
        reads.append(await inbox.read_pages([pages[number] for number in numbers], old[0], assignment, questions))
    return reads
