"""The part of `calibrate` that chooses the confidence at which a model's values are accepted."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from wukong_reader.datasets.checked import none_checked
from wukong_reader.datasets.rescanned import reading_words
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.documents.fingerprints import fingerprint
from wukong_reader.errors import InputError, ModelError
from wukong_reader.extraction.acceptance import FIELDS, Acceptance, Outcomes, Pairs, described
from wukong_reader.extraction.risk_control import Certificate
from wukong_reader.extraction.senders import Signatures
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.predictor import Predictor
from wukong_reader.page import Document
from wukong_reader.pipeline.acceptance_file import load_acceptance, save_acceptance
from wukong_reader.pipeline.gate_file import load_gate
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import FieldSettings, Schema

log = logging.getLogger(__name__)


def calibrate_values(
    folder: ModelFolder,
    model: Predictor,
    documents: Sequence[Document],
    skipped: Skipped,
    precision: float | None,
    force: bool,
) -> dict[str, Any]:
    """Test thresholds on the labelled documents, store them, and return what `calibrate` prints about them.

    A document that the model was trained on is not read. It counts with the result that the other folds gave it.
    """
    settings, stored = model.recipe.fields, _stored(folder)
    if model.task.unread_items:
        settings = settings.model_copy(update={"tables": ()})
    labelled = [it for it in documents if (it.fields or it.tables) and not it.selected]
    if not labelled:
        raise none_checked(folder.path, "keeps its thresholds")
    labelled = list(reading_words(labelled, model.recipe.data, skipped))
    earlier = stored or Acceptance({}, np.zeros(0, np.uint64), Outcomes.of([], settings))
    fingerprints = np.array([fingerprint(document) for document in labelled], np.uint64)
    is_learned = np.isin(fingerprints, earlier.trained_on)
    fresh = [without_xml(document) for document, learned in zip(labelled, is_learned, strict=True) if not learned]
    pairs = Pipeline(model).read_labelled(model.task.with_labels(fresh, model.recipe), skipped, with_pages=True)
    precision = precision or (stored.precision if stored else settings.precision)
    acceptance, outcomes = retested(earlier, labelled, pairs, settings, precision)
    if not force:
        _check_nothing_is_lost(folder, earlier, acceptance, outcomes)
    save_acceptance(folder, acceptance)
    acceptance.report()
    summary = {"precision": precision, "new_documents": len(pairs), **_printed(acceptance.certificates)}
    return summary | {"new_senders": _printed(acceptance.for_new_senders)}


def retested(
    earlier: Acceptance, labelled: Sequence[Document], pairs: Pairs, schema: Schema, precision: float
) -> tuple[Acceptance, Outcomes]:
    """Test thresholds on the `labelled` documents. `pairs` has the results of those that were not learned from."""
    fingerprints = np.array([fingerprint(document) for document in labelled], np.uint64)
    outcomes = earlier.cross_fitted.of_documents(fingerprints) + Outcomes.of(pairs, schema)
    outcomes += _of_new_senders(pairs, earlier, schema)
    are_all_known = not earlier.learned and len(earlier.trained_on) > 0
    acceptance = replace(
        earlier,
        certificates=outcomes.certificates(schema, precision),
        for_new_senders=outcomes.certificates(schema, precision, of_new_senders=True),
        tested=Signatures.of(labelled if are_all_known else [gold for gold, _ in pairs]),
    )
    return acceptance, outcomes


def untested(folder: ModelFolder, schema: FieldSettings) -> Acceptance:
    """Return an acceptance with no thresholds, which knows what the model has learned from."""
    # A fine-tuned model's own training documents would flatter it.
    gate = load_gate(folder)
    tested = load_acceptance(folder)
    trained_on = tested.trained_on if tested else gate.bank.fingerprints if gate else np.zeros(0, np.uint64)
    nothing = Outcomes.of([], schema)
    certificates = nothing.certificates(schema, schema.precision)
    return Acceptance(certificates, trained_on, nothing, learned=tested.learned if tested else None)


def without_xml(document: Document) -> Document:
    """The thresholds are for what is read from a page. An e-invoice's sure values would hide the mistakes in that."""
    if document.e_invoice is None:
        return document
    return replace(document, pages=[replace(page, e_invoice=None) for page in document.pages])


def _of_new_senders(pairs: Pairs, earlier: Acceptance, schema: Schema) -> Outcomes:
    """A model that has learned from documents and kept no signatures of them cannot tell which senders are new."""
    if earlier.learned:
        new = [pair for pair in pairs if not earlier.learned.knows(pair[0])]
    else:
        new = [] if len(earlier.trained_on) else list(pairs)
    return Outcomes.of(new, schema, Signatures.of([gold for gold, _ in new]).senders().tolist())


def _check_nothing_is_lost(folder: ModelFolder, earlier: Acceptance, later: Acceptance, outcomes: Outcomes) -> None:
    """A few documents can show no precision, however good the model is, so they must not undo a larger test."""
    first = 0 if FIELDS in later.certificates else 1
    for part, (name, tested) in enumerate(later.certificates.items(), first):
        threshold = earlier.certificates[name].threshold if name in earlier.certificates else None
        if threshold is None or tested.threshold is not None:
            continue
        is_accepted = (outcomes.part == part) & (outcomes.sender == 0) & (outcomes.confidence >= threshold)
        raise InputError(
            folder.path,
            f"is left as it was, since {tested.documents} documents do not show a precision of {tested.precision:g}, "
            f"and it would accept no {described(name)}. Of those that reach its present threshold, "
            f"{outcomes.right[is_accepted].sum()} of {is_accepted.sum()} are right. "
            "Give more documents, or --force to replace the thresholds",
        )


def _printed(certificates: Mapping[str, Certificate]) -> dict[str, Any]:
    return {
        part: {key: value for key, value in asdict(certificate).items() if key != "precision"}
        for part, certificate in certificates.items()
    }


def _stored(folder: ModelFolder) -> Acceptance | None:
    try:
        stored = load_acceptance(folder)
    except ModelError as error:
        stored = None
        log.info("%s", str(error).partition("; ")[0])
    if stored is None:
        log.warning("%s: no longer knows its training documents, so none of these may be among them", folder.path)
    return stored
