"""Which of a result's values are accepted, and the evidence for it.

The fields have one threshold, and each table has another, so that no part's mistakes hide among another's values.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from wukong_reader.documents.fingerprints import fingerprint
from wukong_reader.extraction.risk_control import CONFIDENCE, Certificate, certify
from wukong_reader.metrics.fields import judge
from wukong_reader.page import ITEMS, Document, FieldValue
from wukong_reader.results import Reason, Result
from wukong_reader.settings import Schema

log = logging.getLogger(__name__)

FIELDS = "values"
CELLS = "cells"
MIN_CONFIDENCE = 0.5  # A value that is no more likely right than wrong is never accepted, whatever the others earn.
MAX_ADVISED = 10  # Nobody is advised to label over this many times the documents that they have.
ROWS_COUNTED = 5  # A table with more rows counts as one with this many, so that it cannot outweigh the rest.


def cells_of(table: str) -> str:
    """Return the name under which a table's certificate is stored and printed."""
    return CELLS if table == ITEMS else f"{table}.{CELLS}"


@dataclass(frozen=True)
class Outcomes:
    """N predictions for labelled documents that the model had not learned from. Each array is [N]."""

    document: np.ndarray  # its fingerprint
    part: np.ndarray  # 0 for a field, and from 1 for the schema's tables
    confidence: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, pairs: Sequence[tuple[Document, Document]], schema: Schema) -> "Outcomes":
        """Copies of one document count once, and a document that was `selected` for its difficulty does not count."""
        tested = {fingerprint(gold): (gold, predicted) for gold, predicted in pairs if not gold.selected}
        rows = []
        for key, (gold, predicted) in tested.items():
            judged = judge(gold, predicted, schema)
            parts = [judged.fields, *(judged.tables.get(table.name, ()) for table in schema.tables)]
            for part, judgements in enumerate(parts):
                rows += [(key, part, judgement.found.confidence or 0, judgement.right) for judgement in judgements]
        types = (np.uint64, int, float, bool)
        return cls(*(np.array([row[column] for row in rows], type) for column, type in enumerate(types)))

    def of_documents(self, fingerprints: np.ndarray) -> "Outcomes":
        kept = np.isin(self.document, fingerprints)
        return Outcomes(*(values[kept] for values in vars(self).values()))

    def __add__(self, other: "Outcomes") -> "Outcomes":
        return Outcomes(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def certificates(self, schema: Schema, precision: float) -> dict[str, Certificate]:
        sizes = {FIELDS: len(schema.fields)}
        sizes |= {cells_of(table.name): ROWS_COUNTED * len(table.columns) for table in schema.tables}
        return {name: self._certify(part, precision, size) for part, (name, size) in enumerate(sizes.items()) if size}

    def _certify(self, part: int, precision: float, size: int) -> Certificate:
        eligible = np.flatnonzero((self.part == part) & (self.confidence > MIN_CONFIDENCE))
        eligible = eligible[np.argsort(self.document[eligible], kind="stable")]
        starts = np.unique(self.document[eligible], return_index=True)[1]
        by_document = [(self.confidence[rows], self.right[rows]) for rows in np.split(eligible, starts)[1:]]
        found = certify(by_document, precision, size)
        share = found.share * len(eligible) / max(int((self.part == part).sum()), 1)
        return replace(found, share=share, documents=len(np.unique(self.document)))


@dataclass(frozen=True)
class Acceptance:
    """`trained_on` has the training documents' fingerprints, and `cross_fitted` their outcomes from the other folds."""

    certificates: Mapping[str, Certificate]
    trained_on: np.ndarray
    cross_fitted: Outcomes

    @property
    def precision(self) -> float:
        return next(iter(self.certificates.values())).precision

    def report(self) -> None:
        """Log what each threshold accepts, or what it would take to accept anything."""
        for part, tested in self.certificates.items():
            named = {FIELDS: "values", CELLS: "line items' cells"}
            what = named.get(part, f"cells of {part.removesuffix(f'.{CELLS}')}")
            goal = f"a precision of {tested.precision:g}"
            if tested.threshold is not None:
                shown = f"{tested.documents} documents show {goal}, with a confidence of {CONFIDENCE:g}"
                log.info("about %.0f%% of the %s will be accepted: %s", 100 * tested.share, what, shown)
                continue
            remedy = f"Label about {tested.more_documents} more, and train again"
            if tested.more_documents is None or tested.more_documents > MAX_ADVISED * max(tested.documents, 100):
                remedy = (
                    "The model is wrong too often: check the labels, or give `wukong calibrate` a lower --precision"
                )
            shown = f"{tested.documents} documents do not show {goal}"
            log.warning("no %s will be accepted, as %s. %s", what, shown, remedy)


def accept_values(result: Result, acceptance: Acceptance | None) -> Result:
    """Mark the values that reach their threshold, and give a reason for review for the others.

    The promise holds only for pages like the tested ones. So a page with a reason of its own has no value accepted,
    and neither is it then certain that the document lacks a value.
    """
    doubtful_pages = {reason.page for reason in result.reasons if reason.field is None}
    doubtful_fields = {reason.field for reason in result.reasons}

    def marked(value: FieldValue, part: str, allowed: bool = True) -> FieldValue:
        certificate = acceptance.certificates.get(part) if acceptance else None
        sure = certificate and certificate.threshold is not None and (value.confidence or 0) >= certificate.threshold
        doubted = value.page in doubtful_pages if value.page else bool(doubtful_pages)
        return replace(value, accepted=bool(sure and allowed and not doubted))

    fields = {name: marked(value, FIELDS, name not in doubtful_fields) for name, value in result.fields.items()}
    reasons = list(result.reasons)
    for name, value in fields.items():
        if not value.accepted and name not in doubtful_fields:
            message = f"check {name}" if value.value is not None else f"check that there is no {name}"
            reasons.append(Reason("uncertain_field", value.page or 1, message, name))
    tables = dict(result.tables)
    more_rows = {}
    for table, more in result.more_rows.items():
        part = cells_of(table)
        tables[table] = [{name: marked(cell, part) for name, cell in row.items()} for row in tables[table]]
        more_rows[table] = marked(more, part)
        all_rows, one_row = ("the line items", "line item") if table == ITEMS else (table, f"row of {table}")
        if doubtful := [cell for row in tables[table] for cell in row.values() if not cell.accepted]:
            page = next((cell.page for cell in doubtful if cell.page), 1)
            reasons.append(Reason("uncertain_field", page, f"check {len(doubtful)} cell(s) of {all_rows}", table))
        if not more_rows[table].accepted:
            reasons.append(Reason("uncertain_field", 1, f"check that no {one_row} is missing", table))
    return replace(result, fields=fields, tables=tables, more_rows=more_rows, reasons=reasons)
