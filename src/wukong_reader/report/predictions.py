"""Predictions in the formats that other tools score and show."""

import json
import logging
import math
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import count
from pathlib import Path
from typing import Any, Self

from wukong_reader.metrics.regions import coco_annotation, coco_result
from wukong_reader.page import Document
from wukong_reader.report.destination import check_destination
from wukong_reader.results import Result, json_parts
from wukong_reader.system.atomic import replacing, write_text
from wukong_reader.system.outputs.ownership import COCO
from wukong_reader.system.outputs.signals import uninterrupted

log = logging.getLogger(__name__)

Pairs = Sequence[tuple[Document, Document]]


def write_json_lines(path: Path, predicted: Sequence[Document]) -> None:
    """Write the lines that `wukong read` prints."""
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8", errors="backslashreplace") as lines:
        for document in predicted:
            lines.writelines(json_parts(_as_result(document)))
            lines.write("\n")


def write_coco(path: Path, pairs: Pairs) -> None:
    """Write COCO results with the data set's own ids, or a whole COCO file if the data set has none."""
    if pairs and all(gold.coco_ids for gold, _ in pairs):
        write_text(path, json.dumps(_coco_results(path, pairs)))
        return
    labels = sorted({region.label for pair in pairs for document in pair for region in document.regions})
    # The writer alone would replace the file even after an error.
    with replacing(path) as temporary, CocoWriter(temporary, labels) as writer:
        for _, predicted in pairs:
            writer.add(predicted)


class CocoWriter:
    """Collects regions inside a `with` block, and writes `path` on leaving it, even after an error or an interrupt.

    Every page is an image, with boxes in its `unit`. Categories are numbered from 1 in the order of `labels`.
    """

    def __init__(self, path: Path, labels: Sequence[str]) -> None:
        self.path = Path(path)
        self._categories = {label: id for id, label in enumerate(dict.fromkeys(labels), 1)}
        self._image_ids, self._annotation_ids = count(1), count(1)

    def __enter__(self) -> Self:
        check_destination(self.path, "the COCO file", COCO)
        # A line a document waits on disk, so that memory does not grow with the batch.
        self._waiting = tempfile.TemporaryFile("w+", encoding="utf-8", dir=self.path.parent)
        return self

    @uninterrupted()
    def __exit__(self, *_: object) -> None:
        categories = [{"id": id, "name": label} for label, id in self._categories.items()]
        with self._waiting, replacing(self.path) as temporary, temporary.open("w", encoding="utf-8") as file:
            # Some versions of pycocotools need "info".
            file.write(f'{{"info": {{"description": "Wukong-Reader"}}, "categories": {json.dumps(categories)}')
            for part in ("images", "annotations"):
                file.write(f',\n"{part}": [')
                file.writelines("," * bool(place) + "\n" + item for place, item in enumerate(self._saved(part)))
                file.write("]")
            file.write("}\n")

    def add(self, document: Document) -> None:
        ids = {page.number: next(self._image_ids) for page in document.pages}
        images = [
            {"id": ids[page.number], "file_name": document.file}
            | ({"page": page.number} if len(document.pages) > 1 or page.number > 1 else {})
            | {"width": math.ceil(page.width), "height": math.ceil(page.height), "unit": page.unit}
            for page in document.pages
        ]
        annotations = []
        for region in document.regions:
            category = self._categories.setdefault(region.label, len(self._categories) + 1)
            annotations.append(coco_annotation(region, ids[region.page], category, next(self._annotation_ids)))
        self._waiting.write(json.dumps({"images": images, "annotations": annotations}) + "\n")

    def _saved(self, part: str) -> Iterator[str]:
        self._waiting.seek(0)
        for line in self._waiting:
            yield from map(json.dumps, json.loads(line)[part])


def _coco_results(path: Path, pairs: Pairs) -> list[dict[str, Any]]:
    found = [(gold.coco_ids, region) for gold, predicted in pairs if gold.coco_ids for region in predicted.regions]
    if unknown := sorted({region.label for ids, region in found if region.label not in ids.categories}):
        log.warning("%s: leaves out the labels %s, for which the data set has no category", path, ", ".join(unknown))
    return [coco_result(it, ids.image, ids.categories[it.label]) for ids, it in found if it.label in ids.categories]


def _as_result(document: Document) -> Result:
    if isinstance(document, Result):
        return document
    return Result(**{field.name: getattr(document, field.name) for field in fields(Document)})
