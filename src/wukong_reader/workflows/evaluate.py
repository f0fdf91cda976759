"""`evaluate`: a model's scores on a split of a data set."""

import logging
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wukong_reader.datasets.catalogue import LEARNS_FROM, Dataset
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.opening import open_model
from wukong_reader.engine.recipe import resolve_profile, with_overrides
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.ocr.builtin import recognise_page
from wukong_reader.page import Document
from wukong_reader.progress import tracked
from wukong_reader.report.destination import check_destination
from wukong_reader.report.evaluation import write_evaluation
from wukong_reader.report.predictions import write_predictions
from wukong_reader.settings import Profile, Recipe

log = logging.getLogger(__name__)


def evaluate(
    model: str | Path,
    *,
    data: str | Path,
    split: str = "test",
    from_scans: bool = False,
    report: str | Path | None = None,
    predictions: str | Path | None = None,
    profile: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
) -> dict[str, Any]:
    """The object that `wukong evaluate --json` prints. `from_scans` reads the images with the built-in OCR."""
    folder = ModelFolder(model)
    # The layout of the training data says nothing about this set's.
    recipe = with_overrides(folder.description.recipe, {"data.format": None, **(settings or {})})
    machine = resolve_profile(profile, settings)
    if folder.description.task == "pretrain":
        if from_scans:
            raise SettingsError("--from-scans: is for models with a task; pack the scans to score this one on them")
        if report or predictions:
            raise SettingsError("--report and --predictions: are for models with a task")
        return _score_pretraining(folder, recipe, machine, Path(data), split)
    dataset = Dataset(data, recipe.data)
    if folder.description.task in LEARNS_FROM:
        dataset.check_gives(LEARNS_FROM[folder.description.task])
    if report:
        check_destination(Path(report) / "index.html", "the report")
    if predictions:
        check_destination(Path(predictions), "the predictions")
    documents = dataset.split(split)
    if "all" in dataset.splits and split != "val":
        log.warning("%s: is not split, so all of it is scored, with any pages that the model trained on", data)

    loaded = open_model(folder, machine, recipe)
    labels = loaded.task.labels_in(documents)
    if loaded.task.labels and not labels:
        raise InputError(data, f"its {split} split has no labels for the task {loaded.task.name}")
    if unknown := sorted(set(labels) - set(loaded.task.labels)):
        log.warning("%s: the model does not know the labels %s, which count as missed", data, ", ".join(unknown))
    pairs = [(gold, loaded.predict(_scanned(gold) if from_scans else gold)) for gold in tracked(documents, "scoring")]
    scores = loaded.task.score(pairs, same_ocr=not from_scans)
    scores["protocol"] |= {
        "task": loaded.task.name,
        "format": dataset.format,
        "split": "all" if "all" in dataset.splits and split != "val" else split,
        "documents": len(documents),
        "words": "rapidocr" if from_scans else "given",
        "boxes": "line" if from_scans and recipe.data.boxes == "entity" else recipe.data.boxes,
    }
    if predictions:
        write_predictions(Path(predictions), loaded.task.name, pairs)
    if report:
        log.info("report: %s", write_evaluation(Path(report), loaded.task.name, scores, pairs, not from_scans))
    return scores


def _score_pretraining(folder: ModelFolder, recipe: Recipe, machine: Profile, data: Path, split: str) -> dict[str, Any]:
    from wukong_reader.engine import runtime
    from wukong_reader.engine.model import Model
    from wukong_reader.tasks.pretrain import scoring as probe
    from wukong_reader.workflows.train.unlabelled import pages_of_split

    pages = pages_of_split(data, split, recipe)
    model = Model.load(folder, runtime.start(machine), recipe)
    scores = probe.score(model, (pages[index] for index in tracked(range(len(pages)), "scoring")))
    protocol = {"task": "pretrain", "split": split, "pages": len(pages), "pages_a_contrast": probe.PAGES}
    return scores | {"protocol": protocol}


def _scanned(document: Document) -> Document:
    """Without the gold entities, which index the given words."""
    return replace(document, pages=[recognise_page(document.file, page) for page in document.pages]).with_entities([])
