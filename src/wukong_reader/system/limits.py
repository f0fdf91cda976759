"""Limits on the size of an input. Each is above what real use needs, and is checked before the memory is spent."""

import stat
from collections.abc import Sized
from pathlib import Path

from wukong_reader.errors import InputError

MAX_FILE_BYTES = 1_000_000_000
# An OCR file is parsed whole, into objects several times its size.
MAX_OCR_FILE_BYTES = 200_000_000
MAX_PAGES = 5_000
# A3 at 600 dpi is 70 million pixels, and a large phone sensor gives 108 million.
MAX_PIXELS = 120_000_000
MAX_PAGE_POINTS = 20_000
MAX_PAGE_WORDS = 50_000
MAX_PAGE_CHARACTERS = 300_000
# An e-invoice may hold its attachments, as text.
MAX_XML_BYTES = 50_000_000
MAX_XML_TAGS = 2_000_000
MAX_XML_VALUE_CHARACTERS = 10_000
MAX_XML_TERM_VALUES = 200
MAX_INVOICE_LINES = 5_000


def check_file_size(file: str | Path | Sized, limit: int = MAX_OCR_FILE_BYTES) -> None:
    """Refuse a file, on disk or in memory, that is missing, empty or too large.

    The default limit suits a file that is parsed whole.
    """
    check_byte_count(file, _size_on_disk(file) if isinstance(file, str | Path) else len(file), limit)


def check_byte_count(file: object, size: int, limit: int) -> None:
    if not size:
        raise InputError(file, "the file is empty")
    check_count(file, "the file", size, "bytes", limit)


def _size_on_disk(path: str | Path) -> int:
    try:
        status = Path(path).stat()
    except FileNotFoundError:
        raise InputError(path, "no such file") from None
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    if not stat.S_ISREG(status.st_mode):
        raise InputError(path, "is not a regular file")
    return status.st_size


def check_count(file: object, what: str, count: int, unit: str, limit: int) -> None:
    if count > limit:
        raise InputError(file, f"{what} has {count:,} {unit}, over the limit of {limit:,}")


def check_pixels(file: object, what: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(file, f"{what} has {width} x {height} pixels, over the limit of {MAX_PIXELS:,}")
