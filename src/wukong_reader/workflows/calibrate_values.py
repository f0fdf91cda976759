"""The part of `calibrate` that chooses the confidence at which a model's values are accepted."""

import logging
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from wukong_reader.datasets.checked import none_checked
from wukong_reader.datasets.rescanned import reading_words
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.documents.fingerprints import fingerprint
from wukong_reader.errors import ModelError
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.predictor import Predictor
from wukong_reader.page import Document
from wukong_reader.pipeline.acceptance_file import load_acceptance, save_acceptance
from wukong_reader.pipeline.stages import Pipeline

log = logging.getLogger(__name__)


def calibrate_values(
    folder: ModelFolder, model: Predictor, documents: Sequence[Document], skipped: Skipped, precision: float | None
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
    trained_on, cross_fitted = (
        (stored.trained_on, stored.cross_fitted) if stored else (np.zeros(0, np.uint64), Outcomes.of([], settings))
    )
    fingerprints = np.array([fingerprint(document) for document in labelled], np.uint64)
    fresh = [it for it, known in zip(labelled, np.isin(fingerprints, trained_on), strict=True) if not known]
    pairs = Pipeline(model).read_labelled(model.task.with_labels(fresh, model.recipe), skipped, with_pages=True)
    outcomes = cross_fitted.of_documents(fingerprints) + Outcomes.of(pairs, settings)
    precision = precision or (stored.precision if stored else settings.precision)
    acceptance = Acceptance(outcomes.certificates(settings, precision), trained_on, cross_fitted)
    save_acceptance(folder, acceptance)
    acceptance.report()
    return {"precision": precision, "new_documents": len(pairs)} | {
        part: {key: value for key, value in asdict(certificate).items() if key != "precision"}
        for part, certificate in acceptance.certificates.items()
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
