"""Reading COCO's detection JSON, in the layouts of PubLayNet, DocLayNet, COCO itself, Roboflow and Label Studio."""

import math
import os
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from wukong_reader.datasets.folders import (
    SPLIT_NAMES,
    files_in,
    images_in,
    parsing,
    read_json,
    starts_with_keys,
    subfolders,
)
from wukong_reader.datasets.image_lookup import ImageLookup
from wukong_reader.datasets.region_labels import listed_regions, report_left_out
from wukong_reader.documents.listed import Listed
from wukong_reader.errors import InputError
from wukong_reader.page import CocoIds, Document
from wukong_reader.page.geometry import Box
from wukong_reader.system.outputs.ownership import COCO, is_ours

GIVES = {"regions"}
# These lie beside COCO's own `instances_` files.
OTHER_TASKS = ("captions_", "person_keypoints_", "panoptic_", "stuff_", "image_info_")


def recognise(root: Path) -> bool:
    return any(path == root or not _is_prediction(path) for paths in _files(root).values() for path in paths)


def splits(root: Path) -> list[str]:
    return list(_files(root))


def listing(root: Path, split: str) -> list[Listed]:
    path, *others = _files(root)[split]
    if others:
        raise InputError(root, f"has several COCO files ({path.name}, {others[0].name}); name the one to read")
    with parsing(path, "COCO"):
        categories, images, boxes = _contents(read_json(path, _without_mask))
        names = [str(image["file_name"]) for image in images]
    listed, absent, box_count = [], [], 0
    folders, lookup = _image_folders(path), ImageLookup(path)
    for name, image in zip(names, images, strict=True):
        if not (file := _find_image(name, folders) or lookup.find(name)):
            absent.append(name)
            continue
        where = Path(f"{path}, {file.name}")
        with parsing(where, "COCO"):
            drawn = [(label, _box(bbox)) for label, bbox in boxes.pop(image["id"], ())]
            width, height = (float(image.get(side) or 0) for side in ("width", "height"))
            page = listed_regions(file, drawn, width, height, where, "COCO")
        listed.append(replace(page, read=_with_ids, arguments=(page, CocoIds(image["id"], categories))))
        box_count += len(drawn)
    report_left_out(path, listed, absent, box_count)
    return listed


def _without_mask(described: dict[str, Any]) -> dict[str, Any]:
    """Masks are the bulk of a file, so each is dropped as soon as it is parsed."""
    described.pop("segmentation", None)
    return described


def _with_ids(page: Listed, ids: CocoIds) -> Document:
    return replace(page.load(), coco_ids=ids)


def _files(root: Path) -> dict[str, list[Path]]:
    if root.is_file():
        return {"all": [root]} if root.suffix.lower() == ".json" and _is_coco(root) else {}
    folders = subfolders(root)
    annotation_folders = [folder for folder in folders if folder.name.lower() in ("annotations", "coco")]
    named = [(path, path.stem) for folder in (root, *annotation_folders) for path in _candidates(folder)]
    named += [(path, folder.name) for folder in folders if _split_in(folder.name) for path in _candidates(folder)]
    named = [(path, name) for path, name in named if _is_coco(path)]
    found = defaultdict(list)
    named = [(path, name) for path, name in named if not _is_prediction(path)] or named
    for path, name in named:
        # Alone, a file such as dev_pages.json is a whole data set.
        found[_split_in(name if len(named) > 1 else name.lower().replace("dev", "")) or "all"].append(path)
    return {split: paths for split, paths in found.items() if split != "all" or len(found) == 1}


def _is_prediction(path: Path) -> bool:
    return path.stem.lower() not in SPLIT_NAMES and is_ours(path, COCO)


def _candidates(folder: Path) -> list[Path]:
    """Return the JSON files that may be COCO's. One named after an image is its OCR, and there may be thousands."""
    if not (paths := files_in(folder, ".json")):
        return []
    images = images_in(folder)
    return [path for path in paths if path.stem not in images and not path.name.lower().startswith(OTHER_TASKS)]


def _split_in(name: str) -> str | None:
    return next((SPLIT_NAMES[word] for word in re.findall("[a-z]+", name.lower()) if word in SPLIT_NAMES), None)


def _is_coco(path: Path) -> bool:
    """Return whether the file starts like COCO. Any of its three lists may come first, and fill the part read."""
    return starts_with_keys(path, "images", "annotations", "categories") and starts_with_keys(
        path, "file_name", "category_id", "supercategory"
    )


def _contents(content: Any) -> tuple[dict[str, int], list[Any], defaultdict[Any, list[tuple[str, Any]]]]:
    """Return category ids by name, the images, and each image's labelled boxes."""
    names = {category["id"]: str(category["name"]) for category in content["categories"]}
    if len(names) < len(content["categories"]):
        raise ValueError("two categories have the same id")
    ids = {image["id"] for image in content["images"]}
    if len(ids) < len(content["images"]):
        raise ValueError("two images have the same id")
    boxes = defaultdict(list)
    used: dict[str, Any] = {}
    for box in content.get("annotations") or ():
        for key, known in (("image_id", ids), ("category_id", names)):
            if box[key] not in known:
                raise ValueError(f"annotation {box.get('id')} has the {key} {box[key]!r}, which is not listed")
        # Roboflow lists an unused parent category, which may have its child's name.
        name = names[box["category_id"]]
        if used.setdefault(name, box["category_id"]) != box["category_id"]:
            raise ValueError(f"two categories have the name {name!r}")
        if not int(box.get("iscrowd") or 0):
            boxes[box["image_id"]].append((name, box["bbox"]))
    return {name: int(used.get(name, id)) for id, name in names.items()}, content["images"], boxes


def _image_folders(path: Path) -> list[Path]:
    """Return the folders that may hold the images, the split's own first: two splits may both have a `1.png`."""
    tops = [path.parent]
    if path.parent.absolute().name.lower() in ("annotations", "coco"):
        tops.append(path.parent.absolute().parent)
    own = path.stem.removeprefix("instances_")
    folders = (top / name for name in (own, f"images/{own}", ".", "images", "PNG") for top in tops)
    return [folder for folder in folders if folder.is_dir()]


def _find_image(name: str, folders: list[Path]) -> Path | None:
    listed = PureWindowsPath(name)
    paths = (folder / tail for tail in (listed.as_posix(), listed.name) for folder in folders)
    return next((path for path in paths if os.path.isfile(path)), None)  # noqa: PTH113 (it never raises)


def _box(bbox: Any) -> Box:
    if len(bbox) != 4 or not all(math.isfinite(float(value)) for value in bbox):
        raise ValueError(f"the bbox {bbox} is not four numbers")
    left, top, width, height = map(float, bbox)
    return left, top, left + width, top + height
