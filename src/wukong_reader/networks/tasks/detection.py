"""What the tasks that find regions share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from wukong_reader.errors import InputError
from wukong_reader.metrics.mistakes import Mistake, unmatched
from wukong_reader.metrics.regions import compare_regions
from wukong_reader.networks.tasks.base import Pairs, Task
from wukong_reader.page import Document, LabelKind, Page
from wukong_reader.page.geometry import Box, turn
from wukong_reader.settings.families import Family

MAX_REGIONS = 100  # COCO's mAP counts no more than this on a page.
MATCH = "COCO's, IoU 0.5 to 0.95"


class FindsRegions(Task):
    headline: ClassVar[tuple[str, ...]] = ("map", "ap50")
    learns_from: ClassVar[LabelKind] = LabelKind.REGIONS
    page_level = needs_image = True

    @staticmethod
    def suits(model: Family) -> bool:
        return model.has_stages

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({region.label for document in documents for region in document.regions})

    @staticmethod
    def mistakes(gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool) -> list[Mistake]:
        _, missed, spurious = compare_regions(gold, predicted)
        return unmatched(missed, spurious)

    @staticmethod
    def write_predictions(path: Path, pairs: Pairs) -> None:
        from wukong_reader.report.predictions import write_coco

        write_coco(path, pairs)


def cell_points(side: int, offset: float = 0.5) -> np.ndarray:
    """Return x and y in 0..1 for each cell of a square grid, row by row, [side * side, 2]."""
    return (np.indices((side, side))[::-1].reshape(2, -1).T + offset) / side


def check_room(documents: Sequence[Document], room: int, setting: str) -> None:
    for document in documents:
        count = max(Counter(region.page for region in document.regions).values(), default=0)
        if count > room:
            raise InputError(document.file, f"has {count} regions on a page, and {setting} is {room}")


def gold_corners(document: Document) -> np.ndarray:
    """Return the regions' corners [N, 4] in 0..1, for a document with one page."""
    page = document.pages[0]
    return np.array([region.box for region in document.regions]).reshape(-1, 4) / ([page.width, page.height] * 2)


def as_shown(corners: np.ndarray, page: Page) -> Box:
    """Turn corners in 0..1 on the upright page into a box on the page as a viewer shows it."""
    width, height = (page.height, page.width) if page.rotation % 180 else (page.width, page.height)
    box = corners.astype(np.float64).clip(0, 1) * ([width, height] * 2)
    return turn(tuple(box.tolist()), -page.rotation, width, height)
