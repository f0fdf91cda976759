"""Fitting a gate to a model. Training, `calibrate` and `export` all do it here."""

import logging
from collections.abc import Sequence

import numpy as np

from wukong_reader.datasets.rescanned import rescan
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.splits import Splits
from wukong_reader.datasets.streaming import Streamed, file_names, page_counts, subset
from wukong_reader.documents.fingerprints import fingerprint, name_fingerprint, short_name
from wukong_reader.errors import SettingsError, WukongError
from wukong_reader.extraction.folds import FOLDS
from wukong_reader.networks.engine.predictor import Predictor
from wukong_reader.networks.tasks.base import Decoder
from wukong_reader.ood import Evidence, make_scorer
from wukong_reader.ood.bank import Bank, FeatureSet, Origin
from wukong_reader.ood.gate import Gate
from wukong_reader.ood.page_features import page_evidence
from wukong_reader.ood.threshold import pages_needed
from wukong_reader.page import Document
from wukong_reader.pipeline.gate_features import Extracted, extract_features
from wukong_reader.results import Judged
from wukong_reader.settings import GateSettings

log = logging.getLogger(__name__)

MIN_BANK = 10
MIN_DOCUMENTS = 10  # Long documents must not leave a bank with too few for its folds.


class TooFewPages(WukongError):
    pass


def fit_gate(model: Predictor, splits: Splits, settings: GateSettings, bank: Bank | None = None) -> Gate:
    """Fit the scorer on the training pages, and set its threshold on the held-out ones.

    `bank` is that of the model's earlier gate. It holds the pages that the model was really trained on, so it takes
    the place of the training pages in `splits`. All ranks must call this together, and each gets the gate.
    """
    scorer, judged = settings.scorer, model.decoder.judged
    check_enough_pages(splits, judged, settings.keep, bank)
    held_out = splits.held_out if bank is None else _not_in_earlier_form(bank, splits)
    bank = bank or fill_bank(model, splits, settings.bank)
    # A document that the model was trained on would set the threshold too high.
    pages = _familiar(extract_features(model, held_out, splits.skipped, "held-out pages", bank.known), judged)
    scores = bank.fit(scorer).score(pages.evidence) if pages.origins else np.zeros(0)
    if bank.folds is None:
        _check_enough(len(scores), judged, settings.keep)
    elif len(scores) < pages_needed(settings.keep):
        scores = np.concatenate([bank.cross_fitted_scores(scorer), scores])
    log.info("gate: %s, keeping %g of familiar files, from %d held-out %s", scorer, settings.keep, len(scores), judged)
    return Gate(bank, scorer, settings.keep, scores)


def cross_fitted_gate(documents: Sequence[Document], folds: np.ndarray, settings: GateSettings) -> Gate:
    """Fit a gate on the pages' words and layout. No page is held out, since each is scored by the other `folds` [N]."""
    origins = []
    rows = []
    page_folds = []
    for index in _drawn(documents, settings.bank):
        for page in documents[index].pages:
            if page.words:
                origins.append(Origin(short_name(documents[index].file), page.number, None))
                rows.append(page_evidence(page))
                page_folds.append(folds[index])
    fingerprints = np.array([fingerprint(document) for document in documents], np.uint64)
    return _gate_by_folds(
        Bank(FeatureSet(origins, Evidence.joined(rows)), fingerprints, np.array(page_folds)), settings
    )


def gate_of_unseen(model: Predictor, documents: Sequence[Document], skipped: Skipped, settings: GateSettings) -> Gate:
    """Fit a model's first gate on documents that it has not learned from. Each is scored by the other folds."""
    # The model's own `gate.bank` may be small, and these pages must set the threshold too.
    drawn = subset(documents, _drawn(documents, GateSettings().bank))
    extracted = extract_features(model, drawn, skipped, "familiar pages")
    pages = _familiar(extracted, model.decoder.judged)
    _check_enough(len(pages.origins), model.decoder.judged, settings.keep)
    folds = np.unique([origin.file for origin in pages.origins], return_inverse=True)[1] % FOLDS
    return _gate_by_folds(Bank(pages, np.array(extracted.fingerprints, np.uint64), folds), settings)


