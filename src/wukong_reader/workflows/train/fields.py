"""Training a fields model: its extractor, its gate and its test that accepts values. None of it needs a network."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import sklearn.tree  # noqa: F401 (Each fork would otherwise import it again.)
from threadpoolctl import threadpool_limits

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
from wukong_reader.networks.engine.folder import CHECKPOINT, LOG, LOSS_CURVES, Description, ModelFolder
from wukong_reader.networks.tasks.base import Pairs, Task
from wukong_reader.page import Document, LabelKind
from wukong_reader.pipeline.acceptance_file import save_acceptance
from wukong_reader.pipeline.gate_file import save_gate
from wukong_reader.schema.kinds import kind_of
from wukong_reader.settings import Profile, Recipe
from wukong_reader.system.outputs.folders import exclusive, unfinished
from wukong_reader.system.workers.machine import started_by_msrun
from wukong_reader.system.workers.plan import own_cores
from wukong_reader.workflows.gate_fitting import TooFewPages, cross_fitted_gate
from wukong_reader.workflows.learned import learned_fingerprints
from wukong_reader.workflows.model_cache import INVOICE, INVOICE_FOLDER
from wukong_reader.workflows.train.labelled import LabelledData, headline_scores
from wukong_reader.workflows.train.saving import replace_model

log = logging.getLogger(__name__)

MIN_DOCUMENTS = 5


def train_without_network(
    task: type[Task], roots: Sequence[Path], folder: Path, recipe: Recipe, profile: Profile, check: Callable[[], None]
) -> None:
    """`check` refuses the folder if it holds something that must stay."""
    began = time.monotonic()
    runtime = None
    if started_by_msrun():  # Its scheduler waits for every rank to join.
        from wukong_reader.networks.engine.runtime import start

        runtime = start(profile)
        log.warning("no network is trained, so the ranks have nothing to share; --set fields.encoder=true trains one")
    writes = runtime is None or runtime.rank == 0
    with exclusive(folder) if writes else nullcontext():
        check()
        workers = own_cores(profile.threads)
        data = FieldsData(task, roots, recipe, None, workers)
        # The matrices are small, so BLAS's threads would only take cores from the workers.
        with threadpool_limits(1):
            fitted = data.start_fitting(workers).finish()
        scores, stack = data.settle_on(fitted)
        facts = {"validation": scores, "data": [root.resolve().name for root in roots], "skipped": len(data.skipped)}
        description = Description(
            task=task.name,
            labels=data.labels,
            ocr=data.text_sources,
            boxes=recipe.data.boxes,
            recipe=data.recipe,
            starting_weights=[],
            training=facts | {"ranks": runtime.ranks if runtime else 1, "profile": profile.model_dump()},
            gate_features=data.gate_features,
        )
        if runtime:
            runtime.wait_for_all()  # Every rank must have checked the folder before the first writes to it.
        if writes:
            with unfinished(folder, "train"):
                replace_model(folder, description, stack)
                for name in (CHECKPOINT, LOG, LOSS_CURVES):
                    (folder / name).unlink(missing_ok=True)
                data.save_tests(folder)
    if data.skipped:
        log.warning("skipped %d damaged file(s), which are named above", len(data.skipped))
    log.info("saved %s after %.0f s", folder, time.monotonic() - began)


class FieldsData(LabelledData):
    """`everyone` has the held-out documents too, since the extractor and the gate are tested in folds."""

    gate_features = "words"

    def __init__(
        self, task: type[Task], roots: Sequence[Path], recipe: Recipe, parent: ModelFolder | None, workers: int
    ) -> None:
        super().__init__(task, roots, recipe, whole=True, workers=workers)
        self.task = task(self.recipe, self.labels)
        self._lookups = load_lookups(self.recipe.fields)
        self.everyone = [*self.documents, *self.held_out]
        by_name = recipe.data.words == "both"  # A rescanned copy has other words.
        self.groups = copy_groups([document.file if by_name else _text(document) for document in self.everyone])
        different = self.groups.max() + 1
        if different < MIN_DOCUMENTS:
            raise InputError(self.names, f"has {different} different documents, and training needs {MIN_DOCUMENTS}")
        self.known_to_parent = np.array(sorted(learned_fingerprints(parent) if parent else ()), np.uint64)
        try:
            self.gate = cross_fitted_gate(self.everyone, self.groups % FOLDS, recipe.gate)
        except TooFewPages as error:
            raise InputError(self.names, "has too few documents with words to train on") from error

    def start_fitting(self, workers: int) -> CrossFit:
        self._training = TrainingSet(self.everyone, self.groups, self.recipe.fields, self.recipe.train.seed, workers)
        report_found(self._training)
        base = None
        if self.recipe.fields.pretrained:
            folder = ModelFolder(INVOICE_FOLDER)
            base = from_arrays(folder.stack(), folder.description.recipe.fields)
        return CrossFit(self._training, self._lookups, base)

    def settle_on(self, fitted: Fitted) -> tuple[dict[str, float], Arrays]:
        """Take this as the model, and return its scores and its stack."""
        self._fitted = fitted
        pairs = list(zip(self.everyone, fitted.results, strict=True))
        self.nothing_found = predicts_nothing(pairs, LabelKind.VALUES)
        scores = headline_scores(self.task, pairs)
        _report_matches(fitted.extractor)
        log.info("cross-validated: %s", _listed(scores) or "no score, since no document is checked")
        return scores | self._scores_by_sender(fitted), to_arrays(fitted.extractor)

    def _scores_by_sender(self, fitted: Fitted) -> dict[str, float]:
        """Score the senders that a model knows apart from those that it has never seen."""
        senders = self._training.senders
        checked = [index for index, document in enumerate(self.everyone) if not document.selected]
        known = [index for index in checked if self._training.folds.is_of_known_sender[index]]
        new = [index for index in checked if index in fitted.as_new]
        of_known = self._scores([(self.everyone[index], fitted.results[index]) for index in known])
        of_new = self._scores([(self.everyone[index], fitted.as_new[index]) for index in new])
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
        acceptance = self._acceptance()
        save_gate(ModelFolder(folder), self.gate)
        save_acceptance(ModelFolder(folder), acceptance)
        if self.nothing_found:
            log.warning("%s: %s", folder, self.nothing_found)
        acceptance.report()

    def _acceptance(self) -> Acceptance:
        fingerprints = self.gate.bank.fingerprints
        # Of a document and its rescanned copy, the later one is like those that will be read.
        checked = [index for index, document in enumerate(self.everyone) if not document.selected]
        tested = {self.groups[index]: index for index in checked}.values()
        is_known = np.isin(fingerprints, self.known_to_parent)
        fresh = [index for index in tested if not is_known[index]]
        if known := len(tested) - len(fresh):
            log.warning(
                "--model: has learned %d of these documents, so they cannot test the precision; start without it", known
            )
        settings = self.recipe.fields
        outcomes = Outcomes.of([(self.everyone[index], self._fitted.results[index]) for index in fresh], settings)
        new = [index for index in self._fitted.as_new if not is_known[index]]
        as_new = [(self.everyone[index], self._fitted.as_new[index]) for index in new]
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
