"""Knowing a document again, by hashes that a model stores in place of its training documents."""

import hashlib
from pathlib import PurePath

from wukong_reader.page import Document

_NAME_PARTS = 3  # This keeps the split, class and file. A model's later users need not see the folders above.


def short_name(file: str) -> str:
    return "/".join([part for part in file.split("/") if part not in ("", ".")][-_NAME_PARTS:])


def fingerprint(document: Document) -> int:
    """Hash a document's words, so that a copy under another name is known. One with no words goes by its name."""
    words = [(word.text, *map(round, word.box)) for page in document.pages for word in page.words]
    return _hashed(repr(words or PurePath(document.file).name))


def name_fingerprint(file: str) -> int:
    """Hash a file's name and two folders, for a document of a set that is too large to load."""
    return _hashed(repr([short_name(file)]))


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "little")
