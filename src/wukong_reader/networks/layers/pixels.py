"""Pixel normalisation. Every network uses ImageNet's, and a checkpoint that expects another is rewritten on import."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn

IMAGENET_MEAN, IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)


class NormalisedBackbone(nn.Cell):
    """Normalises page images [B, 3, S, S], given in bytes, and runs a backbone on them."""

    def __init__(self, backbone: nn.Cell) -> None:
        super().__init__()
        self.backbone = backbone
        self.mean = Tensor(np.reshape(IMAGENET_MEAN, (1, 3, 1, 1)) * 255, ms.float32)
        self.std = Tensor(np.reshape(IMAGENET_STD, (1, 3, 1, 1)) * 255, ms.float32)

    def stages(self, image: Tensor) -> list[Tensor]:
        return self.backbone((image.astype(ms.float32) - self.mean) / self.std)
