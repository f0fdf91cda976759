"""The layout analysis head: a DETR decoder over the image features, and optionally over the fused tokens."""

from typing import Any

import mindspore as ms
from mindspore import Tensor, nn, ops

from wukong_reader.networks.batching.builder import GRID
from wukong_reader.networks.encoders import stage_channels
from wukong_reader.networks.layers.parameters import dense
from wukong_reader.networks.layers.spatial_bias import MASKED
from wukong_reader.networks.tasks.detection import cell_points
from wukong_reader.networks.tasks.layout.detr import Detr, SinePositionEmbedding, xavier
from wukong_reader.networks.tasks.layout.queries import BlockQueries, LearnedQueries
from wukong_reader.networks.tasks.layout.set_loss import SetLoss
from wukong_reader.settings import Recipe

STRIDE = 32  # of the backbone's last map


class RegionHead(nn.Cell):
    """Predicts regions. Its memory is the backbone's last map, and with `layout.text` also the fused tokens.

    The fused tokens are those of both the text and the image.
    """

    def __init__(self, recipe: Recipe, classes: int) -> None:
        super().__init__()
        settings, image = recipe.layout, recipe.model.image
        channels = stage_channels(image)
        self.image_only, self.layers, self.width = not settings.text, settings.decoder_layers, settings.width
        self.detr, self.sine = Detr(settings, channels[-1]), SinePositionEmbedding(settings.width)
        self.queries = BlockQueries(settings, channels) if settings.proposals else LearnedQueries(settings)
        self.fused = xavier(recipe.model.text.hidden_size, settings.width) if settings.text else None
        self.classes, self.loss = dense(settings.width, classes + 1), SetLoss(settings.l1, settings.giou)
        # DETR's checkpoints take a cell's position to be its bottom right corner.
        self.cells = Tensor(cell_points(image.size // STRIDE, 0.5 if settings.proposals else 1)[None], ms.float32)
        self.grid = Tensor(cell_points(GRID)[None], ms.float32)

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        logits, boxes, memory = self._detect(encoding, batch)
        return {"region_logits": logits[-1], "region_boxes": boxes[-1], "features": memory.mean(1)}

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor:
        """Return the set losses, averaged over the decoder layers. Each layer has its own Hungarian matching."""
        logits, boxes, _ = self._detect(encoding, batch)
        wanted = ops.tile(batch["regions"], (self.layers, 1, 1))
        classes = ops.tile(batch["region_classes"], (self.layers, 1))
        real = ops.tile(batch["region_real"], (self.layers, 1))
        weights = ops.tile(batch["region_weights"], (self.layers, 1))
        logits = logits.reshape(classes.shape + (-1,))
        return self.loss(logits, boxes.reshape(wanted.shape), classes, wanted, real, weights) / self.layers

    def _detect(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Return logits [layers, B, Q, K + 1], centred boxes [layers, B, Q, 4] and the image's memory [B, M, D]."""
        stages = encoding["stages"]
        rows = stages[0].shape[0]
        points = ops.tile(self.cells, (rows, 1, 1))
        memory = image_memory = self.detr.encode(stages[-1], self.sine(points))
        padding = ops.zeros(points.shape[:2], ms.float32)
        if self.fused is not None:
            words = (batch["boxes"][..., :2] + batch["boxes"][..., 2:]).astype(ms.float32) / 2000
            fused = self.fused(ops.concat([encoding["visual"], encoding["tokens"]], 1)).astype(ms.float32)
            memory = ops.concat([memory, fused], 1)
            points = ops.concat([points, ops.tile(self.grid, (rows, 1, 1)), words], 1)
            padding = ops.concat([padding, ops.zeros((rows, GRID * GRID), ms.float32), 1 - batch["mask"]], 1)
        states, positions, self_bias, cross_bias = self.queries(stages, points, batch)
        cross_bias = cross_bias + (padding * MASKED).reshape(rows, 1, 1, -1)
        keys, values = (memory + self.sine(points)).reshape(-1, self.width), memory.reshape(-1, self.width)
        states, box_outputs = self.detr(states, positions, self_bias, (keys, values, cross_bias))
        shape = (self.layers, rows, self_bias.shape[2], -1)
        logits = self.classes(states).astype(ms.float32).reshape(shape)
        return logits, self.queries.boxes(box_outputs.reshape(shape), batch), image_memory