def _gate_by_folds(bank: Bank, settings: GateSettings) -> Gate:
    if bank.folds is None or len(np.unique(bank.folds)) < 2:
        raise TooFewPages("a gate needs at least two different documents that the model can read")
    scores = bank.cross_fitted_scores(settings.scorer)
    log.info("gate: %s, keeping %g of familiar files, from %d pages", settings.scorer, settings.keep, len(scores))
    return Gate(bank, settings.scorer, settings.keep, scores)


def _drawn(documents: Sequence[Document], pages: int | None) -> list[int]:
    """Return the indices of random documents that have about this many pages, or with None of all."""
    order = np.random.default_rng(0).permutation(len(documents))
    lengths = page_counts(documents)[order]
    is_drawn = np.cumsum(lengths) - lengths < (pages or np.inf)
    is_drawn[:MIN_DOCUMENTS] = True
    return np.sort(order[is_drawn]).tolist()


def fill_bank(model: Predictor, splits: Splits, size: int | None) -> Bank:
    """Make a bank of about `size` random training pages, entities or regions, or with None of them all."""
    documents = splits.training
    judged = model.decoder.judged
    chosen = _drawn(documents, size)
    extracted = extract_features(model, subset(documents, chosen), splits.skipped, "training pages")
    pages = _familiar(extracted, judged)
    if judged != "pages" or isinstance(documents, Streamed):
        pages = pages.at(sorted(np.random.default_rng(0).permutation(len(pages.origins))[:size].tolist()))
    if len(pages.origins) < MIN_BANK:
        raise TooFewPages(f"a gate needs {MIN_BANK} training {judged}, and there are {len(pages.origins)}")
    if isinstance(documents, Streamed):
        return Bank(pages, np.array([*extracted.fingerprints, *map(name_fingerprint, documents.files)], np.uint64))
    return Bank(pages, np.array([fingerprint(document) for document in documents], np.uint64))


def check_scorer(name: str, task: type[Decoder]) -> None:
    """Try the scorer on made-up evidence, so that one that cannot work is refused before any page is read."""
    made_up = Evidence(np.eye(MIN_BANK), np.eye(MIN_BANK) if task.has_logits else None)
    try:
        make_scorer(name).fit(made_up, np.arange(MIN_BANK) % 2).score(made_up)
    except ValueError as error:
        raise SettingsError(f"scorer {name}: {error}") from error


def check_enough_pages(splits: Splits, judged: Judged, keep: float, bank: Bank | None) -> None:
    """Refuse too few held-out pages before any is run. How many entities or regions they hold shows only later."""
    if bank and bank.folds is not None:
        return  # Its own pages set the threshold, if there are too few others.
    if judged == "pages" or not splits.given_held_out:
        _check_enough(int(page_counts(splits.given_held_out).sum()), "pages", keep)


def _check_enough(count: int, judged: Judged, keep: float) -> None:
    if count < pages_needed(keep):
        raise TooFewPages(
            f"keeping {keep:g} needs {pages_needed(keep)} held-out {judged}, and there are {count}; "
            "give `wukong calibrate` more pages that the model was not trained on"
        )


def _familiar(extracted: Extracted, judged: Judged) -> FeatureSet:
    """Keep the entities or regions that have a gold label. Any other is a false positive, or of a held-out class."""
    labelled = judged != "pages" and any(getattr(gold, judged) for gold, _ in extracted.pairs)
    return extracted.rows.where(lambda origin: origin.label is not None) if labelled else extracted.rows


def _not_in_earlier_form(bank: Bank, splits: Splits) -> Sequence[Document]:
    """A stored bank may know a training document by the built-in OCR's words as they were before `prepare_words`."""
    if splits.settings.words == "given" or splits.settings.order == "given":
        return splits.held_out
    known = set()
    for given in splits.given_held_out:
        with splits.skipped.on_error():
            known |= {given.file} if fingerprint(rescan(given)) in bank.known else set()
    return subset(splits.held_out, [it for it, file in enumerate(file_names(splits.held_out)) if file not in known])
