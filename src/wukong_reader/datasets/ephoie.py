"""Reading EPHOIE: `train.txt` and `test.txt` list the files in `label`, whose lines have a class per character."""

import math
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path, PureWindowsPath
from typing import Any

from wukong_reader.datasets.folders import by_split, files_by_stem, files_in, images_in, parsing, read_json, read_text
from wukong_reader.documents.images import image_loader, image_size
from wukong_reader.documents.listed import Listed, listed_labels
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.documents.words.reading_order import order_lines
from wukong_reader.documents.words.split_line import words_at
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Word
from wukong_reader.page.geometry import Box
from wukong_reader.page.spacing import word_spans

GIVES = {"entities"}
CLASSES = (
    *(None, "grade", "subject", "school", "test_time", "class", "name", "examination_number", "score"),
    *("seat_number", "student_number", "admission_number"),
)


def recognise(root: Path) -> bool:
    return (root / "label").is_dir() and (root / "image").is_dir() and bool(splits(root))


def splits(root: Path) -> list[str]:
    return list(_split_lists(root))


def listing(root: Path, split: str) -> list[Listed]:
    split_list = _split_lists(root)[split]
    labels, images = files_by_stem(root / "label", ".txt", ".json"), images_in(root / "image")
    listed = []
    for number, row in enumerate(read_text(split_list).split("\n"), 1):
        if name := row.strip():
            stem = name if name in labels else PureWindowsPath(name).stem
            if stem not in labels or stem not in images:
                raise InputError(
                    split_list, f"line {number}: {name!r} names no file in {'image' if stem in labels else 'label'}"
                )
            listed.append(listed_labels(labels[stem], images[stem], _read_page))
    return listed


def _split_lists(root: Path) -> dict[str, Path]:
    return by_split(files_in(root, ".txt"))


def _read_page(path: Path, image: Path) -> Document:
    words: list[Word] = []
    labels: list[str | None] = []
    with parsing(path, "EPHOIE"):
        lines = [line for line in read_json(path).values() if line["string"].strip()]
        boxes = [_box(line) for line in lines]
        for number, index in enumerate(order_lines(boxes, [line["string"] for line in lines])):
            text, classes = lines[index]["string"], _classes(lines[index])
            spans = list(_spans(text, classes))
            words += words_at(text, spans, boxes[index], number)
            labels += [classes[start] for start, _ in spans]
    width, height = image_size(image)
    page = assemble_page(path, words, width=width, height=height, text_source="ephoie", load_image=image_loader(image))
    runs = [(label, list(run)) for label, run in groupby(range(len(words)), labels.__getitem__) if label]
    entities = [Entity.from_words(id, label, page, run) for id, (label, run) in enumerate(runs)]
    return Document(file=str(image), pages=[page], entities=entities)


def _box(line: Any) -> Box:
    values = [float(value) for value in line["box"]]
    if len(values) != 8 or not all(map(math.isfinite, values)):
        raise ValueError(f"the box of {line['string']!r} is not eight numbers")
    return min(values[::2]), min(values[1::2]), max(values[::2]), max(values[1::2])


def _classes(line: Any) -> list[str | None]:
    tags = [int(tag) for tag in line["tag"]]
    if len(tags) != len(line["string"]):
        raise ValueError(f"{line['string']!r} has {len(line['string'])} characters and {len(tags)} tags")
    if not all(0 <= tag < len(CLASSES) for tag in tags):
        raise ValueError(f"{line['string']!r} has a tag that is not from 0 to {len(CLASSES) - 1}")
    return [CLASSES[tag] for tag in tags]


def _spans(text: str, classes: list[str | None]) -> Iterator[tuple[int, int]]:
    """Yield the spans of the words that OCR would give, cut further only where the class changes inside one."""
    for start, end in word_spans(text):
        for _, run in groupby(range(start, end), classes.__getitem__):
            offsets = list(run)
            yield offsets[0], offsets[-1] + 1
