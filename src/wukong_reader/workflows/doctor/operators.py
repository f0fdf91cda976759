"""Every operator that the networks use, with the settings that they use. Those least sure to work on an NPU come first.

A test fails when the source names an operator that is missing here, or a graph compiled for Ascend has one.
"""

from functools import partial

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.scipy.ops import LinearSumAssignment
from scipy.special import ndtr

from wukong_reader.networks.engine.runtime import Runtime
from wukong_reader.workflows.doctor import references as ref
from wukong_reader.workflows.doctor import training_steps
from wukong_reader.workflows.doctor.trial import Operator, sample

MAPS, ROWS, OTHER, POSITIVE = sample(2, 3, 8, 8), sample(4, 6), sample(4, 6, low=-1.9, seed=1), sample(4, 6, low=0.5)
HEADS = sample(2, 2, 4, 4), sample(2, 2, 4, 4, seed=1)
# The second box reaches past the map's edge, and the third is thinner than a pixel.
ROIS = np.array([[0, 0.5, 1.25, 5.5, 3.5], [1, -0.5, -0.5, 6.5, 6.5], [1, 2.25, 3.0, 5.0, 2.5]])
RANKED = np.array([[0.0, 0, 100, 100, 3], [0, 0, 100, 80, 2], [0, 60, 100, 160, 1]])  # boxes and their scores
SHARES = POSITIVE / 2
CLASSES = np.array([5, 0, 3, 3], np.int32)
INDICES = np.array([[3, 0, 3], [1, 3, 0]], np.int32)  # they repeat, so a gradient has to add

# An operator that FP16 training runs in both precisions.
Mixed = partial(Operator, half=True)


def operators(runtime: Runtime) -> list[Operator]:
    cpu_forms = _cpu_forms() if runtime.device == "CPU" else []
    return [*_on_maps(), *cpu_forms, *_on_rows(), *_elementwise(), *_on_shapes(), *training_steps.operators(runtime)]


def collectives(runtime: Runtime) -> list[Operator]:
    """Return the collective operators, for two ranks.

    Rank 0 gives x and rank 1 gives x + 1, and the references are what rank 0 should get.
    """
    rank = (runtime.rank,)
    reduce = Operator("AllReduce", _sum_of_ranks, lambda x: 2 * x + 1, (ROWS,), (*rank, ops.AllReduce()))
    gather = Operator("AllGather", _other_rank, lambda x: x + 1, (ROWS,), (*rank, ops.AllGather()))
    return [reduce, gather] if runtime.device == "Ascend" else [reduce]  # a CPU has no gradient for AllGather


