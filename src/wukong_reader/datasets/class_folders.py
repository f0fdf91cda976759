"""A folder of documents for each class, at the top or under `train`, `val` and `test`."""

from dataclasses import replace
from pathlib import Path

from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.page import Document, Label
from wukong_reader.progress import tracked

CLASSES_ONLY = True
SPLITS = {"train": "train", "val": "val", "valid": "val", "validation": "val", "test": "test"}


def recognise(root: Path) -> bool:
    try:
        return any(len(_classes(folder)) > (split == "all") for split, folder in _folders(root).items())
    except OSError:
        return False


def splits(root: Path) -> list[str]:
    return list(_folders(root))


def read(root: Path, split: str) -> list[Document]:
    files = [(file, folder.name) for folder in _classes(_folders(root)[split]) for file in find_files([folder])]
    return [replace(load_document(file), label=Label(name)) for file, name in tracked(files, f"loading {split}")]


def _folders(root: Path) -> dict[str, Path]:
    named = {SPLITS[folder.name.lower()]: folder for folder in _subfolders(root) if folder.name.lower() in SPLITS}
    return named or {"all": root}


def _classes(folder: Path) -> list[Path]:
    """Those that hold a document."""
    return [path for path in _subfolders(folder) if next(find_files([path])) != path]


def _subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*/") if not path.name.startswith((".", "__MACOSX")))
