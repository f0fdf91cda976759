"""A feature pyramid network."""

from collections.abc import Sequence

from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.convolution import Convolution
from wukong_reader.networks.layers.parameters import filled

PYRAMID_CHANNELS = 256


class BiasedConvolution(nn.Cell):
    def __init__(self, inputs: int, outputs: int, kernel: int) -> None:
        super().__init__()
        self.convolution, self.bias = Convolution(inputs, outputs, kernel), filled(0, outputs)

    def construct(self, maps: Tensor) -> Tensor:
        return ops.bias_add(self.convolution(maps).astype(self.bias.dtype), self.bias)


class TopDown(nn.Cell):
    def __init__(self, channels: Sequence[int], width: int) -> None:
        super().__init__()
        self.laterals = nn.CellList([BiasedConvolution(count, width, 1) for count in channels])

    def merged(self, stages: list[Tensor]) -> list[Tensor]:
        """Return the maps of the top-down pathway. Like `stages`, they run from fine to coarse, halving in size."""
        merged = [self.laterals[-1](stages[-1])]
        for level in range(len(stages) - 2, -1, -1):
            above = ops.ResizeNearestNeighbor(stages[level].shape[2:])(merged[0])
            merged = [self.laterals[level](stages[level]) + above] + merged
        return merged


class FinestLevel(TopDown):
    """The pyramid's level P2, the only one that the encoder pools: stride 4, `width` channels."""

    def __init__(self, channels: Sequence[int], width: int = PYRAMID_CHANNELS) -> None:
        super().__init__(channels, width)
        self.output = BiasedConvolution(width, width, 3)

    def construct(self, stages: list[Tensor]) -> Tensor:
        return self.output(self.merged(stages)[0])


class Pyramid(TopDown):
    """A feature pyramid with one output level for each backbone stage."""

    def __init__(self, channels: Sequence[int], width: int) -> None:
        super().__init__(channels, width)
        self.outputs = nn.CellList([BiasedConvolution(width, width, 3) for _ in channels])

    def construct(self, stages: list[Tensor]) -> list[Tensor]:
        merged = self.merged(stages)
        return [self.outputs[level](merged[level]) for level in range(len(merged))]
