"""The transformer layer, post-norm as in BERT or pre-norm as in ViT, with an additive attention bias.

Hidden states are flat, [B * L, H]. Softmax and norms stay in FP32 whatever the precision of the dense layers.
"""

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.cpu_forms import CpuForm, NormByProducts, PermuteRows, swapped_order
from wukong_reader.networks.layers.dropout import Noise, dropout
from wukong_reader.networks.layers.parameters import dense, filled


class LayerNorm(CpuForm):
    def __init__(self, width: int, epsilon: float) -> None:
        super().__init__()
        self.weight, self.bias = filled(1, width), filled(0, width)
        self.norm, self.by_products = ops.LayerNorm(-1, -1, epsilon), NormByProducts(width, epsilon)

    def construct(self, hidden: Tensor) -> Tensor:
        if self.cpu_form and hidden.ndim == 2:
            return self.by_products(hidden, self.weight, self.bias)
        return self.norm(hidden.astype(ms.float32), self.weight, self.bias)[0]


class Gelu(nn.Cell):
    """A GELU within 4e-6 of the exact one, and several times faster on a CPU, where MindSpore's erf is not vectorised.

    The usual tanh form is off by 5e-4, which twelve layers turn into a visible change.
    """

    def __init__(self) -> None:
        super().__init__()
        self.exact, self.with_erf = False, nn.GELU(approximate=False)

    def construct(self, values: Tensor) -> Tensor:
        return self.with_erf(values) if self.exact else values * _normal_cdf(values)

    def bprop(self, values: Tensor, _: Tensor, gradient: Tensor) -> tuple[Tensor]:
        density = ops.exp(values * values * -0.5) * 0.39894228
        return (gradient * (_normal_cdf(values) + values * density),)


def _normal_cdf(values: Tensor) -> Tensor:
    x2 = ops.minimum(values * values, 25.0)  # the polynomial is not fitted beyond this; the sigmoid is 0 or 1 by then
    return ops.sigmoid(values * ((((x2 * 2.22527e-6 - 6.09344e-5) * x2 - 2.50952e-4) * x2 + 0.0729399) * x2 + 1.595655))


class Attend(nn.Cell):
    """Computes softmax(query key' + bias) value over [B, heads, L, D]. It also returns the weights, for `bprop`.

    The gradient is written out so that no [L, L] tensor is summed or broadcast. On a CPU, MindSpore does both
    slowly, and keeps 16 bytes of indices for every element that an operator broadcasts to.
    """

    def __init__(self) -> None:
        super().__init__()
        self.times = ops.BatchMatMul()
        self.times_transposed = ops.BatchMatMul(transpose_b=True)
        self.transposed_times = ops.BatchMatMul(transpose_a=True)

    def construct(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
        weights = ops.softmax(self.times_transposed(query, key).astype(ms.float32) + bias, -1)
        return self.times(weights.astype(value.dtype), value), weights

    def bprop(
        self, query: Tensor, key: Tensor, value: Tensor, _: Tensor, out: tuple[Tensor, ...], grads: tuple[Tensor, ...]
    ) -> tuple[Tensor, ...]:
        mixed, weights, grad = out[0], out[1], grads[0]
        # Softmax's backward pass subtracts from each row's gradients their weighted mean. That mean is grad . mixed,
        # and one extra column of the matrix product subtracts it.
        mean = (grad.astype(ms.float32) * mixed.astype(ms.float32)).sum(-1, keepdims=True).astype(grad.dtype)
        ones = ops.ones(value.shape[:3] + (1,), value.dtype)
        centred = self.times_transposed(ops.concat([grad, -mean], -1), ops.concat([value, ones], -1))
        bias_grad = weights * centred.astype(ms.float32)
        scores_grad = bias_grad.astype(query.dtype)
        value_grad = self.transposed_times(weights.astype(grad.dtype), grad)
        return self.times(scores_grad, key), self.transposed_times(scores_grad, query), value_grad, bias_grad


class Attention(CpuForm):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads, self.head_width = heads, width // heads
        self.scale = self.head_width**-0.5
        self.query, self.key, self.value, self.output = (dense(width, width) for _ in range(4))
        self.attend, self.permute = Attend(), PermuteRows()

    def construct(self, hidden: Tensor, bias: Tensor) -> Tensor:
        """Apply self-attention. `bias` [B, heads, L, L] holds the spatial terms and the padding mask."""
        if not self.cpu_form:
            return self.between(hidden, hidden, hidden, bias)
        rows, _, length, _ = bias.shape
        split, join = swapped_order(rows, length, self.heads), swapped_order(rows, self.heads, length)
        flat, by_head = (-1, self.head_width), (rows, self.heads, -1, self.head_width)
        query = self.permute((self.query(hidden) * self.scale).reshape(flat), split, join).reshape(by_head)
        key = self.permute(self.key(hidden).reshape(flat), split, join).reshape(by_head)
        value = self.permute(self.value(hidden).reshape(flat), split, join).reshape(by_head)
        mixed = self.permute(self.attend(query, key, value, bias)[0].reshape(flat), join, split)
        return self.output(mixed.reshape(-1, self.heads * self.head_width))

    def between(self, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
        """Attend from queries [B * Q, H] to keys and values [B * K, H], with a bias [B, heads, Q, K]."""
        return self.output(self.mix(self.query(queries), self.key(keys), self.value(values), bias))

    def mix(self, query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
        """Apply multi-head attention to inputs that are already projected, leaving out the output projection."""
        rows, _, query_length, key_length = bias.shape
        query = (query * self.scale).reshape(rows, query_length, self.heads, self.head_width)
        key = key.reshape(rows, key_length, self.heads, self.head_width)
        value = value.reshape(rows, key_length, self.heads, self.head_width)
        order = (0, 2, 1, 3)
        mixed, _ = self.attend(query.transpose(order), key.transpose(order), value.transpose(order), bias)
        return mixed.transpose(order).reshape(rows * query_length, self.heads * self.head_width)


class TransformerLayer(nn.Cell):
    SITES = 2

    def __init__(self, width: int, heads: int, intermediate: int, epsilon: float, first_site: int) -> None:
        super().__init__()
        self.attention = Attention(width, heads)
        self.attention_norm = LayerNorm(width, epsilon)
        self.expand, self.contract = dense(width, intermediate), dense(intermediate, width)
        self.gelu = Gelu()
        self.output_norm = LayerNorm(width, epsilon)
        self.first_site = first_site

    def construct(self, hidden: Tensor, bias: Tensor, noise: Noise) -> Tensor:
        hidden = self.attention_norm(hidden + dropout(self.attention(hidden, bias), noise, self.first_site))
        update = self.contract(self.gelu(self.expand(hidden)))
        return self.output_norm(hidden + dropout(update, noise, self.first_site + 1))


class PreNormLayer(TransformerLayer):
    def construct(self, hidden: Tensor, bias: Tensor, noise: Noise) -> Tensor:
        hidden = hidden + dropout(self.attention(self.attention_norm(hidden), bias), noise, self.first_site)
        update = self.contract(self.gelu(self.expand(self.output_norm(hidden))))
        return hidden + dropout(update, noise, self.first_site + 1)


def stack_of_layers(count: int, width: int, heads: int, intermediate: int, epsilon: float, site: int) -> nn.CellList:
    """Build `count` post-norm layers, which use the dropout sites from `site` to `site + count * SITES`."""
    sites = range(site, site + count * TransformerLayer.SITES, TransformerLayer.SITES)
    return nn.CellList([TransformerLayer(width, heads, intermediate, epsilon, first) for first in sites])
