"""Reading Pascal VOC's XML, which has one file for each image."""

import heapq
import math
import re
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from xml.etree.ElementTree import Element

from wukong_reader.datasets.folders import HEAD_BYTES, files_by_stem, read_text
from wukong_reader.datasets.region_labels import listed_regions, report_left_out
from wukong_reader.datasets.voc_folders import Source, find_sources, xml_names
from wukong_reader.documents.images import IMAGE_SUFFIXES
from wukong_reader.documents.listed import Listed
from wukong_reader.documents.ocr.formats import is_ocr_file
from wukong_reader.documents.ocr.formats.syntax import as_input_errors, load_xml
from wukong_reader.errors import InputError
from wukong_reader.page.geometry import Box
from wukong_reader.system.limits import check_file_size

GIVES = {"regions"}
SIDES = ("xmin", "ymin", "xmax", "ymax")
SAMPLED_FILES = 32
COMMENT_OR_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(?:[\w.-]+:)?([\w.-]+)", re.DOTALL)


def recognise(root: Path) -> bool:
    folders = {source.labels for sources in find_sources(root).values() for source in sources}
    return any(_starts_as_voc(folder / name) for folder in folders for name in _sample(folder))


def splits(root: Path) -> list[str]:
    return list(find_sources(root))


def listing(root: Path, split: str) -> list[Listed]:
    source, *others = find_sources(root)[split]
    if others:
        raise InputError(root, f"has several Pascal VOC sets ({source.labels}, {others[0].labels}); name one")
    images = files_by_stem(source.images, *sorted(IMAGE_SUFFIXES))
    paths = _label_files(source, images)
    pages = [_list_page(path, images[path.stem]) for path in paths if path.stem in images]
    listed, absent = [page for page, _ in pages], [path.stem for path in paths if path.stem not in images]
    report_left_out(source.labels, listed, absent, sum(boxes for _, boxes in pages))
    return listed


def _sample(folder: Path) -> list[str]:
    """Return a few XML names to inspect, those with the fewest dots first.

    OCR beside a label file has a longer name, such as `a.alto.xml`, and must not crowd the labels out.
    """
    return heapq.nsmallest(SAMPLED_FILES, xml_names(folder), key=lambda name: (name.count("."), name))


def _starts_as_voc(path: Path) -> bool:
    """Return whether the first tag is `annotation`. A damaged file counts, so that reading it can say why."""
    try:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES).replace(b"\0", b"")  # UTF-16 then looks like ASCII
    except OSError:
        return False
    return next((match[1] for match in COMMENT_OR_TAG.finditer(head) if match[1]), None) == b"annotation"


def _label_files(source: Source, images: dict[str, Path]) -> list[Path]:
    """Return the split's label files. XML that is named after an image and is not OCR counts, however damaged."""
    paths = files_by_stem(source.labels, ".xml")
    if not source.listing:
        return [
            path for stem, path in paths.items() if _starts_as_voc(path) or (stem in images and not is_ocr_file(path))
        ]
    listed = []
    for number, line in enumerate(read_text(source.listing).split("\n"), 1):
        if name := line.strip():
            if not (path := paths.get(name) or paths.get(PureWindowsPath(name).stem)):
                raise InputError(source.listing, f"line {number}: {name!r} names no XML file in {source.labels}")
            listed.append(path)
    return list(dict.fromkeys(listed))


def _list_page(path: Path, image: Path) -> tuple[Listed, int]:
    """Return the page, and the number of boxes in its file."""
    check_file_size(path)
    with as_input_errors(path, "Pascal VOC"):
        annotation = load_xml(path)
        if annotation.tag != "annotation":
            raise ValueError(f"it starts with <{annotation.tag}>, not <annotation>")
        boxes = [_named_box(item, f"object {number}") for number, item in enumerate(annotation.findall("object"), 1)]
        # Renaming files leaves `filename` stale, so it only chooses between `a.jpg` and `a.png`.
        named = image.parent / PureWindowsPath(_text(annotation, "filename")).name
        image = named if named.stem == image.stem and named.is_file() else image
        # Some tools write a size of 0 when they do not know it.
        width, height = (
            _number(_text(annotation, f"size/{side}") or "0", f"the {side}") for side in ("width", "height")
        )
        return listed_regions(image, boxes, width, height, path, "Pascal VOC"), len(boxes)


def _named_box(item: Element, description: str) -> tuple[str, Box]:
    for tag in ("name", *(f"bndbox/{side}" for side in SIDES)):
        if not _text(item, tag):
            raise ValueError(f"{description} has no {tag}")
    values = [_number(_text(item, f"bndbox/{side}"), f"the {side} of {description}") for side in SIDES]
    if max(values) <= 1 and any(0 < value < 1 for value in values):
        raise ValueError(f"the box of {description} is in shares of the page, not in pixels")
    (x0, x1), (y0, y1) = sorted(values[::2]), sorted(values[1::2])
    # Pixels count from 1, and the last one is inside the box.
    return _text(item, "name"), (x0 - 1, y0 - 1, x1, y1)


def _text(parent: Element, tag: str) -> str:
    return parent.findtext(tag, "").strip()


def _number(text: str, meaning: str) -> float:
    with suppress(ValueError):
        if math.isfinite(number := float(text)):
            return number
    raise ValueError(f"{meaning} is {text!r}, which is not a number")
