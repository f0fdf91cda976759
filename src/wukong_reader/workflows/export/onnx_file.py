"""Writes a traced network as an ONNX file, with its weights in a second file beside it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnx
from onnx import helper, numpy_helper
from onnx.utils import Extractor

from wukong_reader.errors import ModelError
from wukong_reader.workflows.export.folding import fold_norms
from wukong_reader.workflows.export.mindir import translate
from wukong_reader.workflows.export.onnx_graph import Value
from wukong_reader.workflows.export.quantising import quantise

GRAPH, WEIGHTS = "model.onnx", "model.onnx.data"


def write_onnx(traced: Path, inputs: list[str], outputs: list[str], folder: Path, int8: bool) -> Path:
    onnx.save(_model(traced, inputs, outputs, int8), folder / GRAPH, save_as_external_data=True, location=WEIGHTS)
    return folder / GRAPH


def halved_onnx(traced: Path, inputs: list[str], outputs: list[str], used: Sequence[str], output: str) -> bytes:
    """Return the graph from the `used` inputs to one output, with its weights stored as FP16 and computed in FP32."""
    model = Extractor(_model(traced, inputs, outputs, int8=False)).extract_model(list(used), [output])
    casts = []
    for weight in model.graph.initializer:
        if weight.data_type == onnx.TensorProto.FLOAT and len(weight.dims) > 1:
            name = weight.name
            weight.CopyFrom(numpy_helper.from_array(numpy_helper.to_array(weight).astype(np.float16), f"{name}.half"))
            casts.append(helper.make_node("Cast", [weight.name], [name], to=onnx.TensorProto.FLOAT))
    nodes = [*casts, *model.graph.node]
    model.graph.ClearField("node")
    model.graph.node.extend(nodes)
    return model.SerializeToString()


def _model(traced: Path, input_names: list[str], output_names: list[str], int8: bool) -> onnx.ModelProto:
    try:
        graph, inputs, made = translate(traced, input_names)
    except NotImplementedError as error:
        raise ModelError(f"this model cannot be written as ONNX, because it has {error}") from error
    outputs = [Value(name, value.dtype, value.shape) for name, value in zip(output_names, made, strict=True)]
    for output, value in zip(outputs, made, strict=True):
        graph.add("Identity", value)
        graph.nodes[-1].output[0] = output.name
    fold_norms(graph)
    if int8:
        quantise(graph)
    return graph.to_model(inputs, outputs)
