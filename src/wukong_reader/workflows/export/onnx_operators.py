"""The rules that translate MindSpore's operators to ONNX.

A rule takes the `Call`, then the operator's inputs, and returns the name of its output or a list of those.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any

import numpy as np
from onnx import helper

from wukong_reader.workflows.export.onnx_graph import Graph, Value

LAST = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Call:
    """The operator call that a rule translates. `dtype` and `shape` are those of its first output."""

    graph: Graph
    attributes: dict[str, Any]
    dtype: np.dtype
    shape: tuple[int, ...]

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        return self.graph.add(operator, *inputs, **attributes)

    def number(self, value: Any) -> np.ndarray:
        return np.array(value, self.dtype)


def _elementwise(operator: str, call: Call, *inputs: Value | float) -> str:
    """Emit an elementwise ONNX operator. A Python scalar, such as a row's length, takes the first tensor's dtype."""
    dtype = next(it.dtype for it in inputs if isinstance(it, Value))

    def typed(value: Value | float) -> Any:
        if not isinstance(value, Value):
            return np.array(value, dtype)
        return value if value.dtype == dtype else call("Cast", value, to=helper.np_dtype_to_tensor_dtype(dtype))

    return call(operator, *map(typed, inputs))


def _cast(call: Call, values: Value, *_: Any) -> str:
    return call("Cast", values, to=helper.np_dtype_to_tensor_dtype(call.dtype))


def _matmul(call: Call, left: Value, right: Value, transpose_a: bool = False, transpose_b: bool = False) -> str:
    def transposed(matrix: Value) -> Value | str:
        order = [*range(len(matrix.shape) - 2), len(matrix.shape) - 1, len(matrix.shape) - 2]
        if matrix.array is None:
            return call("Transpose", matrix, perm=order)
        return replace(matrix, name=f"{matrix.name}.T", array=matrix.array.transpose(order))

    return call("MatMul", transposed(left) if transpose_a else left, transposed(right) if transpose_b else right)


def _bias_add(call: Call, values: Value, bias: Value, *_: Any) -> str:
    later_axes = list(range(1, len(values.shape) - 1))
    return call("Add", values, call("Unsqueeze", bias, later_axes) if later_axes else bias)


def _convolve(call: Call, maps: Value, weight: Value) -> str:
    top, bottom, left, right = call.attributes["pad_list"]
    strides, groups = call.attributes["stride"][2:], call.attributes["group"]
    return call("Conv", maps, weight, pads=[top, left, bottom, right], strides=strides, group=groups)


def _pool(operator: str, call: Call, maps: Value, *given: Any) -> str:
    kernel, strides = given[:2] or (call.attributes["kernel_size"], call.attributes["strides"])
    return call(operator, maps, kernel_shape=kernel[-2:], strides=strides[-2:])


def _resize_nearest(call: Call, maps: Value, *_: Any) -> str:
    modes = {"mode": "nearest", "coordinate_transformation_mode": "asymmetric", "nearest_mode": "floor"}
    return call("Resize", maps, "", "", list(call.shape), **modes)


def _roi_align(call: Call, maps: Value, rois: Value) -> str:
    """Emit RoiAlign. MindSpore adds 1 to the far corner, and then takes a box as it is, however thin."""
    pages = call("Cast", call("Gather", rois, 0, axis=1), to=helper.np_dtype_to_tensor_dtype(np.dtype(np.int64)))
    boxes = call("Add", call("Slice", rois, [1], [5], [1]), call.number([0.5, 0.5, 1.5, 1.5]))
    bins = {"output_height": call.shape[2], "output_width": call.shape[3]}
    return call("RoiAlign", maps, boxes, pages, sampling_ratio=call.attributes["sample_num"], **bins)


def _strided_slice(call: Call, values: Value, starts: list[Any], ends: list[Any], steps: list[int], *masks: int) -> str:
    from_start, to_end, ellipsis, new_axes, dropped = ([mask >> at & 1 for at in range(len(starts))] for mask in masks)
    if any(ellipsis) or any(new_axes) or min(steps) < 1:
        raise NotImplementedError("a slice with an ellipsis, a new axis or a backward step")
    axes = range(len(starts))
    starts = [0 if from_start[at] and not dropped[at] else starts[at] for at in axes]
    ends = [(starts[at] + 1 or LAST) if dropped[at] else LAST if to_end[at] else ends[at] for at in axes]
    sliced = call("Slice", values, call.graph.sides(starts), call.graph.sides(ends), list(axes), steps)
    return call("Squeeze", sliced, np.flatnonzero(dropped)) if any(dropped) else sliced


def _slice(call: Call, values: Value, starts: list[Any], sizes: list[Any]) -> str:
    first = call.graph.sides(starts)
    return call("Slice", values, first, call("Add", first, call.graph.sides(sizes)))


def _stack(call: Call, parts: list[Value]) -> str:
    axis = call.attributes["axis"]
    return call("Concat", *(call("Unsqueeze", part, [axis]) for part in parts), axis=axis)


def _unstack(call: Call, values: Value) -> list[str]:
    axis = call.attributes["axis"]
    return [call("Gather", values, index, axis=axis) for index in range(values.shape[axis])]


def _shape(call: Call, values: Value) -> list[int | str]:
    return [side if side >= 0 else call("Gather", call("Shape", values), at) for at, side in enumerate(values.shape)]


def _filled(number: int, call: Call, sides: list[Any], *_: Any) -> str:
    return call("Expand", call.number(number), call.graph.sides(sides))


def _reduced(operator: str, call: Call, values: Value, axes: Any, keep: bool, *_: Any) -> str:
    return call(operator, values, call.graph.sides(axes), keepdims=int(keep))


def _atan2(call: Call, up: Value, right: Value) -> str:
    """Emit atan2 as atan(y / x), which is enough because the networks only use it where x is positive."""
    return call("Atan", call("Div", up, right))


_RENAMED = {
    **{name: name for name in ("Abs", "Add", "Div", "Equal", "Erf", "Exp", "Greater", "Less", "Mul", "Neg")},
    **{name: name for name in ("Sigmoid", "Sin", "Sqrt", "Sub", "Tanh")},
    "Adds": "Add",
    "Divs": "Div",
    "Muls": "Mul",
    "RealDiv": "Div",
    "Maximum": "Max",
    "Minimum": "Min",
    "EqScalar": "Equal",
    "LessScalar": "Less",
    "GreaterEqual": "GreaterOrEqual",
    "LessEqual": "LessOrEqual",
    "LogicalAnd": "And",
    "ReLU": "Relu",
    "ScalarAdd": "Add",
    "ScalarMul": "Mul",
    "ScalarSub": "Sub",
}

RULES: dict[str, Callable[..., Any]] = {name: partial(_elementwise, theirs) for name, theirs in _RENAMED.items()} | {
    "AddN": lambda call, terms: reduce(partial(call, "Add"), terms),
    "Atan2": _atan2,
    "AvgPool": partial(_pool, "AveragePool"),
    "BatchMatMul": _matmul,
    "BatchNorm": lambda call, *inputs: [call("BatchNormalization", *inputs[:5], epsilon=inputs[6])],
    "BiasAdd": _bias_add,
    "BroadcastTo": lambda call, values, sides: call("Expand", values, call.graph.sides(sides)),
    "Cast": _cast,
    "Concat": lambda call, parts, axis: call("Concat", *parts, axis=axis),
    "Conv2D": _convolve,
    "ExpandDims": lambda call, values, axis: call("Unsqueeze", values, [axis]),
    "Gather": lambda call, table, rows, axis, _: call("Gather", table, rows, axis=axis),
    "GeluExt": lambda call, values, _: call("Gelu", values),
    "LayerNorm": lambda call, *inputs: [call("LayerNormalization", *inputs[:3], epsilon=inputs[5])],
    "MatMul": _matmul,
    "MatMulExt": _matmul,
    "MaxPool": partial(_pool, "MaxPool"),
    "Ones": partial(_filled, 1),
    "OnesLike": lambda call, values: call("Expand", call.number(1), call("Shape", values)),
    "ROIAlign": _roi_align,
    "Range": lambda call, start, stop, step, _: call("Range", start, stop, step),
    "ReduceMax": partial(_reduced, "ReduceMax"),
    "ReduceMean": partial(_reduced, "ReduceMean"),
    "Reshape": lambda call, values, sides: call("Reshape", values, call.graph.sides(sides)),
    "ResizeNearestNeighbor": _resize_nearest,
    "Rsqrt": lambda call, values: call("Reciprocal", call("Sqrt", values)),
    "ScalarToTensor": _cast,
    "Shape": _shape,
    "Slice": _slice,
    "Softmax": lambda call, values, axes: call("Softmax", values, axis=axes[0]),
    "Squeeze": lambda call, values, axes: call("Squeeze", values, axes),
    "Stack": _stack,
    "StridedSlice": _strided_slice,
    "SumExt": partial(_reduced, "ReduceSum"),
    "Tile": lambda call, values, times: call("Tile", values, call.graph.sides(times)),
    "Transpose": lambda call, values, order: call("Transpose", values, perm=order),
    "Unstack": _unstack,
    "Zeros": partial(_filled, 0),
}
