"""One training run, from its material to the saved model."""

import hashlib
import logging
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import mindspore as ms

from wukong_reader.batching.feed import Feed
from wukong_reader.encoders.starting_weights import import_weights, resolve_text
from wukong_reader.encoders.weights import fill
from wukong_reader.engine import runtime as runtimes
from wukong_reader.engine.folder import CHECKPOINT, LOG, Description, ModelFolder, save_model
from wukong_reader.engine.model import Model
from wukong_reader.errors import SettingsError
from wukong_reader.recipe import flatten
from wukong_reader.settings import Profile, Recipe
from wukong_reader.tasks import TASKS
from wukong_reader.training.labelled import LabelledMaterial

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
    if task not in TASKS:
        raise SettingsError(f"{task}: is not one of the tasks {', '.join(TASKS)}")
    began = time.monotonic()
    runtime = runtimes.start(profile)
    material = LabelledMaterial(TASKS[task], roots, recipe.data)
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
    checkpoint = Checkpoint(folder / CHECKPOINT, trainer, _identity(model, feed))
    runtime.wait_for_all()  # every rank has checked the folder before rank 0 writes to it
    done = checkpoint.restore() if resume and checkpoint.path.exists() else 0
    if not resume and runtime.rank == 0:
        checkpoint.path.unlink(missing_ok=True)
    log.info("%s on %s: steps %d to %d, %d rows each", recipe.model.name, runtime, done + 1, steps, feed.rows_per_step)
    log.info("the first step at each row length compiles its graph, which takes a while")
    scores = loop.run(trainer, feed, range(done, steps), checkpoint, folder / LOG, partial(material.validate, model))

    if runtime.rank == 0:
        facts = {"data": [root.resolve().name for root in roots], "rows": len(feed.examples.lengths), "steps": steps}
        description = Description(
            task=task,
            labels=material.labels,
            ocr=material.text_sources,
            boxes=recipe.data.boxes,
            recipe=recipe,
            starting_weights=sources,
            training=facts | {"ranks": runtime.ranks, "profile": profile.model_dump(), "validation": scores},
        )
        save_model(folder, description, model.weights(), model.builder.vocabulary)
        checkpoint.path.unlink(missing_ok=True)
        log.info("saved %s after %.0f s", folder, time.monotonic() - began)
    runtime.wait_for_all()


def _starting_model(
    task: str, recipe: Recipe, material: LabelledMaterial, parent: ModelFolder | None, runtime: runtimes.Runtime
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
        sources = import_weights(model.network.encoder, recipe.model)
    else:
        earlier = parent.description
        same_head = (earlier.task, earlier.labels) == (task, material.labels)
        kept = ("encoder.", "head.") if same_head else ("encoder.",)
        if not same_head:
            log.info("%s: taking its encoder; its %s head does not fit, and is left out", parent.path, earlier.task)
        tensors = {name: value for name, value in parent.weights().items() if name.startswith(kept)}
        fill(model.network, tensors, parent.path, kept)
        sources = [*earlier.starting_weights, {"part": "encoder", "source": parent.path.resolve().name}]
    model.network.init_parameters_data()
    return model, sources


def _identity(model: Model, feed: Feed) -> dict[str, Any]:
    """What must not change on resume. The number of devices may, as long as a step has the same rows."""
    free = ("train.save_every", "train.batch_size", "model.text.source", "model.image.source")
    settings = {key: value for key, value in flatten(model.recipe.model_dump()).items() if key not in free}
    data = hashlib.sha256(feed.examples.lengths.tobytes() + model.builder.vocabulary.tokenizer.to_str().encode())
    return settings | {
        "task": model.task.name,
        "labels": model.task.labels,
        "rows a step": feed.rows_per_step,
        "precision": model.runtime.profile.precision,
        "the data's digest": data.hexdigest()[:16],
    }
