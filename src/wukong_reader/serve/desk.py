"""All that a server with a store runs: the inbox, and the work that goes on behind it."""

import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from wukong_reader.serve.background import Background, Upkeep
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.options import MEGABYTE, ServerOptions
from wukong_reader.serve.reading_queue import ReadingQueue
from wukong_reader.serve.watching import Watcher
from wukong_reader.serve.webhook import Webhook


class Desk:
    """Each of `tasks` runs for as long as the server does, and its fault shows on the page and in `/healthz`."""

    def __init__(self, inbox: Inbox, readers: int, options: ServerOptions) -> None:
        self.inbox = inbox
        self.store = inbox.store
        self.queue = ReadingQueue(inbox, readers)
        self.webhook = Webhook(self.store, options.webhook) if options.webhook else None
        watcher = Watcher(options.watch, self.store, options, self.queue.wake) if options.watch else None
        self.tasks: list[Background] = [
            task for task in (Upkeep(self.store), self.webhook, self.queue, watcher) if task
        ]

    @property
    def fault(self) -> str | None:
        if self.store.database.fault:
            return self.store.database.fault
        if shutil.disk_usage(self.store.folder).free < MEGABYTE:
            return "the store's disk is full"
        return next((task.fault for task in self.tasks if task.fault), None)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            for task in self.tasks:
                await stack.enter_async_context(task.running())
            yield
