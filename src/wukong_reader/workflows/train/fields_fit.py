"""Fitting a fields model to documents in memory: its extractor, its gate and its test that accepts values."""

import logging
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import sklearn.tree  # noqa: F401 (Each fork would otherwise import it again.)

from wukong_reader.datasets.label_checks import label_counts, predicts_nothing
from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.extraction.acceptance import Acceptance, Outcomes
from wukong_reader.extraction.cross_fitting import CrossFit, Fitted
from wukong_reader.extraction.evidence.pretrained import PRETRAINED, PretrainedEvidence
from wukong_reader.extraction.extractor import Extractor
from wukong_reader.extraction.folds import FOLDS
from wukong_reader.extraction.storage import from_arrays, to_arrays
from wukong_reader.extraction.training_set import TrainingSet, copy_groups
from wukong_reader.metrics.coverage import MIN_PLACED
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.tasks.base import Pairs, Task
from wukong_reader.page import Document, LabelKind
from wukong_reader.pipeline.acceptance_file import save_acceptance
from wukong_reader.pipeline.gate_file import save_gate
from wukong_reader.schema.kinds import kind_of
from wukong_reader.settings import Recipe
from wukong_reader.workflows.gate_fitting import TooFewPages, cross_fitted_gate
from wukong_reader.workflows.model_names import INVOICE, INVOICE_FOLDER
from wukong_reader.workflows.train.labelled import headline_scores

log = logging.getLogger(__name__)

MIN_DOCUMENTS = 5


