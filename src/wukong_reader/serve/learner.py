"""The work by which a server improves itself: training challengers, and holding each model to its promise."""

import asyncio
import logging
from collections.abc import Sequence
from functools import partial
from typing import Any

from wukong_reader.errors import InputError, MissingPackageError, WukongError
from wukong_reader.pipeline.model_summary import summarise
from wukong_reader.serve.background import Background
from wukong_reader.serve.model_versions import ModelVersions
from wukong_reader.store.database import timestamp
from wukong_reader.store.documents import Store
from wukong_reader.system.installation import FOR_COMMANDS, require
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.plan import GIGABYTE, PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool
from wukong_reader.workflows.improving.rounds import Round, Verdict

log = logging.getLogger(__name__)

MAX_DOCUMENTS = 2000  # The latest ones are learned from, which bounds the memory.
# A round is due after a fifth more checked documents, but within these bounds.
GROWTH = 1 / 5
MIN_NEW = 10
MAX_NEW = 500
_SECONDS_FOR_A_ROUND = 86_400  # It runs only while the cores have nothing else to do.
_MEMORY = 4 * GIGABYTE


class Keeper(Background):
    """It is apart from the learner, so that neither a broken promise nor a deletion waits for a round to end."""

    when_failing = "the server's models are not being kept up"

    def __init__(self, versions: Sequence[ModelVersions]) -> None:
        super().__init__()
        self._versions = versions

    async def step(self) -> None:
        for of_type in self._versions:
            await of_type.stop_if_broken()
        await self._versions[0].forget_deleted()  # It reaches every model that the store keeps.
        self.fault = None


class Learner(Background):
    """A round runs in a process of its own, which a stop ends at once. The next start does it again."""

    when_failing = "the server is not learning"

    def __init__(self, store: Store, versions: ModelVersions, keeper: Keeper) -> None:
        super().__init__()
        self._store = store
        self._versions = versions
        self._keeper = keeper

    @property
    def is_training(self) -> bool:
        return self._versions.in_progress is not None

    def documents_wanted(self) -> int:
        """Return how many more must be checked before the next round."""
        serving = self._versions.serving
        wanted = min(max(round(GROWTH * serving.documents), MIN_NEW), MAX_NEW)
        return max(wanted - self._store.learning.checked_since(serving.began), 0)

    async def step(self) -> float | None:
        self.fault = None
        if await asyncio.to_thread(self.documents_wanted):
            return None
        self._versions.in_progress = self._versions.new_folder()
        try:
            await self._learn(self._versions.in_progress)
        finally:
            self._versions.in_progress = None
            self._keeper.wake()
        return 0

    async def _learn(self, folder: str) -> None:
        versions = self._versions
        serving = versions.serving
        began = timestamp()
        ids = await asyncio.to_thread(self._store.learning.checked, MAX_DOCUMENTS)
        out = self._store.versions.path(folder).absolute()
        job = await asyncio.to_thread(versions.job_of, serving)
        store = self._store.folder.absolute()
        round = Round(store, ids, serving.tests_from, versions.given, job, not serving.accepts, out)
        changes = {"began": began, "documents": len(ids), "cause": None, **Verdict("kept")._asdict()}
        try:
            verdict = await self._run(round)
        except WukongError as error:
            if versions.serving.folder == serving.folder:  # Otherwise a deletion has moved the model under the round.
                cause = error.cause if isinstance(error, InputError) else str(error)
                log.warning("no challenger could be trained: %s", cause)
                await versions.follow(serving, changes | {"outcome": "failed", "cause": cause})
            return
        if verdict is None:
            return
        changes |= verdict._asdict()
        if verdict.outcome != "kept":
            digest = (await asyncio.to_thread(summarise, out)).digest
            changes |= {"folder": folder, "digest": digest, "accepts": True}
            log.info("serving a model that was %s on %d checked documents", verdict.outcome, len(ids))
        await versions.follow(serving, changes)

    async def _run(self, round: Round) -> Verdict | None:
        """Return None if the server is stopping."""
        pool = LocalPool(PoolOptions(1, _SECONDS_FOR_A_ROUND))
        stop = asyncio.create_task(self.stopping.wait())
        try:
            pool.start(Workload(files=1, threads=1, memory=_MEMORY))
            reply = asyncio.wrap_future(pool.submit(Call("the training", partial(_challenge, round))))
            ends: list[asyncio.Future[Any]] = [reply, stop]
            await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
            if not reply.done():
                reply.cancel()
                return None
        finally:
            stop.cancel()
            await asyncio.to_thread(pool.close)
        outcome = reply.result().unwrap()
        if isinstance(outcome, InputError):
            raise outcome
        assert isinstance(outcome, Verdict)
        return outcome


def why_no_training(is_wanted: bool, has_types: bool) -> str | None:
    if has_types:
        return "with a folder of models, the server learns only from each sender's corrections"
    if not is_wanted:
        return "the server was started with --no-training"
    try:
        require("training", FOR_COMMANDS["train"])
    except MissingPackageError as error:
        return str(error)
    return None


def _challenge(round: Round) -> Verdict:
    from wukong_reader.workflows.improving.challenge import Challenge  # Only this process needs the training packages.

    return Challenge(round).run()
