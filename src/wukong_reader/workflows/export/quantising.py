"""Dynamic INT8 quantisation of the encoder's dense layers.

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
MAX_WEIGHT = 63  # without VNNI, two products with a byte are added in 16 bits, and 127 would overflow
MIN_SCALE = np.float32(1e-20)  # for a row of zeros


def quantise(graph: Graph) -> None:
    @cache  # the query, key and value have one input
    def quantised_input(name: str, block: int) -> tuple[str, ...]:
        return _quantise_rows(graph, name, rotation(block))

    nodes, graph.nodes = graph.nodes, []
    for node in nodes:
        if node.op_type != "MatMul" or not fnmatch(node.input[1], "encoder.*.weight.T"):
            graph.nodes.append(node)
            continue
        weight = numpy_helper.to_array(graph.constants.pop(node.input[1]))
        block = gcd(len(weight), BLOCK)
        numbers, column_scales = _quantise_columns(weight, rotation(block))
        rows, scale, zero, row_scales = quantised_input(node.input[0], block)
        # ONNX Runtime fuses these into one kernel, if they come in this form.
        product = graph.add("Cast", graph.add("MatMulInteger", rows, numbers, zero), to=TensorProto.FLOAT)
        graph.add("Mul", graph.add("Mul", product, graph.add("Mul", scale, column_scales)), row_scales)
        graph.nodes[-1].output[0] = node.output[0]


def rotation(size: int) -> np.ndarray:
    """Return a randomised Hadamard matrix, which is orthogonal and has all entries of one magnitude.

    Without the random signs, values that share a mean would pile up in one channel.
    """
    signs = np.random.default_rng(0).choice([-1, 1], (size, 1))
    return (signs * hadamard(size) / np.sqrt(size)).astype(np.float32)


def _quantise_columns(weight: np.ndarray, hadamard_matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rotate a weight [K, N] and quantise it by column. Returns int8 [K, N] and the scales [N]."""
    rotated = (hadamard_matrix.T @ weight.reshape(-1, len(hadamard_matrix), weight.shape[1])).reshape(weight.shape)
    scales = np.maximum(np.abs(rotated).max(axis=0) / MAX_WEIGHT, MIN_SCALE)
    return np.rint(rotated / scales).astype(np.int8), scales


def _quantise_rows(graph: Graph, rows: str, hadamard_matrix: np.ndarray) -> tuple[str, ...]:
    """Add the nodes that rotate inputs [..., K] and quantise them by row.

    Returns the names of the bytes [..., K], their shared scale and zero point, and each row's own scale [..., 1].
    """
    matrix = Value(f"rotation_{len(hadamard_matrix)}", hadamard_matrix.dtype, hadamard_matrix.shape, hadamard_matrix)
    blocks = graph.add("MatMul", graph.add("Reshape", rows, graph.sides([-1, len(hadamard_matrix)])), matrix)
    rotated = graph.add("Reshape", blocks, graph.add("Shape", rows))
    scales = graph.add("Max", graph.add("ReduceMax", graph.add("Abs", rotated), graph.sides(-1)), MIN_SCALE)
    name = graph.add("DynamicQuantizeLinear", graph.add("Div", rotated, scales))
    graph.nodes[-1].output.extend([f"{name}.scale", f"{name}.zero"])
    return (*graph.nodes[-1].output, scales)
