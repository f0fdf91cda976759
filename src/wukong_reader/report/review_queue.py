"""Doubtful pages as Label Studio tasks, with the model's predictions filled in."""

import hashlib
import logging
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from PIL import Image, ImageDraw, ImageFont

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Entity, LabelKind, Page, Region
from wukong_reader.page.geometry import Box, turn, union
from wukong_reader.report.queue_files import IMAGES, TASKS, add_tasks, open_queue
from wukong_reader.results import Result
from wukong_reader.system.atomic import replacing, write_text
from wukong_reader.system.outputs.signals import uninterrupted

log = logging.getLogger(__name__)

_TSV_HEADER = "level page_num block_num par_num line_num word_num left top width height conf text"
_DRAWN_SIDE = 1600


def check_queueable(kind: LabelKind | None) -> None:
    """Refuse a kind of label whose corrections in Label Studio could not be trained on."""
    if kind is LabelKind.ANSWERS:
        raise SettingsError(
            "--review-queue: answers corrected in Label Studio cannot be read back; use --report to check them"
        )
    if kind is LabelKind.VALUES:
        raise SettingsError(
            "--review-queue: this model learns from a table, not from Label Studio's boxes; "
            "use --table FILE.xlsx, which colours the cells to check and is training data once corrected"
        )


class ReviewQueue:
    """Adds to the queue in `folder`, and writes it on leaving the `with` block, even after an error or an interrupt.

    Each image has its words beside it, so that training on the corrected export sees the words that were read.
    """

    def __init__(self, folder: Path, kind: LabelKind | None, labels: Sequence[str]) -> None:
        check_queueable(kind)
        self.folder, self.added = folder, 0
        self._rectangles, self._labels = kind in (LabelKind.ENTITIES, LabelKind.REGIONS), labels
        self._tasks: dict[str, Any] = {}  # those that are not saved yet
        self._next_save = 0.0

    def __enter__(self) -> Self:
        open_queue(self.folder, self._rectangles, self._labels)
        return self

    def __exit__(self, *_: object) -> None:
        total = self._save()
        log.info("review queue: %d page(s) added, %d in %s", self.added, total, self.folder / TASKS)

    @uninterrupted()
    def _save(self) -> int:
        """Saving on the way leaves a kill little to lose. It rewrites the queue, so it gets a twentieth of the time."""
        began = time.monotonic()
        added, total = add_tasks(self.folder, self._tasks)
        self.added, self._tasks, self._next_save = self.added + added, {}, began + 20 * (time.monotonic() - began)
        return total

    def add(self, result: Result) -> None:
        places = {page.number: place for place, page in enumerate(result.pages)}
        for number in dict.fromkeys(reason.page for reason in result.reasons):
            shown = result.pages[places[number]]
            page = shown.upright()
            image = _page_image(page)
            words = _words_table(page, image.size)
            # The name comes from the content, so that reading a page again adds nothing.
            name = hashlib.sha256(image.tobytes() + words.encode()).hexdigest()[:16]
            with replacing(self.folder / IMAGES / f"{name}.png") as temporary:
                image.save(temporary, "PNG")
            write_text(self.folder / IMAGES / f"{name}.tsv", words)
            address = f"/data/local-files/?d={IMAGES}/{name}.png"
            why = "; ".join(reason.message for reason in result.reasons if reason.page == number)
            self._tasks[address] = {
                "data": {"image": address, "about": f"{result.file}, page {number}: {why}"},
                "predictions": [{"model_version": "wukong-reader", "result": _predictions(result, shown, image.size)}],
            }
        if self._tasks and time.monotonic() >= self._next_save:
            self._save()


def _page_image(page: Page) -> Image.Image:
    """Return the page's image. A page that has none, or a damaged one, is drawn from its words."""
    try:
        if page.load_image:
            return page.load_image()
    except InputError as error:
        log.warning("%s; the review queue shows its words alone", error)
    scale = _DRAWN_SIDE / max(page.width, page.height)
    image = Image.new("RGB", (max(round(page.width * scale), 1), max(round(page.height * scale), 1)), "white")
    for word in page.words:
        x0, y0, _, y1 = (value * scale for value in word.box)
        ImageDraw.Draw(image).text((x0, y0), word.text, "black", ImageFont.load_default(max(0.8 * (y1 - y0), 4)))
    return image


def _words_table(page: Page, size: tuple[int, int]) -> str:
    """Return the page's words as Tesseract's TSV, in the image's pixels."""
    across, down = size[0] / page.width, size[1] / page.height
    rows: list[Sequence[object]] = [_TSV_HEADER.split(), (1, 1, 0, 0, 0, 0, 0, 0, *size, -1, "")]
    for place, word in enumerate(page.words, 1):
        x0, y0, x1, y1 = word.box
        box = (round(value, 2) for value in (x0 * across, y0 * down, (x1 - x0) * across, (y1 - y0) * down))
        rows.append((5, 1, 1, 1, word.line + 1, place, *box, -1, " ".join(word.text.split())))
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def _predictions(result: Result, shown: Page, size: tuple[int, int]) -> list[dict[str, Any]]:
    """Return the predictions on a page once it is upright. A link to another page is left out of its task."""
    page = shown.upright()
    found: list[dict[str, Any]] = []
    if result.label:
        choices = {"choices": [result.label.name]}
        found.append({"from_name": "class", "to_name": "image", "type": "choices", "value": choices})
    entities = {entity.id: entity for entity in result.entities if entity.page == page.number}
    for id, entity in entities.items():
        box = union(page.words[index].box for index in entity.words)
        found.append(_labelled(f"field-{id}", entity, box, page, size))
    for id, region in enumerate(region for region in result.regions if region.page == page.number):
        box = turn(region.box, shown.rotation, shown.width, shown.height)
        found.append(_labelled(f"region-{id}", region, box, page, size))
    # A warning's box has no label, so training passes over it. Drawn into the image, it would be learned.
    found += [
        _rectangle(f"warning-{id}", warning.box, page, size) | {"readonly": True, "meta": {"text": [warning.message]}}
        for id, warning in enumerate(page.warnings)
        if warning.box
    ]
    return found + [
        {"type": "relation", "from_id": f"field-{link.source}", "to_id": f"field-{link.target}", "direction": "right"}
        for link in result.links
        if link.source in entities and link.target in entities
    ]


def _labelled(id: str, item: Entity | Region, box: Box, page: Page, size: tuple[int, int]) -> dict[str, Any]:
    shape = _rectangle(id, box, page, size)
    value = shape["value"] | {"rectanglelabels": [item.label]}
    return shape | {"from_name": "field", "type": "rectanglelabels", "score": item.confidence, "value": value}


def _rectangle(id: str, box: Box, page: Page, size: tuple[int, int]) -> dict[str, Any]:
    x0, y0, x1, y1 = map(float, box)
    across, down = 100 / page.width, 100 / page.height
    value = {"x": x0 * across, "y": y0 * down, "width": (x1 - x0) * across, "height": (y1 - y0) * down, "rotation": 0}
    image = {"to_name": "image", "original_width": size[0], "original_height": size[1], "image_rotation": 0}
    return {"id": id, "from_name": "warning", "type": "rectangle", "value": value} | image
