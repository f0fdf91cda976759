"""Faster R-CNN finds a page's objects, and a gate judges each of them."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from wukong_reader.metrics.probabilities import softmax
from wukong_reader.metrics.regions import region_scores
from wukong_reader.networks.batching.builder import Arrays, TokenisedPage
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.tasks.base import PageOutputs, Pairs, TrainHook
from wukong_reader.networks.tasks.detect.anchors import anchor_boxes, anchor_targets
from wukong_reader.networks.tasks.detection import MATCH, MAX_REGIONS, FindsRegions, as_shown, check_room, gold_corners
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Page, Region
from wukong_reader.results import Judged, Result
from wukong_reader.settings import Recipe

if TYPE_CHECKING:
    from mindspore import nn

MIN_PROBABILITY, SAME_OBJECT_IOU = 0.05, 0.5


def detections(boxes: np.ndarray, logits: np.ndarray) -> list[tuple[int, int, float]]:
    """Return each (proposal, class, probability) that survives NMS within its class, the most probable first."""
    import cv2  # OpenCV is slow to import.

    probabilities = softmax(logits.astype(np.float64))[:, :-1]
    sides = boxes[:, 2:] - boxes[:, :2]
    rectangles = np.hstack([boxes[:, :2], sides]).astype(np.float64).tolist()
    found = [
        (int(proposal), label, float(of_class[proposal]))
        for label, of_class in enumerate(probabilities.T * (sides > 0).all(axis=1))
        for proposal in cv2.dnn.NMSBoxes(rectangles, of_class.tolist(), MIN_PROBABILITY, SAME_OBJECT_IOU)
    ]
    return sorted(found, key=lambda it: -it[2])[:MAX_REGIONS]


class Detect(FindsRegions):
    name: ClassVar[str] = "detect"
    judged: ClassVar[Judged] = "regions"
    defaults: ClassVar[Mapping[str, Any]] = {"model.image.size": 448, "gate.scorer": "energy", "gate.bank": 2000}
    has_logits = True

    def __init__(self, recipe: Recipe, labels: Sequence[str]) -> None:
        super().__init__(recipe, labels)
        self.image, self.settings = recipe.model.image, recipe.detect
        self.min_confidence = self.settings.least_confidence
        self.anchors = anchor_boxes(self.image.size, self.settings)
        self.loss_weights = dict.fromkeys(("objectness", "proposal", "class", "box"), 1.0)
        self.loss_weights |= {"vos": self.settings.vos} if self.settings.vos else {}

    @staticmethod
    def resolve_recipe(recipe: Recipe, documents: Sequence[Document]) -> Recipe:
        check_room(documents, recipe.detect.objects, "detect.objects")
        return recipe

    def head(self) -> "nn.Cell":
        from wukong_reader.networks.encoders import stage_channels
        from wukong_reader.networks.tasks.detect.head import FasterRcnn

        return FasterRcnn(stage_channels(self.image), self.image.size, self.settings, len(self.labels))

    def train_hook(self) -> TrainHook | None:
        from wukong_reader.networks.tasks.detect.vos import VirtualOutliers

        return VirtualOutliers(self.settings, len(self.labels)) if self.settings.vos else None

    def targets(self, document: Document, page: TokenisedPage, window: Window, length: int) -> Arrays:
        corners, spare = gold_corners(document), (0, self.settings.objects - len(document.regions))
        classes = np.array([self.labels.index(region.label) for region in document.regions], np.int32)
        return anchor_targets(self.anchors, corners) | {
            "objects": np.pad(corners, [spare, (0, 0)]).astype(np.float32),
            "object_classes": np.pad(classes, spare),
            "object_real": np.pad(np.ones(len(classes), np.float32), spare),
            "proposal_weights": np.ones(self.settings.proposals, np.float32),
        }

    def loss_counts(self, batch: Arrays) -> np.ndarray:
        anchors, boxes = batch["anchor_weights"].sum(), batch["proposal_weights"].sum() + batch["object_real"].sum()
        return np.array([anchors, anchors, boxes, boxes, 1][: len(self.loss_weights)])

    def evidence(self, page: Page, read: PageOutputs) -> Evidence:
        """As in VOS, the background's logit is left out."""
        (row,) = read.rows
        found = detections(row["region_boxes"], row["region_logits"])
        confident = [proposal for proposal, _, probability in found if probability >= self.min_confidence]
        return Evidence(row["region_features"][confident], row["region_logits"][confident, :-1])

    def decode(self, document: Document, outputs: Sequence[PageOutputs]) -> Result:
        regions = [
            Region(self.labels[label], page.number, as_shown(row["region_boxes"][proposal], page), probability)
            for page, read in zip(document.pages, outputs, strict=True)
            for row in read.rows
            for proposal, label, probability in detections(row["region_boxes"], row["region_logits"])
        ]
        return Result(file=document.file, pages=document.pages, regions=regions)

    def score(self, pairs: Pairs, same_ocr: bool = True) -> dict[str, Any]:
        return region_scores(pairs) | {"protocol": {"match": MATCH, "vos": bool(self.settings.vos)}}
