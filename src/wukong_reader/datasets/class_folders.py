"""Reading a folder of documents for each class, at the top or under `train`, `val` and `test`."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from wukong_reader.datasets.folders import SPLIT_NAMES, SPLITS, split_folders, subfolders
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.listed import Contents, Listed, listed_file

GIVES = {"classes"}


def recognise(root: Path) -> bool:
    return any(len(list(islice(_classes(folder), 2))) > (split == "all") for split, folder in _folders(root).items())


def splits(root: Path) -> list[str]:
    return list(_folders(root))


def listing(root: Path, split: str) -> list[Listed]:
    classes = {folder: Contents(folder.name) for folder in subfolders(_folders(root)[split])}
    files = ((file, folder) for folder in classes for file in find_files([folder]) if file != folder)
    return [listed_file(str(file), classes[folder]) for file, folder in files]


def _folders(root: Path) -> dict[str, Path]:
    named = [it for it in subfolders(root) if it.name.lower() in SPLIT_NAMES and next(find_files([it])) != it]
    # With documents directly in it and no other split, a folder such as `valid` or `dev` is a class.
    is_split = any(it.name.lower() in SPLITS or next(_classes(it), None) for it in named)
    return split_folders(named) if is_split else {"all": root}


def _classes(folder: Path) -> Iterator[Path]:
    """Yield the subfolders that hold a document."""
    return (path for path in subfolders(folder) if next(find_files([path])) != path)
