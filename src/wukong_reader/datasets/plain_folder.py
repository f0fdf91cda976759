"""Reading a folder of unlabelled documents, which are enough to fit a gate.

Any folder would match this format, so it is never recognised automatically.
"""

from pathlib import Path

from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.page import Document
from wukong_reader.progress import tracked

GIVES: set[str] = set()


def recognise(root: Path) -> bool:
    return False


def splits(root: Path) -> list[str]:
    return ["all"]


def read(root: Path, split: str) -> list[Document]:
    return [load_document(file) for file in tracked(list(find_files([root])), f"loading {root.name}")]
