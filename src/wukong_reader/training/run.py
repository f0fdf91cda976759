"""One training run, from its material to the saved model."""

import hashlib
import logging
import time
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import mindspore as ms

from wukong_reader.batching.feed import Feed
from wukong_reader.encoders.starting_weights import import_weights, resolve_text
from wukong_reader.encoders.weights import fill, stored_parameters
from wukong_reader.engine import runtime as runtimes
from wukong_reader.engine.folder import CHECKPOINT, LOG, LOSS_CURVES, Description, ModelFolder, save_model
from wukong_reader.engine.model import Model
from wukong_reader.errors import SettingsError
from wukong_reader.recipe import flatten
from wukong_reader.settings import Profile, Recipe
from wukong_reader.tasks import OBJECTIVES, TASKS
from wukong_reader.training import probe
from wukong_reader.training.labelled import LabelledMaterial
from wukong_reader.training.material import Material
from wukong_reader.training.unlabelled import UnlabelledMaterial

log = logging.getLogger(__name__)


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
    began = time.monotonic()
    runtime = runtimes.start(profile)
    if profile.ranks not in (None, runtime.ranks):
        raise SettingsError(
            f"the profile is for {profile.ranks} devices, and this run has {runtime.ranks}; "
            "start it with run_scripts/run_distribute_train.sh"
        )
    material: Material = (
        LabelledMaterial(TASKS[task], roots, recipe.data) if task in TASKS else UnlabelledMaterial(roots, recipe)
    )
    model, sources = _starting_model(task, recipe, material, parent, runtime)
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
        _draw_pictures(model, material, folder)
        log.info("saved %s after %.0f s", folder, time.monotonic() - began)
    runtime.wait_for_all()


def _draw_pictures(model: Model, material: Material, folder: Path) -> None:
    from wukong_reader.report.pictures import draw_losses

    for name in (probe.RECONSTRUCTION, probe.ALIGNMENT):  # of a model that this one replaces
        (folder / name).unlink(missing_ok=True)
    parts = list(model.objective.loss_weights)
    draw_losses(folder / LOSS_CURVES, folder / LOG, ["loss", *parts] if len(parts) > 1 else ["loss"])
    material.draw(model, folder)


def _starting_model(
    task: str, recipe: Recipe, material: Material, parent: ModelFolder | None, runtime: runtimes.Runtime
) -> tuple[Model, list[dict[str, str]]]:
    """The model before its first step, and where its weights came from."""
    text, vocabulary = (
        (recipe.model.text, parent.vocabulary()) if parent else resolve_text(recipe.model.text, material.words())
    )
    recipe = recipe.model_copy(update={"model": recipe.model.model_copy(update={"text": text})})
    if max(recipe.data.lengths) > text.positions:
        raise SettingsError(f"data.lengths: the model has only {text.positions} positions")
    ms.set_seed(recipe.train.seed)
    model = Model(task, recipe, material.labels, vocabulary, runtime)
    if parent is None:
        sources = import_weights(model.network.encoder, recipe.model, model.network.head)
    else:
        earlier = parent.description
        _fill_from(model, parent, same_job=(earlier.task, earlier.labels) == (task, material.labels))
        sources = [*earlier.starting_weights, {"part": "encoder", "source": parent.path.resolve().name}]
    model.network.init_parameters_data()
    return model, sources


def _fill_from(model: Model, parent: ModelFolder, same_job: bool) -> None:
    """The encoder always carries over. A head's parts do when both models have them for the same task and labels."""
    tensors, own = parent.weights(), _head_parts(stored_parameters(model.network))
    theirs = _head_parts(tensors)
    shared = own & theirs if same_job else set()
    for fate, parts in (("left out", theirs - shared), ("new", own - shared)):
        if parts:
            log.info("%s: %s: %s", parent.path, fate, ", ".join(sorted(part.rstrip(".") for part in parts)))
    kept = ("encoder.", *shared)
    fill(model.network, {name: value for name, value in tensors.items() if name.startswith(kept)}, parent.path, kept)


def _head_parts(names: Iterable[str]) -> set[str]:
    return {f"head.{name.split('.')[1]}." for name in names if name.startswith("head.")}


def _identity(model: Model, feed: Feed, material: Material) -> dict[str, Any]:
    """What must not change on resume. The number of devices may, as long as a step has the same rows."""
    free = ("train.save_every", "train.batch_size", "model.text.source", "model.image.source")
    settings = {key: value for key, value in flatten(model.recipe.model_dump()).items() if key not in free}
    data = hashlib.sha256(feed.examples.lengths.tobytes() + model.builder.vocabulary.tokenizer.to_str().encode())
    return settings | {
        "task": model.objective.name,
        "labels": model.objective.labels,
        "rows a step": feed.rows_per_step,
        "precision": model.runtime.profile.precision,
        "the data's digest": data.hexdigest()[:16],
        "the corpora's digests": material.digests,
    }
