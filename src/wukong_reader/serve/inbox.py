"""A store with the model that is served: its documents are read, handed to people, and corrected."""

import asyncio
import random
import threading
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Page
from wukong_reader.serve import jobs
from wukong_reader.serve.corrections import CorrectionParser
from wukong_reader.serve.duplicates import Duplicates
from wukong_reader.serve.errors import RefusalError
from wukong_reader.serve.lookups import readable_lookups
from wukong_reader.serve.workers import Workers
from wukong_reader.store.documents import Read, StaleRevisionError, Store, Unread
from wukong_reader.store.records import Correction, ModelRecord, Summary
from wukong_reader.store.review import Review
from wukong_reader.store.rows import StoredDocument

SECONDS_HELD = 300


class Inbox:
    """`questions` are asked of every document. `audit` is the share that is drawn to be checked in full."""

    def __init__(self, store: Store, workers: Workers, model: ModelRecord, questions: Sequence[str], audit: float):
        self.store = store
        self.model = model
        self.model_id = store.models.register(model)
        self.takes_questions = task_class(model.task).takes_questions
        self._workers = workers
        self._questions = questions
        self._audit = audit
        self._duplicates = Duplicates(store)
        self._comparing = threading.Lock()  # Two copies that are read at once must not both be the first.
        self._held: dict[int, float] = {}

    async def read(self, unread: Unread) -> Read:
        """A question model that has been asked nothing only finds the words, so that it can be asked later."""
        if not self.takes_questions:
            return await self._workers.read(unread.path, unread.name, unread.ocr, (), jobs.for_store)
        if questions := list(dict.fromkeys([*self._questions, *unread.questions])):
            return await self._workers.read(unread.path, unread.name, unread.ocr, questions, jobs.for_store)
        return await self._workers.load(unread.path, unread.name, unread.ocr)

    def record(self, id: int, read: Read, questions: Sequence[str] = ()) -> None:
        """The draw ignores the verdict, so that the audited documents are a random sample of all.

        Under a model that accepts no value, every value of every document is checked, so all are in the sample.
        An e-invoice has accepted values even then, and takes part in the draw.
        """
        accepts_nothing = not self.model.classes and not self.model.precision
        has_values = bool(self.model.fields or self.model.tables)
        has_accepted = any(value.accepted for value in read.result().fields.values())
        audit = (has_values and accepts_nothing and not has_accepted) or random.random() < self._audit
        review = Review(self.model, read.result(), audit)
        with self._comparing:
            original = self._duplicates.original_of(id, review, partial(read.result, with_pages=True))
            self.store.record_reading(id, self.model_id, read, replace(review, duplicate_of=original), questions)

    async def ask(self, id: int, questions: Sequence[str], person: str | None) -> None:
        """Answer further questions from a document's stored words, so that no OCR is run again."""
        stored = await asyncio.to_thread(self.store.fetch, id, with_pages=True)
        review = _review_of(stored)
        if review.model.task != self.model.task:
            raise RefusalError(422, f"document {id} was read by a model that answers no questions")
        if unanswered := [question for question in questions if question not in review.found_answers]:
            path = await asyncio.to_thread(self.store.file, id)
            read = await self._workers.ask(review.result.pages, path, stored.summary.name, unanswered)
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
            return self.store.correct(id, revision, review, person, key)

    async def hand_out(self, after: int | None) -> Summary | None:
        """Return the next document to review, but if possible none that someone else has been given lately."""
        count = len(self._held) + 2
        waiting = []
        for start in (after, None):
            waiting += await asyncio.to_thread(self.store.listed, "review", "", start, count)
        self._held = {id: until for id, until in self._held.items() if until > time.monotonic() and id != after}
        others = [summary for summary in waiting if summary.id != after]
        chosen = next((summary for summary in others if summary.id not in self._held), others[0] if others else None)
        if chosen:
            self._held[chosen.id] = time.monotonic() + SECONDS_HELD
        return chosen


def _review_of(stored: StoredDocument) -> Review:
    if stored.review is None:
        raise RefusalError(409, f"document {stored.summary.id} has not been read")
    return stored.review


def _field_values(review: Review) -> list[str | None]:
    return [found.value for found in review.current.fields.values()]
