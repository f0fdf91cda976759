"""Which of a result's values are accepted, and the evidence for it, which is stored in the model's folder."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
from safetensors import SafetensorError, safe_open

from wukong_reader.errors import ModelError
from wukong_reader.metrics.fields import judge
from wukong_reader.networks.engine.folder import ACCEPTANCE, ModelFolder, save_tensors
from wukong_reader.page import Document, FieldValue
from wukong_reader.pipeline.trust.features import fingerprint
from wukong_reader.pipeline.trust.risk_control import CONFIDENCE, Certificate, certify
from wukong_reader.results import ITEMS, Reason, Result
from wukong_reader.settings import Schema
from wukong_reader.system.atomic import replacing
from wukong_reader.system.versions import check_version

log = logging.getLogger(__name__)

FORMAT_VERSION = 1
FIELDS, CELLS = "values", "cells"
MIN_CONFIDENCE = 0.5  # A value that is no more likely right than wrong is never accepted, whatever the others earn.
MAX_ADVISED = 10  # Nobody is advised to label over this many times the documents that they have.
ROWS_COUNTED = 5  # A document with more line items counts as one with this many, so that it cannot outweigh the rest.


@dataclass(frozen=True)
class Outcomes:
    """N predictions for labelled documents that the model had not learned from. Each array is [N]."""

    document: np.ndarray  # its fingerprint
    is_cell: np.ndarray
    confidence: np.ndarray
    right: np.ndarray

    @classmethod
    def of(cls, pairs: Sequence[tuple[Document, Document]], schema: Schema) -> "Outcomes":
        """Copies of one document count once, and a document that was `selected` for its difficulty does not count."""
        rows, pairs = [], [pair for pair in pairs if not pair[0].selected]
        for key, (gold, predicted) in {fingerprint(gold): (gold, predicted) for gold, predicted in pairs}.items():
            judged = judge(gold, predicted, schema)
            for is_cell, part in enumerate((judged.fields, judged.tables.get(ITEMS, []))):
                rows += [(key, is_cell, it.found.confidence or 0, it.right) for it in part]
        return cls(
            *(np.array([row[at] for row in rows], kind) for at, kind in enumerate((np.uint64, bool, float, bool)))
        )

    def of_documents(self, fingerprints: np.ndarray) -> "Outcomes":
        kept = np.isin(self.document, fingerprints)
        return Outcomes(*(values[kept] for values in vars(self).values()))

    def __add__(self, other: "Outcomes") -> "Outcomes":
        return Outcomes(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def certificates(self, schema: Schema, precision: float) -> dict[str, Certificate]:
        """The fields and the line items have a threshold each, so that neither's mistakes hide among the other's."""
        sizes = {FIELDS: len(schema.fields), CELLS: ROWS_COUNTED * len(schema.columns)}
        certificates = {}
        for is_cell, (part, size) in enumerate(sizes.items()):
            own = np.flatnonzero((self.is_cell == is_cell) & (self.confidence > MIN_CONFIDENCE))
            own = own[np.argsort(self.document[own], kind="stable")]
            by_document = np.split(own, np.unique(self.document[own], return_index=True)[1][1:])
            if size:
                found = certify(
                    [(self.confidence[it], self.right[it]) for it in by_document if len(it)], precision, size
                )
                share = found.share * len(own) / max(int((self.is_cell == is_cell).sum()), 1)
                certificates[part] = replace(found, share=share, documents=len(np.unique(self.document)))
        return certificates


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
        for part, it in self.certificates.items():
            what, goal = ("values" if part == FIELDS else "line items' cells"), f"a precision of {it.precision:g}"
            if it.threshold is not None:
                shown = f"{it.documents} documents show {goal}, with a confidence of {CONFIDENCE:g}"
                log.info("about %.0f%% of the %s will be accepted: %s", 100 * it.share, what, shown)
                continue
            remedy = f"Label about {it.more_documents} more, and train again"
            if it.more_documents is None or it.more_documents > MAX_ADVISED * max(it.documents, 100):
                remedy = (
                    "The model is wrong too often: check the labels, or give `wukong calibrate` a lower --precision"
                )
            log.warning("no %s will be accepted, as %d documents do not show %s. %s", what, it.documents, goal, remedy)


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
    if result.items is None or result.more_items is None:
        return replace(result, fields=fields, reasons=reasons)
    items = [{name: marked(cell, CELLS) for name, cell in row.items()} for row in result.items]
    if doubtful := [cell for row in items for cell in row.values() if not cell.accepted]:
        page = next((cell.page for cell in doubtful if cell.page), 1)
        reasons.append(Reason("uncertain_field", page, f"check {len(doubtful)} cell(s) of the line items", ITEMS))
    if not (more := marked(result.more_items, CELLS)).accepted:
        reasons.append(Reason("uncertain_field", 1, "check that no line item is missing", ITEMS))
    tables = {**result.tables, ITEMS: items}
    return replace(result, fields=fields, tables=tables, more_rows={**result.more_rows, ITEMS: more}, reasons=reasons)


def save_acceptance(folder: ModelFolder, acceptance: Acceptance) -> None:
    facts = {
        "format_version": FORMAT_VERSION,
        "weights": folder.description.network_digest,
        "certificates": {part: asdict(it) for part, it in acceptance.certificates.items()},
    }
    with replacing(folder.path / ACCEPTANCE) as temporary:
        tensors = vars(acceptance.cross_fitted) | {"trained_on": acceptance.trained_on}
        save_tensors(temporary, tensors, {"acceptance": json.dumps(facts)})


def load_acceptance(folder: ModelFolder) -> Acceptance | None:
    path = folder.path / ACCEPTANCE
    if not path.exists():
        return None
    remedy = "give `wukong calibrate` labelled documents that the model was not trained on"
    try:
        with safe_open(path, "numpy") as stored:
            facts = json.loads(stored.metadata()["acceptance"])
            check_version(path, facts.get("format_version"), FORMAT_VERSION)
            tensors = {name: stored.get_tensor(name) for name in stored.keys()}  # noqa: SIM118
        if facts["weights"] != folder.description.network_digest:
            raise ModelError(f"{path}: was fitted on other weights; {remedy}")
        certificates = {part: Certificate(**it) for part, it in facts["certificates"].items()}
        return Acceptance(certificates, tensors.pop("trained_on"), Outcomes(**tensors))
    except (SafetensorError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise ModelError(f"{path}: is damaged: {error}; {remedy}") from error
