"""The encoder's dense layers as integer products.

A few channels of a BERT-like model are a hundred times the rest, and would take all 8 bits: with LayoutLM's weights,
plain rounding changes the features by almost half. So inputs and weights are first rotated alike, which leaves their
product as it is and spreads each channel over a block. A scale for each block (MatMulNBits) is as exact, but slower
than FP32 on CPUs without VNNI.
"""

from fnmatch import fnmatch
from functools import cache
from math import gcd

import numpy as np
from onnx import TensorProto, numpy_helper
from scipy.linalg import hadamard

from wukong_reader.workflows.export.onnx_graph import Graph, Value

BLOCK = 64
LARGEST_WEIGHT = 63  # without VNNI, two products with a byte are added in 16 bits, and 127 would overflow
MIN_SCALE = np.float32(1e-20)  # for a row of zeros


def quantise(graph: Graph) -> None:
    @cache  # the query, key and value have one input
    def rounded_input(name: str, block: int) -> tuple[str, ...]:
        return _rounded_rows(graph, name, rotation(block))

    nodes, graph.nodes = graph.nodes, []
    for node in nodes:
        if node.op_type != "MatMul" or not fnmatch(node.input[1], "encoder.*.weight.T"):
            graph.nodes.append(node)
            continue
        weight = numpy_helper.to_array(graph.constants.pop(node.input[1]))
        block = gcd(len(weight), BLOCK)
        numbers, column_scales = _rounded_columns(weight, rotation(block))
        rows, scale, zero, row_scales = rounded_input(node.input[0], block)
        # ONNX Runtime fuses these into one kernel, if they come in this form.
        product = graph.add("Cast", graph.add("MatMulInteger", rows, numbers, zero), to=TensorProto.FLOAT)
        graph.add("Mul", graph.add("Mul", product, graph.add("Mul", scale, column_scales)), row_scales)
        graph.nodes[-1].output[0] = node.output[0]


def rotation(size: int) -> np.ndarray:
    """Orthogonal, with all entries of one size. Without the signs, values that share a mean would pile up in one."""
    signs = np.random.default_rng(0).choice([-1, 1], (size, 1))
    return (signs * hadamard(size) / np.sqrt(size)).astype(np.float32)


def _rounded_columns(weight: np.ndarray, turn: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """[K, N] -> int8 [K, N] and scales [N]."""
    turned = (turn.T @ weight.reshape(-1, len(turn), weight.shape[1])).reshape(weight.shape)
    scales = np.maximum(np.abs(turned).max(axis=0) / LARGEST_WEIGHT, MIN_SCALE)
    return np.rint(turned / scales).astype(np.int8), scales


def _rounded_rows(graph: Graph, rows: str, turn: np.ndarray) -> tuple[str, ...]:
    """[..., K] -> bytes [..., K], the scale and the zero that they share, and each row's own scale [..., 1]."""
    matrix = Value(f"rotation_{len(turn)}", turn.dtype, turn.shape, turn)
    blocks = graph.add("MatMul", graph.add("Reshape", rows, graph.sides([-1, len(turn)])), matrix)
    turned = graph.add("Reshape", blocks, graph.add("Shape", rows))
    scales = graph.add("Max", graph.add("ReduceMax", graph.add("Abs", turned), graph.sides(-1)), MIN_SCALE)
    name = graph.add("DynamicQuantizeLinear", graph.add("Div", turned, scales))
    graph.nodes[-1].output.extend([f"{name}.scale", f"{name}.zero"])
    return (*graph.nodes[-1].output, scales)
