"""The Vision Transformer."""

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.embeddings import PatchTokens
from wukong_reader.networks.layers.pixels import NormalisedBackbone
from wukong_reader.networks.layers.transformer import LayerNorm, PreNormLayer
from wukong_reader.settings import ImageSettings, ModelSettings


class Vit(nn.Cell):
    def __init__(self, settings: ImageSettings) -> None:
        super().__init__()
        width, epsilon, (self.heads,) = settings.width, settings.norm_epsilon, settings.heads
        self.embeddings, self.norm = PatchTokens(settings.size, settings.patch, width), LayerNorm(width, epsilon)
        inner = int(width * settings.expansion)
        self.layers = nn.CellList([PreNormLayer(width, self.heads, inner, epsilon, 0) for _ in range(*settings.depths)])
        for layer in self.layers:  # the published weights amplify the fast GELU's error of 4e-6 to 2e-3
            layer.gelu.exact = True

    def construct(self, image: Tensor) -> Tensor:
        """Return the start token and the patch tokens, [B, 1 + patches, H], for normalised images [B, 3, S, S]."""
        tokens = self.embeddings(image)
        rows, count, width = tokens.shape
        hidden, bias = tokens.reshape(-1, width), ops.zeros((rows, self.heads, count, count), ms.float32)
        for layer in self.layers:
            hidden = layer(hidden, bias, None)
        return self.norm(hidden).reshape(tokens.shape)


class VitEncoder(nn.Cell):
    """Returns the start token as `pooled` [B, H], and the patches as `maps` [B, H, s, s]."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.image, self.side = NormalisedBackbone(Vit(settings.image)), settings.image.size // settings.image.patch

    def construct(self, batch: dict[str, Tensor], marks: Tensor | None = None) -> dict[str, Any]:
        tokens: Any = self.image.stages(batch["image"])
        maps = tokens[:, 1:].transpose(0, 2, 1).reshape(tokens.shape[0], -1, self.side, self.side)
        return {"pooled": tokens[:, 0], "maps": maps}
