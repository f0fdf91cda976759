"""Storing readings and corrections, each with its draw for the audit and its search for a duplicate."""

import random
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from wukong_reader.page import Page
from wukong_reader.results import Result
from wukong_reader.serve.duplicates import Duplicates
from wukong_reader.serve.served_models import Served, ServedModels
from wukong_reader.store.changes import Read
from wukong_reader.store.documents import Store
from wukong_reader.store.records import NO_TYPE, ModelRecord
from wukong_reader.store.review import Review
from wukong_reader.store.rows import StoredDocument


class Recorder:
    """`audit` is the share of documents that is drawn to be checked in full."""

    def __init__(self, store: Store, audit: float) -> None:
        self._store = store
        self._audit = audit
        self._duplicates = Duplicates(store)
        self._comparing = threading.Lock()  # Two copies that are read at once must not both be the first.

    def record_new(self, make_room: Callable[[], list[int]], reads: Sequence[Read], served: ServedModels) -> None:
        """`make_room` gives the new documents' ids. All is one transaction, so a kill leaves no file half stored."""
        with self._comparing, self._store.database.writing():
            for id, read in zip(make_room(), reads, strict=False):
                model = served[read.type]
                result = read.result()
                self._record(id, 0, read, model.id, Review(model.record, result, self._is_drawn(model.record, result)))

    def record_again(self, revision: int, stored: StoredDocument, read: Read, model: Served) -> None:
        id = stored.summary.id
        before = stored.review
        assert before
        result = read.result()
        if model.id == stored.summary.model_id and replace(before.result, pages=()) == result:
            self._store.learning.sign(id, read.signature, read.lessons)
            return
        # Only where all documents were drawn are those that still wait a random sample to draw from again.
        audit = self._is_drawn(model.record, result) if _is_all_checked(before.model, before.result) else before.audit
        with self._comparing:
            self._record(id, revision, read, model.id, Review(model.record, result, audit and before.audit))

    def record_correction(
        self,
        id: int,
        revision: int,
        before: Review,
        review: Review,
        pages: Callable[[], Sequence[Page]],
        person: str | None,
        key: str | None,
    ) -> StoredDocument:
        with self._comparing:
            if _field_values(review) != _field_values(before):
                original = self._duplicates.original_of(id, review, lambda: replace(review.result, pages=pages()))
                review = replace(review, duplicate_of=original)
            return self._store.correct(id, revision, review, person, key)

    def _record(self, id: int, revision: int, read: Read, model_id: int, review: Review) -> None:
        original = self._duplicates.original_of(id, review, partial(read.result, with_pages=True))
        self._store.record_reading(id, revision, model_id, read, replace(review, duplicate_of=original))

    def _is_drawn(self, model: ModelRecord, result: Result) -> bool:
        """The draw ignores the verdict, so that the audited documents are a random sample of all.

        Under a model that accepts no value, every value of every document is checked, so all are in the sample.
        An e-invoice has accepted values even then, and takes part in the draw.
        """
        return model != NO_TYPE and (_is_all_checked(model, result) or random.random() < self._audit)


def _is_all_checked(model: ModelRecord, result: Result) -> bool:
    return model.has_values and not model.precision and not any(value.accepted for value in result.fields.values())


def _field_values(review: Review) -> list[str | None]:
    return [found.value for found in review.current.fields.values()]
