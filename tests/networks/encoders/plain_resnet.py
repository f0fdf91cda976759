"""ResNet, ResNeXt and the feature pyramid in plain PyTorch functions, under torchvision's or Detectron2's names."""

import numpy as np
import torch
from torch.nn import functional

from tests.networks.encoders.checkpoints import seeded


def random_image(side):
    """[1, 3, side, side] in bytes, RGB."""
    return np.random.RandomState(0).randint(0, 256, (1, 3, side, side)).astype(np.uint8)


def normalised(image, mean=(0.485, 0.456, 0.406), spread=(0.229, 0.224, 0.225), white=255):
    return (torch.tensor(image.copy()) / white - torch.tensor(mean)[:, None, None]) / torch.tensor(spread)[
        :, None, None
    ]


class PlainResNet:
    """With no `tensors`, a first call makes seeded ones, so the names come from here and not from the product."""

    def __init__(self, shape, tensors=None):
        self.shape, self.given, self.tensors = shape, tensors is not None, tensors or {}

    def tensor(self, name, *shape):
        if not self.given and name not in self.tensors:
            self.tensors[name] = seeded(name, shape)
        return torch.tensor(self.tensors[name])

    def names(self, stage, block, part):
        """Of a convolution and its norm. The stem's stage is None, and the shortcut's part is 0."""
        prefix = "" if stage is None else f"layer{stage + 1}.{block}."
        if part == 0:
            return f"{prefix}downsample.0", f"{prefix}downsample.1"
        return f"{prefix}conv{part}", f"{prefix}bn{part}"

    def unit(self, maps, place, outputs, kernel, stride=1, groups=1):
        convolution, norm = self.names(*place)
        weight = self.tensor(f"{convolution}.weight", outputs, maps.shape[1] // groups, kernel, kernel)
        maps = functional.conv2d(maps, weight, None, stride, kernel // 2, groups=groups)
        kinds = ("running_mean", "running_var", "weight", "bias")
        return functional.batch_norm(maps, *(self.tensor(f"{norm}.{kind}", outputs) for kind in kinds))

    def block(self, maps, stage, block):
        stride, inner = 2 if stage > 0 and block == 0 else 1, self.shape.inner * 2**stage
        if self.shape.bottleneck:
            change = self.unit(maps, (stage, block, 1), inner, 1).relu()
            change = self.unit(change, (stage, block, 2), inner, 3, stride, self.shape.groups).relu()
            change = self.unit(change, (stage, block, 3), self.shape.stem * 4 * 2**stage, 1)
        else:
            change = self.unit(maps, (stage, block, 1), inner, 3, stride).relu()
            change = self.unit(change, (stage, block, 2), inner, 3)
        if change.shape != maps.shape:
            maps = self.unit(maps, (stage, block, 0), change.shape[1], 1, stride)
        return (maps + change).relu()

    def stages(self, image):
        maps = functional.max_pool2d(self.unit(image, (None, 0, 1), self.shape.stem, 7, 2).relu(), 3, 2, 1)
        found = []
        for stage, depth in enumerate(self.shape.depths):
            for block in range(depth):
                maps = self.block(maps, stage, block)
            found.append(maps)
        return found


class PlainDetectron2(PlainResNet):
    def names(self, stage, block, part):
        name = "backbone.bottom_up." + ("stem" if stage is None else f"res{stage + 2}.{block}")
        name += f".conv{part}" if part else ".shortcut"
        return name, f"{name}.norm"

    def biased(self, maps, name, kernel):
        weight = self.tensor(f"{name}.weight", 256, maps.shape[1], kernel, kernel)
        return functional.conv2d(maps, weight, self.tensor(f"{name}.bias", 256), padding=kernel // 2)

    def finest_level(self, image):
        above = 0
        for level, maps in zip((5, 4, 3, 2), reversed(self.stages(image)), strict=True):
            merged = self.biased(maps, f"backbone.fpn_lateral{level}", 1) + above
            output = self.biased(merged, f"backbone.fpn_output{level}", 3)
            above = functional.interpolate(merged, scale_factor=2, mode="nearest")
        return output

    def box_head(self, regions, width):
        hidden = regions.flatten(1)
        for name in ("roi_heads.box_head.fc1", "roi_heads.box_head.fc2"):
            weight = self.tensor(f"{name}.weight", width, hidden.shape[1])
            hidden = functional.linear(hidden, weight, self.tensor(f"{name}.bias", width)).relu()
        return hidden
