"""The ResNet and Swin backbones, which both give four feature maps, and the image-only encoder built on them."""

from typing import Any

from mindspore import Tensor, nn

from wukong_reader.networks.encoders.resnet import SHAPES, ResNet
from wukong_reader.networks.encoders.swin import Swin
from wukong_reader.networks.layers.pixels import NormalisedBackbone
from wukong_reader.settings import ImageSettings, ModelSettings


def build_backbone(settings: ImageSettings) -> NormalisedBackbone:
    return NormalisedBackbone(Swin(settings) if settings.backbone == "swin" else ResNet(SHAPES[settings.backbone]))


def stage_channels(settings: ImageSettings) -> list[int]:
    if settings.backbone in SHAPES:
        return SHAPES[settings.backbone].channels
    return [settings.width << stage for stage in range(len(settings.depths))]


class BackboneEncoder(nn.Cell):
    """Returns the four `stages`, the last as `maps` [B, C, s, s], and its mean as `pooled` [B, C]."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.image = build_backbone(settings.image)

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Any]:
        stages = self.image.stages(batch["image"])
        maps = stages[-1]
        return {"pooled": maps.reshape(maps.shape[0], maps.shape[1], -1).mean(-1), "maps": maps, "stages": stages}
