"""Pre-training the encoder of `wukong-invoice` on generated documents, and writing it as a small ONNX graph."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from wukong_reader.datasets.skipped import Skipped
from wukong_reader.extraction.evidence.word_network import INPUTS
from wukong_reader.networks.batching.examples import WindowExamples
from wukong_reader.networks.batching.feed import Examples
from wukong_reader.networks.engine.folder import CHECKPOINT, Description, save_model
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.runtime import Runtime
from wukong_reader.networks.tasks.fields.roles import Roles
from wukong_reader.page import Document, Page
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.settings import Recipe
from wukong_reader.synth.business import ROLES
from wukong_reader.workflows.export.onnx_file import halved_onnx
from wukong_reader.workflows.export.tracing import trace
from wukong_reader.workflows.starting import starting_model
from wukong_reader.workflows.train.labelled import headline_scores
from wukong_reader.workflows.train.run import run_rounds
from wukong_reader.workflows.train.training_data import TrainingData

log = logging.getLogger(__name__)

FOR_TOKENIZER = 2000  # documents


class GeneratedData(TrainingData):
    def __init__(self, documents: Sequence[Document], held_out: Sequence[Document]) -> None:
        self.documents = documents
        self.held_out = held_out
        self.labels = list(ROLES)
        self.text_sources = ["synth"]
        self.digests = []
        self.skipped = Skipped()

    def words(self) -> Iterator[str]:
        return (
            word.text for document in self.documents[:FOR_TOKENIZER] for page in document.pages for word in page.words
        )

    def rounds(self, model: Model) -> list[Examples]:
        return [WindowExamples(self.documents, model.builder, model.task)]

    def validate(self, model: Model) -> dict[str, float]:
        return headline_scores(model.task, Pipeline(model).read_labelled(self.held_out, self.skipped))

    def finish(self, model: Model, folder: Path) -> None:
        """An encoder alone has no gate."""


def train_encoder(data: GeneratedData, recipe: Recipe, runtime: Runtime, folder: Path, resume: bool) -> Model:
    """Train into a model folder of its own, from which another task can start."""
    model, _ = starting_model(Roles.name, recipe, data.labels, data.words(), None, runtime)
    facts = run_rounds(model, data, data.rounds(model), folder, resume, same_tokenizer=False)
    if runtime.rank == 0:
        description = Description(
            task=Roles.name,
            labels=data.labels,
            ocr=data.text_sources,
            boxes=recipe.data.boxes,
            recipe=model.recipe,
            starting_weights=[],
            training=facts | {"ranks": runtime.ranks, "profile": runtime.profile.model_dump()},
        )
        save_model(folder, description, model.weights(), model.builder.vocabulary)
        (folder / CHECKPOINT).unlink(missing_ok=True)
    return model


def encoder_graph(model: Model, page: Page) -> np.ndarray:
    """Return the bytes of the graph that `WordNetworkEvidence` runs. `page` is any upright one with words."""
    with TemporaryDirectory() as scratch:
        traced, inputs, outputs = trace(model, page, Path(scratch), for_onnx=True)
        return np.frombuffer(halved_onnx(traced, inputs, outputs, INPUTS, "span_logits"), np.uint8)
