"""Two models' results for the same documents: which is better, by how much, and which values differ."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from wukong_reader.metrics.value_match import Comparison, compare_cells, compare_fields, is_right
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import kind_of
from wukong_reader.settings import Schema

RESAMPLES = 2000
MIN_DIFFERING = 6  # documents. Five that all favour one model do so by chance once in sixteen times.


class Trio(NamedTuple):
    """A document's typed labels, and the results of the model and of the old one."""

    gold: Document
    new: Document
    old: Document


class Change(NamedTuple):
    """A value that the models give differently. `outcome` is "mended", "broken" or "still wrong"."""

    file: str
    name: str
    label: str | None
    old: str | None
    new: str | None
    outcome: str


def compare_models(trios: Sequence[Trio], schema: Schema) -> dict[str, Any]:
    """Return each F1 of both models, and the 95% interval of their difference.

    The interval is a paired bootstrap over documents, since a document's mistakes come together.
    """
    compared: dict[str, Any] = {}
    for name, compare in (("field_f1", compare_fields), ("item_f1", _cells)):
        counts = np.array(
            [[_counts(compare(trio.gold, found, schema)) for found in trio[1:]] for trio in trios]
        )  # [N, 2, 3]
        if counts[:, :, 2].any():
            compared[name] = _difference(counts)
    outcomes = [change.outcome for change in value_changes(trios, schema)]
    return compared | {"changed": len(outcomes), "mended": outcomes.count("mended"), "broken": outcomes.count("broken")}


def pooled_f1(trios: Sequence[Trio], schema: Schema) -> tuple[float, float]:
    """Return the new model's F1 and the old one's, over fields and cells together."""
    counts = [
        [_counts([*compare_fields(trio.gold, found, schema), *_cells(trio.gold, found, schema)]) for found in trio[1:]]
        for trio in trios
    ]
    new, old = _f1(np.sum(counts, 0)).tolist()
    return new, old


def comparison_sentences(compared: Mapping[str, Any]) -> list[str]:
    """Say in words what `compare_models` found. `model` is the old one's name."""
    verdicts = {"new": "This model is better", "old": "The old model is better", None: "Neither is shown to be better"}
    sentences = []
    for name in ("field_f1", "item_f1"):
        if found := compared.get(name):
            low, high = found["interval"]
            figures = f"{found['new']:.3f} against {found['old']:.3f} of {compared['model']}"
            difference = f"a difference of {found['difference']:+.3f} (95% interval {low:+.3f} to {high:+.3f})"
            sentences.append(f"{verdicts[found['better']]} in {name}: {figures}, {difference}.")
    return [
        *sentences,
        f"Values changed: {compared['changed']}. Mended: {compared['mended']}. Broken: {compared['broken']}.",
    ]


def _cells(gold: Document, found: Document, schema: Schema) -> list[Comparison]:
    return [cell for table in schema.tables for cell in compare_cells(gold, found, table)]


def _counts(compared: Sequence[Comparison]) -> np.ndarray:
    return np.array([one.counts for one in compared], int).reshape(-1, 3).sum(0)


def _f1(totals: np.ndarray) -> np.ndarray:
    return 2 * totals[..., 0] / np.maximum(totals[..., 1] + totals[..., 2], 1)


def _difference(counts: np.ndarray) -> dict[str, Any]:
    random = np.random.default_rng(0)
    resampled = _f1(np.array([counts[random.integers(len(counts), size=len(counts))].sum(0) for _ in range(RESAMPLES)]))
    low, high = np.quantile(resampled[:, 0] - resampled[:, 1], [0.025, 0.975]).tolist()
    new, old = _f1(counts.sum(0)).tolist()
    # A few documents that all favour one model give a narrow interval, and could be chance all the same.
    differing = np.count_nonzero((counts[:, 0] != counts[:, 1]).any(1))
    better = None if differing < MIN_DIFFERING else "new" if low > 0 else "old" if high < 0 else None
    return {"new": new, "old": old, "difference": new - old, "interval": [low, high], "better": better}


def value_changes(trios: Sequence[Trio], schema: Schema) -> list[Change]:
    """Return the values that differ. A table's cells are set side by side by their labelled rows."""
    changes = []
    for gold, new, old in trios:
        sides = [_by_name(gold, found, schema) for found in (new, old)]
        for key in dict.fromkeys([*sides[0], *sides[1]]):
            ours, theirs = (side.get(key) for side in sides)
            values = [one.found or FieldValue() if one else FieldValue() for one in (ours, theirs)]
            if is_right(values[0], values[1], kind_of(dict(schema.slots)[key[0]]), gold.verbatim):
                continue
            # A row that only one model has made up is right in the other.
            is_new_right, is_old_right = (one is None or one.right for one in (ours, theirs))
            outcome = "mended" if is_new_right else "broken" if is_old_right else "still wrong"
            label = next(one.label.value for one in (ours, theirs) if one)
            changes.append(Change(gold.file, key[0] + key[1], label, values[1].value, values[0].value, outcome))
    return changes


def _by_name(gold: Document, found: Document, schema: Schema) -> dict[tuple[str, str], Comparison]:
    """The keys are a slot's name, and for a cell, the words that say which row it is in."""
    compared = {(one.name, ""): one for one in compare_fields(gold, found, schema)}
    for table in schema.tables:
        cells = compare_cells(gold, found, table)
        extra_rows = list(dict.fromkeys(cell.row for cell in cells if cell.gold_row is None))
        for cell in cells:
            row = f"extra row {extra_rows.index(cell.row) + 1}" if cell.gold_row is None else f"row {cell.gold_row + 1}"
            compared[f"{table.name}.{cell.name}", f", {row}"] = cell
    return compared
