"""`ood`: every scorer against every unfamiliar set, from one pass over the pages."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.gate.fitting import TooFewPages, check_scorer, unseen
from wukong_reader.gate.observed import Observed, observe
from wukong_reader.gate.threshold import page_threshold
from wukong_reader.gate.verdict import Bank, Gate
from wukong_reader.ood import separation
from wukong_reader.ood.intervals import interval, separation_intervals
from wukong_reader.page import Document
from wukong_reader.results import Result
from wukong_reader.subject import Subject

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
) -> dict[str, Any]:
    """The object that `wukong ood --json` prints."""
    subject = Subject(model, profile, {**(settings or {}), **({"data.hold_out": hold_out} if hold_out else {})})
    check_scorer(subject.recipe.gate.scorer, subject.task)
    gate = subject.gate()
    default = gate.scorer if gate else subject.recipe.gate.scorer
    sets = _sets(subject, Path(data), split, [Path(root) for root in unfamiliar])
    if report:
        report.mkdir(parents=True, exist_ok=True)
    try:
        loaded, bank = subject.start([Dataset(data, subject.recipe.data, needs_labels=False)])
    except TooFewPages as error:
        raise InputError(data, str(error)) from error
    sets[FAMILIAR] = unseen(bank, sets[FAMILIAR])
    seen = {name: observe(loaded, documents, name) for name, documents in sets.items()}
    pages = {name: observed for name, (observed, _) in seen.items()}
    if empty := [name for name, observed in pages.items() if not observed.origins]:
        raise InputError(empty[0], "has no page that the model can read and was not trained on")

    scores = {name: _scores(bank, name, pages) for name in dict.fromkeys([*_scorers(bank), default])}
    table = _accuracy(sets[FAMILIAR], seen[FAMILIAR][1], subject.task) | {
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
        "protocol": {
            "task": subject.task,
            "split": split,
            "training_pages": len(bank.pages.origins),
            "pages": {name: len(observed.origins) for name, observed in pages.items()},
        },
    }
    if report:
        from wukong_reader.report.study import write_study

        write_study(report, table, scores, {name: observed.evidence.features for name, observed in pages.items()})
    return table


def _sets(subject: Subject, data: Path, split: str, roots: Sequence[Path]) -> dict[str, list[Document]]:
    """The familiar documents first, then each unfamiliar set by its class's or folder's name."""
    held = subject.recipe.data.hold_out
    if subject.folder and subject.task != "zero-shot":
        withheld = subject.folder.description.recipe.data.hold_out
        if trained := [label for label in held if label not in withheld]:
            raise SettingsError(f"--hold-out {trained[0]}: the model must be trained with that too, and was not")
    else:
        withheld = held
    names = [FAMILIAR, *held, *(root.resolve().name for root in roots)]
    if len(names) == 1:
        raise SettingsError("name unfamiliar pages, with --unfamiliar or --hold-out")
    if len(set(names)) < len(names):
        raise SettingsError(f"--unfamiliar: each set needs a name of its own, and these are {', '.join(names)}")

    everything = subject.recipe.data.model_copy(update={"hold_out": ()})
    documents = Dataset(data, everything, needs_labels=False).split(split)
    sets = {FAMILIAR: [doc for doc in documents if not (doc.label and doc.label.name in withheld)]}
    for label in held:
        sets[label] = [doc for doc in documents if doc.label and doc.label.name == label]
        if not sets[label]:
            raise SettingsError(f"--hold-out {label}: no document of the {split} split has that class")
    for root in roots:
        other = Dataset(root, everything.model_copy(update={"format": None}), needs_labels=False)
        sets[root.resolve().name] = other.split(other.splits[0] if len(other.splits) == 1 else "test")
    return sets


def _scorers(bank: Bank) -> list[str]:
    names = ["mahalanobis", "mahalanobis-norm", *(f"knn{k}" for k in NEIGHBOURS)]
    if len({origin.label for origin in bank.pages.origins}) > 1:
        names.insert(2, "mahalanobis-relative")
    if bank.pages.evidence.logits is None:
        return names
    return ["msp", "maxlogit", "energy", "gradnorm", *names, "vim", "knn10+energy", "mahalanobis+energy"]


def _scores(bank: Bank, scorer: str, pages: Mapping[str, Observed]) -> dict[str, np.ndarray]:
    fitted = bank.fit(scorer)
    return {name: fitted.score(observed.evidence) for name, observed in pages.items()}


def _accuracy(documents: Sequence[Document], results: Sequence[Result], task: str) -> dict[str, Any]:
    pairs = zip(documents, results, strict=True)
    right = np.array([bool(found.label and found.label.name == gold.label.name) for gold, found in pairs if gold.label])
    if task != "classify" or not len(right):
        return {"accuracy": None, "accuracy_interval": None}
    return {"accuracy": float(right.mean()), "accuracy_interval": interval(np.mean, right)}


def _review_rates(gate: Gate, pages: Mapping[str, Observed]) -> dict[str, float]:
    """The share of each set's pages that the model's gate would send to review, each as a file of its own."""
    threshold = page_threshold(gate.held_out, gate.keep, 1)
    return {name: float(np.mean(gate.fitted.score(observed.evidence) < threshold)) for name, observed in pages.items()}
