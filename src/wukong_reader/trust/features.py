"""The features that a model gives for pages, entities or regions, with where each came from."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

import numpy as np

from wukong_reader.engine.reading import Prediction, ReadingModel
from wukong_reader.geometry import area, iou, overlap
from wukong_reader.ood import Evidence
from wukong_reader.page import Document, Entity, Region
from wukong_reader.progress import tracked
from wukong_reader.results import Result

log = logging.getLogger(__name__)

_NAME_PARTS = 3  # This keeps the split, class and file. A model's later users need not see the folders above.


class Origin(NamedTuple):
    file: str
    page: int
    label: str | None


@dataclass(frozen=True)
class FeatureSet:
    """An origin and a row of evidence for each page, or for each entity or region where a gate judges those."""

    origins: Sequence[Origin]
    evidence: Evidence

    def where(self, wanted: Callable[[Origin], bool]) -> "FeatureSet":
        return self.at([row for row, origin in enumerate(self.origins) if wanted(origin)])

    def at(self, rows: Sequence[int]) -> "FeatureSet":
        return FeatureSet([self.origins[row] for row in rows], self.evidence[np.array(rows, int)])


def extract_features(model: ReadingModel, documents: Sequence[Document], title: str) -> tuple[FeatureSet, list[Result]]:
    """Return the features of the pages that the model can read, and its result for each document.

    A task that reads on demand gives no results here, since they would cost more than the features.
    """
    origins: list[Origin] = []
    rows: list[Evidence] = []
    results, decoder = [], model.decoder
    for document in tracked(documents, title):
        bare = Document(file=document.file, pages=document.pages)
        undecoded = Result(file=document.file, pages=document.pages)
        prediction = (
            Prediction(undecoded, model.read_pages(bare).evidence) if decoder.reads_on_demand else model.predict(bare)
        )
        by_page = prediction.evidence
        name = "/".join(part for part in PurePath(document.file).parts[-_NAME_PARTS:] if part != "/")
        if decoder.judged == "pages":
            origins += [Origin(name, number, document.label.name if document.label else None) for number in by_page]
        else:
            found, gold = (getattr(it, decoder.judged) for it in (prediction.confident, document))
            origins += [Origin(name, item.page, _gold_label(item, gold)) for item in found]
        rows += by_page.values()
        results.append(prediction.result)
    if unread := sum(len(document.pages) for document in documents) - len(rows):
        log.info("%s: left out %d page(s) that the model cannot read, which always go to review", title, unread)
    return FeatureSet(origins, Evidence.joined(rows)), results


def _gold_label(found: Entity | Region, gold: Sequence[Entity | Region]) -> str | None:
    """Return the label of the gold item that fits it best, among those that cover half of it or more."""
    under = [it for it in gold if it.page == found.page and 2 * overlap(it.box, found.box) >= area(found.box)]
    return max(under, key=lambda it: iou(it.box, found.box)).label if under else None


def fingerprint(document: Document) -> int:
    """Hash a document's words, so that a copy under another name is known. One with no words goes by its name."""
    words = [(word.text, *map(round, word.box)) for page in document.pages for word in page.words]
    digest = hashlib.sha256(repr(words or PurePath(document.file).name).encode())
    return int.from_bytes(digest.digest()[:8], "little")
