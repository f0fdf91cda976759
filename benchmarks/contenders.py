"""What `against_layoutlmv3.py` times. Each is made in a process of its own, and imports only its own framework."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.networks.batching.builder import IMAGE_TOKENS, Arrays, BatchBuilder, stack_rows
from wukong_reader.networks.batching.examples import WindowExamples
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.folder import Description, ModelFolder, save_model
from wukong_reader.networks.engine.opening import open_network
from wukong_reader.networks.engine.reading import ReadingModel
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.page import Document
from wukong_reader.settings import DataSettings, Profile

if TYPE_CHECKING:
    from wukong_reader.networks.engine.model import Model

BATCH = 2
PEER_SHAPES = {
    "base": {},
    "large": {"hidden_size": 1024, "num_hidden_layers": 24, "num_attention_heads": 16, "intermediate_size": 4096}
    | {"coordinate_size": 171, "shape_size": 170},
}


@dataclass(frozen=True)
class Setup:
    data: Path
    pages: int
    threads: int

    def documents(self, settings: DataSettings) -> list[Document]:
        """Spread over the test split, whose neighbours are often alike."""
        documents = Dataset(self.data, settings).split("test")
        return [documents[index] for index in np.linspace(0, len(documents) - 1, self.pages).astype(int)]

    @property
    def profile(self) -> Profile:
        return Profile(device="cpu", threads=self.threads)


@dataclass(frozen=True)
class Contender:
    """`jobs` are a page or a training step each, with their inputs ready."""

    jobs: Sequence[Callable[[], object]]
    count_flops: Callable[[], float] | None = None


def new_model(size: str, setup: Setup, **settings: Any) -> "Model":
    """For entities and links, as before its first step."""
    from wukong_reader.networks.engine import runtime
    from wukong_reader.workflows.starting import starting_model

    recipe = resolve_recipe(size, None, settings, "entities")
    documents = Dataset(setup.data, recipe.data).split("test")
    words = (word.text for document in documents for word in document.pages[0].words)
    recipe, labels = Entities.resolve_recipe(recipe, documents), Entities.labels_in(documents)
    return starting_model("entities", recipe, labels, words, None, runtime.start(setup.profile))[0]


def write_int8(size: str, out: Path, setup: Setup) -> None:
    from wukong_reader import export

    model = new_model(size, setup)
    facts: dict[str, Any] = {"task": "entities", "ocr": [], "boxes": "line", "starting_weights": []}
    described = Description(labels=list(model.task.labels), recipe=model.recipe, **facts)
    with TemporaryDirectory() as folder:
        save_model(Path(folder), described, model.weights(), model.builder.vocabulary)
        export(folder, format="onnx", int8=True, out=out)


def _rows(builder: BatchBuilder, document: Document, length_for: Callable[..., int]) -> list[Arrays]:
    page = document.pages[0].upright()
    tokenised, image = builder.tokenise(page), builder.image(page)
    return [builder.row(tokenised, window, image, length_for(window)) for window in tokenised.windows]


def _each(run: Callable[[Any], object], inputs: Sequence[Any]) -> None:
    for one in inputs:
        run(one)


def _reading(model: ReadingModel, setup: Setup) -> list[Callable[[], object]]:
    """The model builds its own rows, since its head may need more than the encoder's inputs."""
    pages = (it.pages[0].upright() for it in setup.documents(model.recipe.data))
    lazy: list[Any] = [model.run(page, model.builder.image(page), None).rows for page in pages]
    return [partial(_each, model.read_row, [rows.inputs(at) for at in range(len(rows))]) for rows in lazy]


def in_mindspore(size: str, setup: Setup) -> Contender:
    return Contender(_reading(new_model(size, setup), setup))


def exported(folder: Path, setup: Setup) -> Contender:
    return Contender(_reading(open_network(ModelFolder(folder), setup.profile), setup))


def as_in_the_paper(size: str, setup: Setup) -> Contender:
    """One row of 512 tokens a page."""
    from mindspore.common.api import flops_collection

    from wukong_reader.networks.layers.convolution import Convolution

    settings = {"model.text.source": None, "data.lengths": [512], "links.weight": 0}
    model = new_model(size, setup, **settings)
    rows = [_rows(model.builder, document, lambda _: 512)[:1] for document in setup.documents(model.recipe.data)]

    def count_flops() -> float:
        """MindSpore's counter takes no account of a convolution's groups, so they are unfolded for it."""
        counted = new_model(size, setup, **settings)
        network = counted.network
        for _, cell in network.cells_and_names():
            if isinstance(cell, Convolution):
                cell.native = False
        counted.outputs(rows[0])
        return float(
            flops_collection(f"{network.phase}.{network.create_time}.{id(network)}.{network.arguments_key}")[0]
        )

    return Contender([partial(model.outputs, row) for row in rows], count_flops)


