"""`export`: a model folder whose network is a MindIR or ONNX graph."""

import logging
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.splits import Splits
from wukong_reader.documents.ocr.cache_privacy import keeping_ocr
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.networks.engine.folder import (
    ACCEPTANCE,
    DESCRIPTION,
    GATE,
    STACK,
    Export,
    ModelFolder,
    check_model_destination,
    describe_files,
)
from wukong_reader.networks.engine.recipe import resolve_profile
from wukong_reader.networks.tasks import task_class, task_names
from wukong_reader.pipeline.acceptance_file import load_acceptance, save_acceptance
from wukong_reader.pipeline.gate_file import load_gate, save_gate
from wukong_reader.system.atomic import temporary_path
from wukong_reader.system.installation import FOR_MINDSPORE_MODELS, require
from wukong_reader.system.outputs.folders import claimed
from wukong_reader.system.outputs.signals import uninterrupted
from wukong_reader.workflows.model_cache import folder_with_weights

log = logging.getLogger(__name__)


@keeping_ocr()
def export(
    model: str | Path,
    *,
    format: str,
    out: str | Path,
    int8: bool = False,
    data: str | Path | Sequence[str | Path] = (),
    profile: str | Path | None = None,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Write a checked export into the folder `out`. The arguments and the result are those of `wukong export`."""
    if format not in ("onnx", "mindir"):
        raise SettingsError(f"--format {format}: is not onnx or mindir")
    if int8 and format != "onnx":
        raise SettingsError("--int8: needs --format onnx")
    source, folder, machine = ModelFolder(folder_with_weights(model)), Path(out), resolve_profile(profile)
    _check_source(source)
    check_model_destination(folder)
    _check_not_trained(folder)
    with claimed(folder, "export", overwrite, "is not empty; give --overwrite to replace it"):
        gate, settings = load_gate(source), source.description.recipe.data.model_copy(update={"format": None})
        roots = [data] if isinstance(data, str | Path) else data
        skipped, side = Skipped(), source.description.recipe.model.image_side
        splits = Splits(
            [Dataset(root, settings, False, skipped=skipped, image_size=side) for root in roots], settings, skipped
        )

        draft = temporary_path(folder)
        try:
            draft.mkdir()
            if source.description.has_network:
                # MindSpore takes seconds to import, so everything else is checked first.
                from wukong_reader.workflows.export.run import run_export

                summary = run_export(source, gate, draft, format, int8, splits, machine)
            else:
                summary = _copy(source, draft, Export.model_validate({"format": format, "int8": int8}))
            _publish(draft, folder)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    log.info("saved %s", folder)
    return summary


def _copy(source: ModelFolder, draft: Path, facts: Export) -> dict[str, Any]:
    """A model with no network has nothing to trace or to round, and already reads without MindSpore."""
    log.info("%s: has no network, so its export is a copy", source.path)
    shutil.copyfile(source.verified(STACK), draft / STACK)
    describe_files(draft, source.description.model_copy(update={"export": facts}))
    if gate := load_gate(source):
        save_gate(ModelFolder(draft), gate)
    if acceptance := load_acceptance(source):
        save_acceptance(ModelFolder(draft), acceptance)
    return {"format": facts.format, "int8": facts.int8, "difference": 0.0, "gate": gate is not None}


@uninterrupted()
def _publish(draft: Path, folder: Path) -> None:
    earlier = {GATE, ACCEPTANCE, *(ModelFolder(folder).description.sha256 if (folder / DESCRIPTION).exists() else ())}
    fitted = [name for name in (GATE, ACCEPTANCE) if (draft / name).exists()]
    files = [*ModelFolder(draft).description.sha256, *fitted, DESCRIPTION]
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)
    for name in earlier.difference(files):
        (folder / name).unlink(missing_ok=True)


def _check_source(source: ModelFolder) -> None:
    described = source.description
    source.check_not_exported()
    if not task_class(described.task).exportable:
        exportable = ", ".join(task_names(lambda task: task.exportable))
        raise SettingsError(f"{source.path}: its task is {described.task}, and export takes {exportable}")
    if not described.has_network:
        return
    require(f"{source.path}, a MindSpore model", FOR_MINDSPORE_MODELS)
    if not described.recipe.model.traits.any_length:
        family = described.recipe.model.family
        raise SettingsError(f"{source.path}: a {family} model needs rows of fixed lengths, and cannot be exported")


def _check_not_trained(folder: Path) -> None:
    """An export may be replaced. A trained model never is: its weights would be lost."""
    if (folder / DESCRIPTION).exists() and not ModelFolder(folder).description.export:
        raise InputError(folder, "holds a trained model; name another --out")
