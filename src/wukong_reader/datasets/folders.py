"""Finding and opening the files of a data set."""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wukong_reader.errors import InputError

log = logging.getLogger(__name__)

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff")
SPLITS = ("train", "val", "test")
SPLIT_NAMES = {"train": "train", "val": "val", "valid": "val", "validation": "val", "dev": "val", "test": "test"}
HEAD_BYTES = 2**16


def read_text(path: Path) -> str:
    with _reading(path):
        return path.read_text(encoding="utf-8-sig")


def lines_in(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line with the byte at which it starts, without holding the whole file."""
    start = 0
    # Latin-1 gives a character for each byte, and still ends lines in every usual way.
    with _reading(path), path.open(encoding="latin-1", newline="") as file:
        for line in file:
            with _reading(path, start):
                text = line.encode("latin-1").decode()
            yield start, text
            start += len(line)


def line_at(path: Path, start: int) -> str:
    with _reading(path, start), path.open(encoding="utf-8") as file:
        file.seek(start)
        return file.readline()


@contextmanager
def _reading(path: Path, start: int = 0) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(path, error.strerror or str(error)) from error
    except UnicodeDecodeError as error:
        raise InputError(path, f"is not UTF-8 text (byte {start + error.start}); save it as UTF-8") from error


def read_json(path: Path, object_hook: Callable[[dict[str, Any]], Any] | None = None) -> Any:
    try:
        return json.loads(read_text(path), object_hook=object_hook)
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(path, f"is not valid JSON: {error}") from error


def starts_with_keys(path: Path, *keys: str) -> bool:
    """Return whether a file starts a JSON object and soon names one of the keys.

    Only its start is read, since it may be gigabytes long, or damaged.
    """
    try:
        with path.open("rb") as file:
            # Without zero bytes UTF-16 is recognised too, so that reading it can say what is wrong.
            head = file.read(HEAD_BYTES).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    except OSError:
        return False
    return head.startswith(b"{") and bool(re.search(rf'"(?:{"|".join(keys)})"\s*:'.encode(), head))


def files_in(folder: Path, *suffixes: str) -> list[Path]:
    """Return the folder's visible files with one of the suffixes, in any case, sorted. A missing folder has none."""
    if not folder.is_dir():
        return []
    return sorted(path for path in folder.iterdir() if path.suffix.lower() in suffixes and path.name[0] != ".")


def subfolders(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*/") if not path.name.startswith((".", "__MACOSX")))


def by_split(paths: Iterable[Path], name: Callable[[Path], str] = lambda path: path.stem) -> dict[str, Path]:
    """Map each split to the file or folder that is named after it, in any of the usual ways. Two are an error."""
    found: dict[str, Path] = {}
    for path in paths:
        if (split := SPLIT_NAMES.get(name(path).lower())) and (other := found.setdefault(split, path)) != path:
            raise InputError(path.parent, f"{other.name} and {path.name} are both the {split} split; keep one")
    return {split: found[split] for split in SPLITS if split in found}


def split_folders(folders: Iterable[Path]) -> dict[str, Path]:
    return by_split(folders, lambda folder: folder.name)


def split_files(paths: Sequence[Path]) -> dict[str, Path]:
    """As `by_split`, but a lone file with a name like dev.jsonl is a whole data set, and not a part of one."""
    return {} if len(paths) == 1 and paths[0].stem.lower() not in SPLITS else by_split(paths)


def files_by_stem(folder: Path, *suffixes: str) -> dict[str, Path]:
    """Map each stem to its file. Of files with the same stem, the one whose suffix is named first wins."""
    ranked = sorted(files_in(folder, *suffixes), key=lambda path: -suffixes.index(path.suffix.lower()))
    return dict(sorted({path.stem: path for path in ranked}.items(), key=lambda item: item[1]))


def images_in(folder: Path) -> dict[str, Path]:
    return files_by_stem(folder, *IMAGE_SUFFIXES)


def warn_of_absent_images(labels: Path, absent: Sequence[str], listed: int, kind: str) -> None:
    if absent:
        log.warning("%s: %d of %d %s have no image, such as %s", labels, len(absent), listed, kind, absent[0])


def check_ids(ids: Iterable[int]) -> None:
    """Refuse repeated entity ids, since links and the lines of `data.boxes=entity` refer to entities by id."""
    if repeated := [id for id, count in Counter(ids).items() if count > 1]:
        raise ValueError(f"two entities have the id {repeated[0]}")


@contextmanager
def parsing(path: Path, format_name: str) -> Iterator[None]:
    """Turn a missing key or a value of the wrong kind into an error that names the file."""
    try:
        yield
    except KeyError as error:
        raise InputError(path, f"is not a valid {format_name} file: {error} is missing") from error
    except (ArithmeticError, AttributeError, IndexError, TypeError, ValueError) as error:
        raise InputError(path, f"is not a valid {format_name} file: {error}") from error
