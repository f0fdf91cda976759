"""`ood`: every scorer against every unfamiliar set, from one pass over the pages."""

from collections.abc import Mapping, Sequence, Set
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.streaming import contents_of, joined, subset
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.metrics.classes import confusion
from wukong_reader.networks.tasks.base import Pairs, Task
from wukong_reader.ood import Evidence, separation
from wukong_reader.ood.bank import Bank, FeatureSet, Origin
from wukong_reader.ood.evidence import unit_rows
from wukong_reader.ood.gate import Gate
from wukong_reader.ood.intervals import interval, separation_intervals
from wukong_reader.ood.transport import dataset_distance
from wukong_reader.page import Document, LabelKind
from wukong_reader.pipeline.gate_features import extract_features
from wukong_reader.report.destination import check_report
from wukong_reader.workflows.gate_fitting import TooFewPages, check_scorer, fill_bank
from wukong_reader.workflows.ood_model import OodModel

FAMILIAR = "familiar"
NEIGHBOURS = (10, 20, 50, 100, 200, 400)


def study(
    model: str | Path,
    *,
    data: str | Path,
    unfamiliar: Sequence[str | Path] = (),
    hold_out: Sequence[str] = (),
    split: str = "test",
    report: Path | None = None,
    profile: str | Path | None = None,
    settings: Mapping[str, Any] | None = None,
    with_label: str | None = None,
) -> dict[str, Any]:
    """Return the object that `wukong ood --json` prints."""
    ood_model = OodModel(model, profile, {**(settings or {}), **({"data.hold_out": hold_out} if hold_out else {})})
    check_scorer(ood_model.recipe.gate.scorer, ood_model.task)
    gate = ood_model.gate()
    default = gate.scorer if gate else ood_model.recipe.gate.scorer
    sets = _sets(ood_model, Path(data), split, [Path(root) for root in unfamiliar], with_label)
    if report:
        check_report(report)
    splits = ood_model.splits([ood_model.dataset(data)])
    loaded, bank = ood_model.load(splits, Path(data))
    try:
        bank = bank or fill_bank(loaded, splits, ood_model.recipe.gate.bank)
    except TooFewPages as error:
        raise InputError(data, str(error)) from error
    judged = loaded.decoder.judged
    seen = {
        name: extract_features(loaded, documents, ood_model.skipped, name, bank.known if name == FAMILIAR else ())
        for name, documents in sets.items()
    }
    pages = _by_label({name: extracted.rows for name, extracted in seen.items()}, ood_model)
    if empty := [name for name, rows in pages.items() if not rows.origins]:
        raise InputError(empty[0], f"the model reads or finds no new {judged} there, so there is nothing to score")

    scores = {name: _scores(bank, name, pages) for name in dict.fromkeys([*_scorers(bank), default])}
    table = _accuracy(seen[FAMILIAR].pairs, ood_model) | {
        "default_scorer": default,
        "results": [
            {"scorer": scorer, "unfamiliar": name}
            | separation(by_set[FAMILIAR], values)
            | separation_intervals(by_set[FAMILIAR], values)
            for scorer, by_set in scores.items()
            for name, values in by_set.items()
            if name != FAMILIAR
        ],
        "review_rates": _review_rates(gate, pages) if gate else None,
        "distances": _distances(pages),
        "protocol": {
            "task": ood_model.task.name,
            "judged": judged,
            "split": split,
            "with_label": with_label,
            "training_pages": len(bank.pages.origins),
            "pages": {name: len(rows.origins) for name, rows in pages.items()},
            "skipped": len(ood_model.skipped),
        },
    }
    if judged != "pages":
        table["scores"] = _own_scores(loaded.task, seen[FAMILIAR].pairs, ood_model.withheld)
    if report:
        from wukong_reader.report.study import write_study

        write_study(report, table, scores, {name: rows.evidence.features for name, rows in pages.items()})
    return table


def _sets(
    ood_model: OodModel, data: Path, split: str, roots: Sequence[Path], with_label: str | None
) -> dict[str, Sequence[Document]]:
    """Return the documents of `data`, then those of each unfamiliar set by its folder's name, with all their labels."""
    held, names = ood_model.recipe.data.hold_out, [root.resolve().name for root in roots]
    if ood_model.folder and (trained := [label for label in held if label in ood_model.folder.description.labels]):
        raise SettingsError(f"--hold-out {trained[0]}: the model must be trained with that too, and was not")
    if not held and not roots:
        raise SettingsError("name unfamiliar pages, with --unfamiliar or --hold-out")
    if with_label is not None and not roots:
        raise SettingsError("--with-label: selects among the files of --unfamiliar, and there are none")
    if ood_model.folder and with_label in ood_model.folder.description.labels:
        raise SettingsError(f"--with-label {with_label}: the model was trained on that label, so it is familiar")
    if len({FAMILIAR, *held, *names}) <= len(held) + len(names):
        listed = ", ".join([FAMILIAR, *held, *names])
        raise SettingsError(f"--unfamiliar: each set needs a name of its own, and these are {listed}")

    familiar = ood_model.dataset(data, hold_out=())
    familiar.wanted = ood_model.task.learns_from
    sets = {FAMILIAR: familiar.split(split)}
    for name, root in zip(names, roots, strict=True):
        other = ood_model.dataset(root, hold_out=(), format=None)
        if with_label is None:
            sets[name] = other.split(other.splits[0] if len(other.splits) == 1 else "test")
        else:
            sets[name] = _files_with(with_label, other)
    contents = (it for documents in sets.values() for it in contents_of(documents))
    if absent := set(held).difference(label for it in contents for label in (*it.whole_labels, *it.entities)):
        raise SettingsError(f"--hold-out {min(absent)}: no document of the {split} split has that class or label")
    return sets


