"""Translates MindIR to ONNX. MindSpore's own exporter lacks operators that we use, and dynamic sequence lengths."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from mindspore.train import mind_ir_pb2
from onnx import helper

from wukong_reader.workflows.export.onnx_graph import Graph, Value
from wukong_reader.workflows.export.onnx_operators import RULES, Call

_KINDS = mind_ir_pb2.AttributeProto
_PASSED_ON = ("Load", "Depend", "UpdateState", "TensorMove", "TensorToScalar", "Identity")


def translate(file: Path, names: list[str]) -> tuple[Graph, list[Value], list[Value]]:
    """Return the ONNX graph of a MindIR file, its inputs under their `names`, and its outputs.

    Raises `NotImplementedError`, naming the construct, if the file has one that cannot be translated.
    """
    model = mind_ir_pb2.ModelProto.FromString(file.read_bytes())
    primitives = {f"REF::{it.name}": it for it in model.primitives}
    inputs = [_value(name, it.tensor[0]) for name, it in zip(names, model.graph.input, strict=True)]
    known: dict[str, Any] = {it.name: value for it, value in zip(model.graph.input, inputs, strict=True)}
    known |= {it.name: _stored(it.name.partition(":")[2], it, file.parent) for it in model.graph.parameter}
    graph = Graph()
    for number, node in enumerate(model.graph.node):
        (output,), given = node.output, [known[name] for name in node.input]
        if node.op_type == "Constant":
            known[output] = _constant(node.attribute[0], f"given_{number}")
        elif node.op_type in primitives:
            known[output] = _apply(graph, primitives[node.op_type], node, given)
        else:
            raise NotImplementedError("a branch or a loop")
    return graph, inputs, known[model.graph.output[0].name]


def _apply(graph: Graph, primitive: Any, node: Any, given: list[Any]) -> Any:
    """Translate one MindIR node and return its result. Tuples become Python lists, and never reach the graph."""
    operator = primitive.op_type
    if operator in _PASSED_ON:
        return given[0]
    if operator in ("MakeTuple", "make_list"):
        return given
    if operator == "TupleGetItem":
        return given[0][given[1]]
    if operator not in RULES:
        raise NotImplementedError(f"the operator {operator}")
    described = next(it for it in node.attribute if it.name == "shape")
    results = [_value("", part.tensors[0]) for part in described.values or [described]]
    attributes = {it.name: _constant(it, it.name) for it in primitive.attribute}
    made = RULES[operator](Call(graph, attributes, results[0].dtype, results[0].shape), *given)
    if isinstance(made, str):
        return replace(results[0], name=made)
    return [it if isinstance(it, int) else replace(result, name=it) for result, it in zip(results, made, strict=False)]


def _constant(attribute: Any, name: str) -> Any:
    match attribute.type:
        case _KINDS.TUPLE | _KINDS.LIST:
            return [_constant(it, f"{name}_{index}") for index, it in enumerate(attribute.values)]
        case _KINDS.TENSORS:
            return _stored(name, attribute.tensors[0], Path())
        case _KINDS.FLOAT | _KINDS.DOUBLE:
            return next(iter([*attribute.floats, *attribute.doubles]), attribute.f or attribute.d)
        case _KINDS.INT64 | _KINDS.INT32 | _KINDS.BOOL:
            return next(iter(attribute.ints), attribute.i)
    return None


def _value(name: str, tensor: Any) -> Value:
    """Return the `Value` for a MindIR tensor. MindIR numbers its types as ONNX does, and gives a scalar dims [0]."""
    shape = () if list(tensor.dims) == [0] else tuple(tensor.dims)
    return Value(name, helper.tensor_dtype_to_np_dtype(tensor.data_type), shape)


def _stored(name: str, tensor: Any, folder: Path) -> Value:
    value, beside = _value(name, tensor), tensor.external_data
    content = tensor.raw_data
    if beside.location:
        content = np.memmap(folder / beside.location, mode="r", offset=beside.offset, shape=beside.length)
    return replace(value, array=np.frombuffer(content, value.dtype).reshape(value.shape))
