"""Pages as a model sees them."""

import hashlib
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from wukong_reader.ood import Evidence
from wukong_reader.page import Document
from wukong_reader.progress import tracked
from wukong_reader.results import Result

if TYPE_CHECKING:
    from wukong_reader.engine.model import Model

log = logging.getLogger(__name__)

_NAME_PARTS = 3  # enough for split, class and file. The folders above them are no business of a model's later users


class Origin(NamedTuple):
    file: str
    page: int
    label: str | None


@dataclass(frozen=True)
class Observed:
    """An origin and a row of evidence for each page."""

    origins: Sequence[Origin]
    evidence: Evidence


def evidence_of(summaries: Iterable[Mapping[str, np.ndarray]]) -> Evidence:
    pages = list(summaries)
    if not pages:
        return Evidence(np.zeros((0, 1), np.float32))
    logits = np.array([page["class_logits"] for page in pages]) if "class_logits" in pages[0] else None
    return Evidence(np.array([page["features"] for page in pages]), logits)


def observe(model: "Model", documents: Sequence[Document], title: str) -> tuple[Observed, list[Result]]:
    """The pages that the model can read, and its result for each document."""
    origins: list[Origin] = []
    summaries: list[Mapping[str, np.ndarray]] = []
    results = []
    for document in tracked(documents, title):
        result, by_page = model.read(Document(file=document.file, pages=document.pages))
        name = "/".join(part for part in PurePath(document.file).parts[-_NAME_PARTS:] if part != "/")
        origins += [Origin(name, number, document.label.name if document.label else None) for number in by_page]
        summaries += by_page.values()
        results.append(result)
    if unread := sum(len(document.pages) for document in documents) - len(origins):
        log.info("%s: left out %d page(s) that the model cannot read, which always go to review", title, unread)
    return Observed(origins, evidence_of(summaries)), results


def fingerprint(document: Document) -> int:
    """The same for a copy under another name. A document with no words goes by its name."""
    words = [(word.text, *map(round, word.box)) for page in document.pages for word in page.words]
    digest = hashlib.sha256(repr(words or PurePath(document.file).name).encode())
    return int.from_bytes(digest.digest()[:8], "little")
