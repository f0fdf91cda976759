"""An encoder with a task's head, in MindSpore."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from mindspore import Tensor, load, mutable, nn, ops
from mindspore.nn.utils import no_init_parameters

from wukong_reader.networks.batching.builder import PER_TOKEN, Arrays, stack_rows
from wukong_reader.networks.batching.input_spec import InputSpec
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.encoders import ENCODERS
from wukong_reader.networks.encoders.weights import fill, stored_parameters
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.image_features import ImageFeatures
from wukong_reader.networks.engine.reading import ReadingModel
from wukong_reader.networks.engine.runtime import Runtime, release_freed_memory
from wukong_reader.networks.tasks import reading_task, task_class
from wukong_reader.networks.tasks.base import Decoder, Task
from wukong_reader.settings import Recipe
from wukong_reader.system.ranks import Ranks

LENGTH_STEP = 8  # Lengths are rounded up to this, because the CPU library keeps a kernel for each shape.


@ops.constexpr
def _as_bytes(names: tuple[str, ...]) -> Tensor:
    return Tensor(np.array(list(" ".join(names).encode()), np.uint8))


def _flattened(outputs: dict[str, Tensor]) -> tuple[Tensor, ...]:
    """Return the outputs' names as one tensor, and then the outputs. A graph would build a dict on the host."""
    return (_as_bytes(tuple(outputs.keys())),) + tuple(outputs.values())


def _named(flat: Sequence[Tensor]) -> Arrays:
    names, *arrays = (tensor.asnumpy() for tensor in flat)
    return dict(zip(names.tobytes().decode().split(), arrays, strict=True))


class Network(nn.Cell):
    def __init__(self, encoder: nn.Cell, head: nn.Cell) -> None:
        super().__init__()
        self.encoder, self.head = encoder, head
        self.marked, self.image_only = hasattr(head, "marks"), getattr(head, "image_only", False)
        for name, parameter in encoder.parameters_and_names():
            if self.image_only and not name.startswith("image.backbone."):
                parameter.requires_grad = False  # It is never run, and weight decay would shrink it.

    def encode(self, batch: dict[str, Tensor]) -> dict[str, Any]:
        if self.image_only:
            return {"stages": self.encoder.image.stages(batch["image"])}
        return self.encoder(batch, self.head.marks(batch, self.encoder.words) if self.marked else None)

    def outputs(self, batch: dict[str, Tensor]) -> dict[str, Tensor]:
        return self.head(self.encode(batch), batch)

    def construct(self, batch: dict[str, Tensor]) -> tuple[Tensor, ...]:
        return _flattened(self.outputs(batch))


class Compiled:
    """Calls a cell on batches, and frees the compiler's memory after each new shape's graph is compiled."""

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


def of_any_length(row: Arrays, spec: InputSpec) -> list[Tensor]:
    """Return the inputs to compile a graph of dynamic length for, in the order of the arrays' names."""
    return [
        Tensor(shape=(1, None, *values.shape[1:]), dtype=Tensor(values).dtype)
        if name in (*PER_TOKEN, *spec.word_input_names)
        else Tensor(values[None])
        for name, values in sorted(row.items())
    ]


class Positional(nn.Cell):
    """A network that takes a row of any length, as plain tensors in the order of their names."""

    def __init__(self, network: Network, row: Arrays) -> None:
        super().__init__(auto_prefix=False)
        self.network, self.names = network, tuple(sorted(row))

    def construct(self, *values: Tensor) -> tuple[Tensor, ...]:
        return _flattened(self.outputs(values))

    def outputs(self, values: tuple[Tensor, ...]) -> dict[str, Tensor]:
        batch = {}
        for index in range(len(values)):
            batch[self.names[index]] = values[index]
        return self.network.outputs(batch)