def _files_with(label: str, dataset: Dataset) -> Sequence[Document]:
    """Return the documents that have a class, region or entity of that name. No split's have been trained on."""
    documents = joined([dataset.split(name) for name in dataset.splits])
    chosen = [index for index, it in enumerate(contents_of(documents)) if label in (*it.whole_labels, *it.entities)]
    if not chosen:
        raise SettingsError(f"--with-label {label}: no document of {dataset.root} has that class or label")
    return subset(documents, chosen)


def _by_label(seen: Mapping[str, FeatureSet], ood_model: OodModel) -> dict[str, FeatureSet]:
    """Group the rows: the familiar ones, each held-out label from whichever set has it, then each unfamiliar set."""
    every = FeatureSet(
        [origin for rows in seen.values() for origin in rows.origins],
        Evidence.joined([rows.evidence for rows in seen.values() if rows.origins]),
    )
    held = {label: every.where(partial(_has_label, label)) for label in ood_model.recipe.data.hold_out}
    familiar = seen[FAMILIAR].where(lambda origin: origin.label not in ood_model.withheld)
    return {FAMILIAR: familiar} | held | {name: rows for name, rows in seen.items() if name != FAMILIAR}


def _has_label(label: str, origin: Origin) -> bool:
    return origin.label == label


def _scorers(bank: Bank) -> list[str]:
    names = ["mahalanobis", "mahalanobis-norm", *(f"knn{k}" for k in NEIGHBOURS)]
    if len({origin.label for origin in bank.pages.origins}) > 1:
        names.insert(2, "mahalanobis-relative")
    if bank.pages.evidence.views:
        names.append("fisher")
    if bank.pages.evidence.logits is None:
        return names
    return ["msp", "maxlogit", "energy", "gradnorm", *names, "vim", "knn10+energy", "mahalanobis+energy"]


def _scores(bank: Bank, scorer: str, pages: Mapping[str, FeatureSet]) -> dict[str, np.ndarray]:
    fitted = bank.fit(scorer)
    return {name: fitted.score(rows.evidence) for name, rows in pages.items()}


def _accuracy(pairs: Pairs, ood_model: OodModel) -> dict[str, Any]:
    named = confusion(pairs).elements()
    right = np.array([gold == found for gold, found in named if gold not in ood_model.withheld])
    if ood_model.task.learns_from is not LabelKind.CLASSES or not len(right):
        return {"accuracy": None, "accuracy_interval": None}
    return {"accuracy": float(right.mean()), "accuracy_interval": interval(np.mean, right)}


def _own_scores(task: Task, pairs: Pairs, withheld: Set[str]) -> dict[str, float]:
    """Score the task on the familiar labels. As in training, a page with a withheld region is left out."""
    known = [
        (gold.with_entities([entity for entity in gold.entities if entity.label not in withheld]), found)
        for gold, found in pairs
        if withheld.isdisjoint(region.label for region in gold.regions)
    ]
    if not task.labels_in([gold for gold, _ in known]):
        return {}
    scores = task.score(known)
    return {name: scores[name] for name in task.headline}


def _distances(sets: Mapping[str, FeatureSet]) -> dict[str, dict[str, float]]:
    """Return the OTDD between every two sets, on unit features, so that models can be compared."""
    labelled = {
        name: (unit_rows(rows.evidence.features, np.float64), [origin.label for origin in rows.origins])
        for name, rows in sets.items()
    }
    distances = {name: dict.fromkeys(sets, 0.0) for name in sets}
    for first, second in combinations(sets, 2):
        distances[first][second] = distances[second][first] = dataset_distance(*labelled[first], *labelled[second])
    return distances


def _review_rates(gate: Gate, pages: Mapping[str, FeatureSet]) -> dict[str, float]:
    """Return the share of each set's pages that the gate would send to review, if each were a file of its own."""
    threshold = gate.threshold()
    return {name: float(np.mean(gate.fitted.score(rows.evidence) < threshold)) for name, rows in pages.items()}
