"""Reading and matching the lists of files and pages to leave out of a corpus."""

import codecs
import logging
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from wukong_reader.documents.ocr.formats import OCR_SUFFIXES
from wukong_reader.documents.sidecars import PAGE_SUFFIXES
from wukong_reader.errors import InputError

log = logging.getLogger(__name__)

WHOLE_FILE = 0  # pages count from 1
_SUFFIXES = "|".join(map(re.escape, sorted({*PAGE_SUFFIXES, *OCR_SUFFIXES})))
_LABELLED = re.compile(rf"(.+(?:{_SUFFIXES}))\s+\d+", re.IGNORECASE)
_PAGE = re.compile(r"(.+)#0*([1-9][0-9]{0,8})")
# RVL-CDIP keeps IIT-CDIP's folders, and the last of them is the document's id.
_ID = "[a-z]{3}[0-9]{2}[a-z][0-9]{2}"
_CDIP_PATH = re.compile(rf"(?:^|/)images[a-z]/[a-z]/[a-z]/[a-z]/({_ID})/([^/]+)\.\w+$")
_CDIP_ID = re.compile(rf"(?<![a-z0-9]){_ID}(?![a-z0-9])")


class Exclusions:
    """The entries of all exclusion lists. A look-up takes constant time, and records which entries matched."""

    def __init__(self, lists: Sequence[Path]) -> None:
        self._pages: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)  # key -> (entry, page)
        self._entries: list[tuple[Path, range]] = []
        self._has_absolute = False
        count = 0
        for path in lists:
            lines = _lines(path)
            self._entries.append((path, range(count, count + len(lines))))
            for entry, line in enumerate(lines, count):
                for key, page in _entry_keys(line):
                    self._pages[key].append((entry, page))
                    self._has_absolute |= key.startswith("/")
            count += len(lines)
        self._matched = bytearray(count)

    def of(self, file: Path) -> list[int]:
        """Return the numbers of the pages to leave out of a file, given by its absolute path, or `[WHOLE_FILE]`."""
        if not self._pages:
            return []
        keys = [*_file_keys(file), *([os.path.realpath(file)] if self._has_absolute else [])]
        pages = set()
        for key in keys:
            for entry, page in self._pages.get(key, ()):
                self._matched[entry] = True
                pages.add(page)
        return [WHOLE_FILE] if WHOLE_FILE in pages else sorted(pages)

    def report(self) -> None:
        for path, entries in self._entries:
            if matched := sum(self._matched[entries.start : entries.stop]):
                log.info("%s: %d of %d entries matched", path, matched, len(entries))
            else:
                log.warning("%s: none of its %d entries matched a file, so it leaves nothing out", path, len(entries))


def _lines(path: Path) -> list[str]:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(path, f"the list of pages to leave out cannot be read: {error.strerror}") from error
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):  # what PowerShell's `>` writes
        text = content.decode("utf-16", "replace")
    else:
        text = content.decode("utf-8-sig", "surrogateescape")
    if "\0" in text or text.startswith("%PDF-"):
        raise InputError(path, "is not a text file; --exclude takes a list with a path, name or stem on each line")
    return [line.strip() for line in text.splitlines() if line.strip()]


def _entry_keys(line: str) -> Iterator[tuple[str, int]]:
    line = line.replace("\\", "/")
    if labelled := _LABELLED.fullmatch(line):
        line = labelled[1]
    if page := _PAGE.fullmatch(line):
        yield _normalise(page[1]), int(page[2])
    # The whole line is a key even if it ends in a page number, since "invoice #2" may be a stem.
    yield _normalise(line), WHOLE_FILE
    if cdip := _CDIP_PATH.search(line):
        # The list does not say which page was taken, so the whole document is left out.
        yield f"\0id {cdip[1]}", WHOLE_FILE
        yield f"\0stem {cdip[2]}", WHOLE_FILE


def _normalise(entry: str) -> str:
    entry = os.path.normpath(entry)
    return os.path.realpath(entry) if entry.startswith(("/", "../")) else entry


def _file_keys(file: Path) -> Iterator[str]:
    """Yield the keys that match the file: each tail of its path, with and without the suffix, and its CDIP ids."""
    path = file.as_posix()
    bare = path.removesuffix(file.suffix)
    for start in (0, *(slash.end() for slash in re.finditer("/", path))):
        yield path[start:]
        yield bare[start:]
    ids = _CDIP_ID.findall(path)
    # A stem may recur from one document to another, so it counts only in a copy that has lost the ids.
    yield from [f"\0id {found}" for found in ids] or [f"\0stem {file.stem}"]
