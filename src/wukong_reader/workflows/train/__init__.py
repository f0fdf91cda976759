"""`train`: from data sets and settings to a model folder."""

import logging
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from wukong_reader.documents.ocr.cache_privacy import keeping_ocr
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.networks.engine.folder import (
    ACCEPTANCE,
    CHECKPOINT,
    DESCRIPTION,
    GATE,
    LOG,
    ModelFolder,
    check_model_destination,
)
from wukong_reader.networks.engine.recipe import flatten, names_a_size, resolve_profile, resolve_recipe, resumed_recipe
from wukong_reader.networks.tasks import reading_task, task_names, task_to_train
from wukong_reader.networks.tasks.base import Task
from wukong_reader.networks.tasks.fields.roles import Roles
from wukong_reader.page import LabelKind
from wukong_reader.schema.schema_file import read_schema
from wukong_reader.settings import Recipe
from wukong_reader.system.installation import FOR_COMMANDS, FOR_NETWORK_TRAINING, require
from wukong_reader.system.outputs.folders import contents, is_unfinished
from wukong_reader.workflows.gate_fitting import check_scorer
from wukong_reader.workflows.model_names import INVOICE, is_named
from wukong_reader.workflows.train.fields import train_without_network

log = logging.getLogger(__name__)


@keeping_ocr()
def train(
    task: str,
    *,
    data: str | Path | Sequence[str | Path] = (),
    out: str | Path,
    model: str | Path | None = None,
    config: str | Path | None = None,
    profile: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    hold_out: Sequence[str] = (),
    resume: bool = False,
    overwrite: bool = False,
    schema: str | Path | None = None,
) -> Path:
    """Train a model into the folder `out`, and return that folder. The arguments are those of `wukong train`."""
    folder = Path(out)
    if resume and overwrite:
        raise SettingsError("--resume and --overwrite exclude each other")
    if task == INVOICE:
        if data or schema or hold_out:
            raise SettingsError(f"{INVOICE}: learns from generated documents alone; `train fields` learns from yours")
        _train_invoice(folder, model, config, profile, settings or {}, resume, overwrite)
        return folder
    objective = task_to_train(task)
    if not data:
        raise SettingsError("--data: is needed, and names the data set to learn from")
    settings = {**(settings or {}), **({"data.hold_out": hold_out} if hold_out else {})}
    if schema:
        if objective.learns_from is not LabelKind.VALUES:
            able = " or ".join(task_names(lambda it: it.learns_from is LabelKind.VALUES))
            raise SettingsError(f"--schema: is for the task {able}, and not for {task}")
        settings = flatten(read_schema(schema).model_dump(exclude_unset=True), "fields.") | settings
    if model is not None and str(model) == INVOICE and is_named(model):
        if objective.learns_from is not LabelKind.VALUES:
            raise SettingsError(f"--model {model}: is for the task fields; name a size, or leave it out")
        model = None
        settings = {"fields.pretrained": True} | settings
    parent = None if model is None or names_a_size(model) else ModelFolder(model)
    if parent:
        parent.check_not_exported()
    if parent and not parent.description.has_network:
        if objective.learns_from is not LabelKind.VALUES:
            raise SettingsError(f"--model {model}: has no network to start from; name a size, or leave it out")
        log.info("%s: has no network to start from, and the rest of a fields model is always fitted afresh", model)
        parent = model = None
    start = parent.description.recipe.model if parent else None if model is None else str(model)
    continued = parent.description.recipe if parent and parent.description.task == task else None
    recipe = resolve_recipe(start, config, settings, task, continued)
    machine = resolve_profile(profile, settings)
    check_scorer(recipe.gate.scorer, reading_task(task))
    if objective.learns_from is LabelKind.VALUES:
        goes_on = resume and (folder / CHECKPOINT).exists()  # Only a network has a checkpoint.
        names_network = model is not None or recipe.model.name != objective.default_size
        recipe = _with_encoder_decided(recipe, names_network or goes_on)
    check_folder = partial(_check_folder, folder, resume, overwrite)
    check_folder()
    if resume:
        recipe = resumed_recipe(recipe, _stored_settings(folder), config, settings)
    if resume and _has_finished(folder, task, recipe):
        log.info("%s: its training has already finished", folder)
        if issubclass(objective, Task) and not (folder / GATE).exists():
            log.warning("%s: has no gate; `wukong calibrate %s --data DIR` fits one", folder, folder)
        if objective.learns_from is LabelKind.VALUES and not (folder / ACCEPTANCE).exists():
            log.warning("%s: accepts no value; give `wukong calibrate` labelled documents that it has not seen", folder)
        return folder

    roots = [Path(data)] if isinstance(data, str | Path) else [Path(root) for root in data]
    if objective.learns_from is LabelKind.VALUES and not recipe.fields.encoder:
        assert issubclass(objective, Task)
        train_without_network(objective, roots, folder, recipe, machine, check_folder)
        return folder

    # MindSpore takes seconds to import, so everything else is checked first.
    require(f"training the network of {task}", FOR_NETWORK_TRAINING)
    from wukong_reader.workflows.train.run import run_training

    run_training(objective, roots, folder, recipe, machine, parent, resume, check_folder)
    return folder


