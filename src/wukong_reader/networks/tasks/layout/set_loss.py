"""DETR's Hungarian matching and set loss.

There are as many target slots as queries. A slot without an object has the last class, and costs every query the
same, so the objects get the queries that they would get alone, and all shapes are fixed.
"""

import mindspore as ms
from mindspore import Tensor, nn, ops
from mindspore.scipy.ops import LinearSumAssignment

from wukong_reader.networks.layers.boxes import corners_of, generalised_iou
from wukong_reader.networks.layers.losses import cross_entropy_sum


class HungarianMatcher(nn.Cell):
    def __init__(self, l1: float, giou: float) -> None:
        super().__init__()
        self.l1, self.giou, self.assign = l1, giou, LinearSumAssignment()

    def construct(self, logits: Tensor, boxes: Tensor, classes: Tensor, target_boxes: Tensor, real: Tensor) -> Tensor:
        """Return each query's target slot [N, Q], by Hungarian matching.

        `logits` are [N, Q, K + 1], the centred `boxes` and `target_boxes` [N, Q, 4], and `classes` and `real` [N, Q].
        """
        rows, queries, count = logits.shape
        chosen = ops.one_hot(classes, count, Tensor(1, ms.float32), Tensor(0, ms.float32))
        probabilities = ops.BatchMatMul(transpose_b=True)(ops.softmax(logits, -1), chosen)
        ours, theirs = boxes.expand_dims(2), target_boxes.expand_dims(1)
        overlap = generalised_iou(corners_of(ours), corners_of(theirs))
        cost = (self.l1 * ops.abs(ours - theirs).sum(-1) - self.giou * overlap - probabilities) * real.expand_dims(1)
        # After an overflow the step is skipped, but the operator would raise first.
        cost = ops.select(ops.isfinite(cost), cost, ops.zeros(cost.shape, ms.float32))
        slots = [self.assign(page, Tensor(queries, ms.int64), False)[1] for page in ops.unstack(cost)]
        return ops.stack(slots).reshape(rows, queries).astype(ms.int32)


class SetLoss(nn.Cell):
    def __init__(self, l1: float, giou: float) -> None:
        super().__init__()
        self.matcher = HungarianMatcher(l1, giou)

    def construct(
        self, logits: Tensor, boxes: Tensor, classes: Tensor, target_boxes: Tensor, real: Tensor, weights: Tensor
    ) -> Tensor:
        """Return the sums [3] of the class, L1 and GIoU losses. `weights` [N, Q] weight each slot in the class loss."""
        rows, queries, _ = logits.shape
        slots = self.matcher(ops.stop_gradient(logits), ops.stop_gradient(boxes), classes, target_boxes, real)
        slots = ops.stop_gradient(slots) + ops.arange(rows).astype(ms.int32).reshape(rows, 1) * queries
        target_boxes, real = ops.gather(target_boxes.reshape(-1, 4), slots, 0), ops.gather(real.reshape(-1), slots, 0)
        class_loss = cross_entropy_sum(
            logits, ops.gather(classes.reshape(-1), slots, 0), ops.gather(weights.reshape(-1), slots, 0)
        )
        giou_loss = 1 - generalised_iou(corners_of(boxes), corners_of(target_boxes))
        return ops.stack([class_loss, (ops.abs(boxes - target_boxes).sum(-1) * real).sum(), (giou_loss * real).sum()])
