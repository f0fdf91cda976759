"""Changing the model that a server reads with: to a better one, an earlier one, or one that accepts nothing."""

import asyncio
import logging
import secrets
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from wukong_reader.pipeline.jobs import ReadJob
from wukong_reader.pipeline.model_summary import summarise
from wukong_reader.serve.audit import audits
from wukong_reader.serve.errors import RefusalError
from wukong_reader.serve.inbox import Inbox
from wukong_reader.serve.model_record import model_record
from wukong_reader.serve.served_models import Served
from wukong_reader.store.files import sync
from wukong_reader.store.records import ModelRecord
from wukong_reader.store.versions import Version
from wukong_reader.workflows.improving.forgetting import copy_without
from wukong_reader.workflows.improving.sources import read_sources

log = logging.getLogger(__name__)

FOLDERS_KEPT = 5


class ModelVersions:
    """`given` is the model of the command line. A restart goes on with the version that was served last.

    In a folder of models, each `type` has versions of its own. `on_change` is called once the inbox reads with another.
    """

    def __init__(self, inbox: Inbox, given: ReadJob, type: str | None, on_change: Callable[[], None]) -> None:
        self.given = given
        self.type = type
        self.in_progress: str | None = None  # A round is writing to this folder.
        self._inbox = inbox
        self._store = inbox.store
        self._stored = inbox.store.versions
        self._given_id = inbox.served[type].id
        self._given_record = inbox.served[type].record
        self._on_change = on_change
        self._lock = asyncio.Lock()
        first = Version(digest=self._given_record.digest, model_id=self._given_id)
        versions = self.all() or [self._stored.add(self._given_id, first)]
        self.serving = versions[-1]
        if not self.exists(self.serving):
            self.serving = self._stored.add(self._given_id, self._back_to(versions[0], versions))
        self._use(self.serving, *self._opened(self.serving))

    def all(self) -> list[Version]:
        return self._stored.of(self._given_id)

    def exists(self, version: Version) -> bool:
        return version.folder is None or self._stored.path(version.folder).is_dir()

    def job_of(self, version: Version) -> ReadJob:
        if version.folder is None:
            return self.given
        return replace(self.given, model=summarise(self._stored.path(version.folder).absolute()))

    def new_folder(self) -> str:
        self._stored.root.mkdir(mode=0o700, exist_ok=True)
        return secrets.token_hex(6)

    async def follow(self, earlier: Version, changes: Mapping[str, object]) -> None:
        """Serve the `earlier` version with these changes, unless another has taken its place meanwhile."""
        async with self._lock:
            if self.serving.id == earlier.id:
                await self._switch(self.serving.model_copy(update=changes))

    async def restore(self, id: int) -> None:
        async with self._lock:
            versions = await asyncio.to_thread(self.all)
            wanted = next((version for version in versions if version.id == id), None)
            if wanted is None or not self.exists(wanted):
                raise RefusalError(404, f"there is no version {id}, or its files are no longer kept")
            await self._switch(self._back_to(wanted, versions))

    async def stop_if_broken(self) -> None:
        async with self._lock:
            record, model_id, _ = self._inbox.served[self.type]
            parts = audits(record, await asyncio.to_thread(self._store.models.tallies, model_id))
            if any(audit.promise == "broken" for audit in parts.values()):
                values = f"values of {self.type}" if self.type else "values"
                log.warning("the audit shows that accepted %s are wrong too often, so no more are accepted", values)
                # Earlier documents would only show again what has stopped being true.
                first = await asyncio.to_thread(self._store.learning.first_read_by, model_id)
                changes = {"outcome": "stopped", "accepts": False, "tests_from": max(first, self.serving.tests_from)}
                await self._switch(self.serving.model_copy(update=changes))

    async def forget_deleted(self) -> None:
        """Take the deleted documents out of every model that is kept, and remove the others."""
        async with self._lock:
            for folder in await asyncio.to_thread(self._stored.latest_folders, FOLDERS_KEPT):
                await self._forget_in(folder)
            kept = await asyncio.to_thread(self._stored.latest_folders, FOLDERS_KEPT)
            await asyncio.to_thread(self._stored.remove_all_but, [*kept, self.in_progress or ""])

    async def _forget_in(self, folder: str) -> None:
        """The model is written anew, since a worker may be opening the old files."""
        path = self._stored.path(folder)
        deleted = await asyncio.to_thread(lambda: self._store.learning.deleted(read_sources(path).ids))
        if not deleted:
            return
        new_folder = self.new_folder()
        if await asyncio.to_thread(copy_without, deleted, path, self._stored.path(new_folder)):
            await asyncio.to_thread(sync, self._stored.root)
            await asyncio.to_thread(self._stored.move, folder, new_folder)
            if self.serving.folder == folder:
                self.serving = self.serving.model_copy(update={"folder": new_folder})
                self._use(self.serving, *await asyncio.to_thread(self._opened, self.serving))
        elif self.serving.folder == folder:
            versions = await asyncio.to_thread(self.all)
            await self._switch(self._back_to(versions[0], versions))
        await asyncio.to_thread(shutil.rmtree, path)

    def _back_to(self, version: Version, versions: Sequence[Version]) -> Version:
        """A promise that was shown to be broken stays so."""
        is_stopped = any(one.digest == version.digest and not one.accepts for one in versions)
        kept = {name: getattr(self.serving, name) for name in ("began", "tests_from")}
        return version.model_copy(update={"outcome": "restored", "accepts": not is_stopped, **kept})

    async def _switch(self, version: Version) -> None:
        job, record, model_id = await asyncio.to_thread(self._opened, version)
        if version.folder:
            await asyncio.to_thread(sync, self._stored.root)
        version = version.model_copy(update={"model_id": model_id})
        self.serving = await asyncio.to_thread(self._stored.add, self._given_id, version)
        self._use(self.serving, job, record, model_id)

    def _opened(self, version: Version) -> tuple[ReadJob, ModelRecord, int]:
        job = self.job_of(version)
        record = self._given_record if version.folder is None else model_record(job.folder(), version.digest)
        if not version.accepts:
            record = record.model_copy(update={"precision": {}})
        return job, record, self._store.models.register(record)

    def _use(self, version: Version, job: ReadJob, record: ModelRecord, model_id: int) -> None:
        kin = {one.model_id for one in self.all()}
        self._inbox.read_with(job, Served(record, model_id, kin), version.accepts)
        self._on_change()
