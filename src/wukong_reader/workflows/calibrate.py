"""`calibrate`: fit a model's gate."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.engine.folder import Description, ModelFolder, save_model
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.trust.fitting import TooFewPages, check_enough_pages, check_scorer, fit_gate
from wukong_reader.trust.storage import save_gate
from wukong_reader.workflows.ood_model import OodModel


def calibrate(
    model: str | Path,
    *,
    data: str | Path | Sequence[str | Path],
    split: str | None = None,
    scorer: str | None = None,
    keep: float | None = None,
    out: str | Path | None = None,
    profile: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """Fit a gate and store it in the model's folder. The arguments and the result are those of `wukong calibrate`."""
    chosen = {key: value for key, value in {"gate.scorer": scorer, "gate.keep": keep}.items() if value is not None}
    ood_model = OodModel(model, profile, {**(settings or {}), **chosen})
    recipe = ood_model.recipe
    check_scorer(recipe.gate.scorer, ood_model.task)
    if split == "train":
        raise SettingsError("--split train: a threshold needs pages that the model and the scorer were not fitted on")
    if (out is None) == (ood_model.folder is None):
        raise SettingsError("--out: is needed for a size's name, and is not for a model folder, which keeps its gate")
    if out and Path(out).exists() and (not Path(out).is_dir() or any(Path(out).iterdir())):
        raise InputError(out, "is not empty; name another --out")

    roots = [data] if isinstance(data, str | Path) else data
    datasets = [Dataset(root, recipe.data, needs_labels=False) for root in roots]
    # Of a set that is not split, all is offered, and the training pages are then left out.
    offered = [doc for it in datasets for doc in it.split(split or ("all" if "all" in it.splits else "val"))]
    splits = ood_model.splits(datasets, offered)
    try:
        check_enough_pages(splits, ood_model.task.judged, recipe.gate.keep)
        loaded, bank = ood_model.load(splits, datasets[0].root)
        gate = fit_gate(loaded, splits, recipe.gate, bank)
    except TooFewPages as error:
        raise InputError(", ".join(map(str, roots)), str(error)) from error

    if out:
        from wukong_reader.engine.model import Model

        assert isinstance(loaded, Model)
        sources = sorted({page.text_source for document in offered for page in document.pages})
        facts: dict[str, Any] = {"ocr": sources, "boxes": recipe.data.boxes, "starting_weights": ood_model.sources}
        description = Description(task=ood_model.task.name, labels=[], recipe=loaded.recipe, **facts)
        save_model(Path(out), description, loaded.weights(), loaded.builder.vocabulary)
    save_gate(ModelFolder(out or model), gate)
    return {
        "scorer": gate.scorer,
        "keep": gate.keep,
        "threshold": gate.threshold(),
        f"training_{loaded.decoder.judged}": len(gate.bank.pages.origins),
        f"held_out_{loaded.decoder.judged}": len(gate.held_out),
    }