def _train_invoice(
    folder: Path,
    model: str | Path | None,
    config: str | Path | None,
    profile: str | Path | None,
    settings: Mapping[str, Any],
    resume: bool,
    overwrite: bool,
) -> None:
    require(f"training {INVOICE}", (*FOR_NETWORK_TRAINING, *FOR_COMMANDS["synth"]))
    from wukong_reader.workflows.train.invoice import train_invoice

    recipe = resolve_recipe(None if model is None else str(model), config or INVOICE, settings, Roles.name)
    if not (recipe.model.whole_words and recipe.model.gap_bias and recipe.model.word_facts):
        raise SettingsError(f"{INVOICE}: needs an encoder like wukong-words, whose layers and widths may be set")
    check_folder = partial(_check_folder, folder, resume, overwrite)
    check_folder()
    train_invoice(folder, recipe, resolve_profile(profile, settings), resume, check_folder)


def _with_encoder_decided(recipe: Recipe, names_network: bool) -> Recipe:
    """Naming a network, on the command line or in a recipe, asks for it to be trained, unless a setting says not."""
    if "encoder" in recipe.fields.model_fields_set:
        return recipe
    return recipe.model_copy(update={"fields": recipe.fields.model_copy(update={"encoder": names_network})})


def _stored_settings(folder: Path) -> dict[str, Any]:
    if (folder / CHECKPOINT).exists():
        from wukong_reader.networks.engine.checkpoint import stored_identity

        return stored_identity(folder / CHECKPOINT)
    if not (folder / DESCRIPTION).exists():
        return {}
    return flatten(ModelFolder(folder).description.recipe.model_dump(exclude_unset=True))


def _has_finished(folder: Path, task: str, recipe: Recipe) -> bool:
    if (folder / CHECKPOINT).exists() or not (folder / DESCRIPTION).exists():
        return False
    stored = ModelFolder(folder).description
    if (folder / LOG).exists() and (folder / LOG).read_bytes().count(b"\n") != stored.training.get("steps"):
        return False  # The model is older than the log: a run to overwrite it died before its first checkpoint.
    if (stored.task, stored.recipe.train, stored.recipe.data) != (task, recipe.train, recipe.data):
        raise SettingsError(f"{folder}: has finished with other settings; to train it further, give it as --model")
    return not is_unfinished(folder, "train")


def _check_folder(folder: Path, resume: bool, overwrite: bool) -> None:
    check_model_destination(folder)
    names = contents(folder)
    # A log alone is from a run that was killed before its first checkpoint, and left nothing to keep.
    if overwrite or names in ([], [LOG]):
        return
    can_go_on = CHECKPOINT in names or is_unfinished(folder, "train")
    if not resume:
        goes_on = "--resume to go on with it, or " if can_go_on else ""
        raise InputError(folder, f"is not empty; give {goes_on}--overwrite to replace it")
    if not can_go_on and DESCRIPTION not in names and LOG not in names:
        raise InputError(folder, "holds no run to resume")
