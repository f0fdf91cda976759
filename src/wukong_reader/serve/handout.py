"""Giving each person the next document to review, and keeping it as they see it while they have it open."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

from wukong_reader.errors import WukongError
from wukong_reader.store.documents import Store
from wukong_reader.store.records import Summary
from wukong_reader.store.rows import NoSuchDocumentError

SECONDS_HELD = 300
_SECONDS_TO_REREAD = 3  # A person waits no longer for workers that are busy with other files.


class Handout:
    """`reread` brings a document up to date by its id."""

    def __init__(self, store: Store, reread: Callable[[int], Awaitable[None]]) -> None:
        self._store = store
        self._reread = reread
        self._held: dict[int, float] = {}

    async def hand_out(self, after: int | None) -> Summary | None:
        """Return the next document to review, but if possible none that someone else has been given lately."""
        self._held = {id: until for id, until in self._held.items() if self.is_held(id) and id != after}
        while chosen := await self._next_waiting(after):
            await self.hold(chosen.id)
            with suppress(NoSuchDocumentError):
                summary = await asyncio.to_thread(self._store.summary, chosen.id)
                if summary.state == "review":  # A newer model may just have accepted it.
                    return summary
        return None

    async def hold(self, id: int) -> None:
        """Bring a document up to date for a person who opens it, and then leave it as they see it."""
        was_held = self.is_held(id)
        self._held[id] = time.monotonic() + SECONDS_HELD
        if not was_held:
            with suppress(TimeoutError, WukongError):
                await asyncio.wait_for(self._reread(id), _SECONDS_TO_REREAD)

    def is_held(self, id: int) -> bool:
        return self._held.get(id, 0) > time.monotonic()

    async def _next_waiting(self, after: int | None) -> Summary | None:
        count = len(self._held) + 2
        waiting = []
        for start in (after, None):
            waiting += await asyncio.to_thread(self._store.listed, "review", "", start, count)
        others = [summary for summary in waiting if summary.id != after]
        return next((summary for summary in others if not self.is_held(summary.id)), others[0] if others else None)
