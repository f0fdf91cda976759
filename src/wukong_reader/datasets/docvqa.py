"""Reading DocVQA: `<split>_v1.0.json` lists questions on the pages in `documents`, which come with Microsoft's OCR."""

import logging
import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

from wukong_reader.datasets.folders import files_by_stem, files_in, images_in, parsing, read_json, subfolders
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError
from wukong_reader.page import Document, GoldAnswer

log = logging.getLogger(__name__)

GIVES = {"answers"}
SPLITS = ("train", "val", "test")
NAME = re.compile(r"(train|val|test)_v1\.0(?:_withqt)?\.json")
# The first release has a folder for each split. The later one has an archive for each kind of file.
QUESTION_FOLDERS = (*SPLITS, "spdocvqa_qas")
IMAGE_FOLDERS = ("documents", "images", "spdocvqa_images")
OCR_FOLDERS = ("ocr_results", "ocr", "spdocvqa_ocr")


def splits(root: Path) -> list[str]:
    return list(_files(root))


def listing(root: Path, split: str) -> list[Listed]:
    path = _files(root)[split]
    questions = defaultdict(list)
    with parsing(path, "DocVQA"):
        for item in read_json(path)["data"]:
            questions[PureWindowsPath(item["image"]).stem].append(_answer(item))
    images = {stem: file for folder in _nearby_folders(path, IMAGE_FOLDERS) for stem, file in images_in(folder).items()}
    ocr = {
        stem: file
        for folder in _nearby_folders(path, OCR_FOLDERS)
        for stem, file in files_by_stem(folder, ".json").items()
    }
    # Missing pages are an error, since a score over fewer questions would not be comparable.
    if absent := [stem for stem in questions if stem not in images]:
        raise InputError(
            path, f"{len(absent)} of its {len(questions)} pages, such as {absent[0]}, are not in documents"
        )
    if ocr and (without_ocr := [stem for stem in questions if stem not in ocr]):
        log.warning(
            "%s: %d of %d pages have no OCR file, such as %s", path, len(without_ocr), len(questions), without_ocr[0]
        )
    return [
        Listed(
            str(images[stem]),
            _read_page,
            (images[stem], ocr.get(stem, "auto"), answers),
            Contents(questions=len(answers)),
            finds_words=stem not in ocr,
        )
        for stem, answers in questions.items()
    ]


def _read_page(image: Path, ocr: str | Path, answers: list[GoldAnswer]) -> Document:
    return replace(load_document(image, ocr), answers=answers)


def _files(root: Path) -> dict[str, Path]:
    """Return each split's question file. Of two, the one with question types wins, since it sorts last.

    If `root` is itself a question file, only its split is returned.
    """
    folders = [root, *(folder for folder in subfolders(root) if folder.name.lower() in QUESTION_FOLDERS)]
    paths = [root] if root.is_file() else [path for folder in folders for path in files_in(folder, ".json")]
    found = {name[1]: path for path in paths if (name := NAME.fullmatch(path.name.lower()))}
    return {split: found[split] for split in SPLITS if split in found}


def _nearby_folders(path: Path, names: tuple[str, ...]) -> list[Path]:
    """Return the folders near the question file that have one of these names, the nearest last."""
    home = path.parent
    tops = [home.absolute().parent, home] if home.absolute().name.lower() in QUESTION_FOLDERS else [home]
    return [folder for top in tops for folder in subfolders(top) if folder.name.lower() in names]


def _answer(item: Any) -> GoldAnswer:
    """Parse a question. Its answer is located later, since that depends on the final order of the words."""
    if not (isinstance(item["question"], str) and item["question"].strip()):
        raise ValueError(f"question {item.get('questionId')} has no text")
    accepted = _texts(item.get("answers"))
    return GoldAnswer(
        item["question"].strip(),
        accepted[0] if accepted else None,
        None,
        None,
        id=item.get("questionId"),
        accepted=accepted,
        kinds=_texts(item.get("question_types")),
        known=bool(accepted),
    )


def _texts(given: Any) -> tuple[str, ...]:
    listed = given if isinstance(given, list) else [given]
    return tuple(text for item in listed if item is not None and (text := " ".join(str(item).split())))
