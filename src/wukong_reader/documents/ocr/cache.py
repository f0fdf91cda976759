"""A disk cache of OCR results, keyed by a hash of the pixels. It only saves time, so any failure counts as a miss."""

import hashlib
import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image
from pydantic import TypeAdapter

from wukong_reader.documents.ocr.cache_limit import KEPT_SHARE, counted, size_limit, size_on_disk
from wukong_reader.documents.ocr.cache_privacy import has_expired, is_keeping, make_private, tidy
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box
from wukong_reader.system.atomic import replacing
from wukong_reader.system.cache import cache_folder, cache_path

log = logging.getLogger(__name__)

# Increase this whenever the words, boxes, order or illegible areas that an image gives would change.
REVISION = 3
_HASHED_ROWS = 256


class Recognised(NamedTuple):
    """What the engine finds in an image. Boxes are fractions of the image after its clockwise `rotation`."""

    words: list[Word]
    rotation: int
    illegible: Sequence[Box] = ()


_ENTRY = TypeAdapter(Recognised)


def cache_key(image: Image) -> str:
    digest = hashlib.sha256(f"{REVISION} {version('rapidocr')} {version('onnxruntime')} {image.size}".encode())
    for top in range(0, image.height, _HASHED_ROWS):  # Hashing in strips avoids a second copy of a large scan.
        digest.update(image.crop((0, top, image.width, min(top + _HASHED_ROWS, image.height))).tobytes())
    return digest.hexdigest()


def fetch(key: str) -> Recognised | None:
    if not size_limit():
        return None
    tidy()  # A program that only uses `Reader` runs no command that would.
    try:
        if has_expired(_path(key).stat().st_mtime_ns):
            _path(key).unlink()
            return None
        recognised = _ENTRY.validate_json(_path(key).read_bytes())
    except (OSError, RuntimeError, ValueError):
        return None
    if is_keeping():
        with suppress(OSError):  # A read-only cache still serves.
            os.utime(_path(key))  # Expiry and eviction go by this time, since many file systems keep no time of access.
    boxes = [*(word.box for word in recognised.words), *recognised.illegible]
    is_valid = recognised.rotation in (0, 90, 180, 270) and all(0 <= value <= 1 for box in boxes for value in box)
    return recognised if is_valid else None


def store(key: str, recognised: Recognised) -> None:
    if not is_keeping():
        return
    content = _ENTRY.dump_json(recognised)
    limit = size_limit()
    size = size_on_disk(len(content))
    if size > limit * KEPT_SHARE:  # The cache is off, or this entry would evict all others and then itself.
        return
    try:
        make_private(cache_folder("ocr"))
        make_private(_path(key).parent)
        with counted(cache_folder("ocr"), size, limit), replacing(_path(key)) as temporary:
            temporary.touch(0o600, exist_ok=False)
            temporary.write_bytes(content)
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder.
        _warn_once()


@cache
def _warn_once() -> None:
    log.warning("OCR results cannot be cached; set WUKONG_CACHE to a writable folder")


def _path(key: str) -> Path:
    return cache_path("ocr", f"{key}.json")
