"""The top-down path of a feature pyramid network."""

from collections.abc import Sequence

from mindspore import Tensor, nn, ops

from wukong_reader.layers.convolution import Convolution
from wukong_reader.layers.parameters import filled

PYRAMID_CHANNELS = 256


class BiasedConvolution(nn.Cell):
    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__()
        self.convolution, self.bias = Convolution(inputs, outputs, kernel), filled(0, outputs)

    def construct(self, maps: Tensor) -> Tensor:
        return ops.bias_add(self.convolution(maps).astype(self.bias.dtype), self.bias)


class FinestLevel(nn.Cell):
    """The pyramid's level P2, the only one that the encoder pools: stride 4, PYRAMID_CHANNELS channels."""

    def __init__(self, channels: Sequence[int]) -> None:
        super().__init__()
        self.laterals = nn.CellList([BiasedConvolution(count, PYRAMID_CHANNELS, 1) for count in channels])
        self.output = BiasedConvolution(PYRAMID_CHANNELS, PYRAMID_CHANNELS, 3)

    def construct(self, stages: list[Tensor]) -> Tensor:
        """`stages` run from fine to coarse, each half the size of the one before."""
        merged = self.laterals[-1](stages[-1])
        for level in range(len(stages) - 2, -1, -1):
            merged = self.laterals[level](stages[level]) + ops.ResizeNearestNeighbor(stages[level].shape[2:])(merged)
        return self.output(merged)
