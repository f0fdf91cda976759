"""Reading SROIE: in each split, `box` holds the textlines, `entities` the four fields as text and `img` the scans."""

import math
import re
from pathlib import Path

from wukong_reader.datasets.folders import (
    files_by_stem,
    images_in,
    parsing,
    read_json,
    read_text,
    split_folders,
    subfolders,
)
from wukong_reader.documents.images import image_loader, image_size
from wukong_reader.documents.listed import Listed, listed_labels
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.documents.words.split_line import line_words
from wukong_reader.errors import InputError
from wukong_reader.page import Document, FieldValue, Word

GIVES = {"entities", "values"}
FIELDS = ("company", "date", "address", "total")
# This finds a key joined to its date or amount, as in "DATE:25/12/2018", which word labels could not separate.
GLUED_VALUE = re.compile(r"(?<![\d]):(?=\d+[/-]\w+[/-]\d|(RM|\$)?\d+\.\d\d\b)")


def splits(root: Path) -> list[str]:
    return list(_folders(root))


def listing(root: Path, split: str) -> list[Listed]:
    folder = _folders(root)[split]
    boxes = files_by_stem(folder / "box", ".txt", ".csv")
    fields = files_by_stem(folder / "entities", ".txt", ".json")
    images = images_in(folder / "img")
    return [listed_labels(path, images.get(stem), _read_receipt, fields.get(stem)) for stem, path in boxes.items()]


def _folders(root: Path) -> dict[str, Path]:
    return split_folders(folder for folder in subfolders(root) if (folder / "box").is_dir())


def _read_receipt(path: Path, image: Path | None, fields_path: Path | None) -> Document:
    if image is None or fields_path is None:
        raise InputError(path, f"has no file of the same name in {'img' if image is None else 'entities'}")
    rows = [(number, row) for number, row in enumerate(read_text(path).split("\n"), 1) if row.strip()]
    words = [word for line, (number, row) in enumerate(rows) for word in _row_words(path, number, row, line)]
    if not words:
        raise InputError(path, "holds no text")
    width, height = image_size(image)
    page = assemble_page(path, words, width=width, height=height, text_source="sroie", load_image=image_loader(image))
    with parsing(fields_path, "SROIE entities"):
        fields = {
            name: re.sub(r"\s", " ", value.strip()) for name, value in read_json(fields_path).items() if value.strip()
        }
    labels = {name: FieldValue(text=fields.get(name)) for name in (*FIELDS, *fields)}
    return Document(file=str(image), pages=[page], fields=labels, verbatim=True)


def _row_words(path: Path, number: int, row: str, line: int) -> list[Word]:
    try:
        x0, y0, x1, y1, x2, y2, x3, y3 = map(float, row.split(",")[:8])
        text = row.split(",", 8)[8]
    except (ValueError, IndexError) as error:
        raise InputError(path, f"line {number} is not eight coordinates and a text, separated by commas") from error
    xs, ys = (x0, x1, x2, x3), (y0, y1, y2, y3)
    if not all(map(math.isfinite, xs + ys)):  # min and max would hide a NaN
        raise InputError(path, f"line {number}: {text.strip()!r} has a coordinate that is not a number")
    return line_words(GLUED_VALUE.sub(": ", text), (min(xs), min(ys), max(xs), max(ys)), line)