def fine_tuning(size: str, setup: Setup) -> Contender:
    """The size's own recipe, on each page's first window."""
    from wukong_reader.networks.engine.step import Trainer

    model = new_model(size, setup)
    random, trainer = np.random.default_rng(0), Trainer(model, 1000)
    pages = [WindowExamples([it], model.builder, model.task) for it in setup.documents(model.recipe.data)]
    batches = []
    for first in range(0, len(pages) - 1, BATCH):
        length = max(int(it.lengths[0]) for it in pages[first : first + BATCH])
        noise = random.integers(1000, size=(BATCH, length + IMAGE_TOKENS), dtype=np.int32)
        batches.append(
            stack_rows([it.rows(0, length, random)[0] for it in pages[first : first + BATCH]]) | {"noise": noise}
        )
    return Contender([partial(trainer.step, [batch]) for batch in batches])


def _peer(size: str, setup: Setup) -> tuple[Any, BatchBuilder, list[Document]]:
    """LayoutLMv3 has RoBERTa's tokenizer. Long pages are cut into the same windows as for our models."""
    import torch
    from tokenizers import Tokenizer
    from transformers import LayoutLMv3Config, LayoutLMv3ForTokenClassification

    torch.set_num_threads(setup.threads)
    config = LayoutLMv3Config(max_position_embeddings=514, num_labels=7, **PEER_SHAPES[size])
    recipe = resolve_recipe("layoutlmv3", None, {}, "entities")
    builder = BatchBuilder(Vocabulary(Tokenizer.from_pretrained("FacebookAI/roberta-base")), recipe.model, recipe.data)
    return LayoutLMv3ForTokenClassification(config), builder, setup.documents(recipe.data)


def _peer_inputs(rows: Sequence[Arrays]) -> dict[str, Any]:
    import torch

    batch = {name: torch.from_numpy(values) for name, values in stack_rows(rows).items()}
    whole = {"input_ids": batch["token_ids"], "bbox": batch["boxes"], "attention_mask": batch["mask"]}
    return {name: values.long() for name, values in whole.items()} | {"pixel_values": batch["image"] / 127.5 - 1}


def layoutlmv3(size: str, padded: bool, setup: Setup) -> Contender:
    import torch
    from torch.utils.flop_counter import FlopCounterMode

    network, builder, documents = _peer(size, setup)
    network.eval()

    def run(inputs: dict[str, Any]) -> None:
        with torch.inference_mode():
            network(**inputs)

    def count_flops() -> float:
        with torch.no_grad(), FlopCounterMode(display=False) as counter:
            network(**_peer_inputs(pages[0]))
        return counter.get_total_flops()

    pages = [_rows(builder, it, lambda window: 512 if padded else window.end + 1) for it in documents]
    pages = [rows[:1] if padded else rows for rows in pages]
    jobs = [partial(_each, run, [_peer_inputs([row]) for row in rows]) for rows in pages]
    return Contender(jobs, count_flops if padded else None)


def layoutlmv3_fine_tuning(setup: Setup) -> Contender:
    """Padded to the longest of each batch, with the fused AdamW and the clipping that transformers' Trainer uses."""
    import torch

    network, builder, documents = _peer("base", setup)
    optimiser = torch.optim.AdamW(network.parameters(), 1e-5, fused=True)

    def step(inputs: dict[str, Any]) -> None:
        network(**inputs, labels=inputs["attention_mask"]).loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        optimiser.zero_grad()

    batches = []
    for first in range(0, len(documents) - 1, BATCH):
        pair = documents[first : first + BATCH]
        length = max(builder.tokenise(it.pages[0].upright()).windows[0].end + 1 for it in pair)
        batches.append(_peer_inputs([_rows(builder, it, lambda _: 512)[0] for it in pair]))
        batches[-1] |= {
            name: batches[-1][name][:, :length].contiguous() for name in ("input_ids", "bbox", "attention_mask")
        }
    return Contender([partial(step, batch) for batch in batches])
