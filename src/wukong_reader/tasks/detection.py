"""What the tasks that find regions share."""

from collections import Counter
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from wukong_reader.errors import InputError
from wukong_reader.families import Family
from wukong_reader.geometry import Box, turn
from wukong_reader.page import Document, Page
from wukong_reader.tasks.base import Task

MAX_REGIONS = 100  # of a page, as COCO's mAP counts them
MATCH = "COCO's, IoU 0.5 to 0.95"


class FindsRegions(Task):
    headline: ClassVar[tuple[str, ...]] = ("map", "ap50")
    page_level = needs_image = True

    @staticmethod
    def suits(model: Family) -> bool:
        return model.has_stages

    @staticmethod
    def labels_in(documents: Sequence[Document]) -> list[str]:
        return sorted({region.label for document in documents for region in document.regions})


def check_room(documents: Sequence[Document], room: int, setting: str) -> None:
    for document in documents:
        most = max(Counter(region.page for region in document.regions).values(), default=0)
        if most > room:
            raise InputError(document.file, f"has {most} regions on a page, and {setting} is {room}")


def gold_corners(document: Document) -> np.ndarray:
    """[N, 4] in 0..1, of a document with one page."""
    page = document.pages[0]
    return np.array([region.box for region in document.regions]).reshape(-1, 4) / ([page.width, page.height] * 2)


def as_shown(corners: np.ndarray, page: Page) -> Box:
    """From 0..1 on the upright page."""
    width, height = (page.height, page.width) if page.rotation % 180 else (page.width, page.height)
    box = corners.astype(np.float64).clip(0, 1) * ([width, height] * 2)
    return turn(tuple(box.tolist()), -page.rotation, width, height)
