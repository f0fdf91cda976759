"""Finding each split of a Pascal VOC set, in the layouts of IIIT-AR-13K, VOCdevkit, LabelImg and Roboflow."""

import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from wukong_reader.datasets.folders import SPLIT_NAMES, by_split, files_by_stem, subfolders

SPLIT_FOLDERS = SPLIT_NAMES | {"training": "train", "testing": "test"}


@dataclass(frozen=True)
class Source:
    """A split's label and image folders, which may be the same. A `listing` names the pages that belong to it."""

    labels: Path
    images: Path
    listing: Path | None = None


def find_sources(root: Path) -> dict[str, list[Source]]:
    """Return the sources of each split. No file is opened, so the XML may still be of another kind."""
    found = defaultdict(list)
    for split, source in _candidates(root):
        if any(xml_names(source.labels)):
            found[split].append(source)
    return {split: sources for split, sources in found.items() if split != "all" or len(found) == 1}


def xml_names(folder: Path) -> Iterator[str]:
    """Yield the XML files' names unsorted, since making and sorting paths takes seconds in a large folder."""
    names = os.listdir(folder)  # noqa: PTH208
    return (name for name in names if name.lower().endswith(".xml") and not name.startswith("."))


def _candidates(root: Path) -> Iterator[tuple[str, Source]]:
    if not root.is_dir():
        return
    yield from _listed(root)
    folders = _by_name(root)
    for name, folder in folders.items():
        prefix = name.removesuffix("_xml")
        if name in SPLIT_FOLDERS:
            yield SPLIT_FOLDERS[name], _source_in(folder)
        elif prefix in SPLIT_FOLDERS:
            yield SPLIT_FOLDERS[prefix], Source(folder, folders.get(f"{prefix}_images", folder))
        elif name.startswith("voc") and name[3:].isdecimal():
            yield from _listed(folder)


def _listed(folder: Path) -> Iterator[tuple[str, Source]]:
    source = _source_in(folder)
    lists = {stem.lower(): path for stem, path in files_by_stem(folder / "ImageSets" / "Main", ".txt").items()}
    named = by_split(lists.values())
    # `trainval` holds the pages of both splits, so using it beside `val` would train on the validation pages.
    if "trainval" in lists and not named.keys() & {"train", "val"}:
        named["train"] = lists["trainval"]
    yield from [(split, replace(source, listing=path)) for split, path in named.items()] or [("all", source)]


def _source_in(folder: Path) -> Source:
    inner = _by_name(folder)
    images = inner.get("jpegimages", inner.get("images"))
    if "annotations" in inner:
        return Source(inner["annotations"], images or folder)
    beside = images if images and not any(xml_names(folder)) else folder
    return Source(beside, beside)


def _by_name(folder: Path) -> dict[str, Path]:
    return {path.name.lower(): path for path in subfolders(folder)}
