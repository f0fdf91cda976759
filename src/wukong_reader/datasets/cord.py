"""Reading CORD as its authors publish it: `train`, `dev` and `test`, each with `json` and `image`."""

import math
from pathlib import Path
from typing import Any

from wukong_reader.datasets.folders import (
    SPLIT_NAMES,
    files_in,
    images_in,
    parsing,
    read_json,
    split_folders,
    subfolders,
)
from wukong_reader.documents.images import image_loader
from wukong_reader.documents.listed import Listed, listed_labels
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.documents.words.reordering import in_reading_order
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Word
from wukong_reader.page.geometry import Box

GIVES = {"entities"}


def recognise(root: Path) -> bool:
    try:
        samples = (path for folder in _folders(root) for path in files_in(folder / "json", ".json")[:3])
        return any(b'"valid_line"' in path.read_bytes() for path in samples)
    except OSError:
        return False


def splits(root: Path) -> list[str]:
    return list(split_folders(_folders(root)))


def listing(root: Path, split: str) -> list[Listed]:
    folder = split_folders(_folders(root))[split]
    images = images_in(folder / "image")
    return [listed_labels(path, images.get(path.stem), _read_receipt) for path in files_in(folder / "json", ".json")]


def _folders(root: Path) -> list[Path]:
    return [it for it in subfolders(root) if it.name.lower() in SPLIT_NAMES and (it / "json").is_dir()]


def _read_receipt(path: Path, image: Path | None) -> Document:
    with parsing(path, "CORD"):
        receipt = read_json(path)
        words: list[Word] = []
        fields = []
        for field in receipt["valid_line"]:
            members = [
                Word(word["text"].strip(), _box(path, word), 0) for word in field["words"] if word["text"].strip()
            ]
            if members:
                fields.append((str(field["category"]), range(len(words), len(words) + len(members))))
                words += members
        size = receipt["meta"]["image_size"]
        width, height = float(size["width"]), float(size["height"])
    load_image = image_loader(image) if image else None
    page = assemble_page(path, words, width=width, height=height, text_source="cord", load_image=load_image)

    entities = [Entity.from_words(id, label, page, indices) for id, (label, indices) in enumerate(fields)]
    # A `valid_line` is a gold field, not a textline. Its grouping gives the answer away, so geometry replaces it.
    page, entities = in_reading_order(page, entities)
    return Document(file=str(image or path), pages=[page], entities=entities)


def _box(path: Path, word: Any) -> Box:
    xs, ys = ([float(word["quad"][f"{axis}{corner}"]) for corner in range(1, 5)] for axis in "xy")
    if not all(map(math.isfinite, xs + ys)):
        raise InputError(path, f"the word {word['text']!r} has a coordinate that is not a number")
    return min(xs), min(ys), max(xs), max(ys)
