"""The files beside a store's database: the documents themselves, and the secrets that the server makes."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.system.atomic import temporary_path

FILES = "files"
TYPES = "types"  # It has an empty folder for each type, which training takes for the documents of that type.


def key_of_part(checksum: str, first_page: int) -> str:
    """The column `sha256` is unique, so only one of a file's documents can have its bare checksum there."""
    return f"{checksum}-{first_page}"


def checksum_of(row: sqlite3.Row) -> str:
    return str(row["sha256"]).partition("-")[0]


def is_of_file(checksum: str) -> str:
    """Return the test, in SQL, that a document is of the file whose checksum this expression gives."""
    return f"documents.sha256 BETWEEN {checksum} AND {checksum} || '.'"


def path_of(folder: Path, row: sqlite3.Row) -> Path:
    """A file's name on disk is its checksum, so nothing that a user has typed becomes a path."""
    checksum = checksum_of(row)
    return folder / FILES / checksum[:2] / (checksum + row["suffix"])


@contextmanager
def drafted(folder: Path, content: bytes) -> Iterator[Path]:
    """Yield a private file that has the content on disk. It is removed unless the block has moved it."""
    draft = temporary_path(folder)
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def move(draft: Path, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    draft.replace(path)
    sync(path.parent)
    sync(path.parent.parent)


def sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def kept_secret(path: Path, make: Callable[[], str]) -> str:
    """Return the secret in a file that only its owner can read. It is made on first use."""
    try:
        if not path.exists():
            with drafted(path.parent, f"{make()}\n".encode()) as draft:
                draft.replace(path)
            sync(path.parent)
        path.chmod(0o600)  # A copy of the store may have lost the mode.
        return path.read_text(encoding="ascii", errors="replace").strip()
    except OSError as error:
        raise InputError(path, f"cannot keep the secret: {error.strerror}") from error