class Model(ReadingModel):
    def __init__(self, task: str, recipe: Recipe, labels: Sequence[str], vocabulary: Vocabulary, runtime: Runtime):
        super().__init__(task, recipe, labels, vocabulary)
        self.runtime, self.ranks = runtime, Ranks(runtime.rank, runtime.ranks, runtime.sum_over_ranks)
        with no_init_parameters():  # Most are about to be replaced, and the rest are drawn when first used.
            self.network = Network(ENCODERS[recipe.model.family](recipe.model), self.objective.head())
        runtime.prepare(self.network)
        self.forward = Compiled(self.network)
        self._any_length: Positional | None = None
        # Only heads that go by the whole page, and pre-training's, look at the backbone's own maps.
        by_tokens = isinstance(self.objective, Decoder) and not self.objective.page_level
        apart = runtime.any_length and recipe.model.traits.fuses_grid and by_tokens
        self.image_features = ImageFeatures(self.network.encoder.image) if apart else None

    @classmethod
    def load(cls, folder: ModelFolder, runtime: Runtime, recipe: Recipe | None = None) -> "Model":
        described = folder.description
        model = cls(described.task, recipe or described.recipe, described.labels, folder.vocabulary(), runtime)
        fill(model.network, folder.weights(), folder.path)
        return model

    @classmethod
    def load_to_read(cls, folder: ModelFolder, runtime: Runtime, recipe: Recipe | None = None) -> "Model":
        """A model that is only pre-trained has no results, but its encoder can serve a gate."""
        task = reading_task(folder.description.task)
        if task is task_class(folder.description.task):
            return cls.load(folder, runtime, recipe)
        model = cls(task.name, recipe or folder.description.recipe, [], folder.vocabulary(), runtime)
        encoder = {name: values for name, values in folder.weights().items() if name.startswith("encoder.")}
        fill(model.network, encoder, folder.path)
        return model

    def outputs(self, rows: Sequence[Arrays]) -> Arrays:
        return _named(self.forward(stack_rows(rows)))

    @property
    def _unpadded(self) -> bool:
        return self.runtime.any_length and self.recipe.model.traits.any_length and not self.decoder.page_level

    @property
    def trains_unpadded(self) -> bool:
        """Whether one graph can train on rows of every length, faster than a graph for each padded length."""
        is_plain = self.runtime.profile.precision == "fp32" and not self.runtime.profile.recompute
        return is_plain and isinstance(self.objective, Task) and bool(self.objective.token_axes) and self._unpadded

    def length_for(self, window: Window) -> int:
        if not self._unpadded:
            return super().length_for(window)
        return min(window.end // LENGTH_STEP * LENGTH_STEP + LENGTH_STEP, max(self.recipe.data.lengths))

    @property
    def rows_a_batch(self) -> int:
        """A batch that can be trained on can also be read."""
        return 1 if self._unpadded else self.recipe.train.batch_size

    def read_rows(self, rows: Sequence[Arrays]) -> list[Arrays]:
        # A short batch is filled up, so that each length has one graph.
        outputs = self.outputs([*rows, *[rows[0]] * (self.rows_a_batch - len(rows))])
        return [{name: values[index] for name, values in outputs.items()} for index in range(len(rows))]

    def read_row(self, row: Arrays) -> Arrays:
        if not self._unpadded:
            return {name: values[0] for name, values in self.outputs([row]).items()}
        if self.image_features:
            row = dict(row)
            row["image_features"] = self.image_features(row.pop("image"))
        if self._any_length is None:
            self._any_length = Positional(self.network, row)
            self._any_length.set_inputs(*of_any_length(row, self.objective))
        outputs = self._any_length(*(Tensor(row[name][None]) for name in self._any_length.names))
        return {name: values[0] for name, values in _named(outputs).items()}

    def weights(self) -> Arrays:
        return {name: parameter.asnumpy() for name, parameter in stored_parameters(self.network).items()}


class MindirModel(ReadingModel):
    """An export, on the device that the runtime has started."""

    def __init__(self, folder: ModelFolder, recipe: Recipe) -> None:
        described = folder.description
        assert described.export
        super().__init__(described.task, recipe, described.labels, folder.vocabulary())
        self.export, self.graph = described.export, nn.GraphCell(load(str(folder.graph())))

    def read_row(self, row: Arrays) -> Arrays:
        if self.graph.get_inputs() is None:  # Otherwise the first row's length would be fixed in it.
            self.graph.set_inputs(*of_any_length(row, self.objective))
        outputs = self.graph(*(Tensor(row[name][None]) for name in self.export.inputs))
        return {name: values.asnumpy()[0] for name, values in zip(self.export.outputs, outputs, strict=True)}
