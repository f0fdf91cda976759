"""Scores of typed field values and line items, and of the choice of which to accept. The gold labels must be typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from wukong_reader.metrics.entities import precision_recall_f1
from wukong_reader.metrics.value_match import Comparison, compare_cells, compare_fields, has_value, is_right, pair_rows
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import ITEMS, Result
from wukong_reader.settings import FieldSpec, Schema

__all__ = ["Judgement", "Judgements", "acceptance_curve", "field_scores", "is_right", "judge", "pair_rows"]

TYPED_MATCH = "equal dates, equal numbers, or text with the same letters and digits"
VERBATIM_MATCH = "exact printed text, with no corrections"
ROW_MATCH = "rows paired one to one for the most right cells"


@dataclass(frozen=True)
class Judgement:
    """A prediction, which may be "no value", and whether it is right. A cell has the index of its predicted `row`."""

    name: str
    found: FieldValue
    right: bool
    row: int | None = None


@dataclass(frozen=True)
class Judgements:
    """`items` has the cells row by row, and last the result's `more_items`, with the name "items" and no row."""

    fields: list[Judgement]
    items: list[Judgement]


def judge(gold: Document, predicted: Document, schema: Schema) -> Judgements:
    """Say of each prediction whether it is right. Those that the gold document does not label are left out."""
    cells = compare_cells(gold, predicted, schema)
    return Judgements(_judged(compare_fields(gold, predicted, schema)), _judged_items(gold, predicted, cells))


def field_scores(pairs: Sequence[tuple[Document, Document]], schema: Schema) -> dict[str, Any]:
    """Return the scores of the schema's fields and columns over (gold, predicted) pairs.

    An F1 counts only values that are there. The accepted shares and precisions also count predictions of "no value".
    A figure with nothing to count is None, except an F1, which is 0.
    """
    fields = [one for gold, predicted in pairs for one in compare_fields(gold, predicted, schema)]
    values = _judged(fields)
    scores: dict[str, Any] = {"field_f1": _f1(fields)["f1"]}
    acceptance = {"accepted_share": _accepted_share(values), "accepted_precision": _accepted_precision(values)}
    tables = {"fields": _table(fields, schema.fields)}
    matches = sorted({VERBATIM_MATCH if gold.verbatim else TYPED_MATCH for gold, _ in pairs}) or [TYPED_MATCH]
    protocol = {"field_match": ", or where a set asks for it, ".join(matches)}
    if schema.columns:
        by_document = [compare_cells(gold, predicted, schema) for gold, predicted in pairs]
        cells = [cell for compared in by_document for cell in compared]
        items = [it for pair, compared in zip(pairs, by_document, strict=True) for it in _judged_items(*pair, compared)]
        scores["item_f1"] = _f1(cells)["f1"]
        acceptance["accepted_item_share"] = _accepted_share(items)
        acceptance["accepted_item_precision"] = _accepted_precision(items)
        tables["columns"] = _table(cells, schema.columns)
        protocol["item_match"] = ROW_MATCH
    return scores | acceptance | {"confidence_auroc": _confidence_auroc(values)} | tables | {"protocol": protocol}


def acceptance_curve(judged: Sequence[Judgement]) -> list[tuple[float, float, float]]:
    """Return (threshold, share accepted, precision) at each confidence, from the highest. Ties move together."""
    points, accepted, right = [], 0, 0
    for threshold, tied in groupby(sorted(judged, key=_confidence, reverse=True), key=_confidence):
        outcomes = [one.right for one in tied]
        accepted, right = accepted + len(outcomes), right + sum(outcomes)
        points.append((threshold, accepted / len(judged), right / accepted))
    return points


def _judged(compared: Sequence[Comparison]) -> list[Judgement]:
    return [Judgement(it.name, it.found, it.right, it.row) for it in compared if it.found is not None]


def _judged_items(gold: Document, predicted: Document, cells: Sequence[Comparison]) -> list[Judgement]:
    more = predicted.more_items if isinstance(predicted, Result) else None
    if more is None or gold.items is None:
        return _judged(cells)
    return [*_judged(cells), Judgement(ITEMS, more, all(cell.right for cell in cells if cell.row is None))]


def _f1(compared: Sequence[Comparison]) -> dict[str, float]:
    wanted = [one for one in compared if has_value(one.label)]
    given = sum(has_value(one.found) for one in compared)
    return precision_recall_f1(sum(one.right for one in wanted), given, len(wanted)) | {"count": len(wanted)}


def _table(compared: Sequence[Comparison], specs: Sequence[FieldSpec]) -> dict[str, dict[str, Any]]:
    by_name = {spec.name: [one for one in compared if one.name == spec.name] for spec in specs}
    return {name: _f1(own) | {"accepted_share": _accepted_share(_judged(own))} for name, own in by_name.items() if own}


def _accepted_share(judged: Sequence[Judgement]) -> float | None:
    return sum(one.found.accepted for one in judged) / len(judged) if judged else None


def _accepted_precision(judged: Sequence[Judgement]) -> float | None:
    accepted = [one.right for one in judged if one.found.accepted]
    return sum(accepted) / len(accepted) if accepted else None


def _confidence(one: Judgement) -> float:
    return float(one.found.confidence or 0)


def _confidence_auroc(judged: Sequence[Judgement]) -> float | None:
    """Return the probability that a right value has more confidence than a wrong one, with a tie counting half."""
    right, wrong = (np.sort([_confidence(one) for one in judged if one.right == side]) for side in (True, False))
    if not len(right) or not len(wrong):
        return None
    below = np.searchsorted(wrong, right, "left") + np.searchsorted(wrong, right, "right")
    return float(below.mean() / (2 * len(wrong)))
