"""A store at work: its queue is read in the background, and its documents are handed to people and corrected."""

import asyncio
import logging
import random
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace

from wukong_reader.errors import InputError
from wukong_reader.serve import corrections, jobs
from wukong_reader.serve.errors import SECONDS_TO_RETRY, RefusalError
from wukong_reader.serve.workers import Workers
from wukong_reader.store.documents import Read, StaleRevisionError, Store, StoredDocument, Unread
from wukong_reader.store.records import Correction, ModelRecord, Summary
from wukong_reader.store.review import Review

log = logging.getLogger(__name__)

SECONDS_HELD = 300


class Inbox:
    """`fault` says why the queue is not moving, if it is not."""

    def __init__(self, store: Store, workers: Workers, model: ModelRecord, questions: Sequence[str], audit: float):
        self.store, self.model, self.model_id = store, model, store.register(model)
        self.fault: str | None = None
        self._workers, self._questions, self._audit = workers, questions, audit
        self._changed, self._stopping = asyncio.Event(), asyncio.Event()
        self._held: dict[int, float] = {}

    async def add(self, name: str, content: bytes, ocr: str) -> tuple[Summary, bool]:
        added = await asyncio.to_thread(self.store.add, name, content, ocr)
        self._changed.set()
        return added

    @asynccontextmanager
    async def reading(self) -> AsyncIterator[None]:
        """Read the queue during the block. Leaving it finishes the documents in hand, and keeps the rest queued."""
        task = asyncio.create_task(self._read_queue())
        try:
            yield
        finally:
            self._stopping.set()
            self._changed.set()
            await task

    async def _read_queue(self) -> None:
        """Only one document for each worker is taken at a time, so that `/v1/read` never waits for the whole queue."""
        in_hand: dict[int, asyncio.Task[None]] = {}
        while not self._stopping.is_set():
            self._changed.clear()
            # A document leaves the hand only here, so the list below cannot show one that has just been read as unread.
            in_hand = {id: task for id, task in in_hand.items() if not task.done()}
            async with self._surviving():
                for unread in await asyncio.to_thread(self.store.unread, self._workers.count + len(in_hand)):
                    if unread.id not in in_hand and len(in_hand) < self._workers.count:
                        in_hand[unread.id] = asyncio.create_task(self._read(unread))
                        in_hand[unread.id].add_done_callback(lambda _: self._changed.set())
                await self._changed.wait()
        await asyncio.gather(*in_hand.values())

    @asynccontextmanager
    async def _surviving(self) -> AsyncIterator[None]:
        """A full disk or a lost model is no document's fault, so the documents stay queued and are tried again."""
        try:
            yield
        except Exception as error:
            if self.fault != (fault := f"the queue is not being read: {error}"):
                log.error("%s", fault)
            self.fault = fault
            with suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), SECONDS_TO_RETRY)

    async def _read(self, unread: Unread) -> None:
        async with self._surviving():
            try:
                read = await self._workers.read(unread.path, unread.name, unread.ocr, self._questions, jobs.for_store)
            except InputError as error:
                await asyncio.to_thread(self.store.record_failure, unread.id, error.cause)
            else:
                await asyncio.to_thread(self.record, unread.id, read)
            self.fault = None

    def record(self, id: int, read: Read) -> None:
        """The draw ignores the verdict, so that the audited documents are a random sample of all.

        Under a model that accepts no value, every value of every document is checked, so all are in the sample.
        An e-invoice has accepted values even then, and takes part in the draw.
        """
        accepts_nothing = bool(self.model.fields or self.model.tables) and not self.model.precision
        has_accepted = any(value.accepted for value in read.result().fields.values())
        audit = (accepts_nothing and not has_accepted) or random.random() < self._audit
        self.store.record_reading(id, self.model_id, read, Review(self.model, read.result(), audit))

    def correct(self, id: int, revision: int, correction: Correction) -> StoredDocument:
        stored = self.store.fetch(id)
        if stored.review is None:
            raise RefusalError(409, f"document {id} has not been read, so it has nothing to correct")
        if stored.summary.revision != revision:
            raise StaleRevisionError
        parser = corrections.CorrectionParser(stored.review, stored.summary.pages)
        review = replace(stored.review, correction=parser.parse(correction))
        return self.store.correct(id, revision, review, corrections.tally(review))

    async def hand_out(self, after: int | None) -> Summary | None:
        """Return the next document to review, but if possible none that someone else has been given lately."""
        count = len(self._held) + 2
        waiting = [
            it
            for start in (after, None)
            for it in await asyncio.to_thread(self.store.listed, "review", "", start, count)
        ]
        self._held = {id: until for id, until in self._held.items() if until > time.monotonic() and id != after}
        others = [it for it in waiting if it.id != after]
        chosen = next((it for it in others if it.id not in self._held), others[0] if others else None)
        if chosen:
            self._held[chosen.id] = time.monotonic() + SECONDS_HELD
        return chosen
