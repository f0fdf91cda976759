"""Operations that MindSpore's CPU kernels do slowly, written as matrix products, which run on every core."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

_times, _times_transposed = ops.MatMul(), ops.MatMul(transpose_b=True)


class CpuForm(nn.Cell):
    """A layer with a second form that gives the same result. The runtime sets `cpu_form` on a CPU, in FP32."""

    def __init__(self) -> None:
        super().__init__()
        self.cpu_form = False


class NormByProducts(nn.Cell):
    """Layer norm of rows [N, H]. The built-in kernel takes twice as long, and its gradient five times."""

    def __init__(self, width: int, epsilon: float) -> None:
        super().__init__()
        self.epsilon = epsilon
        self.average = Tensor(np.full((width, 1), 1 / width), ms.float32)
        self.minus_ones = Tensor(np.full((1, width), -1), ms.float32)

    def construct(self, rows: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
        centred = rows + _times(_times(rows, self.average), self.minus_ones)
        inverse_spread = ops.rsqrt(_times(centred * centred, self.average) + self.epsilon)  # [N, 1]
        return ops.bias_add(centred * _times(inverse_spread, weight.reshape(1, -1)), bias)


class HeadsFirst(CpuForm):
    """Transposes [B, L, L, heads] to [B, heads, L, L].

    In a graph of any length, a transposition works out the index of every element at every call.
    """

    def __init__(self, heads: int) -> None:
        super().__init__()
        self.heads, self.identity = heads, Tensor(np.eye(heads), ms.float32)

    def construct(self, bias: Tensor) -> Tensor:
        rows, length, _, _ = bias.shape
        if self.cpu_form and rows == 1:
            return _times_transposed(self.identity, bias.reshape(-1, self.heads)).reshape(1, self.heads, length, length)
        return bias.transpose(0, 3, 1, 2)


def features_first(layer: nn.Dense, hidden: Tensor, biased: bool = True) -> Tensor:
    """Apply a dense layer to [L, H], and return the transposed result, [H, L]."""
    product = _times_transposed(layer.weight, hidden)
    return ops.bias_add(product.reshape(1, layer.out_channels, -1), layer.bias) if biased else product
