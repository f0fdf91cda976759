"""ResNet and ResNeXt. Parameters carry torchvision's and timm's names."""

from typing import NamedTuple

from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.convolution import Convolution, FrozenBatchNorm


class Shape(NamedTuple):
    depths: tuple[int, int, int, int]
    bottleneck: bool = False
    groups: int = 1
    stem: int = 64
    inner: int = 64  # channels inside the first stage's blocks

    @property
    def channels(self) -> list[int]:
        """The number of output channels of each stage."""
        return [self.stem * (4 if self.bottleneck else 1) << stage for stage in range(4)]


SHAPES = {
    "tiny": Shape((1, 1, 1, 1), stem=8, inner=8),
    "resnet18": Shape((2, 2, 2, 2)),
    "resnet34": Shape((3, 4, 6, 3)),
    "resnet50": Shape((3, 4, 6, 3), bottleneck=True),
    "resnet101": Shape((3, 4, 23, 3), bottleneck=True),
    "resnext101_32x8d": Shape((3, 4, 23, 3), bottleneck=True, groups=32, inner=256),
}


def _shortcut(inputs: int, outputs: int, stride: int) -> nn.Cell:
    if inputs == outputs and stride == 1:
        return nn.Identity()
    return nn.SequentialCell([Convolution(inputs, outputs, 1, stride), FrozenBatchNorm(outputs)])


# A block's last norm starts at 0: with fixed statistics, nothing else would keep a deep random network in range.
class BasicBlock(nn.Cell):
    def __init__(self, inputs: int, outputs: int, stride: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = Convolution(inputs, outputs, 3, stride), FrozenBatchNorm(outputs)
        self.conv2, self.bn2 = Convolution(outputs, outputs, 3), FrozenBatchNorm(outputs, scale=0)
        self.downsample = _shortcut(inputs, outputs, stride)

    def construct(self, maps: Tensor) -> Tensor:
        return ops.relu(self.bn2(self.conv2(ops.relu(self.bn1(self.conv1(maps))))) + self.downsample(maps))


class Bottleneck(nn.Cell):
    def __init__(self, inputs: int, inner: int, outputs: int, stride: int, groups: int) -> None:
        super().__init__()
        self.conv1, self.bn1 = Convolution(inputs, inner, 1), FrozenBatchNorm(inner)
        self.conv2, self.bn2 = Convolution(inner, inner, 3, stride, groups), FrozenBatchNorm(inner)
        self.conv3, self.bn3 = Convolution(inner, outputs, 1), FrozenBatchNorm(outputs, scale=0)
        self.downsample = _shortcut(inputs, outputs, stride)

    def construct(self, maps: Tensor) -> Tensor:
        inner = ops.relu(self.bn2(self.conv2(ops.relu(self.bn1(self.conv1(maps))))))
        return ops.relu(self.bn3(self.conv3(inner)) + self.downsample(maps))


class ResNet(nn.Cell):
    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.conv1, self.bn1 = Convolution(3, shape.stem, 7, 2), FrozenBatchNorm(shape.stem)
        self.pool = ops.MaxPool(3, 2, "valid")
        self.channels = shape.channels
        stages, inputs = [], shape.stem
        for stage, (depth, outputs) in enumerate(zip(shape.depths, self.channels, strict=True)):
            blocks = []
            for block in range(depth):
                stride = 2 if stage and not block else 1
                if shape.bottleneck:
                    blocks.append(Bottleneck(inputs, shape.inner << stage, outputs, stride, shape.groups))
                else:
                    blocks.append(BasicBlock(inputs, outputs, stride))
                inputs = outputs
            stages.append(nn.SequentialCell(blocks))
        self.layer1, self.layer2, self.layer3, self.layer4 = stages

    def construct(self, image: Tensor) -> list[Tensor]:
        """Return the feature maps at strides 4, 8, 16 and 32 for normalised images [B, 3, S, S]."""
        stem = ops.relu(self.bn1(self.conv1(image)))
        # On even sizes the pool reaches only the top and left padding. After a ReLU, zeros do as well as -inf.
        rows, channels, height, width = stem.shape
        stem = ops.concat([ops.zeros((rows, channels, height, 1), stem.dtype), stem], 3)
        stem = ops.concat([ops.zeros((rows, channels, 1, width + 1), stem.dtype), stem], 2)
        first = self.layer1(self.pool(stem))
        second = self.layer2(first)
        third = self.layer3(second)
        return [first, second, third, self.layer4(third)]
