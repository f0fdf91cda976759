"""COCO's mean average precision of regions, by pycocotools."""

import io
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

import numpy as np

from wukong_reader.metrics.entities import MIN_IOU
from wukong_reader.page import Document, Region
from wukong_reader.page.geometry import area

if TYPE_CHECKING:
    from pycocotools.coco import COCO
    from pycocotools.cocoeval import COCOeval

MIN_CONFIDENCE = 0.5
_AT_50, _AT_75 = 0, 5  # indices into COCO's ten IoU thresholds


def region_scores(pairs: Sequence[tuple[Document, Document]]) -> dict[str, Any]:
    """Return COCO's mAP, AP50 and AP75, and each label's scores. Every page counts as one image.

    As in COCO, a label with no gold region has no AP (None) and stays out of the means.
    """
    counts = Counter(region.label for gold, _ in pairs for region in gold.regions)
    labels = sorted({region.label for pair in pairs for document in pair for region in document.regions})
    table: dict[str, dict[str, Any]] = {label: {"map": None, "ap50": None, "count": counts[label]} for label in labels}
    if not counts:
        return {"map": 0.0, "ap50": 0.0, "ap75": 0.0, "labels": table}
    evaluation = _matched(sorted(pairs, key=_image_order), sorted(counts))
    with redirect_stdout(io.StringIO()):
        evaluation.accumulate()
    ap = evaluation.eval["precision"][..., 0, 0].mean(axis=1)  # [thresholds, labels]
    for label, column in zip(sorted(counts), ap.T, strict=True):
        table[label] |= {"map": float(column.mean()), "ap50": float(column[_AT_50])}
    means = {"map": ap.mean(), "ap50": ap[_AT_50].mean(), "ap75": ap[_AT_75].mean()}
    return {name: float(mean) for name, mean in means.items()} | {"labels": table}


def compare_regions(gold: Document, predicted: Document) -> tuple[list[Region], list[Region], list[Region]]:
    """Return the right, missed and spurious regions, by the matching behind `ap50`.

    Predictions below `MIN_CONFIDENCE` are left out.
    """
    sure = {id: region for id, region in enumerate(predicted.regions, 1) if confidence(region) >= MIN_CONFIDENCE}
    labels = sorted({region.label for region in (*gold.regions, *predicted.regions)})
    # COCO matches the most confident first, so leaving the others out afterwards changes no match.
    matches = {
        found: int(wanted)
        for image in filter(None, _matched([(gold, predicted)], labels, [MIN_IOU]).evalImgs)
        for found, wanted in zip(image["dtIds"], image["dtMatches"][0], strict=True)
        if wanted and found in sure
    }
    return (
        [region for id, region in sure.items() if id in matches],
        [region for id, region in enumerate(gold.regions, 1) if id not in matches.values()],
        [region for id, region in sure.items() if id not in matches],
    )


def confidence(region: Region) -> float:
    return 1.0 if region.confidence is None else float(region.confidence)


def coco_result(region: Region, image: int | str, category: int) -> dict[str, Any]:
    """Return an entry of a COCO results list. Nothing is rounded, since that could change a match or a ranking."""
    x0, y0, x1, y1 = map(float, region.box)
    return {"image_id": image, "category_id": category, "bbox": [x0, y0, x1 - x0, y1 - y0], "score": confidence(region)}


def coco_annotation(region: Region, image: int, category: int, id: int) -> dict[str, Any]:
    """Return an annotation for a full COCO file. `id` starts at 1, because pycocotools takes 0 for "no match"."""
    return {"id": id} | coco_result(region, image, category) | {"area": float(area(region.box)), "iscrowd": 0}


def _image_order(pair: tuple[Document, Document]) -> tuple[bool, int | str]:
    """Return a sort key by COCO image id.

    Equal confidences are ranked by image id, so a set's own ids give the score that its own tools would.
    """
    id = pair[0].coco_ids.image if pair[0].coco_ids else 0
    return isinstance(id, str), id


def _matched(
    pairs: Sequence[tuple[Document, Document]], labels: Sequence[str], thresholds: Sequence[float] = ()
) -> "COCOeval":
    from pycocotools.cocoeval import COCOeval  # Reading imports this module, and has no pycocotools.

    pages = {(index, it.page) for index, pair in enumerate(pairs) for document in pair for it in document.regions}
    images = {page: id for id, page in enumerate(sorted(pages), 1)}  # a page with no region changes no score
    categories = {label: id for id, label in enumerate(labels, 1)}
    with redirect_stdout(io.StringIO()):
        gold, predicted = (_indexed([pair[side] for pair in pairs], images, categories) for side in (0, 1))
        evaluation = COCOeval(gold, predicted, "bbox")
        # Only the main metric's settings are evaluated: all sizes, and 100 boxes of a label on a page.
        evaluation.params.areaRng, evaluation.params.maxDets = [[0, np.inf]], [100]
        if thresholds:
            evaluation.params.iouThrs = np.array(thresholds)
        evaluation.evaluate()
    return evaluation


def _indexed(
    documents: Sequence[Document], images: Mapping[tuple[int, int], int], categories: Mapping[str, int]
) -> "COCO":
    """Build a COCO index of the documents' regions. `COCO.loadRes` is not used, since it fails on an empty list."""
    from pycocotools.coco import COCO

    regions = [(index, region) for index, document in enumerate(documents) for region in document.regions]
    coco = COCO()
    coco.dataset = {
        "images": [{"id": id} for id in images.values()],
        "categories": [{"id": id} for id in categories.values()],
        "annotations": [
            coco_annotation(region, images[index, region.page], categories[region.label], id)
            for id, (index, region) in enumerate(regions, 1)
            if region.label in categories
        ],
    }
    coco.createIndex()
    return coco
