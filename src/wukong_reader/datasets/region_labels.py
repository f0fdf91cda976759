"""What the formats of labelled boxes share: fitting the boxes to their page, and saying what was left out."""

import logging
import math
from collections.abc import Sequence
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.geometry import Box, area
from wukong_reader.ocr.formats.placing import same_shape
from wukong_reader.page import Page, Region
from wukong_reader.words.assemble import within

log = logging.getLogger(__name__)


def regions_on(page: Page, boxes: Sequence[tuple[str, Box]], width: float, height: float) -> list[Region]:
    """Named boxes, drawn on an image of this size, scaled and clipped to the page. Those with no area are dropped."""
    if not (0 < width < math.inf and 0 < height < math.inf):
        raise ValueError(f"the image measures {width:g} x {height:g}")
    if boxes and same_shape(height, width, page) and not same_shape(width, height, page):
        shown = f"{page.width:g} x {page.height:g}"
        raise ValueError(f"the image is {width:g} x {height:g} here but {shown} as shown, so it was labelled sideways")
    x_scale, y_scale = page.width / width, page.height / height
    regions = (
        Region(name, 1, within((x0 * x_scale, y0 * y_scale, x1 * x_scale, y1 * y_scale), page.width, page.height))
        for name, (x0, y0, x1, y1) in boxes
    )
    return [region for region in regions if area(region.box)]


def report_left_out(labels: Path, listed: int, absent: Sequence[str], flat: int) -> None:
    """Of the `listed` images some may be `absent`, but not all. `flat` counts the boxes that were dropped."""
    if absent and len(absent) == listed:
        raise InputError(labels, f"none of its {listed} images, such as {absent[0]}, is in or near {labels.parent}")
    if absent:
        log.warning("%s: skipped %d of %d images that are absent, such as %s", labels, len(absent), listed, absent[0])
    if flat:
        log.warning("%s: left out %d boxes that cover nothing of their page", labels, flat)
