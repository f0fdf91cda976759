"""Traces a network to MindIR, for a batch of one row of any length."""

from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path

import mindspore as ms
from mindspore import Tensor, nn

from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.input_spec import tokenise_for
from wukong_reader.networks.engine.model import Model, Network, Positional, of_any_length
from wukong_reader.networks.layers.ascend_forms import TwoForms
from wukong_reader.networks.layers.convolution import Convolution
from wukong_reader.networks.layers.cpu_forms import CpuForm
from wukong_reader.networks.layers.transformer import Gelu
from wukong_reader.page import Page


class Exportable(Positional):
    """Wraps a network to return only the named outputs, in their order. The export's description holds the names."""

    def __init__(self, network: Network, row: Arrays, outputs: list[str]) -> None:
        super().__init__(network, row)
        self.output_names = tuple(outputs)

    def construct(self, *values: Tensor) -> tuple[Tensor, ...]:
        outputs = self.outputs(values)
        return tuple([outputs[name] for name in self.output_names])


def trace(model: Model, page: Page, folder: Path, for_onnx: bool) -> tuple[Path, list[str], list[str]]:
    """Write the graph into `folder`. Returns its file, and the names of its inputs and of its outputs."""
    tokenised = tokenise_for(model.decoder, model.builder, page)
    window = tokenised.windows[0]
    row = model.builder.row(tokenised, window, model.builder.image(page), model.length_for(window))
    row |= model.decoder.page_inputs(page)
    inputs, outputs = sorted(row), sorted(model.read_row(row))
    # MindSpore refuses to write to a path with a space or a Chinese character in it, unless it is already there.
    with _standard_forms(model.network, for_onnx), chdir(folder):
        exportable = Exportable(model.network, row, outputs)
        ms.export(exportable, *of_any_length(row, model.decoder), file_name="model", file_format="MINDIR")
    return next(folder.glob("*.mindir")), inputs, outputs  # past 1 GB, the name differs and the weights lie beside it


@contextmanager
def _standard_forms(network: nn.Cell, for_onnx: bool) -> Iterator[None]:
    """Temporarily switch layers from the forms that only suit MindSpore on one device to their standard forms."""
    cells = [cell for _, cell in network.cells_and_names()]
    changes = [(cell, "unfolded", False) for cell in cells if isinstance(cell, Convolution)]
    changes += [(cell, "ascend_form", False) for cell in cells if isinstance(cell, TwoForms)]
    changes += [(cell, "cpu_form", False) for cell in cells if isinstance(cell, CpuForm)]
    changes += [(cell, "native", for_onnx) for cell in cells if isinstance(cell, Convolution)]
    changes += [(cell, "exact", for_onnx) for cell in cells if isinstance(cell, Gelu)]
    before = [(cell, name, getattr(cell, name)) for cell, name, _ in changes]
    try:
        for cell, name, value in changes:
            setattr(cell, name, value)
        yield
    finally:
        for cell, name, value in before:
            setattr(cell, name, value)
