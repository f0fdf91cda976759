"""A store with the models that are served: its documents are read, and corrected."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wukong_reader.errors import InputError
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Page
from wukong_reader.pipeline.jobs import ReadJob
from wukong_reader.results import Result
from wukong_reader.serve import jobs
from wukong_reader.serve.assignment import Assignment
from wukong_reader.serve.corrections import CorrectionParser
from wukong_reader.serve.errors import RefusalError
from wukong_reader.serve.handout import Handout
from wukong_reader.serve.lessons import MAX_PAGES, Lessons, lessons_key
from wukong_reader.serve.lookups import readable_lookups
from wukong_reader.serve.recording import Recorder
from wukong_reader.serve.served_models import Served, ServedModels, registered
from wukong_reader.serve.workers import Workers
from wukong_reader.store.changes import Read
from wukong_reader.store.documents import StaleRevisionError, Store, Unread
from wukong_reader.store.records import Correction, ModelRecord, Summary
from wukong_reader.store.review import Review
from wukong_reader.store.rows import NoSuchDocumentError, StoredDocument

log = logging.getLogger(__name__)


class Inbox:
    """`models` are one that is given alone, or one for each type. `questions` are asked of every document.

    `audit` is the share that is drawn to be checked in full.
    """

    def __init__(
        self,
        store: Store,
        workers: Workers,
        models: ModelRecord | Sequence[ModelRecord],
        questions: Sequence[str],
        audit: float,
    ) -> None:
        self.store = store
        self.workers = workers
        self.served = registered(store.models, [models] if isinstance(models, ModelRecord) else models)
        self.types = [type for type in self.served if type]
        self.takes_questions = task_class(self.model.task).takes_questions
        self.recorder = Recorder(store, audit)
        self.lessons = Lessons(store)
        self.handout = Handout(store, partial(self.reread, for_holder=True))
        self.on_checked: Callable[[], None] = lambda: None  # Any thread calls it when the finished documents change.
        self._questions = questions

    @property
    def model(self) -> ModelRecord:
        """The model that is served, or the first in a folder of them."""
        return next(iter(self.served.values())).record

    def read_with(self, job: ReadJob, served: Served, accepts: bool) -> None:
        """Take another version of a model."""
        type = served.record.type
        self.workers.job = job
        self.workers.stopped = self.workers.stopped - {type} if accepts else self.workers.stopped | {type}
        self.served = {**self.served, type: served}  # A reading in progress keeps the mapping that it began with.

    async def take(self, unread: Unread) -> None:
        """Read a queued file, and store its documents. A bad one raises an `InputError`."""
        served = self.served
        reads = [await self._taught(read, unread.name, served) for read in await self._read(unread)]
        await asyncio.to_thread(self.record, unread.id, *reads, questions=unread.questions, served=served)

    async def _read(self, unread: Unread) -> list[Read]:
        """A question model that has been asked nothing only finds the words, so that it can be asked later."""
        questions = self._all_questions(unread.questions)
        if self.takes_questions and not questions:
            return await self.workers.load(unread.path, unread.name, unread.ocr)
        return await self.workers.read_all(unread.path, unread.name, unread.ocr, questions, jobs.for_store)

    async def read_pages(
        self, pages: Sequence[Page], of_file: Summary, assignment: Assignment, questions: Sequence[str] = ()
    ) -> Read:
        """Read stored pages as one document. They are in the same file as the document `of_file`."""
        served = self.served
        questions = self._all_questions(questions)
        if self.takes_questions and not questions:
            return await asyncio.to_thread(jobs.for_store, Result(file=of_file.name, pages=pages))
        path = await asyncio.to_thread(self.store.file, of_file.id)
        read = await self.workers.read_again(pages, path, of_file.name, questions, assignment)
        return await self._taught(read, of_file.name, served)

    def _all_questions(self, further: Sequence[str]) -> list[str]:
        return list(dict.fromkeys([*self._questions, *further])) if self.takes_questions else []

    async def _taught(self, read: Read, name: str, served: ServedModels) -> Read:
        model = served[read.type].record
        if not model.has_values or read.page_count > MAX_PAGES:
            return read
        teachers = (await asyncio.to_thread(self.lessons.teachers)).like(read.signature, model)
        if checked := await asyncio.to_thread(self.lessons.checked, teachers):
            try:
                read = await self.workers.teach(read, name, checked, model)
            except InputError as error:  # The model's own reading is still good.
                log.warning("%s: is read without what was checked in other documents: %s", name, error.cause)
        return read._replace(lessons=lessons_key(teachers))

    def record(self, id: int, *reads: Read, questions: Sequence[str] = (), served: ServedModels | None = None) -> None:
        """Store the documents of a queued file, which was asked these `questions`."""

        def make_room() -> list[int]:
            if not self.store.awaits_reading(id, questions):
                return []
            return self.store.parts.divide(id, [read.page_numbers for read in reads])

        self.recorder.record_new(make_room, reads, served or self.served)

    async def reread(self, id: int, for_holder: bool = False) -> None:
        """Read a document again if nobody has touched it, and the model or its lessons have changed since.

        It keeps its pages and its type, and any doubt about them.
        """
        waiting = await asyncio.to_thread(lambda: self.lessons.with_signatures(self.store.learning.untouched(id)))
        if not waiting:
            return
        teachers = await asyncio.to_thread(self.lessons.teachers)
        model = next((one for one in self.served.values() if waiting[0].model in one.kin), None)
        if model is None or not model.record.has_values:
            return
        lessons = lessons_key(teachers.like(waiting[0].signature or b"", model.record))
        if (waiting[0].model, waiting[0].lessons) == (model.id, lessons):
            return
        with suppress(NoSuchDocumentError, InputError):  # The earlier reading stays.
            stored = await asyncio.to_thread(self.store.fetch, id, with_pages=True)
            before = review_of(stored).result
            read = await self.read_pages(before.pages, stored.summary, Assignment(before.type, reasons=before.reasons))
            if for_holder or not self.handout.is_held(id):
                await asyncio.to_thread(self.recorder.record_again, waiting[0].revision, stored, read, model)

    async def ask(self, id: int, questions: Sequence[str], person: str | None) -> None:
        """Answer further questions from a document's stored words, so that no OCR is run again."""
        stored = await asyncio.to_thread(self.store.fetch, id, with_pages=True)
        review = review_of(stored)
        if review.model.task != self.model.task:
            raise RefusalError(422, f"document {id} was read by a model that answers no questions")
        if unanswered := [question for question in questions if question not in review.found_answers]:
            path = await asyncio.to_thread(self.store.file, id)
            assignment = Assignment(reasons=review.result.reasons)
            read = await self.workers.read_again(review.result.pages, path, stored.summary.name, unanswered, assignment)
            await asyncio.to_thread(self.store.record_answers, id, read.result(), person)

    def correct(
        self, id: int, revision: int, correction: Correction, person: str | None = None, key: str | None = None
    ) -> StoredDocument:
        """A change that comes again with its `key`, because its answer was lost, gets that answer."""
        try:
            return self._correct(id, revision, correction, person, key)
        except StaleRevisionError:
            if key and (stored := self.store.made_by(id, key)):
                return stored
            raise

    def _correct(
        self, id: int, revision: int, correction: Correction, person: str | None, key: str | None
    ) -> StoredDocument:
        stored = self.store.fetch(id)
        before = review_of(stored)
        if stored.summary.revision != revision:
            raise StaleRevisionError

        def pages() -> Sequence[Page]:
            return review_of(self.store.fetch(id, with_pages=True)).result.pages

        served = [model.record for type, model in self.served.items() if type == before.model.type]
        lookups = partial(readable_lookups, [*served, before.model])
        parser = CorrectionParser(before, max(stored.summary.page_numbers, default=0), pages, lookups)
        review = replace(before, correction=parser.parse(correction))
        if review.correction == before.correction:
            return stored
        corrected = self.recorder.record_correction(id, revision, before, review, pages, person, key)
        if before.correction.done or review.correction.done:
            self.note_change()
        return corrected

    def delete(self, id: int) -> None:
        self.store.delete(id)
        self.note_change()

    def note_change(self) -> None:
        self.lessons.note_change()
        self.on_checked()


def review_of(stored: StoredDocument) -> Review:
    if stored.review is None:
        raise RefusalError(409, f"document {stored.summary.id} has not been read")
    return stored.review
