"""Reading the documents that wait again, once a correction or a new model has something to teach them."""

import asyncio
from collections.abc import Mapping

import numpy as np

from wukong_reader.extraction.senders import MIN_LIKENESS
from wukong_reader.serve.background import Background
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.lessons import hashes_of, joined
from wukong_reader.store.learning import Signed

_SECONDS_WHILE_HELD = 5


class Rereading(Background):
    """Those that a lesson may change come before those that only a new model may, and the oldest come first.

    A document that somebody has open is left until they have let it go.
    """

    when_failing = "the documents that wait are not being read again"

    def __init__(self, inbox: Inbox) -> None:
        super().__init__()
        self._inbox = inbox
        self._teachers: Mapping[tuple[int, int], Signed] | None = None
        self._model_id: int | None = None
        self._for_lessons: set[int] = set()
        self._for_model: set[int] = set()

    async def step(self) -> float | None:
        await asyncio.to_thread(self._find_outdated)
        for pending in (self._for_lessons, self._for_model):
            if free := [id for id in pending if not self._inbox.is_held(id)]:
                await self._inbox.reread(min(free))
                pending.discard(min(free))
                return 0
        self.fault = None
        return _SECONDS_WHILE_HELD if self._for_lessons or self._for_model else None

    def _find_outdated(self) -> None:
        model_id = self._inbox.model_id
        teachers = {(one.id, one.revision): one for one in self._inbox.lessons.teachers().documents}
        earlier = self._teachers
        if earlier is not None and earlier.keys() == teachers.keys() and model_id == self._model_id:
            return
        waiting = self._inbox.lessons.with_signatures(self._inbox.store.learning.untouched())
        self._for_model |= {document.id for document in waiting if document.model != model_id}
        if earlier is None:  # The last server may have stopped before it had read them again.
            self._for_model |= {document.id for document in waiting}
        else:
            signatures = joined(waiting)
            for key in earlier.keys() ^ teachers.keys():
                changed = teachers.get(key) or earlier[key]
                are_alike = signatures.likenesses_to(hashes_of(changed.signature)) >= MIN_LIKENESS
                self._for_lessons |= {waiting[index].id for index in np.flatnonzero(are_alike).tolist()}
        self._teachers = teachers
        self._model_id = model_id
