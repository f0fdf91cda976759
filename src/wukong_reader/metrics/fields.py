"""Scores of typed field values and tables, and of the choice of which to accept. The gold labels must be typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from wukong_reader.metrics.entities import precision_recall_f1
from wukong_reader.metrics.value_match import Comparison, compare_cells, compare_fields, is_right, pair_rows
from wukong_reader.page import Document, FieldValue
from wukong_reader.results import Result
from wukong_reader.schema.table_names import short_name
from wukong_reader.settings import FieldSpec, Schema, TableSpec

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
    """Each of the schema's `tables` has its cells row by row, and last the prediction that no row is missing.

    That one has the table's name and no row.
    """

    fields: list[Judgement]
    tables: dict[str, list[Judgement]]


def judge(gold: Document, predicted: Document, schema: Schema) -> Judgements:
    """Say of each prediction whether it is right. Those that the gold document does not label are left out."""
    tables = {
        table.name: _judged_table(gold, predicted, table, compare_cells(gold, predicted, table))
        for table in schema.tables
    }
    return Judgements(_judged(compare_fields(gold, predicted, schema)), tables)


def field_scores(pairs: Sequence[tuple[Document, Document]], schema: Schema) -> dict[str, Any]:
    """Return the scores of the schema's fields and columns over (gold, predicted) pairs.

    An F1 counts only values that are there. The accepted shares and precisions also count predictions of "no value".
    The figures of items cover the cells of all tables. A figure with nothing to count is None,
    except an F1, which is 0.
    """
    fields = [one for gold, predicted in pairs for one in compare_fields(gold, predicted, schema)]
    values = _judged(fields)
    scores: dict[str, Any] = {"field_f1": _f1(fields)["f1"]}
    acceptance = {"accepted_share": _accepted_share(values), "accepted_precision": _accepted_precision(values)}
    by_name = {"fields": _scores_by_name(fields, schema.fields)}
    matches = sorted({VERBATIM_MATCH if gold.verbatim else TYPED_MATCH for gold, _ in pairs}) or [TYPED_MATCH]
    protocol = {"field_match": ", or where a set asks for it, ".join(matches)}
    if schema.tables:
        cells: list[Comparison] = []
        items: list[Judgement] = []
        by_name["columns"] = {}
        for table in schema.tables:
            table_cells = []
            for gold, predicted in pairs:
                compared = compare_cells(gold, predicted, table)
                table_cells += compared
                items += _judged_table(gold, predicted, table, compared)
            cells += table_cells
            for column, column_scores in _scores_by_name(table_cells, table.columns).items():
                by_name["columns"][short_name(table.name, column)] = column_scores
        scores["item_f1"] = _f1(cells)["f1"]
        acceptance["accepted_item_share"] = _accepted_share(items)
        acceptance["accepted_item_precision"] = _accepted_precision(items)
        protocol["item_match"] = ROW_MATCH
    return scores | acceptance | {"confidence_auroc": _confidence_auroc(values)} | by_name | {"protocol": protocol}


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


def _judged_table(
    gold: Document, predicted: Document, table: TableSpec, cells: Sequence[Comparison]
) -> list[Judgement]:
    more_rows = predicted.more_rows.get(table.name) if isinstance(predicted, Result) else None
    if more_rows is None or table.name not in gold.tables:
        return _judged(cells)
    none_missing = all(cell.right for cell in cells if cell.row is None)
    return [*_judged(cells), Judgement(table.name, more_rows, none_missing)]


def _f1(compared: Sequence[Comparison]) -> dict[str, float]:
    right, given, wanted = (sum(one.counts[part] for one in compared) for part in range(3))
    return precision_recall_f1(right, given, wanted) | {"count": wanted}


def _scores_by_name(compared: Sequence[Comparison], specs: Sequence[FieldSpec]) -> dict[str, dict[str, Any]]:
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
