"""FUNSD: `training_data` and `testing_data`, each with `annotations` and `images`."""

from dataclasses import replace
from pathlib import Path

from wukong_reader.datasets.folders import check_ids, files_in, images_in, parsing, read_json
from wukong_reader.documents.assemble import assemble_page
from wukong_reader.documents.images import image_loader, image_size
from wukong_reader.documents.textlines import arrange
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Link, Word

FOLDERS = {"train": "training_data", "test": "testing_data"}
BACKGROUND = "other"


def recognise(root: Path) -> bool:
    return bool(splits(root))


def splits(root: Path) -> list[str]:
    return [split for split, folder in FOLDERS.items() if (root / folder / "annotations").is_dir()]


def read(root: Path, split: str) -> list[Document]:
    folder = root / FOLDERS[split]
    images = images_in(folder / "images")
    return [_read_form(path, images.get(path.stem)) for path in files_in(folder / "annotations", ".json")]


def _read_form(path: Path, image: Path | None) -> Document:
    if image is None:
        raise InputError(path, "has no file of the same name in images, and FUNSD gives the page's size nowhere else")
    width, height = image_size(image)
    with parsing(path, "FUNSD"):
        words: list[Word] = []
        cells = []
        for cell in read_json(path)["form"]:
            first = len(words)
            for word in cell["words"]:
                x0, y0, x1, y1 = map(float, word["box"])
                if word["text"].strip():
                    words.append(Word(word["text"].strip(), (x0, y0, x1, y1), 0))
            if len(words) > first:
                cells.append((cell, range(first, len(words))))
        page = assemble_page(
            path, words, width=width, height=height, text_source="funsd", load_image=image_loader(image)
        )

        # The file lists words entity by entity. That order gives the answer away, so geometry replaces it.
        order = arrange(page.words)
        page = replace(page, words=tuple(replace(page.words[index], line=line) for index, line in order))
        place = {index: position for position, (index, _) in enumerate(order)}
        entities = [
            Entity.from_words(int(cell["id"]), cell["label"].strip().lower(), page, (place[index] for index in members))
            for cell, members in cells
        ]
        check_ids(entity.id for entity in entities)
        pairs = {(int(source), int(target)) for cell, _ in cells for source, target in cell.get("linking", ())}
        links = [Link(*pair) for pair in sorted(pairs)]
    return Document(file=str(image), pages=[page], links=links).with_entities(entities)
