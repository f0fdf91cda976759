"""Faster forms of the operations that MindSpore's CPU kernels do slowly.

Its layer norm is not vectorised. In a graph of any length, a transposition works out the index of every element at
every call, which takes five times as long as moving them.
"""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import Initializer

_times, _gather, _range = ops.MatMul(), ops.Gather(), ops.Range()
_reshape, _transpose = ops.Reshape(), ops.Transpose()
_add_bias, _sum, _rsqrt = ops.BiasAdd(), ops.ReduceSum(), ops.Rsqrt()


class CpuForm(nn.Cell):
    """A layer with a second form that gives the same result. The runtime sets `cpu_form` on a CPU, in FP32."""

    def __init__(self) -> None:
        super().__init__()
        self.cpu_form = False


class AddBias(nn.Cell):
    """Adds a bias [H] to rows [N, H]. A sum gives its gradient five times as fast as the built-in kernel."""

    def construct(self, rows: Tensor, bias: Tensor) -> Tensor:
        return _add_bias(rows, bias)

    def bprop(self, rows: Tensor, bias: Tensor, _: Tensor, gradient: Tensor) -> tuple[Tensor, Tensor]:
        return gradient, _sum(gradient, 0)


class Dense(nn.Dense, CpuForm):
    def __init__(self, inputs: int, outputs: int, weight_init: Initializer) -> None:
        nn.Dense.__init__(self, inputs, outputs, weight_init, bias_init="zeros")
        self.add_bias = AddBias()

    def construct(self, hidden: Tensor) -> Tensor:
        if self.cpu_form and len(hidden.shape) == 2:
            return self.add_bias(self.matmul(hidden, self.weight), self.bias)
        return super().construct(hidden)


class NormByProducts(nn.Cell):
    """Layer norm of rows [N, H]. The built-in kernel takes twice as long, and its gradient five times."""

    def __init__(self, width: int, epsilon: float) -> None:
        super().__init__()
        self.epsilon, self.add_bias = epsilon, AddBias()
        self.average = Tensor(np.full((width, 1), 1 / width), ms.float32)
        self.minus_ones = Tensor(np.full((1, width), -1), ms.float32)

    def construct(self, rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        centred = rows + _times(_times(rows, self.average), self.minus_ones)
        inverse_spread = _rsqrt(_times(centred * centred, self.average) + self.epsilon)  # [N, 1]
        return self.add_bias(centred * _times(inverse_spread, _reshape(weight, (1, -1))), bias)


class HeadsFirst(CpuForm):
    """Transposes [B, L, L, heads] to [B, heads, L, L]."""

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads, self.identity = heads, Tensor(np.eye(heads)[None], ms.float32)
        self.times_transposed = ops.BatchMatMul(transpose_b=True)

    def construct(self, bias: Tensor) -> Tensor:
        if not self.cpu_form:
            return bias.transpose(0, 3, 1, 2)
        rows, length, _, _ = bias.shape
        turned = self.times_transposed(ops.tile(self.identity, (rows, 1, 1)), bias.reshape(rows, -1, self.heads))
        return turned.reshape(rows, self.heads, length, length)


class PermuteRows(nn.Cell):
    """Gives the rows of values [N, D] in `order`. The gradient goes back by the `inverse` order, with no scatter."""

    def construct(self, values: Tensor, order: Tensor, inverse: Tensor) -> Tensor:
        return _gather(values, order, 0)

    def bprop(self, values: Tensor, order: Tensor, inverse: Tensor, _: Tensor, gradient: Tensor) -> tuple[Tensor, ...]:
        return _gather(gradient, inverse, 0), order, inverse


def swapped_order(rows: int, first: int, second: int) -> Tensor:
    """Return the order that turns a flattened [rows, first, second] into [rows, second, first]."""
    places = _range(0, rows * first * second, 1).astype(ms.int32)
    return _reshape(_transpose(_reshape(places, (rows, first, second)), (0, 2, 1)), (-1,))
