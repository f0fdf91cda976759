"""Judging which of a folder's files that cannot be read might be a document that is missed."""

import logging
import re
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path

from wukong_reader.documents.ocr.formats import is_ocr_file
from wukong_reader.documents.sidecars import split_name
from wukong_reader.system.outputs import ownership

log = logging.getLogger(__name__)

_SYSTEM_FILE = re.compile(r"(eh)?thumbs\.db|desktop\.ini|icon\r|~\$.*|.*:zone\.identifier", re.IGNORECASE)
_LABEL_TABLE = re.compile(r"(values|items)\.(csv|xlsx)", re.IGNORECASE)
_WORKING_FILE = re.compile(r"(readme|licen[cs]e)(\.md|\.txt)?|.*\.(log|out|jsonl|ya?ml)", re.IGNORECASE)
_TABLE_SUFFIXES = (".csv", ".xlsx")
# We write none of these into a model, a corpus or a store, so there too they are the user's.
_DOCUMENT_SUFFIX = re.compile(
    r"\.(eml|msg|mbox|zip|7z|rar|tar|t?gz|docx?|xlsx?|pptx?|od[tsp]|rtf|xps|ofd|xml|html?|p7m)"
)
_OUTPUTS = (
    ownership.LINES,
    ownership.JOURNAL,
    ownership.REPORT,
    ownership.PREDICTIONS,
    ownership.QUEUE_TASKS,
    ownership.QUEUE_CONFIGURATION,
    ownership.TABLE,
)
_OUTPUT = re.compile(b"|".join(b"(?:%s)" % signature.pattern for signature in _OUTPUTS), re.DOTALL)
_MARKS_OF_OWN_FOLDER = (
    "model.json",
    "checkpoint.safetensors",
    "store.sqlite",
    "wukong-packing.json",
    "wukong-corpus.json",
)


def is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX"))


def is_system_file(name: str) -> bool:
    return bool(_SYSTEM_FILE.fullmatch(name))


def is_own_folder(names: Collection[str]) -> bool:
    """Return whether a folder with these files holds a model, a run, a store or a corpus."""
    return any(name in names for name in _MARKS_OF_OWN_FOLDER)


def has_labels(names: Collection[str]) -> bool:
    return any(f"values{suffix}" in names for suffix in _TABLE_SUFFIXES)


def may_be_document(path: Path, *, is_sidecar: bool, beside_labels: bool, in_own_folder: bool) -> bool:
    """Return whether passing over the file may lose a document, so that it must be tried.

    What surely belongs to a document, to us or to the system is passed over in silence. What most likely does is named
    in a warning. `is_sidecar` says that the file has a document's name and the suffix of an OCR file.
    """
    suffix = split_name(path.name)[1]
    if is_system_file(path.name) or _LABEL_TABLE.fullmatch(path.name):
        return False
    if (is_sidecar and suffix != ".xml") or (in_own_folder and not _DOCUMENT_SUFFIX.fullmatch(suffix)):
        return False
    if is_ocr_file(path) or _is_output(path, suffix):
        return False
    if is_sidecar or _WORKING_FILE.fullmatch(path.name) or (beside_labels and suffix in _TABLE_SUFFIXES):
        log.warning("%s: passed over, since it is no image, PDF or OCR file", path)
        return False
    if path.exists() and not path.is_file():  # Opening a pipe would wait for ever.
        log.warning("%s: passed over, since it is no regular file", path)
        return False
    return True


def _is_output(path: Path, suffix: str) -> bool:
    try:
        if not path.is_file():
            return False
        if suffix == ".xlsx":
            with zipfile.ZipFile(path) as workbook, workbook.open("xl/sharedStrings.xml") as strings:
                return bool(ownership.WORKBOOK_STRINGS.search(strings.read(ownership.HEAD_BYTES)))
        # The shell makes an empty file before it runs a command whose output goes there.
        return ownership.is_ours(path, _OUTPUT) or (suffix in (".json", ".jsonl", ".txt") and not path.stat().st_size)
    except (OSError, KeyError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
        return False
