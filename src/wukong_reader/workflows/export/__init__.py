"""`export`: a model folder whose network is a MindIR or ONNX graph."""

import logging
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.splits import Splits
from wukong_reader.engine.folder import ACCEPTANCE, DESCRIPTION, GATE, ModelFolder
from wukong_reader.engine.recipe import resolve_profile
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.tasks import task_class, task_names
from wukong_reader.trust.storage import load_gate

log = logging.getLogger(__name__)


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
    source, folder, machine = ModelFolder(model), Path(out), resolve_profile(profile)
    _check_source(source)
    earlier = _earlier_files(folder, overwrite)
    gate, settings = load_gate(source), source.description.recipe.data.model_copy(update={"format": None})
    roots = [data] if isinstance(data, str | Path) else data
    skipped, side = Skipped(), source.description.recipe.model.image_side
    splits = Splits(
        [Dataset(root, settings, False, skipped=skipped, image_size=side) for root in roots], settings, skipped
    )

    # MindSpore takes seconds to import, so everything else is checked first.
    from wukong_reader.workflows.export.run import run_export

    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder if folder.exists() else folder.parent, prefix=".export-") as temporary:
        draft = Path(temporary)
        summary = run_export(source, gate, draft, format, int8, splits, machine)
        fitted = [name for name in (GATE, ACCEPTANCE) if (draft / name).exists()]
        files = [*ModelFolder(draft).description.sha256, *fitted, DESCRIPTION]
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).replace(folder / name)
    for name in earlier.difference(files):
        (folder / name).unlink(missing_ok=True)
    log.info("saved %s", folder)
    return summary


def _check_source(source: ModelFolder) -> None:
    described = source.description
    source.check_not_exported()
    if not task_class(described.task).exportable:
        exportable = ", ".join(task_names(lambda task: task.exportable))
        raise SettingsError(f"{source.path}: its task is {described.task}, and export takes {exportable}")
    if not described.recipe.model.traits.any_length:
        family = described.recipe.model.family
        raise SettingsError(f"{source.path}: a {family} model needs rows of fixed lengths, and cannot be exported")


def _earlier_files(folder: Path, overwrite: bool) -> set[str]:
    """Return the files of an export that is to be replaced. A trained model never is: its weights would be lost."""
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "is a file, and a model needs a folder")
    earlier = ModelFolder(folder).description if (folder / DESCRIPTION).exists() else None
    if earlier and not earlier.export:
        raise InputError(folder, "holds a trained model; name another --out")
    if not overwrite and folder.exists() and any(folder.iterdir()):
        raise InputError(folder, "is not empty; give --overwrite to replace it")
    return {*earlier.sha256, GATE, ACCEPTANCE} if earlier else set()
