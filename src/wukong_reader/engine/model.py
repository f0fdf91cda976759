"""An encoder with a task's head, and everything needed to run it on pages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from mindspore import Tensor, mutable, nn
from mindspore.nn.utils import no_init_parameters

from wukong_reader.batching.builder import Arrays, BatchBuilder, stack_rows
from wukong_reader.batching.vocabulary import Vocabulary
from wukong_reader.encoders import ENCODERS
from wukong_reader.encoders.weights import fill, stored_parameters
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.runtime import Runtime, release_freed_memory
from wukong_reader.errors import ModelError
from wukong_reader.page import Document, Page
from wukong_reader.results import Reason, Result
from wukong_reader.settings import Recipe
from wukong_reader.tasks import OBJECTIVES
from wukong_reader.tasks.task import PageOutputs, Task


class Network(nn.Cell):
    def __init__(self, encoder: nn.Cell, head: nn.Cell) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head

    def construct(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        return self.head(self.encoder(batch), batch)


class Compiled:
    """Calls a cell on batches, and tidies up after each new shape's graph is compiled."""

    def __init__(self, cell: nn.Cell) -> None:
        self.cell = cell
        self._shapes: set[tuple[int, ...]] = set()

    def __call__(self, batch: Arrays, *others: Tensor) -> Any:
        # Without `mutable`, a dict is a constant and every batch would compile a new graph.
        inputs = mutable({name: Tensor(values) for name, values in batch.items()})
        if batch["mask"].shape not in self._shapes:
            self._shapes.add(batch["mask"].shape)
            self.cell.compile(inputs, *others)
            release_freed_memory()
        return self.cell(inputs, *others)


class Model:
    def __init__(self, task: str, recipe: Recipe, labels: Sequence[str], vocabulary: Vocabulary, runtime: Runtime):
        self.recipe, self.runtime = recipe, runtime
        self.objective = OBJECTIVES[task](recipe, labels)
        self.builder = BatchBuilder(vocabulary, recipe.model, recipe.data)
        with no_init_parameters():  # most are about to be replaced; the rest are drawn when first used
            self.network = Network(ENCODERS[recipe.model.family](recipe.model), self.objective.head())
        runtime.prepare(self.network)
        self.forward = Compiled(self.network)

    @classmethod
    def load(cls, folder: ModelFolder, runtime: Runtime, recipe: Recipe | None = None) -> "Model":
        described = folder.description
        if described.task not in OBJECTIVES:
            raise ModelError(f"{folder.path}: its task, {described.task}, is unknown to this release")
        model = cls(described.task, recipe or described.recipe, described.labels, folder.vocabulary(), runtime)
        fill(model.network, folder.weights(), folder.path)
        return model

    @property
    def task(self) -> Task:
        if not isinstance(self.objective, Task):
            raise ModelError(f"a {self.objective.name} model gives no results; fine-tune it first")
        return self.objective

    def outputs(self, rows: Sequence[Arrays]) -> Arrays:
        return {name: values.asnumpy() for name, values in self.forward(stack_rows(rows)).items()}

    def weights(self) -> Arrays:
        return {name: parameter.asnumpy() for name, parameter in stored_parameters(self.network).items()}

    def predict(self, document: Document) -> Result:
        result = self.task.decode(document, [self._run(page.upright()) for page in document.pages])
        empty = [page for page in document.pages if not page.words]
        return replace(result, reasons=[Reason("no_words", p.number, p.empty_reason or "no words") for p in empty])

    def _run(self, page: Page) -> PageOutputs:
        tokenised, picture = self.builder.tokenise(page), self.builder.picture(page)
        rows = []
        for window in tokenised.windows:
            row = self.builder.row(tokenised, window, picture, self.builder.length_for(window))
            rows.append({name: values[0] for name, values in self.outputs([row]).items()})
        return tokenised, rows
