"""Reading a folder of documents for each class, at the top or under `train`, `val` and `test`."""

from dataclasses import replace
from pathlib import Path

from wukong_reader.datasets.folders import SPLIT_NAMES, subfolders
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.page import Document, Label
from wukong_reader.progress import tracked

GIVES = {"classes"}


def recognise(root: Path) -> bool:
    return any(len(_classes(folder)) > (split == "all") for split, folder in _folders(root).items())


def splits(root: Path) -> list[str]:
    return list(_folders(root))


def read(root: Path, split: str) -> list[Document]:
    files = [(file, folder.name) for folder in _classes(_folders(root)[split]) for file in find_files([folder])]
    return [replace(load_document(file), label=Label(name)) for file, name in tracked(files, f"loading {split}")]


def _folders(root: Path) -> dict[str, Path]:
    named = {
        SPLIT_NAMES[folder.name.lower()]: folder for folder in subfolders(root) if folder.name.lower() in SPLIT_NAMES
    }
    return named or {"all": root}


def _classes(folder: Path) -> list[Path]:
    """Return the subfolders that hold a document."""
    return [path for path in subfolders(folder) if next(find_files([path])) != path]
