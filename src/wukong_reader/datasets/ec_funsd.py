"""Reading EC-FUNSD and CORD-r: `data.<split>.txt` lists the files in `jsons`, which hold true textlines."""

import math
from itertools import groupby
from pathlib import Path, PureWindowsPath
from typing import Any

from wukong_reader.datasets.folders import (
    by_split,
    check_ids,
    files_by_stem,
    files_in,
    images_in,
    parsing,
    read_json,
    read_text,
    warn_of_absent_images,
)
from wukong_reader.documents.images import image_loader
from wukong_reader.documents.listed import Listed, listed_labels
from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Link, Word
from wukong_reader.page.geometry import Box, union

GIVES = {"entities"}


def recognise(root: Path) -> bool:
    return (root / "jsons").is_dir() and bool(splits(root))


def splits(root: Path) -> list[str]:
    return list(_split_lists(root))


def listing(root: Path, split: str) -> list[Listed]:
    split_list = _split_lists(root)[split]
    files, images = files_by_stem(root / "jsons", ".json"), images_in(root / "images")
    listed = []
    for number, row in enumerate(read_text(split_list).split("\n"), 1):
        if name := row.strip():
            stem = PureWindowsPath(name).stem  # of the last path in the row, with either kind of slash
            if stem not in files:
                raise InputError(split_list, f"line {number}: {name!r} names no file in jsons")
            listed.append(listed_labels(files[stem], images.get(stem), _read_page))
    warn_of_absent_images(
        split_list, [it.file for it in listed if Path(it.file).stem not in images], len(listed), "pages"
    )
    return listed


def _split_lists(root: Path) -> dict[str, Path]:
    named = (path for path in files_in(root, ".txt") if path.stem.startswith("data."))
    lists = by_split(named, lambda path: path.stem.removeprefix("data."))
    # EC-FUNSD calls its test split "val". CORD-r's lists, which also name images, use "val" for validation.
    if "val" in lists and "test" not in lists and "jsons/" not in read_text(lists["val"]).replace("\\", "/"):
        lists["test"] = lists.pop("val")
    return lists


def _read_page(path: Path, image: Path | None) -> Document:
    with parsing(path, "EC-FUNSD or CORD-r"):
        content = read_json(path)
        lines = [segment["words"] for segment in content["document"]]
        by_character = bool(lines) and all(map(_has_character_boxes, content["document"]))
        words: list[Word] = []
        word_of: dict[int, int] = {}
        for line, pieces in enumerate(lines):
            for group in _word_groups(pieces, by_character):
                word_of |= {piece["id"]: len(words) for piece in group}
                box = union(map(_box, group))
                words.append(Word("".join(piece["text"] for piece in group), box, line))
        page = assemble_page(
            path,
            words,
            width=float(content["img"]["width"]),
            height=float(content["img"]["height"]),
            text_source="cord-r" if by_character else "ec-funsd",
            load_image=image_loader(image) if image else None,
        )

        listed = {piece["id"] for pieces in lines for piece in pieces}
        entities = []
        taken: set[int] = set()
        for entity in content["label_entities"]:
            if not listed.issuperset(entity["word_idx"]):
                raise ValueError(f"entity {entity['entity_id']} names a word that is not on the page")
            indices = dict.fromkeys(word_of[piece] for piece in entity["word_idx"] if piece in word_of)
            # Two entities can share a word only where labels are on characters; the first keeps it.
            if members := [index for index in indices if index not in taken]:
                taken.update(members)
                entities.append(Entity.from_words(int(entity["entity_id"]), entity["label"].strip(), page, members))
        check_ids(entity.id for entity in entities)
        links = [Link(int(source), int(target)) for source, target in content.get("label_linkings", ())]
    return Document(file=str(image or path), pages=[page], links=links).with_entities(entities)


def _has_character_boxes(segment: dict[str, Any]) -> bool:
    """Return whether the line is annotated character by character.

    Words can be one character long too, but then the line's text has spaces that they lack.
    """
    texts = [piece["text"] for piece in segment["words"]]
    return all(len(text) == 1 for text in texts) and (len(texts) < 2 or segment.get("text") != " ".join(texts))


def _box(piece: dict[str, Any]) -> Box:
    x0, y0, x1, y1 = map(float, piece["box"])
    if not all(map(math.isfinite, (x0, y0, x1, y1))):  # a union would hide a NaN
        raise ValueError(f"the word {piece['text']!r} has a coordinate that is not a number")
    return x0, y0, x1, y1


def _word_groups(pieces: list[dict[str, Any]], by_character: bool) -> list[list[dict[str, Any]]]:
    """Group a line's pieces into words. CORD-r boxes every character, so its words are the runs between spaces."""
    if not by_character:
        return [[piece] for piece in pieces]
    return [list(run) for is_space, run in groupby(pieces, lambda piece: piece["text"].isspace()) if not is_space]
