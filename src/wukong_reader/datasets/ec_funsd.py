"""EC-FUNSD and CORD-r: `data.<split>.txt` lists the files in `jsons`, which hold true textlines."""

from itertools import groupby
from pathlib import Path
from typing import Any

from wukong_reader.datasets.folders import find_image, parsing, read_json, read_text
from wukong_reader.documents.assemble import assemble_page
from wukong_reader.documents.images import image_loader
from wukong_reader.geometry import union
from wukong_reader.page import Document, Entity, Link, Word


def recognise(root: Path) -> bool:
    return (root / "jsons").is_dir() and bool(splits(root))


def splits(root: Path) -> list[str]:
    return list(_lists(root))


def read(root: Path, split: str) -> list[Document]:
    rows = [row.strip() for row in read_text(_lists(root)[split]).splitlines() if row.strip()]
    return [_read_page(root, root / "jsons" / row.rpartition("jsons/")[2]) for row in rows]


def _lists(root: Path) -> dict[str, Path]:
    lists = {split: path for split in ("train", "val", "test") if (path := root / f"data.{split}.txt").is_file()}
    # EC-FUNSD calls its test split "val". CORD-r's lists, which also name images, mean what they say.
    if "val" in lists and "test" not in lists and "jsons/" not in read_text(lists["val"]):
        lists["test"] = lists.pop("val")
    return lists


def _read_page(root: Path, path: Path) -> Document:
    image = find_image(root / "images", path.stem)
    with parsing(path, "EC-FUNSD or CORD-r"):
        content = read_json(path)
        lines = [segment["words"] for segment in content["document"]]
        by_character = all(len(piece["text"]) == 1 for pieces in lines for piece in pieces)
        words: list[Word] = []
        word_of: dict[int, int] = {}
        for line, pieces in enumerate(lines):
            for group in _word_groups(pieces, by_character):
                word_of |= {piece["id"]: len(words) for piece in group}
                box = union(tuple(map(float, piece["box"])) for piece in group)  # type: ignore[misc]
                words.append(Word("".join(piece["text"] for piece in group), box, line))
        page = assemble_page(
            path,
            words,
            width=content["img"]["width"],
            height=content["img"]["height"],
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
                entities.append(Entity.from_words(entity["entity_id"], entity["label"], page, members))
        links = [Link(*pair) for pair in content.get("label_linkings", ())]
    return Document(file=str(image or path), pages=[page], links=links).with_entities(entities)


def _word_groups(pieces: list[dict[str, Any]], by_character: bool) -> list[list[dict[str, Any]]]:
    """CORD-r boxes every character, spaces included; its words are the runs between spaces."""
    if not by_character:
        return [[piece] for piece in pieces]
    return [list(run) for is_space, run in groupby(pieces, lambda piece: piece["text"].isspace()) if not is_space]
