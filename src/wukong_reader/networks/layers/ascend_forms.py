"""Small operations whose best form on a CPU is a bad one on Ascend."""

from mindspore import Tensor, nn, ops


class TwoForms(nn.Cell):
    """A layer with a second form that gives the same result. The runtime sets `ascend_form` on an NPU."""

    def __init__(self) -> None:
        super().__init__()
        self.ascend_form = False


class Corner(TwoForms):
    """Cuts a block of the given shape from the start of every axis.

    A strided slice is some fifty times slower than `ops.slice` on a CPU, but an NPU runs `SliceGrad` on its ARM cores.
    """

    def construct(self, values: Tensor, shape: tuple[int, ...]) -> Tensor:
        start = (0,) * values.ndim
        if self.ascend_form:
            return ops.strided_slice(values, start, shape, (1,) * values.ndim)
        return ops.slice(values, start, shape)


class ExactProduct(TwoForms):
    """Multiplies terms [N, K], or [K, N] if `transposed`, by weights [K, H] in FP32, for a small K.

    An Ascend 910 rounds a matrix product's inputs to FP16, so there it is a sum of K elementwise products.
    """

    def __init__(self, transposed: bool = False) -> None:
        super().__init__()
        self.axis, self.multiply = 0 if transposed else 1, ops.MatMul(transpose_a=transposed)

    def construct(self, terms: Tensor, weights: Tensor) -> Tensor:
        if not self.ascend_form:
            return self.multiply(terms, weights)
        columns, rows = ops.unstack(terms, self.axis), ops.unstack(weights)
        total = columns[0].expand_dims(1) * rows[0]
        for index in range(1, len(rows)):
            total = total + columns[index].expand_dims(1) * rows[index]
        return total
