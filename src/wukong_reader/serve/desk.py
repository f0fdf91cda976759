"""All that a server with a store runs: the inbox, and the work that goes on behind it."""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from wukong_reader.pipeline.jobs import ReadJob
from wukong_reader.serve.background import Background, Upkeep
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.intake import Intake
from wukong_reader.serve.learner import Keeper, Learner, why_no_training
from wukong_reader.serve.model_versions import ModelVersions
from wukong_reader.serve.options import MEGABYTE, ServerOptions
from wukong_reader.serve.reading_queue import ReadingQueue
from wukong_reader.serve.rereading import Rereading
from wukong_reader.serve.watching import Watcher
from wukong_reader.serve.webhook import Webhook


class Desk:
    """Each of `tasks` runs for as long as the server does, and its fault shows on the page and in `/healthz`.

    A model that is `given` and reads values is improved as documents are checked.
    """

    def __init__(self, inbox: Inbox, readers: int, options: ServerOptions, given: ReadJob | None = None) -> None:
        self.inbox = inbox
        self.store = inbox.store
        self.splits = bool(given and given.split)
        self.intake = Intake(self.store, inbox.workers, options.max_bytes)
        self.queue = ReadingQueue(inbox, readers)
        self.webhook = Webhook(self.store, options.webhook) if options.webhook else None
        watcher = Watcher(options.watch, self.store, self.intake, options, self.queue.wake) if options.watch else None
        self.versions: list[ModelVersions] = []
        self.learner: Learner | None = None
        self.no_training: str | None = "this model reads no fields"
        self._learning: list[Background] = []
        if given and any(model.record.has_values for model in inbox.served.values()):
            self._start_learning(given, options.trains)
        elif given and self.store.versions.root.is_dir():  # A deletion must reach what an earlier server has trained.
            self._learning = [Keeper([ModelVersions(inbox, given, inbox.model.type, lambda: None)])]
        tasks = (Upkeep(self.store), self.webhook, self.queue, watcher, *self._learning)
        self.tasks: list[Background] = [task for task in tasks if task]

    def _start_learning(self, given: ReadJob, trains: bool) -> None:
        rereading = Rereading(self.inbox)
        types = [type for type, model in self.inbox.served.items() if model.record.has_values]
        self.versions = [ModelVersions(self.inbox, given, type, rereading.wake) for type in types]
        keeper = Keeper(self.versions)
        self._learning = [rereading, keeper]
        self.no_training = why_no_training(trains, bool(self.inbox.types))
        if self.no_training is None:
            self.learner = Learner(self.store, self.versions[0], keeper)
            self._learning.append(self.learner)

    def _wake_learning(self) -> None:
        for task in self._learning:
            task.wake()

    @property
    def fault(self) -> str | None:
        if self.store.database.fault:
            return self.store.database.fault
        if shutil.disk_usage(self.store.folder).free < MEGABYTE:
            return "the store's disk is full"
        return next((task.fault for task in self.tasks if task.fault), None)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()

        def on_checked() -> None:
            with suppress(RuntimeError):  # A last correction may end after the loop has.
                loop.call_soon_threadsafe(self._wake_learning)

        self.inbox.on_checked = on_checked
        async with AsyncExitStack() as stack:
            for task in self.tasks:
                await stack.enter_async_context(task.running())
            yield
