"""SROIE: `<split>/box` holds the textlines, `<split>/entities` the four fields as text, `<split>/img` the scans."""

import re
from pathlib import Path

from wukong_reader.datasets.field_alignment import align_fields
from wukong_reader.datasets.folders import files_in, find_image, parsing, read_json, read_text
from wukong_reader.documents.assemble import assemble_page
from wukong_reader.documents.images import image_loader, image_size
from wukong_reader.documents.split_line import line_words
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Word

# A key printed hard against its date or amount, as in "DATE:25/12/2018". Labels on words could not part them.
GLUED_VALUE = re.compile(r"(?<![\d]):(?=\d+[/-]\w+[/-]\d|(RM|\$)?\d+\.\d\d\b)")


def recognise(root: Path) -> bool:
    return bool(splits(root))


def splits(root: Path) -> list[str]:
    return [split for split in ("train", "val", "test") if (root / split / "box").is_dir()]


def read(root: Path, split: str) -> list[Document]:
    fields = {path.stem: path for path in files_in(root / split / "entities", ".txt", ".json")}
    return [_read_receipt(path, fields.get(path.stem)) for path in files_in(root / split / "box", ".txt", ".csv")]


def _read_receipt(path: Path, fields_path: Path | None) -> Document:
    image = find_image(path.parent.with_name("img"), path.stem)
    if image is None or fields_path is None:
        raise InputError(path, f"has no file of the same name in {'img' if image is None else 'entities'}")
    words: list[Word] = []
    for line, row in enumerate(read_text(path).split("\n")):
        if row.strip():
            words += _row_words(path, row, line)
    width, height = image_size(image)
    page = assemble_page(path, words, width=width, height=height, text_source="sroie", load_image=image_loader(image))
    with parsing(fields_path, "SROIE entities"):
        fields = {name: value.strip() for name, value in read_json(fields_path).items() if value.strip()}
    return Document(file=str(image), pages=[page], entities=align_fields(page, fields), fields=fields)


def _row_words(path: Path, row: str, line: int) -> list[Word]:
    try:
        x0, y0, x1, y1, x2, y2, x3, y3 = map(float, row.split(",")[:8])
        text = row.split(",", 8)[8]
    except (ValueError, IndexError) as error:
        raise InputError(path, f"line {line + 1} is not eight coordinates and a text, separated by commas") from error
    xs, ys = (x0, x1, x2, x3), (y0, y1, y2, y3)
    return line_words(GLUED_VALUE.sub(": ", text), (min(xs), min(ys), max(xs), max(ys)), line)
