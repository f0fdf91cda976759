"""One training run, from its material to the saved model."""

import hashlib
import logging
import time
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wukong_reader.batching.builder import Arrays
from wukong_reader.batching.feed import Examples, Feed
from wukong_reader.engine import runtime as runtimes
from wukong_reader.engine.folder import CHECKPOINT, GATE, LOG, LOSS_CURVES, Description, ModelFolder, save_model
from wukong_reader.engine.model import Model
from wukong_reader.engine.recipe import flatten
from wukong_reader.errors import SettingsError
from wukong_reader.families import FAMILIES
from wukong_reader.settings import Profile, Recipe
from wukong_reader.tasks import OBJECTIVES, TASKS
from wukong_reader.tasks.pretrain import scoring as probe
from wukong_reader.trust.fitting import check_scorer
from wukong_reader.workflows.train.labelled import LabelledMaterial
from wukong_reader.workflows.train.start import starting_model
from wukong_reader.workflows.train.training_data import Material
from wukong_reader.workflows.train.unlabelled import UnlabelledMaterial

log = logging.getLogger(__name__)

SAMPLED_ROWS = 128


def run_training(
    task: str,
    roots: Sequence[Path],
    folder: Path,
    recipe: Recipe,
    profile: Profile,
    parent: ModelFolder | None,
    resume: bool,
) -> None:
    if task not in OBJECTIVES:
        raise SettingsError(f"{task}: is not one of the tasks {', '.join(OBJECTIVES)}")
    if not OBJECTIVES[task].suits(recipe.model.traits):
        suited = ", ".join(name for name, family in FAMILIES.items() if OBJECTIVES[task].suits(family))
        raise SettingsError(f"{task}: {recipe.model.name} cannot do it; it needs a model of the families {suited}")
    check_scorer(recipe.gate.scorer, task)
    began = time.monotonic()
    runtime = runtimes.start(profile)
    if profile.ranks not in (None, runtime.ranks):
        raise SettingsError(
            f"the profile is for {profile.ranks} devices, and this run has {runtime.ranks}; "
            "start it with run_scripts/run_distribute_train.sh"
        )
    material: Material
    if task in TASKS:
        material = LabelledMaterial(TASKS[task], roots, recipe.data)
        recipe = material.settle(recipe)
    else:
        material = UnlabelledMaterial(roots, recipe, runtime)
    model, sources = starting_model(task, recipe, material.labels, material.words(), parent, runtime)
    recipe, settings = model.recipe, model.recipe.train
    feed = Feed(
        material.examples(model),
        seed=settings.seed,
        batch_size=settings.batch_size,
        accumulate=profile.accumulate,
        rank=runtime.rank,
        ranks=runtime.ranks,
    )
    steps = settings.max_steps or settings.epochs * feed.steps_per_epoch

    # MindFormers takes seconds more to import, so bad data is reported first.
    from wukong_reader.engine import loop
    from wukong_reader.engine.checkpoint import Checkpoint
    from wukong_reader.engine.step import Trainer

    trainer = Trainer(model, steps)
    checkpoint = Checkpoint(folder / CHECKPOINT, trainer, _identity(model, feed, material))
    baseline = material.baseline(model)
    loop.log_scores(0, baseline)
    runtime.wait_for_all()  # every rank has checked the folder before rank 0 writes to it
    done = checkpoint.restore() if resume and checkpoint.path.exists() else 0
    if not done:
        model.objective.prime(model.network.head, _samples(model, feed.examples))
    if not resume and runtime.rank == 0:
        checkpoint.path.unlink(missing_ok=True)
    log.info("%s on %s: steps %d to %d, %d rows each", recipe.model.name, runtime, done + 1, steps, feed.rows_per_step)
    log.info("the first step at each row length compiles its graph, which takes a while")
    scores = loop.run(trainer, feed, range(done, steps), checkpoint, folder / LOG, partial(material.validate, model))

    if runtime.rank == 0:
        facts = {"data": [root.resolve().name for root in roots], "rows": len(feed.examples.lengths), "steps": steps}
        facts |= {"ranks": runtime.ranks, "profile": profile.model_dump(), "baseline": baseline, "validation": scores}
        description = Description(
            task=task,
            labels=material.labels,
            ocr=material.text_sources,
            boxes=recipe.data.boxes,
            recipe=recipe,
            starting_weights=sources,
            training=facts,
        )
        save_model(folder, description, model.weights(), model.builder.vocabulary)
        checkpoint.path.unlink(missing_ok=True)
        for name in (GATE, probe.RECONSTRUCTION, probe.ALIGNMENT):  # of a model that this one replaces
            (folder / name).unlink(missing_ok=True)
        _draw_losses(model, folder)
        material.finish(model, folder)
        log.info("saved %s after %.0f s", folder, time.monotonic() - began)
    runtime.wait_for_all()


def _samples(model: Model, examples: Examples) -> Iterator[tuple[Arrays, Arrays]]:
    """Some rows, the same on every rank, with the model's outputs. None is run until it is asked for."""
    random = np.random.default_rng(0)
    for index in random.permutation(len(examples.lengths))[:SAMPLED_ROWS].tolist():
        row = examples.row(index, int(examples.lengths.max()), random)
        yield row, {name: values[0] for name, values in model.outputs([row]).items()}


def _draw_losses(model: Model, folder: Path) -> None:
    from wukong_reader.report.plots import draw_losses

    parts = list(model.objective.loss_weights)
    draw_losses(folder / LOSS_CURVES, folder / LOG, ["loss", *parts] if len(parts) > 1 else ["loss"])


def _identity(model: Model, feed: Feed, material: Material) -> dict[str, Any]:
    """What must not change on resume. The number of devices may, as long as a step has the same rows."""
    free = ("train.save_every", "train.batch_size", "model.text.source", "model.image.source", "layout.source", "gate.")
    settings = {key: value for key, value in flatten(model.recipe.model_dump()).items() if not key.startswith(free)}
    data = hashlib.sha256(feed.examples.lengths.tobytes() + model.builder.vocabulary.tokenizer.to_str().encode())
    return settings | {
        "task": model.objective.name,
        "labels": model.objective.labels,
        "rows a step": feed.rows_per_step,
        "precision": model.runtime.profile.precision,
        "the data's digest": data.hexdigest()[:16],
        "the corpora's digests": material.digests,
    }
