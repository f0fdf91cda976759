"""Rewriting PP-OCR's ONNX graphs as they are loaded, so that they take less time on a CPU.

Most of the networks' work is in pairs of 1x1 convolutions. These are matrix products, for which ONNX Runtime has a fast
int8 kernel that finds the range of its input as it runs.
"""

import numpy as np

from wukong_reader.system.protobuf import leave_usable_for_mindspore

leave_usable_for_mindspore()

from onnx import GraphProto, ModelProto, NodeProto, load, numpy_helper  # noqa: E402
from onnx.helper import make_node, make_opsetid  # noqa: E402

__all__ = ["ModelProto", "allow_any_height", "load", "quantise"]

_CONTRIB = "com.microsoft"
# A 1x1 convolution and its bias, GELU spelt out, and another convolution and its bias.
_FEED_FORWARD = ["Conv", "Add", "Div", "Erf", "Add", "Mul", "Mul", "Conv", "Add"]
_OUTPUT_LAYER = ["MatMul", "Add", "Softmax"]
# Without VNNI, a CPU adds pairs of products in 16 bits. Weights of 7 bits cannot overflow that.
_MAX_WEIGHT = 63
# In a narrower block, converting to int8 and back costs more than it saves.
_MIN_CHANNELS = 96


def quantise(model: ModelProto) -> None:
    """Turn the feed-forward blocks and the output layer into int8, which needs no calibration data."""
    graph = model.graph
    pending, nodes = _without_identities(graph), []
    while pending:
        kinds = [node.op_type for node in pending[: len(_FEED_FORWARD)]]
        if kinds == _FEED_FORWARD and _constant(graph, pending[0]).shape[1] >= _MIN_CHANNELS:
            used, made = len(kinds), _feed_forward(graph, pending[: len(kinds)])
        elif kinds[: len(_OUTPUT_LAYER)] == _OUTPUT_LAYER:
            used, made = 2, [_linear(graph, pending[0], pending[1], pending[0].input[0], pending[1].output[0])]
        else:
            used, made = 1, pending[:1]
        nodes += made
        del pending[:used]
    del graph.node[:]
    graph.node.extend(nodes)
    needed = {name for node in nodes for name in node.input}
    for index in reversed(range(len(graph.initializer))):
        if graph.initializer[index].name not in needed:
            del graph.initializer[index]
    model.opset_import.append(make_opsetid(_CONTRIB, 1))


def allow_any_height(recogniser: ModelProto) -> None:
    """Average all the rows of features, where the shipped graph expects the three that 48 pixels give."""
    graph = recogniser.graph
    index, pool = next((index, node) for index, node in enumerate(graph.node) if node.op_type == "AveragePool")
    row = f"{pool.output[0]}.row"
    mean = make_node("ReduceMean", pool.input, [row], axes=[2])
    pool.CopyFrom(make_node("AveragePool", [row], pool.output, kernel_shape=[1, 2], strides=[1, 2]))
    graph.node.insert(index, mean)
    graph.input[0].type.tensor_type.shape.dim[2].dim_param = "height"
    del graph.value_info[:]


def _without_identities(graph: GraphProto) -> list[NodeProto]:
    sources: dict[str, str] = {}
    nodes = []
    for node in graph.node:
        node.input[:] = [sources.get(name, name) for name in node.input]
        if node.op_type == "Identity" and node.output[0] != graph.output[0].name:
            sources[node.output[0]] = node.input[0]
        else:
            nodes.append(node)
    return nodes


def _feed_forward(graph: GraphProto, block: list[NodeProto]) -> list[NodeProto]:
    """Return the block as two int8 matrix products. It takes and gives [1, channels, height, width].

    FastGelu is GELU's tanh approximation, whose error is far below that of int8.
    """
    target = block[-1].output[0]
    last, wide, active, narrow = (f"{target}.{step}" for step in ("channels_last", "wide", "active", "narrow"))
    return [
        make_node("Transpose", block[0].input[:1], [last], perm=[0, 2, 3, 1]),
        _linear(graph, block[0], block[1], last, wide),
        make_node("FastGelu", [wide], [active], domain=_CONTRIB),
        _linear(graph, block[-2], block[-1], active, narrow),
        make_node("Transpose", [narrow], [target], perm=[0, 3, 1, 2]),
    ]


def _linear(graph: GraphProto, product: NodeProto, add: NodeProto, source: str, target: str) -> NodeProto:
    """Return one int8 node for a product and the addition of its bias. Each output channel has its own scale."""
    weight, bias = _constant(graph, product), _constant(graph, add)
    if product.op_type == "Conv":
        weight = weight[:, :, 0, 0].T  # [inputs, outputs]
    scale = np.maximum(np.abs(weight).max(axis=0), 1e-12) / _MAX_WEIGHT
    tensors = {
        f"{target}.weight": np.rint(weight / scale).astype(np.int8),
        f"{target}.scale": scale,
        f"{target}.zero_point": np.zeros(len(scale), np.int8),
        f"{target}.bias": bias.ravel(),
    }
    graph.initializer.extend(numpy_helper.from_array(values, name) for name, values in tensors.items())
    return make_node("DynamicQuantizeMatMul", [source, *tensors], [target], domain=_CONTRIB)


def _constant(graph: GraphProto, node: NodeProto) -> np.ndarray:
    """Return the node's second input, which is its weight or bias."""
    return numpy_helper.to_array(next(tensor for tensor in graph.initializer if tensor.name == node.input[1]))
