"""A builder for ONNX graphs."""

from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

OPSET, IR_VERSION = 20, 9


@dataclass(frozen=True)
class Value:
    """A tensor of the source graph.

    A dimension of -1 depends on the row's length. Constants and weights have `array`.
    """

    name: str
    dtype: np.dtype
    shape: tuple[int, ...]
    array: np.ndarray | None = None

    def described(self) -> onnx.ValueInfoProto:
        sides = ["length" if side < 0 else side for side in self.shape]
        return helper.make_tensor_value_info(self.name, helper.np_dtype_to_tensor_dtype(self.dtype), sides)


class Graph:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: dict[str, onnx.TensorProto] = {}
        self._numbers = count()

    def add(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and return its output's name. An input is a `Value`, another node's output name, or numbers."""
        output = f"{operator}_{next(self._numbers)}"
        self.nodes.append(helper.make_node(operator, list(map(self.name_of, inputs)), [output], output, **attributes))
        return output

    def sides(self, sides: Any) -> Any:
        """Return an int64 vector of the given dimensions, some of which may only be known when the graph runs."""
        sides = sides if isinstance(sides, list) else [sides]
        if all(isinstance(side, int) for side in sides):
            return np.array(sides, np.int64)
        parts = [self.sides(side) if isinstance(side, int) else self.add("Unsqueeze", side, [0]) for side in sides]
        return self.add("Concat", *parts, axis=0)

    def to_model(self, inputs: list[Value], outputs: list[Value]) -> onnx.ModelProto:
        """Return the ONNX model, leaving out the inputs and constants that no node reads."""
        read = {name for node in self.nodes for name in node.input}
        taken, given = [it.described() for it in inputs if it.name in read], [it.described() for it in outputs]
        constants = [tensor for name, tensor in self.constants.items() if name in read]
        whole = helper.make_graph(self.nodes, "wukong-reader", taken, given, constants)
        return helper.make_model(whole, opset_imports=[helper.make_opsetid("", OPSET)], ir_version=IR_VERSION)

    def name_of(self, value: Any) -> str:
        """Return a value's name in the graph. Numbers and weights are added as constants first."""
        if isinstance(value, str):
            return value
        if not isinstance(value, Value):
            array = np.asarray(value)
            value = Value(f"constant_{next(self._numbers)}", array.dtype, array.shape, array)
        if value.array is not None and value.name not in self.constants:
            self.constants[value.name] = numpy_helper.from_array(value.array, value.name)
        return value.name