class FieldsFit:
    """The `documents` have typed labels. None is held out, since the extractor and the gate are tested in folds.

    `source` names them in an error. Those whose fingerprints are `known_to_parent` cannot test the precision.
    """

    def __init__(
        self, task: Task, recipe: Recipe, documents: Sequence[Document], source: str, known_to_parent: Collection[int]
    ) -> None:
        self.task = task
        self.recipe = recipe
        self.documents = documents
        self.known_to_parent = np.array(sorted(known_to_parent), np.uint64)
        self._lookups = load_lookups(recipe.fields)
        by_name = recipe.data.words == "both"  # A rescanned copy has other words.
        self.groups = copy_groups([document.file if by_name else _text(document) for document in documents])
        different = self.groups.max() + 1
        if different < MIN_DOCUMENTS:
            raise InputError(source, f"has {different} different documents, and training needs {MIN_DOCUMENTS}")
        try:
            self.gate = cross_fitted_gate(documents, self.groups % FOLDS, recipe.gate)
        except TooFewPages as error:
            raise InputError(source, "has too few documents with words to train on") from error

    def start(self, workers: int, base: Extractor | None = None) -> CrossFit:
        """Fit the sources of evidence. With no other `base`, the model starts from the shipped one."""
        self._training = TrainingSet(self.documents, self.groups, self.recipe.fields, self.recipe.train.seed, workers)
        report_found(self._training)
        if base is None and self.recipe.fields.pretrained:
            folder = ModelFolder(INVOICE_FOLDER)
            base = from_arrays(folder.stack(), folder.description.recipe.fields)
        return CrossFit(self._training, self._lookups, base)

    def settle_on(self, fitted: Fitted) -> tuple[dict[str, float], Arrays]:
        """Take this as the model, and return its scores and its stack."""
        self._fitted = fitted
        pairs = list(zip(self.documents, fitted.results, strict=True))
        self._nothing_found = predicts_nothing(pairs, LabelKind.VALUES)
        scores = headline_scores(self.task, pairs)
        _report_matches(fitted.extractor)
        log.info("cross-validated: %s", _listed(scores) or "no score, since no document is checked")
        return scores | self._scores_by_sender(fitted), to_arrays(fitted.extractor)

    def _scores_by_sender(self, fitted: Fitted) -> dict[str, float]:
        """Score the senders that a model knows apart from those that it has never seen."""
        senders = self._training.senders
        checked = [index for index, document in enumerate(self.documents) if not document.selected]
        known = [index for index in checked if self._training.folds.is_of_known_sender[index]]
        new = [index for index in checked if index in fitted.as_new]
        of_known = self._scores([(self.documents[index], fitted.results[index]) for index in known])
        of_new = self._scores([(self.documents[index], fitted.as_new[index]) for index in new])
        if of_known:
            log.info("  on senders that the model knows: %s", _listed(of_known))
        if of_new:
            log.info("  on new senders, from %d that were held out whole: %s", len(set(senders[new])), _listed(of_new))
        elif checked:
            log.info("  all documents are of one sender or layout, so nothing shows how others would be read")
        scores = {f"known_sender_{name}": value for name, value in of_known.items()}
        return scores | {f"new_sender_{name}": value for name, value in of_new.items()}

    def _scores(self, pairs: Pairs) -> dict[str, float]:
        return headline_scores(self.task, pairs) if pairs else {}

    def save_tests(self, folder: Path) -> None:
        """Add the gate and the acceptance to the saved model. The gate is first, so no value is accepted without it."""
        acceptance = self.acceptance()
        save_gate(ModelFolder(folder), self.gate)
        save_acceptance(ModelFolder(folder), acceptance)
        if self._nothing_found:
            log.warning("%s: %s", folder, self._nothing_found)
        acceptance.report()

    def acceptance(self) -> Acceptance:
        fingerprints = self.gate.bank.fingerprints
        # Of a document and its rescanned copy, the later one is like those that will be read.
        checked = [index for index, document in enumerate(self.documents) if not document.selected]
        tested = {self.groups[index]: index for index in checked}.values()
        is_known = np.isin(fingerprints, self.known_to_parent)
        fresh = [index for index in tested if not is_known[index]]
        if known := len(tested) - len(fresh):
            log.warning(
                "--model: has learned %d of these documents, so they cannot test the precision; start without it", known
            )
        settings = self.recipe.fields
        outcomes = Outcomes.of([(self.documents[index], self._fitted.results[index]) for index in fresh], settings)
        new = [index for index in self._fitted.as_new if not is_known[index]]
        as_new = [(self.documents[index], self._fitted.as_new[index]) for index in new]
        outcomes += Outcomes.of(as_new, settings, self._training.senders[new].tolist())
        return Acceptance(
            outcomes.certificates(settings, settings.precision),
            np.union1d(fingerprints, self.known_to_parent),
            outcomes,
            outcomes.certificates(settings, settings.precision, of_new_senders=True),
            self._training.signatures,
        )


def report_found(training: TrainingSet) -> None:
    """Say how many labels were found in their documents, and refuse a set in which none was."""
    given = label_counts(training.documents, LabelKind.VALUES)
    found = training.found()
    for name, spec in training.schema.slots:
        if kind_of(spec).is_chosen:  # It need not be printed.
            found[name] = given[name]
    log.info("values found: %s", ", ".join(f"{name} {found[name]} of {count}" for name, count in given.items()))
    advice = "`wukong check-data` shows which. The table must hold what is printed, in the row of the right file"
    if not found:
        raise SettingsError(f"--data: none of its {given.total()} values is printed in its document. {advice}")
    for name, count in given.items():
        if found[name] < MIN_PLACED * count:
            lost = count - found[name]
            log.warning("%s: %d of its %d values were not found in their documents. %s", name, lost, count, advice)


def _report_matches(extractor: Extractor) -> None:
    source = extractor.sources.get(PRETRAINED)
    if isinstance(source, PretrainedEvidence):
        names = extractor.schema.slot_names
        pairs = [
            (names[slot], source.base_slots.all[match.slot].name) for slot, match in sorted(source.matched.items())
        ]
        log.info("%s helps with: %s", INVOICE, ", ".join(f"{own} (its {other})" for own, other in pairs))


def _listed(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in scores.items())


def _text(document: Document) -> str:
    return " ".join(word.text for page in document.pages for word in page.words)
