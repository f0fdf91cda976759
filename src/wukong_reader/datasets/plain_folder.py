"""Reading a folder of unlabelled documents, which are enough to fit a gate.

Any folder would match this format, so it is never recognised automatically.
"""

from pathlib import Path

from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.listed import Contents, Listed, listed_file

GIVES: set[str] = set()


def recognise(root: Path) -> bool:
    return False


def splits(root: Path) -> list[str]:
    return ["all"]


def listing(root: Path, split: str) -> list[Listed]:
    unlabelled = Contents()
    return [listed_file(str(file), unlabelled) for file in find_files([root])]
