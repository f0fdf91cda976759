"""A store with the model that is served: its documents are read, handed to people, and corrected."""

import asyncio
import logging
import random
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wukong_reader.errors import InputError, WukongError
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Page
from wukong_reader.pipeline.jobs import ReadJob
from wukong_reader.results import Result
from wukong_reader.serve import jobs
from wukong_reader.serve.corrections import CorrectionParser
from wukong_reader.serve.duplicates import Duplicates
from wukong_reader.serve.errors import RefusalError
from wukong_reader.serve.lessons import MAX_PAGES, Lessons, lessons_key
from wukong_reader.serve.lookups import readable_lookups
from wukong_reader.serve.workers import Workers
from wukong_reader.store.documents import Read, StaleRevisionError, Store, Unread
from wukong_reader.store.records import Correction, ModelRecord, Summary
from wukong_reader.store.review import Review
from wukong_reader.store.rows import NoSuchDocumentError, StoredDocument

log = logging.getLogger(__name__)

SECONDS_HELD = 300
_SECONDS_TO_REREAD = 3  # A person waits no longer for workers that are busy with other files.


class Inbox:
    """`questions` are asked of every document. `audit` is the share that is drawn to be checked in full."""

    def __init__(self, store: Store, workers: Workers, model: ModelRecord, questions: Sequence[str], audit: float):
        self.store = store
        self.model = model
        self.model_id = store.models.register(model)
        self.takes_questions = task_class(model.task).takes_questions
        self.lessons = Lessons(store)
        self.on_checked: Callable[[], None] = lambda: None  # Any thread calls it when the finished documents change.
        self._workers = workers
        self._questions = questions
        self._audit = audit
        self._duplicates = Duplicates(store)
        self._comparing = threading.Lock()  # Two copies that are read at once must not both be the first.
        self._held: dict[int, float] = {}
        self._kin: Collection[int] = {self.model_id}

    def read_with(self, job: ReadJob, model: ModelRecord, model_id: int, accepts: bool, kin: Collection[int]) -> None:
        """Take another version of the model. What its `kin` have read may be read again by it."""
        self._workers.job = job
        self._workers.accepts = accepts
        self.model = model
        self.model_id = model_id
        self._kin = kin

    async def take(self, unread: Unread) -> None:
        """Read a queued file, and store what comes of it. A bad one raises an `InputError`."""
        model = self.model
        model_id = self.model_id
        read = await self._taught(await self._read(unread), unread.name, model)
        await asyncio.to_thread(self.record, unread.id, read, unread.questions, (model, model_id))

    async def _read(self, unread: Unread) -> Read:
        """A question model that has been asked nothing only finds the words, so that it can be asked later."""
        if not self.takes_questions:
            return await self._workers.read(unread.path, unread.name, unread.ocr, (), jobs.for_store)
        if questions := list(dict.fromkeys([*self._questions, *unread.questions])):
            return await self._workers.read(unread.path, unread.name, unread.ocr, questions, jobs.for_store)
        return await self._workers.load(unread.path, unread.name, unread.ocr)

    async def _taught(self, read: Read, name: str, model: ModelRecord) -> Read:
        if not model.has_values or read.page_count > MAX_PAGES:
            return read
        teachers = (await asyncio.to_thread(self.lessons.teachers)).like(read.signature)
        if checked := await asyncio.to_thread(self.lessons.checked, teachers):
            try:
                read = await self._workers.teach(read, name, checked, model)
            except InputError as error:  # The model's own reading is still good.
                log.warning("%s: is read without what was checked in other documents: %s", name, error.cause)
        return read._replace(lessons=lessons_key(teachers))

    def record(
        self, id: int, read: Read, questions: Sequence[str] = (), read_by: tuple[ModelRecord, int] | None = None
    ) -> None:
        model, model_id = read_by or (self.model, self.model_id)
        review = Review(model, read.result(), self._is_drawn(model, read.result()))
        with self._comparing:
            original = self._duplicates.original_of(id, review, partial(read.result, with_pages=True))
            self.store.record_reading(id, model_id, read, replace(review, duplicate_of=original), questions)

    def _is_drawn(self, model: ModelRecord, result: Result) -> bool:
        """The draw ignores the verdict, so that the audited documents are a random sample of all.

        Under a model that accepts no value, every value of every document is checked, so all are in the sample.
        An e-invoice has accepted values even then, and takes part in the draw.
        """
        return _is_all_checked(model, result) or random.random() < self._audit

    async def reread(self, id: int, for_holder: bool = False) -> None:
        """Read a document again if nobody has touched it, and the model or its lessons have changed since."""
        waiting = await asyncio.to_thread(lambda: self.lessons.with_signatures(self.store.learning.untouched(id)))
        if not waiting or waiting[0].model not in self._kin or not self.model.has_values:
            return
        teachers = (await asyncio.to_thread(self.lessons.teachers)).like(waiting[0].signature or b"")
        if (waiting[0].model, waiting[0].lessons) == (self.model_id, lessons_key(teachers)):
            return
        with suppress(NoSuchDocumentError, InputError):  # The earlier reading stays.
            stored = await asyncio.to_thread(self.store.fetch, id, with_pages=True)
            path = await asyncio.to_thread(self.store.file, id)
            name = stored.summary.name
            read_by = (self.model, self.model_id)
            read = await self._workers.read_again(_review_of(stored).result.pages, path, name, ())
            read = await self._taught(read, name, read_by[0])
            if for_holder or not self.is_held(id):
                await asyncio.to_thread(self._record_again, waiting[0].revision, stored, read, *read_by)

    def _record_again(
        self, revision: int, stored: StoredDocument, read: Read, model: ModelRecord, model_id: int
    ) -> None:
        id = stored.summary.id
        before = _review_of(stored)
        result = read.result()
        if model_id == stored.summary.model_id and replace(before.result, pages=()) == result:
            self.store.learning.sign(id, read.signature, read.lessons)
            return
        # Only where all documents were drawn are those that still wait a random sample to draw from again.
        audit = self._is_drawn(model, result) if _is_all_checked(before.model, before.result) else before.audit
        review = Review(model, result, audit and before.audit)
        with self._comparing:
            original = self._duplicates.original_of(id, review, partial(read.result, with_pages=True))
            self.store.replace_reading(id, revision, model_id, read, replace(review, duplicate_of=original))

    async def ask(self, id: int, questions: Sequence[str], person: str | None) -> None:
        """Answer further questions from a document's stored words, so that no OCR is run again."""
        stored = await asyncio.to_thread(self.store.fetch, id, with_pages=True)
        review = _review_of(stored)
        if review.model.task != self.model.task:
            raise RefusalError(422, f"document {id} was read by a model that answers no questions")
        if unanswered := [question for question in questions if question not in review.found_answers]:
            path = await asyncio.to_thread(self.store.file, id)
            read = await self._workers.read_again(review.result.pages, path, stored.summary.name, unanswered)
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
        before = _review_of(stored)
        if stored.summary.revision != revision:
            raise StaleRevisionError

        def pages() -> Sequence[Page]:
            return _review_of(self.store.fetch(id, with_pages=True)).result.pages

        lookups = partial(readable_lookups, [self.model, before.model])
        parser = CorrectionParser(before, stored.summary.pages, pages, lookups)
        review = replace(before, correction=parser.parse(correction))
        if review.correction == before.correction:
            return stored
        with self._comparing:
            if _field_values(review) != _field_values(before):
                original = self._duplicates.original_of(id, review, lambda: replace(review.result, pages=pages()))
                review = replace(review, duplicate_of=original)
            corrected = self.store.correct(id, revision, review, person, key)
        if before.correction.done or review.correction.done:
            self._note_change()
        return corrected

    def delete(self, id: int) -> None:
        self.store.delete(id)
        self._note_change()

    def _note_change(self) -> None:
        self.lessons.note_change()
        self.on_checked()

    async def hand_out(self, after: int | None) -> Summary | None:
        """Return the next document to review, but if possible none that someone else has been given lately."""
        self._held = {id: until for id, until in self._held.items() if self.is_held(id) and id != after}
        while chosen := await self._next_waiting(after):
            await self.hold(chosen.id)
            with suppress(NoSuchDocumentError):
                summary = await asyncio.to_thread(self.store.summary, chosen.id)
                if summary.state == "review":  # A newer model may just have accepted it.
                    return summary
        return None

    async def hold(self, id: int) -> None:
        """Bring a document up to date for a person who opens it, and then leave it as they see it."""
        was_held = self.is_held(id)
        self._held[id] = time.monotonic() + SECONDS_HELD
        if not was_held:
            with suppress(TimeoutError, WukongError):
                await asyncio.wait_for(self.reread(id, for_holder=True), _SECONDS_TO_REREAD)

    def is_held(self, id: int) -> bool:
        return self._held.get(id, 0) > time.monotonic()

    async def _next_waiting(self, after: int | None) -> Summary | None:
        count = len(self._held) + 2
        waiting = []
        for start in (after, None):
            waiting += await asyncio.to_thread(self.store.listed, "review", "", start, count)
        others = [summary for summary in waiting if summary.id != after]
        return next((summary for summary in others if not self.is_held(summary.id)), others[0] if others else None)


def _is_all_checked(model: ModelRecord, result: Result) -> bool:
    return model.has_values and not model.precision and not any(value.accepted for value in result.fields.values())


def _review_of(stored: StoredDocument) -> Review:
    if stored.review is None:
        raise RefusalError(409, f"document {stored.summary.id} has not been read")
    return stored.review


def _field_values(review: Review) -> list[str | None]:
    return [found.value for found in review.current.fields.values()]
