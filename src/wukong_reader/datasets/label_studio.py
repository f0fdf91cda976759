"""Reading Label Studio's JSON export: a list of tasks, each with its images and the results of its annotations."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit

from wukong_reader.datasets.folders import files_in, parsing, read_json, split_files, warn_of_absent_images
from wukong_reader.datasets.image_lookup import ImageLookup
from wukong_reader.datasets.marked_boxes import DrawnBox, label_page
from wukong_reader.documents.images import IMAGE_SUFFIXES
from wukong_reader.documents.listed import Listed
from wukong_reader.documents.load import load_document
from wukong_reader.documents.ocr.formats.placing import same_shape
from wukong_reader.documents.ocr.formats.raw_page import (
    Outline,
    bounds,
    most_common_rotation,
    nearest_quarter_turn,
    number,
    pairs,
)
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Label, Link, Page, Region

log = logging.getLogger(__name__)

GIVES = {"entities", "classes", "regions"}
SIGNATURE = re.compile(
    rb'\[\s*\{.*?"(?:annotations"\s*:\s*\[(?=.*"(?:result|data)"\s*:)|annotation_id"\s*:)', re.DOTALL
)
HEAD_BYTES = 2**16
LABEL_KEYS = ("labels", "rectanglelabels", "polygonlabels")


def splits(root: Path) -> list[str]:
    return list(_files(root))


def listing(root: Path, split: str) -> list[Listed]:
    paths = _files(root).get(split, [])
    if not paths:
        raise InputError(root, "holds no Label Studio JSON export" if split == "all" else f"has no {split}.json")
    if len(paths) > 1:
        # Two exports of one project hold the same pages, which would then be both trained and validated on.
        raise InputError(root, f"has several exports ({', '.join(path.name for path in paths)}); name the one to read")
    path = paths[0]
    tasks, lookup = read_json(path), ImageLookup(path)
    listed, absent = [], []
    for position, task in enumerate(tasks, 1):
        where = f"{path}, task {task.get('id', position) if isinstance(task, dict) else position}"
        with parsing(Path(where), "Label Studio"):
            if "annotation_id" in task and "data" not in task:
                raise InputError(path, "is a JSON-MIN export, which leaves out relations; export the project as JSON")
            if annotation := _final_annotation(task["annotations"]):
                names = _image_names(where, task["data"])
                images = [lookup.find(name) for name in names]
                file, arguments = str(images[0] or names[0]), (where, names, images, annotation["result"])
                transcribed = any(_text(result.get("value", {})) for result in annotation["result"])
                listed.append(Listed(file, _read_task, arguments, label_file=path, finds_words=not transcribed))
                absent += [] if all(images) else [file]
    if skipped := len(tasks) - len(listed):
        log.warning("%s: left out %d of %d tasks that were skipped or not annotated", path, skipped, len(tasks))
    warn_of_absent_images(path, absent, len(listed), "tasks")
    return listed


def _read_task(where: str, names: list[str], images: list[Path | None], results: list[Any]) -> Document:
    with parsing(Path(where), "Label Studio"):
        return _document(where, names, images, results)


def _files(root: Path) -> dict[str, list[Path]]:
    if root.is_file():
        return {"all": [root]} if _is_export(root) else {}
    exports = [path for path in files_in(root, ".json") if _is_export(path)]
    named = {split: [path] for split, path in split_files(exports).items()}
    return named or ({"all": exports} if exports else {})


def _is_export(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(SIGNATURE.match(file.read(HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")))


def _final_annotation(annotations: list[Any]) -> Any:
    """Return the annotation that is marked as ground truth, else the one changed last. Cancelled ones do not count."""
    kept = [annotation for annotation in annotations if not annotation.get("was_cancelled")]
    return max(reversed(kept), key=lambda a: (bool(a.get("ground_truth")), a.get("updated_at") or ""), default=None)


def _document(where: str, names: list[str], images: list[Path | None], results: list[Any]) -> Document:
    # A region's box, label and transcription are separate results with one id.
    drawn: dict[int, dict[Hashable, dict[str, Any]]] = defaultdict(dict)
    for position, result in enumerate(results):
        if {"height", "points"} & result.get("value", {}).keys():
            on_page, key = drawn[result.get("item_index") or 0], result.get("id", position)
            on_page[key] = on_page.get(key, {}) | result | result["value"]
    if max(drawn, default=0) >= len(names):
        raise InputError(where, f"has a region on page {max(drawn) + 1}, but lists {len(names)} image(s)")

    pages: list[Page] = []
    entities: dict[Hashable, Entity] = {}
    regions = []
    for index, (name, image) in enumerate(zip(names, images, strict=True)):
        page = replace(_page(where, name, image, list(drawn[index].values())), number=index + 1)
        drawn_boxes = {key: _drawn_box(region, page) for key, region in drawn[index].items()}
        page, found = label_page(where, page, drawn_boxes, "label-studio", first_id=len(entities))
        pages.append(page)
        entities |= found
        regions += [
            _region(drawn_box.label, page, drawn_box.outline) for drawn_box in drawn_boxes.values() if drawn_box.label
        ]
    if empty := len(regions) - len(entities):
        log.warning("%s: %d labelled box(es) hold no word, and count as regions only", where, empty)
    return Document(
        file=str(images[0] or names[0]),
        pages=pages,
        label=_page_class(where, results, {key for on_page in drawn.values() for key in on_page}),
        entities=list(entities.values()),
        links=_links(results, entities),
        regions=regions,
    )


def _image_names(where: str, data: Mapping[str, Any]) -> list[str]:
    """Return the task's one image, or its list of pages. The export does not say which key was displayed."""
    listed = {key: value if isinstance(value, list) else [value] for key, value in data.items()}
    paths = {key: [_path(item) for item in items if isinstance(item, str)] for key, items in listed.items()}
    image_keys = [
        key for key, names in paths.items() if names and PurePosixPath(names[0]).suffix.lower() in IMAGE_SUFFIXES
    ]
    if not image_keys:
        raise InputError(where, f"names no image in its data ({', '.join(data)})")
    return paths[next((key for key in ("image", "ocr", "pages") if key in image_keys), image_keys[0])]