def _on_maps() -> list[Operator]:
    def convolution(size: int, stride: int) -> Operator:
        convolve = ops.Conv2D(4, size, pad_mode="pad", pad=size // 2, stride=stride)
        name, inputs = f"Conv2D {size}x{size}, stride {stride}", (MAPS, sample(4, 3, size, size))
        return Mixed(name, convolve, partial(ref.convolve, stride=stride), inputs, learning=2)

    statistics = (sample(3), sample(3, seed=1), sample(3, seed=2), sample(3, low=0.5))
    return [
        *(convolution(size, stride) for size, stride in ((3, 1), (3, 2), (1, 1), (1, 2), (7, 2))),
        Operator("ROIAlign", ops.ROIAlign(7, 7, 1.0, 2, 1), partial(ref.roi_align, size=7, samples=2), (MAPS, ROIS)),
        Operator("BatchNorm, frozen", ops.BatchNorm(False, 1e-5), ref.batch_norm, (MAPS, *statistics), learning=3),
        Operator("MaxPool", ops.MaxPool(3, 2, "valid"), lambda x: ref.windows(x, 3, 2).max((4, 5)), (MAPS,)),
        Mixed("AvgPool", ops.AvgPool(4, 4), lambda x: ref.windows(x, 4, 4).mean((4, 5)), (MAPS,)),
        Mixed(
            "ResizeNearestNeighbor", ops.ResizeNearestNeighbor((16, 16)), lambda x: x.repeat(2, 2).repeat(2, 3), (MAPS,)
        ),
        Mixed("BiasAdd", ops.bias_add, lambda x, bias: x + bias[:, None, None], (MAPS, sample(3)), learning=2),
    ]


def _cpu_forms() -> list[Operator]:
    """Return the operators that a network on an NPU does without."""

    def unfolding(stride: int) -> Operator:
        reference = partial(ref.unfold, size=3, stride=stride)
        return Mixed(f"Im2Col, stride {stride}", ops.Im2Col(3, stride, 1, 1), reference, (MAPS,))

    return [unfolding(1), unfolding(2), Operator("Slice", ops.slice, _corner, HEADS[:1], ((0, 0, 0, 0), (2, 2, 3, 3)))]


def _on_rows() -> list[Operator]:
    pair = partial(Mixed, learning=2)
    norm_inputs = (ROWS, sample(6), sample(6, seed=1))
    return [
        Mixed("Dense", ops.dense, lambda x, w, b: x @ w.T + b, (ROWS, OTHER, sample(4)), learning=3),
        pair("MatMul", ops.matmul, np.matmul, (ROWS, sample(6, 3))),
        pair("MatMul, A transposed", ops.MatMul(transpose_a=True), lambda a, b: a.T @ b, (ROWS, OTHER)),
        pair("MatMul, B transposed", ops.MatMul(transpose_b=True), lambda a, b: a @ b.T, (ROWS, OTHER)),
        pair("BatchMatMul", ops.bmm, np.matmul, HEADS),
        pair("BatchMatMul, A transposed", ops.BatchMatMul(True, False), lambda a, b: a.swapaxes(2, 3) @ b, HEADS),
        pair("BatchMatMul, B transposed", ops.BatchMatMul(False, True), lambda a, b: a @ b.swapaxes(2, 3), HEADS),
        Operator("Gather", ops.gather, lambda x, rows: x[rows], (ROWS, INDICES), (0,)),
        Mixed("Gather, axis 1", ops.gather, lambda x, places: x[:, places], (HEADS[0][0], INDICES), (1,)),
        Operator("LayerNorm", ops.LayerNorm(-1, -1, 1e-5), ref.layer_norm, norm_inputs, learning=3),
        Operator("Softmax", ops.softmax, ref.softmax, HEADS[:1], (-1,)),
        Operator("OneHot, SoftmaxCrossEntropy", _cross_entropy, ref.cross_entropy, (ROWS, CLASSES)),
        Operator("SigmoidCrossEntropy", ops.SigmoidCrossEntropyWithLogits(), ref.binary_cross_entropy, (ROWS, SHARES)),
        Operator("LinearSumAssignment", _assign, ref.assignment, (sample(6, 6),), (LinearSumAssignment(),), 0),
        Operator("NMSWithMask", _survivors, lambda _: np.array([1, 0, 1]), (RANKED,), (ops.NMSWithMask(0.5),), 0),
        Operator("TopK", _places_of_largest, lambda x: np.argsort(-x)[:, :3], (ROWS,), (ops.TopK(),), 0),
        Operator("ArgMaxWithValue", ops.ArgMaxWithValue(1), lambda x: x.argmax(1), (ROWS,), learning=0),
        Operator("CumSum", ops.cumsum, lambda x: x.cumsum(2), HEADS[:1], (2,)),
        Operator("ReduceSum", ops.ReduceSum(), lambda x: x.sum(-1), HEADS[:1], (-1,)),
        Operator("ReduceMean", ops.ReduceMean(), lambda x: x.mean(-1), HEADS[:1], (-1,)),
        Operator("ReduceMax", ops.amax, lambda x: x.max(-1), HEADS[:1], (-1,)),
        Operator("L2 normalising", _unit_rows, lambda x: x / np.linalg.norm(x, axis=-1, keepdims=True), (ROWS,)),
    ]


def _elementwise() -> list[Operator]:
    broadcasting = partial(Mixed, inputs=(ROWS, sample(6, low=0.45)), learning=2)
    return [
        broadcasting("Add", ops.Add(), np.add),
        broadcasting("Sub", ops.Sub(), np.subtract),
        broadcasting("Mul", ops.Mul(), np.multiply),
        broadcasting("Div", ops.Div(), np.divide, half=False),
        broadcasting("Minimum", ops.minimum, np.minimum),
        broadcasting("Maximum", ops.maximum, np.maximum, half=False),
        Mixed("Neg", ops.Neg(), np.negative, (ROWS,)),
        Mixed("Exp", ops.exp, np.exp, (ROWS,)),
        Mixed("Sigmoid", ops.sigmoid, lambda x: 1 / (1 + np.exp(-x)), (ROWS,)),
        Mixed("GELU", nn.GELU(approximate=False), lambda x: x * ndtr(x), (ROWS,)),
        Mixed("ReLU", ops.relu, lambda x: np.maximum(x, 0), (ROWS,)),
        Operator("Tanh", ops.tanh, np.tanh, (ROWS,)),
        Operator("Sin", ops.sin, np.sin, (ROWS,)),
        Operator("Select, Ones", _one_if_negative, lambda x: np.where(x > 0, x, 1), (ROWS,)),
        Operator("Abs", ops.abs, np.abs, (ROWS,)),
        Operator("Log", ops.log, np.log, (POSITIVE,)),
        Operator("Sqrt", ops.sqrt, np.sqrt, (POSITIVE,)),
        Operator("Pow", ops.pow, np.power, (POSITIVE, ROWS), learning=0),
        Operator("Atan2", ops.atan2, np.arctan2, (ROWS, POSITIVE), learning=0),
        Operator("AddN", _add_three, lambda a, b: 2 * a + b, (ROWS, OTHER), learning=2),
        Operator("Cast", _through_half, lambda x: x, (ROWS,)),
        Operator("Cast from bytes", ops.Cast(), lambda x: x, (np.array([0, 127, 255], np.uint8),), (ms.float32,), 0),
        Operator("comparisons and logic", _logic, lambda a, b: ((a > 0) & (a <= b)) | (a >= 1), (ROWS, OTHER), (), 0),
        Operator("GreaterEqual, NotEqual", _above, np.greater, (CLASSES[:, None] / 2, CLASSES / 2), learning=0),
        Operator(
            "Range, integer arithmetic", _offsets, lambda n: n + [0, 9, 18, 27] + np.eye(6)[n][:, n], (CLASSES,), (), 0
        ),
        Operator("IsFinite", _finite, np.isfinite, (np.array([1, np.nan, np.inf, -2]),), learning=0),
    ]


def _on_shapes() -> list[Operator]:
    return [
        Mixed("StridedSlice", ops.strided_slice, _corner, HEADS[:1], ((0, 0, 0, 0), (2, 2, 3, 3), (1, 1, 1, 1))),
        Mixed("Reshape, Transpose", _split_heads, _split_heads, (ROWS,)),
        Mixed("BroadcastTo", ops.broadcast_to, lambda x: np.stack([x, x, x]), (ROWS,), ((3, 4, 6),)),
        Operator("Tile", ops.tile, lambda x: np.tile(x, (3, 1)), (ROWS,), ((3, 1),)),
        Mixed("Concat, Zeros, OnesLike", _pad, lambda x: np.hstack([np.zeros((4, 1)), x, np.ones((4, 6))]), (ROWS,)),
        Mixed("Split", _swap_halves, lambda x: np.roll(x, 3, 1), (ROWS,)),
        Mixed("ExpandDims", ops.expand_dims, lambda x: x[:, None], (ROWS,), (1,)),
        Operator("Squeeze", _last_column, lambda x: x[:, 5], (ROWS,)),
        Mixed("Stack, Unstack", _columns_as_rows, np.transpose, (ROWS,)),
    ]


def _sum_of_ranks(values: Tensor, rank: int, reduce: nn.Cell) -> Tensor:
    return reduce(values + rank)


def _other_rank(values: Tensor, rank: int, gather: nn.Cell) -> Tensor:
    return gather((values + rank).expand_dims(0))[1 - rank]


def _cross_entropy(logits: Tensor, classes: Tensor) -> Tensor:
    chosen = ops.one_hot(classes, logits.shape[1], Tensor(1, ms.float32), Tensor(0, ms.float32))
    return ops.SoftmaxCrossEntropyWithLogits()(logits, chosen)[0]


def _assign(cost: Tensor, assign: nn.Cell) -> Tensor:
    return assign(cost, Tensor(6, ms.int64), False)[1].reshape(-1)


def _survivors(boxes: Tensor, suppress: nn.Cell) -> Tensor:
    return suppress(boxes)[2].astype(ms.float32)


def _places_of_largest(rows: Tensor, best: nn.Cell) -> Tensor:
    return best(rows, 3)[1]


def _one_if_negative(values: Tensor) -> Tensor:
    return ops.select(values > 0, values, ops.ones(values.shape, values.dtype))


def _unit_rows(rows: Tensor) -> Tensor:
    return rows * ops.rsqrt((rows * rows).sum(-1, keepdims=True) + 1e-12)


def _add_three(first: Tensor, second: Tensor) -> Tensor:
    return ops.addn((first, second, first))


def _through_half(values: Tensor) -> Tensor:
    return values.astype(ms.float16).astype(ms.float32)


def _logic(first: Tensor, second: Tensor) -> Tensor:
    return ops.logical_or(ops.logical_and(first > 0, first <= second), ops.logical_not(first < 1)).astype(ms.float32)


def _above(first: Tensor, second: Tensor) -> Tensor:
    return ops.logical_and(first >= second, first != second).astype(ms.float32)


def _offsets(places: Tensor) -> Tensor:
    return places + ops.arange(4).astype(ms.int32) * 9 + ((places.expand_dims(1) - places) == 0).astype(ms.int32)


def _finite(values: Tensor) -> Tensor:
    return ops.isfinite(values).astype(ms.float32)


def _corner(values: ref.Array) -> ref.Array:
    return values[:, :, :3, :3]


def _split_heads(rows: Tensor) -> Tensor:
    return rows.reshape(2, 2, 2, 3).transpose(0, 2, 1, 3)


def _pad(rows: Tensor) -> Tensor:
    return ops.concat([ops.zeros((4, 1), rows.dtype), rows, ops.ones_like(rows)], 1)


def _last_column(rows: Tensor) -> Tensor:
    return rows[:, 5:].squeeze(-1)


def _swap_halves(rows: Tensor) -> Tensor:
    left, right = ops.split(rows, 3, 1)
    return ops.concat([right, left], 1)


def _columns_as_rows(rows: Tensor) -> Tensor:
    return ops.stack(ops.unstack(rows, -1))
