"""Faster R-CNN's region proposal network."""

import mindspore as ms
from mindspore import Tensor, nn, ops
from mindspore.common.initializer import Normal

from wukong_reader.networks.layers.boxes import decode, encode
from wukong_reader.networks.layers.pooling import gather_positions
from wukong_reader.networks.layers.pyramid import BiasedConvolution
from wukong_reader.networks.tasks.detect.anchors import anchor_boxes
from wukong_reader.settings import DetectSettings

PROPOSAL_IOU = 0.7


class NonMaxSuppression(nn.Cell):
    """Non-maximum suppression (NMS) with a fixed number of results.

    If too few boxes survive, the best of the suppressed ones fill the remaining slots.
    """

    def __init__(self, count: int, threshold: float) -> None:
        super().__init__()
        self.count, self.suppress, self.best = count, ops.NMSWithMask(threshold), ops.TopK()

    def construct(self, boxes: Tensor) -> Tensor:
        """Return the kept boxes [B, count, 4] from boxes [B, N, 4] in 0..1, which are sorted best first."""
        rows, total, _ = boxes.shape
        # The operator sorts by score, so it gets scores that have no ties. Some devices count sides in whole pixels.
        ranks = ops.arange(total, 0, -1).astype(ms.float32)
        kept = [self.suppress(ops.concat([boxes[row] * 1e4, ranks.reshape(-1, 1)], 1))[2] for row in range(rows)]
        return gather_positions(boxes, self.best(ops.stack(kept).astype(ms.float32) * total + ranks, self.count)[1])


class RegionProposalNetwork(nn.Cell):
    def __init__(self, size: int, settings: DetectSettings) -> None:
        super().__init__()
        shapes, anchors = len(settings.anchor_sizes) * len(settings.anchor_ratios), anchor_boxes(size, settings)
        self.anchors, self.candidates = Tensor(anchors), min(settings.candidates, len(anchors))
        self.hidden = BiasedConvolution(settings.channels, settings.channels, 3)
        self.objectness = nn.Dense(settings.channels, shapes, Normal(0.01), "zeros")
        self.deltas = nn.Dense(settings.channels, 4 * shapes, Normal(0.001), "zeros")
        self.best, self.suppress = ops.TopK(), NonMaxSuppression(settings.proposals, PROPOSAL_IOU)

    def construct(self, levels: list[Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        """Return proposals [B, P, 4], which carry no gradient, and the anchors' logits [B, A] and deltas [B, A, 4]."""
        rows, channels = levels[0].shape[:2]
        cells = ops.concat([ops.relu(self.hidden(maps)).reshape(rows, channels, -1) for maps in levels], 2)
        cells = cells.transpose(0, 2, 1).reshape(-1, channels)
        logits = self.objectness(cells).astype(ms.float32).reshape(rows, -1)
        deltas = self.deltas(cells).astype(ms.float32).reshape(rows, -1, 4)
        best = self.best(ops.stop_gradient(logits), self.candidates)[1]
        boxes = decode(gather_positions(ops.stop_gradient(deltas), best), ops.gather(self.anchors, best, 0))
        return ops.stop_gradient(self.suppress(ops.stop_gradient(boxes))), logits, deltas

    def losses(self, logits: Tensor, deltas: Tensor, batch: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        objectness = ops.SigmoidCrossEntropyWithLogits()(logits, batch["objectness"]) * batch["anchor_weights"]
        places = batch["object_anchors"]
        wanted = encode(
            gather_positions(batch["objects"], batch["anchor_objects"]), ops.gather(self.anchors, places, 0)
        )
        errors = ops.abs(gather_positions(deltas, places) - wanted).sum(-1)
        return objectness.sum(), (errors * batch["object_anchor_weights"]).sum()