def _path(address: str) -> str:
    """Return the path in an upload's, a local file's or a bucket's address. Nothing is ever fetched."""
    if not re.match(r"/data/|[a-z][a-z0-9-]+://[^\[\]]*$", address):
        return address
    parts = urlsplit(address)
    return parse_qs(parts.query).get("d", [unquote(parts.path)])[0]


def _page(where: str, name: str, image: Path | None, regions: list[dict[str, Any]]) -> Page:
    needs_ocr = not regions or any(_label(region) and not _text(region) for region in regions)
    first = regions[0] if regions else {}
    width, height = number(first.get("original_width")), number(first.get("original_height"))
    if image:
        page = load_document(image, "auto" if needs_ocr else "never").pages[0]
        if min(width, height) > 1 and not same_shape(width, height, page):
            shown = f"{page.width:g} x {page.height:g}"
            raise InputError(where, f"was drawn on an image of {width:g} x {height:g}, but {image} is {shown}")
    elif needs_ocr:
        raise InputError(where, f"needs its image for OCR; put {PurePosixPath(name).name} in the export's folder")
    else:
        page = assemble_page(where, (), width=width, height=height, text_source="label-studio")
    # Whoever turned the view did so to read it. The boxes stay those of the unturned image.
    viewed = most_common_rotation(nearest_quarter_turn(region.get("image_rotation")) for region in regions)
    return replace(page, rotation=page.rotation or viewed)


def _label(region: Mapping[str, Any]) -> str | None:
    return next((str(label) for key in LABEL_KEYS for label in region.get(key) or ()), None)


def _text(region: Mapping[str, Any]) -> str:
    text = region.get("text") or ""
    return (text if isinstance(text, str) else "\n".join(text)).strip()


def _drawn_box(region: Mapping[str, Any], page: Page) -> DrawnBox:
    x_scale, y_scale = page.width / 100, page.height / 100
    outline: Outline
    if "points" in region:
        outline = [(x * x_scale, y * y_scale) for x, y in pairs(region["points"])]
    else:
        x, width = number(region["x"]) * x_scale, number(region["width"]) * x_scale
        y, height = number(region["y"]) * y_scale, number(region["height"]) * y_scale
        # A rectangle turns clockwise about its first corner, in pixels and not in percent.
        angle = math.radians(number(region.get("rotation") or 0))
        cos, sin = math.cos(angle), math.sin(angle)
        offsets = ((0, 0), (width, 0), (width, height), (0, height))
        outline = [(x + dx * cos - dy * sin, y + dx * sin + dy * cos) for dx, dy in offsets]
    return DrawnBox(outline, _label(region), _text(region))


def _region(label: str, page: Page, outline: Outline) -> Region:
    inside = [(round(min(max(x, 0), page.width), 3), round(min(max(y, 0), page.height), 3)) for x, y in outline]
    return Region(label, page.number, bounds(inside))


def _page_class(where: str, results: list[Any], regions: set[Hashable]) -> Label | None:
    values = [result.get("value", {}) for result in results if result.get("id") not in regions]
    chosen = [choice for value in values for choice in value.get("choices", ())]
    chosen += ["/".join(branch) for value in values for branch in value.get("taxonomy", ())]
    if len(set(chosen)) > 1:
        log.warning("%s: has several classes (%s), and the first counts", where, ", ".join(chosen))
    return Label(str(chosen[0])) if chosen else None


def _links(results: list[Any], entities: Mapping[Hashable, Entity]) -> list[Link]:
    links = []
    for result in results:
        if result.get("type") == "relation" and result["from_id"] in entities and result["to_id"] in entities:
            source, target = entities[result["from_id"]].id, entities[result["to_id"]].id
            direction = result.get("direction", "right")
            if direction != "left":
                links.append(Link(source, target))
            if direction != "right":
                links.append(Link(target, source))
    return list(dict.fromkeys(links))
