"""Helpers for the object detection formats: fitting boxes to their page, and reporting what was left out."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.geometry import Box, area
from wukong_reader.ocr.formats.placing import same_shape
from wukong_reader.page import Page, Region
from wukong_reader.words.assemble import clamp_box

log = logging.getLogger(__name__)


def regions_on(page: Page, boxes: Sequence[tuple[str, Box]], width: float, height: float) -> list[Region]:
    """Scale and clip labelled boxes, drawn on an image of this size, to the page. Those with no area are dropped."""
    if not (0 < width < math.inf and 0 < height < math.inf):
        raise ValueError(f"the image measures {width:g} x {height:g}")
    if boxes and same_shape(height, width, page) and not same_shape(width, height, page):
        shown = f"{page.width:g} x {page.height:g}"
        raise ValueError(f"the image is {width:g} x {height:g} here but {shown} as shown, so it was labelled sideways")
    x_scale, y_scale = page.width / width, page.height / height
    regions = (
        Region(name, 1, clamp_box((x0 * x_scale, y0 * y_scale, x1 * x_scale, y1 * y_scale), page.width, page.height))
        for name, (x0, y0, x1, y1) in boxes
    )
    return [region for region in regions if area(region.box)]


def report_left_out(labels: Path, listed: int, absent: Sequence[str], empty_boxes: int) -> None:
    """Warn of `absent` images and of boxes dropped for having no area. It is an error if all `listed` are absent."""
    if absent and len(absent) == listed:
        raise InputError(labels, f"none of its {listed} images, such as {absent[0]}, is in or near {labels.parent}")
    if absent:
        log.warning("%s: skipped %d of %d images that are absent, such as %s", labels, len(absent), listed, absent[0])
    if empty_boxes:
        log.warning("%s: left out %d boxes that cover nothing of their page", labels, empty_boxes)
