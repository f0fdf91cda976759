"""Work that goes on beside the requests for as long as the server runs."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from wukong_reader.serve.errors import SECONDS_TO_RETRY
from wukong_reader.store.documents import Store

log = logging.getLogger(__name__)


class Background(ABC):
    """A subclass gives one `step` of its work, which is repeated. `fault` says why the latest one failed, if it did."""

    when_failing: str  # It starts the message of a fault.

    def __init__(self) -> None:
        self.fault: str | None = None
        self.stopping = asyncio.Event()
        self._woken = asyncio.Event()

    @abstractmethod
    async def step(self) -> float | None:
        """Return the seconds until the next step, or None to wait for `wake`."""

    async def finish(self) -> None:  # noqa: B027 (most have nothing in hand between steps)
        """Complete the work in hand, after the last step."""

    def wake(self) -> None:
        self._woken.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        task = asyncio.create_task(self._repeat())
        try:
            yield
        finally:
            self.stopping.set()
            self.wake()
            await task

    @asynccontextmanager
    async def surviving(self) -> AsyncIterator[None]:
        """A full disk or a lost model may come back, so an error only puts the work off."""
        try:
            yield
        except Exception as error:
            earlier = self.fault
            self.fault = f"{self.when_failing}: {error}"
            if self.fault != earlier:
                with suppress(OSError):  # The log may be on the same full disk.
                    log.error("%s", self.fault)
            await _wait(self.stopping, SECONDS_TO_RETRY)

    async def _repeat(self) -> None:
        while not self.stopping.is_set():
            self._woken.clear()
            async with self.surviving():
                seconds = await self.step()
                if seconds is not None:
                    self.fault = None
                await _wait(self._woken, seconds)
        await self.finish()


class Upkeep(Background):
    """Removes what deleted documents have left, and finds out when a full disk has room again."""

    when_failing = "the store cannot be written to"
    _SECONDS_IDLE = 1.0
    _SECONDS_FOR_OTHERS = 0.02

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store

    async def step(self) -> float:
        if self._store.database.fault:
            await asyncio.to_thread(self._store.database.probe)
        has_more = await asyncio.to_thread(self._store.remains.step)
        return self._SECONDS_FOR_OTHERS if has_more else self._SECONDS_IDLE


async def _wait(event: asyncio.Event, seconds: float | None) -> None:
    with suppress(TimeoutError):
        await asyncio.wait_for(event.wait(), seconds)
