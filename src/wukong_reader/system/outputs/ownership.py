"""Telling the files that we wrote from the user's. Ours may be replaced, and are not taken for data.

A file is recognised by how it starts, so the outputs of every release count, wherever they have been copied.
"""

import re
from collections.abc import Collection
from pathlib import Path

from wukong_reader.errors import InputError

Signature = re.Pattern[bytes]
HEAD_BYTES = 2**13

_STRING = rb'"(?:[^"\\]|\\.)*"'
REPORT = re.compile(
    rb'\s*<!DOCTYPE html>\s*<html lang="en">\s*<head>.*?content="default-src \'none\'; img-src data:;.*?--ink: #1c2330',
    re.DOTALL,
)
RESULTS = re.compile(rb'\{"schema": \d+, "file": ' + _STRING + rb', "(?:verdict|error)": ')
PAGES = re.compile(rb'\{"schema": \d+, "file": ' + _STRING + rb', "pages": ')
LINES = re.compile(RESULTS.pattern + b"|" + PAGES.pattern)
JOURNAL = re.compile(rb'\{"resumes": "wukong", ')
COCO = re.compile(rb'\{"info": \{"description": "Wukong-Reader"\}')
# Besides those two, `evaluate` writes COCO's results and DocVQA's submission, which have no room for our name.
_COCO_RESULTS = rb'\[\{"image_id": [^,]+, "category_id": \d+, "bbox": [^]]+\], "score": '
_SUBMISSION = rb'\[\{"questionId": [^,]+, "answer": '
PREDICTIONS = re.compile(b"|".join((RESULTS.pattern, COCO.pattern, _COCO_RESULTS, _SUBMISSION, rb"\[\]\Z")))
QUEUE_TASKS = re.compile(rb'\[(?:\]\Z|\s*\{\s*"data": \{\s*"image": "/data/local-files/\?d=images/[0-9a-f]{16}\.png")')
QUEUE_CONFIGURATION = re.compile(rb'<View>\s*<Header value="\$about" size="6"/>')
# Every sheet of `read --table` has this heading, which stays when the table is corrected and saved again.
TABLE = re.compile(rb'[^\n]*[,;\t]"?_*to_check\b')
WORKBOOK_STRINGS = re.compile(rb"<t>_*to_check\b")
STEP_LOG = re.compile(rb'\Z|\{"step": \d+, "epoch": ')
_DESCRIPTION = re.compile(rb'\W*"format_version": ?\d+,\s*"task": ')
_CHECKPOINT = re.compile(rb'.{8}\{"__metadata__":\{"run":', re.DOTALL)
_STORE = re.compile(rb"SQLite format 3\0.{52}WKRS", re.DOTALL)  # The last part is its application id.
_PLOT = re.compile(rb"\x89PNG.{,64}tEXtSoftware\0Matplotlib", re.DOTALL)

_MODEL_MARKS = {"model.json": _DESCRIPTION, "log.jsonl": STEP_LOG, "checkpoint.safetensors": _CHECKPOINT}
_QUEUED_PAGE = re.compile(r"[0-9a-f]{16}\.(png|tsv)")


def is_ours(path: Path, signature: Signature) -> bool:
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            return False
        with path.open("rb") as file:
            return bool(signature.match(file.read(HEAD_BYTES)))
    except OSError:
        return False


def check_replaceable(path: Path, signature: Signature) -> None:
    """Refuse to replace a file that is not of the given kind. An empty one, as from `mktemp`, holds nothing to lose."""
    if path.exists() and not (path.is_file() and (not path.stat().st_size or is_ours(path, signature))):
        raise foreign_file(path)


def foreign_file(path: Path) -> InputError:
    return InputError(path, "would be replaced, but this command did not write it; move it, or write elsewhere")


def holds_model(folder: Path) -> bool:
    """Return whether the folder holds a model, an export or an unfinished run."""
    return any(is_ours(folder / name, signature) for name, signature in _MODEL_MARKS.items())


def own_files(folder: Path, names: Collection[str], is_named: bool) -> set[str]:
    """Return what looks like documents in a folder, but is a model's plots, a store's copies or a queue's pages.

    Someone who has named the queue's folder of pages itself does want them.
    """
    if not is_named and folder.name == "images" and is_ours(folder.parent / "config.xml", QUEUE_CONFIGURATION):
        return set(filter(_QUEUED_PAGE.fullmatch, names))
    if "files" in names and is_ours(folder / "store.sqlite", _STORE):
        return {"files"}
    if any(name in names for name in _MODEL_MARKS) and holds_model(folder):
        return {name for name in names if name == "losses.png" or is_ours(folder / name, _PLOT)}
    return set()
