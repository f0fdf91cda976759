"""Folds batch norms into the convolutions before them. ONNX Runtime would do the same, but at every load."""

from collections import Counter

import numpy as np
from onnx import helper, numpy_helper

from wukong_reader.workflows.export.onnx_graph import Graph


def fold_norms(graph: Graph) -> None:
    readers = Counter(name for node in graph.nodes for name in node.input)
    convolutions = {
        node.output[0]: node
        for node in graph.nodes
        if node.op_type == "Conv" and len(node.input) == 2 and readers[node.output[0]] == 1
    }
    nodes, graph.nodes = graph.nodes, []
    for node in nodes:
        before = convolutions.get(node.input[0]) if node.op_type == "BatchNormalization" else None
        if before is None or not graph.constants.keys() >= {before.input[1], *node.input[1:]}:
            graph.nodes.append(node)
            continue
        weight, gain, shift, mean, variance = (
            numpy_helper.to_array(graph.constants[name]) for name in (before.input[1], *node.input[1:])
        )
        scale = gain / np.sqrt(variance + helper.get_node_attr_value(node, "epsilon"))
        before.input[1:] = graph.name_of(weight * scale[:, None, None, None]), graph.name_of(shift - mean * scale)
        before.output[0] = node.output[0]
