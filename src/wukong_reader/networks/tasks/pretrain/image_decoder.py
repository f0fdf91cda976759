"""The decoder that reconstructs pixels from a feature map, for the masked-image objectives."""

from collections.abc import Sequence

import mindspore as ms
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import HeNormal

from wukong_reader.networks.layers.cpu_forms import AddBias
from wukong_reader.networks.layers.parameters import filled


class Deconvolution(nn.Cell):
    """A transposed convolution whose kernel is its stride, on pixels as rows: [N, C] -> [N * stride * stride, O].

    No two pixels' outputs overlap, so it is one matrix product, which is quick and exact on every device.
    """

    def __init__(self, inputs: int, outputs: int, stride: int, last: bool) -> None:
        super().__init__()
        width = stride * stride * outputs
        self.spread = nn.Dense(inputs, width, "zeros" if last else HeNormal(), has_bias=False)
        self.bias = filled(0.5 * last, outputs)
        self.add_bias, self.copies = AddBias(), stride * stride

    def construct(self, pixels: Tensor) -> Tensor:
        # The bias is added before the rows are split, because a CPU sums its gradient slowly over many short rows.
        spread = self.add_bias(self.spread(pixels).astype(ms.float32), ops.tile(self.bias, (self.copies,)))
        return spread.reshape(-1, self.bias.shape[0])


class ImageDecoder(nn.Cell):
    """Applies a deconvolution for each of `strides`: [B, C, s, s] -> [B, 3, S, S] in 0..1. Its output starts grey."""

    def __init__(self, channels: int, strides: Sequence[int], widths: Sequence[int] = ()) -> None:
        super().__init__()
        self.strides = tuple(strides)
        shapes = enumerate(zip([channels, *widths], [*widths, 3], strides, strict=True))
        self.layers = nn.CellList([Deconvolution(*shape, last=index == len(widths)) for index, shape in shapes])

    def construct(self, maps: Tensor) -> Tensor:
        rows, channels, side, _ = maps.shape
        pixels = self.layers[0](maps.transpose(0, 2, 3, 1).reshape(-1, channels))
        for index in range(1, len(self.layers)):
            pixels = self.layers[index](ops.relu(pixels))
        # Rows are ordered by y, x, then each layer's own y and x. Each pass shuffles one layer's into the image.
        for stride in self.strides:
            pixels = pixels.reshape(rows * side, side, stride, -1).transpose(0, 2, 1, 3)
            side = side * stride
        return pixels.reshape(rows, side, side, -1).transpose(0, 3, 1, 2)
