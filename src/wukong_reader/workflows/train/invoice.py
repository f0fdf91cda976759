"""`train wukong-invoice`: making the shipped model again, from generated documents alone."""

import logging
import time
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from wukong_reader.extraction.evidence.linear import LINEAR, LinearEvidence
from wukong_reader.extraction.evidence.word_network import WORD_NETWORK, WordNetworkEvidence, amount_logits
from wukong_reader.extraction.pretraining import MEASURED, fit_linear, fit_ranker, measure
from wukong_reader.extraction.slots import Slots
from wukong_reader.extraction.storage import to_arrays
from wukong_reader.extraction.training_set import Generated
from wukong_reader.networks.engine.folder import Description, ModelFolder
from wukong_reader.networks.tasks.fields.task import Fields
from wukong_reader.ood import Evidence
from wukong_reader.ood.bank import Bank, FeatureSet, Origin
from wukong_reader.ood.gate import Gate
from wukong_reader.ood.page_features import page_evidence
from wukong_reader.page import Document
from wukong_reader.pipeline.gate_file import save_gate
from wukong_reader.settings import Profile, Recipe
from wukong_reader.synth.business.pretraining import training_document
from wukong_reader.system.outputs.folders import exclusive, unfinished
from wukong_reader.system.progress import tracked
from wukong_reader.system.workers.machine import started_by_msrun
from wukong_reader.system.workers.plan import own_cores
from wukong_reader.workflows.train.labelled import headline_scores
from wukong_reader.workflows.train.saving import replace_model

log = logging.getLogger(__name__)

ENCODER_FOLDER = "encoder"
HELD_OUT = 100  # documents, on which the encoder is validated
FOR_GATE = 2000
GATE_KEEP = 0.9995  # Real bills are less sure than generated ones, so even the least sure of those passes.
_SEEDS_A_PART = 10**9
# Each part has documents of its own, and this share of them has unknown keys. The ranker's have most, since it must
# learn what to go by where the others fail, as they will on real documents.
_UNKNOWN_KEYS = {"encoder": 0.3, "linear": 0.15, "ranker": 0.7, "validation": 0.3}


def train_invoice(folder: Path, recipe: Recipe, profile: Profile, resume: bool, check: Callable[[], None]) -> None:
    """`check` refuses the folder if it holds something that must stay."""
    began = time.monotonic()
    # A process that has started MindSpore cannot fork, so the linear model comes first if only one process fits it.
    linear = None if started_by_msrun() else train_linear(recipe, own_cores(profile.threads))
    from wukong_reader.networks.engine.runtime import start
    from wukong_reader.workflows.train.invoice_encoder import GeneratedData, encoder_graph, train_encoder

    runtime = start(profile)
    with exclusive(folder) if runtime.rank == 0 else nullcontext():
        check()
        held_out = generated("validation", HELD_OUT, recipe)
        data = GeneratedData(generated("encoder", recipe.generated.for_encoder, recipe), held_out)
        runtime.wait_for_all()  # Every rank must have checked the folder before the first writes to it.
        with unfinished(folder, "train") if runtime.rank == 0 else nullcontext():
            (folder / ENCODER_FOLDER).mkdir(parents=True, exist_ok=True)
            model = train_encoder(data, recipe, runtime, folder / ENCODER_FOLDER, resume)
            if runtime.rank == 0:
                network = WordNetworkEvidence(encoder_graph(model, held_out[0].pages[0]))
                finish(folder, recipe, linear or train_linear(recipe, 1), network, 1)
    log.info("saved %s after %.0f s", folder, time.monotonic() - began)


def generated(part: str, count: int, recipe: Recipe) -> Sequence[Document]:
    first = (recipe.train.seed * len(_UNKNOWN_KEYS) + list(_UNKNOWN_KEYS).index(part)) * _SEEDS_A_PART
    seeds = tracked(range(first, first + count), f"generating for the {part}")
    return [training_document(seed, _UNKNOWN_KEYS[part]) for seed in seeds]


def _measured(recipe: Recipe) -> Generated:
    return measure(generated("linear", min(MEASURED, recipe.generated.for_linear), recipe), recipe.fields)


@threadpool_limits.wrap(1)
def train_linear(recipe: Recipe, workers: int) -> LinearEvidence:
    return fit_linear(
        generated("linear", recipe.generated.for_linear, recipe), recipe.fields, _measured(recipe), workers
    )


@threadpool_limits.wrap(1)
def finish(folder: Path, recipe: Recipe, linear: LinearEvidence, network: WordNetworkEvidence, workers: int) -> None:
    """Fit the ranker and the gate, and save the model. It has no thresholds, since no real document has tested it."""
    documents = generated("ranker", recipe.generated.for_ranker, recipe)
    sources = {LINEAR: linear, WORD_NETWORK: network}
    fitted = fit_ranker(documents, recipe.fields, _measured(recipe), sources, workers)
    labels = recipe.fields.slot_names
    scores = headline_scores(Fields(recipe, labels), list(zip(documents, fitted.results, strict=True)))
    log.info("on generated documents: %s", ", ".join(f"{name} {score:.3f}" for name, score in scores.items()))
    description = Description(
        task=Fields.name,
        labels=labels,
        ocr=["synth"],
        boxes=recipe.data.boxes,
        recipe=recipe,
        starting_weights=[],
        training={"validation": scores, "data": []},
        gate_features="amounts",
    )
    gate = _gate(documents[:FOR_GATE], network, fitted.extractor.slots)
    replace_model(folder, description, to_arrays(fitted.extractor))
    save_gate(ModelFolder(folder), gate)


def _gate(documents: Sequence[Document], network: WordNetworkEvidence, slots: Slots) -> Gate:
    """The scorer is the OOD paper's MaxLogit, which needs no bank, so one page stands for them all."""
    logits = []
    for document in documents:
        by_page = [network.page_logits(page, len(slots.fields)) for page in document.pages if page.words]
        logits.append(amount_logits(np.concatenate(by_page), slots))
    evidence = Evidence(page_evidence(documents[0].pages[0]).features, logits[0])
    bank = Bank(FeatureSet([Origin("generated", 1, None)], evidence), np.zeros(0, np.uint64))
    return Gate(bank, "maxlogit", GATE_KEEP, np.concatenate(logits).max(1).astype(float))
