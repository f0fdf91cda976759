"""What all containers have in common: entries with names that lead nowhere else, and limits on how much they hold."""

import re
from collections.abc import Callable, Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from wukong_reader.errors import InputError

# The limits count all that one file holds, however deep it lies.
MAX_DEPTH = 5
MAX_MEMBERS = 2_000
MAX_UNPACKED_BYTES = 1_000_000_000

_SEPARATOR = re.compile(r"[/\\]")
_DRIVE = re.compile(r"^[A-Za-z]:(?=[/\\])")
# Control characters, overrides of text direction, and the lone surrogates that stand for undecodable bytes.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Entry(NamedTuple):
    """`read` gives the content, or raises an `InputError`. An entry with no `name` is the container's own pages."""

    name: str | None
    size: int
    read: Callable[[], bytes]


class OverLimitError(InputError):
    """It refuses the outermost container, and not only the member at which the limit was passed."""


class Allowance:
    def __init__(self, file: str) -> None:
        self.file = file
        self._members = 0
        self._bytes = 0

    def counted(self, entry: Entry) -> Entry:
        self._members += 1
        self._bytes += entry.size
        remedy = "unpack it, and read the folder"
        if self._members > MAX_MEMBERS:
            raise OverLimitError(self.file, f"holds more files than the limit of {MAX_MEMBERS:,}; {remedy}")
        if self._bytes > MAX_UNPACKED_BYTES:
            raise OverLimitError(self.file, f"unpacks to more than the limit of {MAX_UNPACKED_BYTES:,} bytes; {remedy}")
        return entry


def name_parts(name: str) -> list[str]:
    """Return the folders and the file that a name has, without those that would lead up or to a root."""
    parts = (part.strip() for part in _SEPARATOR.split(_UNPRINTABLE.sub("_", _DRIVE.sub("", name))))
    return [part for part in parts if part.strip(".")]


def with_safe_names(entries: Iterable[Entry]) -> list[Entry]:
    """Give each entry a relative name of its own. A repeated one gets a number, as in "scan (2).pdf"."""
    taken = set()
    named = []
    for entry in entries:
        if entry.name is None:
            named.append(entry)
            continue
        given = PurePosixPath(*name_parts(entry.name) or ["unnamed"])
        name = given
        copy = 1
        while name in taken:
            copy += 1
            name = given.with_name(f"{given.stem} ({copy}){given.suffix}")
        taken.add(name)
        named.append(entry._replace(name=str(name)))
    return named
