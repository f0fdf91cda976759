"""Helpers for the object detection formats: fitting boxes to their page, and reporting what was left out."""

import logging
import math
from array import array
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wukong_reader.datasets.folders import parsing
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.documents.load import load_document
from wukong_reader.documents.ocr.formats.placing import same_shape
from wukong_reader.documents.words.assemble import clamp_box
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Region
from wukong_reader.page.geometry import Box, area

log = logging.getLogger(__name__)


def listed_regions(
    image: Path, boxes: Sequence[tuple[str, Box]], width: float, height: float, labels: Path, format_name: str
) -> Listed:
    """List an image with labelled boxes, drawn on it at this size. A side of 0 means the image's own.

    Boxes that cover nothing of the page are dropped. Messages call the labels `labels`.
    """
    if not (0 <= width < math.inf and 0 <= height < math.inf):
        raise ValueError(f"the image measures {width:g} x {height:g}")
    kept = [(name, box) for name, box in boxes if area(clamp_box(box, width or math.inf, height or math.inf))]
    # PubLayNet has three million boxes, which would take ten times the memory as tuples.
    names, corners = tuple(name for name, _ in kept), array("d", (value for _, box in kept for value in box))
    arguments = image, names, corners, width, height, labels, format_name
    return Listed(str(image), _read_page, arguments, Contents(regions=names), labels)


def _read_page(
    image: Path, names: Sequence[str], corners: Sequence[float], width: float, height: float, labels: Path, kind: str
) -> Document:
    document = load_document(image, "never")
    page = document.pages[0]
    width, height = width or page.width, height or page.height
    with parsing(labels, kind):
        if names and same_shape(height, width, page) and not same_shape(width, height, page):
            sizes = f"{width:g} x {height:g} here but {page.width:g} x {page.height:g} as shown"
            raise ValueError(f"the image is {sizes}, so it was labelled sideways")
    scaled = np.reshape(corners, (-1, 4)) * ([page.width / width, page.height / height] * 2)
    boxes = (clamp_box(box, page.width, page.height) for box in scaled.tolist())
    return replace(
        document, regions=[Region(name, 1, box) for name, box in zip(names, boxes, strict=True) if area(box)]
    )


def report_left_out(labels: Path, listed: Sequence[Listed], absent: Sequence[str], boxes: int) -> None:
    """Warn of `absent` images, and of those of the others' `boxes` that were dropped. Having no image is an error."""
    if absent and not listed:
        raise InputError(
            labels, f"none of its {len(absent)} images, such as {absent[0]}, is in or near {labels.parent}"
        )
    if absent:
        total = len(absent) + len(listed)
        log.warning("%s: skipped %d of %d images that are absent, such as %s", labels, len(absent), total, absent[0])
    if dropped := boxes - sum(len(it.contents.regions) for it in listed if it.contents):
        log.warning("%s: left out %d boxes that cover nothing of their page", labels, dropped)
