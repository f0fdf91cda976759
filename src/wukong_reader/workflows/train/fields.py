"""Training a fields model with no network."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

from threadpoolctl import threadpool_limits

from wukong_reader.networks.engine.folder import CHECKPOINT, LOG, LOSS_CURVES, Description, ModelFolder
from wukong_reader.networks.tasks.base import Task
from wukong_reader.settings import Profile, Recipe
from wukong_reader.system.outputs.folders import exclusive, unfinished
from wukong_reader.system.workers.machine import started_by_msrun
from wukong_reader.system.workers.plan import own_cores
from wukong_reader.workflows.learned import learned_fingerprints
from wukong_reader.workflows.train.fields_fit import FieldsFit
from wukong_reader.workflows.train.labelled import LabelledData
from wukong_reader.workflows.train.saving import replace_model

log = logging.getLogger(__name__)


def train_without_network(
    task: type[Task], roots: Sequence[Path], folder: Path, recipe: Recipe, profile: Profile, check: Callable[[], None]
) -> None:
    """`check` refuses the folder if it holds something that must stay."""
    began = time.monotonic()
    runtime = None
    if started_by_msrun():  # Its scheduler waits for every rank to join.
        from wukong_reader.networks.engine.runtime import start

        runtime = start(profile)
        log.warning("no network is trained, so the ranks have nothing to share; --set fields.encoder=true trains one")
    writes = runtime is None or runtime.rank == 0
    with exclusive(folder) if writes else nullcontext():
        check()
        workers = own_cores(profile.threads)
        data = FieldsData(task, roots, recipe, None, workers)
        # The matrices are small, so BLAS's threads would only take cores from the workers.
        with threadpool_limits(1):
            fitted = data.fit.start(workers).finish()
        scores, stack = data.fit.settle_on(fitted)
        facts = {"validation": scores, "data": [root.resolve().name for root in roots], "skipped": len(data.skipped)}
        description = Description(
            task=task.name,
            labels=data.labels,
            ocr=data.text_sources,
            boxes=recipe.data.boxes,
            recipe=data.recipe,
            starting_weights=[],
            training=facts | {"ranks": runtime.ranks if runtime else 1, "profile": profile.model_dump()},
            gate_features=data.gate_features,
        )
        if runtime:
            runtime.wait_for_all()  # Every rank must have checked the folder before the first writes to it.
        if writes:
            with unfinished(folder, "train"):
                replace_model(folder, description, stack)
                for name in (CHECKPOINT, LOG, LOSS_CURVES):
                    (folder / name).unlink(missing_ok=True)
                data.fit.save_tests(folder)
    if data.skipped:
        log.warning("skipped %d damaged file(s), which are named above", len(data.skipped))
    log.info("saved %s after %.0f s", folder, time.monotonic() - began)


class FieldsData(LabelledData):
    """`fit` has the held-out documents too."""

    gate_features = "words"

    def __init__(
        self, task: type[Task], roots: Sequence[Path], recipe: Recipe, parent: ModelFolder | None, workers: int
    ) -> None:
        super().__init__(task, roots, recipe, whole=True, workers=workers)
        everyone = [*self.documents, *self.held_out]
        known = learned_fingerprints(parent) if parent else ()
        self.fit = FieldsFit(task(self.recipe, self.labels), self.recipe, everyone, self.names, known)
