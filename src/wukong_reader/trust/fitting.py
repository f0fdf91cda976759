"""Fitting a gate to a model."""

import logging
from collections.abc import Sequence

import numpy as np

from wukong_reader.engine.reading import ReadingModel
from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.ood import Evidence, make_scorer
from wukong_reader.page import Document
from wukong_reader.results import Judged
from wukong_reader.settings import GateSettings
from wukong_reader.trust.features import FeatureSet, fingerprint, observe
from wukong_reader.trust.gate import Bank, Gate
from wukong_reader.trust.threshold import pages_needed

log = logging.getLogger(__name__)

MIN_BANK = 10
WITH_LOGITS = ("classify", "regions", "detect")


class TooFewPages(WukongError):
    pass


def check_scorer(name: str, task: str) -> None:
    """Tried on made-up pages, so that a scorer that cannot work is refused before any real one is read."""
    made_up = Evidence(np.eye(MIN_BANK), np.eye(MIN_BANK) if task in WITH_LOGITS else None)
    try:
        make_scorer(name).fit(made_up, np.arange(MIN_BANK) % 2).score(made_up)
    except ValueError as error:
        raise SettingsError(f"scorer {name}: {error}") from error


def fill_bank(model: ReadingModel, documents: Sequence[Document], size: int) -> Bank:
    """From as many of the training documents, chosen by chance, as hold `size` pages, and no more rows than that."""
    order = np.random.default_rng(0).permutation(len(documents))
    lengths = np.array([len(documents[index].pages) for index in order], int)
    chosen = np.sort(order[np.cumsum(lengths) - lengths < size])
    pages, _ = observe(model, [documents[index] for index in chosen], "training pages")
    judged = model.decoder.judged
    if judged != "pages":
        pages = _familiar(pages, documents, judged)
        pages = pages.at(sorted(np.random.default_rng(0).permutation(len(pages.origins))[:size].tolist()))
    if len(pages.origins) < MIN_BANK:
        raise TooFewPages(f"a gate needs {MIN_BANK} training {judged}, and there are {len(pages.origins)}")
    return Bank(pages, np.array([fingerprint(document) for document in documents], np.uint64))


def _familiar(rows: FeatureSet, documents: Sequence[Document], judged: Judged) -> FeatureSet:
    """Where there are labels, a box with none is a false find, or of a class that was held out."""
    labelled = any(getattr(document, judged) for document in documents)
    return rows.where(lambda origin: origin.label is not None) if labelled else rows


def unseen(bank: Bank, documents: Sequence[Document]) -> list[Document]:
    """Without those that the model was trained on, which would set the threshold too high."""
    trained = set(bank.fingerprints.tolist())
    fresh = [document for document in documents if fingerprint(document) not in trained]
    if len(fresh) < len(documents):
        log.info("left out %d document(s) that are in the training data", len(documents) - len(fresh))
    return fresh


def check_enough_pages(documents: Sequence[Document], task: str, keep: float) -> None:
    """Before any is read. How many entities or regions they hold shows only later."""
    if task not in ("regions", "detect") or not documents:
        _check_enough(sum(len(document.pages) for document in documents), "pages", keep)


def _check_enough(count: int, judged: Judged, keep: float) -> None:
    if count < pages_needed(keep):
        raise TooFewPages(
            f"keeping {keep:g} needs {pages_needed(keep)} held-out {judged}, and there are {count}; "
            "give `wukong calibrate` more pages that the model was not trained on"
        )


def fit_gate(model: ReadingModel, bank: Bank, held_out: Sequence[Document], settings: GateSettings) -> Gate:
    scorer, judged = settings.scorer, model.decoder.judged
    pages, _ = observe(model, unseen(bank, held_out), "held-out pages")
    pages = pages if judged == "pages" else _familiar(pages, held_out, judged)
    _check_enough(len(pages.origins), judged, settings.keep)
    scores = bank.fit(scorer).score(pages.evidence)
    log.info("gate: %s, keeping %g of familiar files, from %d held-out %s", scorer, settings.keep, len(scores), judged)
    return Gate(bank, scorer, settings.keep, scores)
