"""The features that a model gives for pages, entities or regions, with where each came from."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from wukong_reader.datasets.skipped import Skipped
from wukong_reader.documents.fingerprints import fingerprint, name_fingerprint, short_name
from wukong_reader.networks.engine.predictor import Prediction, Predictor
from wukong_reader.networks.engine.shared_reading import Read, read_shared
from wukong_reader.ood import Evidence
from wukong_reader.ood.bank import FeatureSet, Origin
from wukong_reader.page import Document, Entity, Region
from wukong_reader.page.geometry import area, iou, overlap
from wukong_reader.results import Result

log = logging.getLogger(__name__)


class Extracted(NamedTuple):
    """The `rows` of the pages that could be read. For each document, a (gold, result) pair without its pages."""

    rows: FeatureSet
    pairs: list[tuple[Document, Result]]
    fingerprints: list[int]


def extract_features(
    model: Predictor, documents: Sequence[Document], skipped: Skipped, title: str, known: Collection[int] = ()
) -> Extracted:
    """Read the documents, except those whose fingerprints are `known`. The ranks share the work.

    A task that reads on demand gives empty results here, since they would cost more than the features.
    """
    decoder = model.decoder

    def show(document: Document) -> Document | None:
        is_known = known and (name_fingerprint(document.file) in known or fingerprint(document) in known)
        return None if is_known else Document(file=document.file, pages=document.pages)

    def extract(outcome: Read) -> _Found:
        _, document, bare, read = outcome
        undecoded = Prediction(Result(file=document.file, pages=()), read.evidence)
        prediction, name = undecoded if decoder.reads_on_demand else model.decode(bare, read), short_name(document.file)
        if decoder.judged == "pages":
            origins = [Origin(name, it, document.label.name if document.label else None) for it in read.evidence]
        else:
            found, gold = (getattr(it, decoder.judged) for it in (prediction.confident, document))
            origins = [Origin(name, item.page, _gold_label(item, gold)) for item in found]
        pair = replace(document, pages=()), replace(prediction.result, pages=())
        return _Found(origins, list(read.evidence.values()), len(document.pages), pair, fingerprint(document))

    found = list(read_shared(model, documents, skipped, title, extract, show).values())
    rows = [evidence for it in found for evidence in it.evidence]
    if len(found) < len(documents):
        log.info("%s: left out %d document(s), as damaged or in the training data", title, len(documents) - len(found))
    if unread := sum(it.pages for it in found) - len(rows):
        log.info("%s: left out %d page(s) that the model cannot read, which always go to review", title, unread)
    features = FeatureSet([origin for it in found for origin in it.origins], Evidence.joined(rows))
    return Extracted(features, [it.pair for it in found], [it.fingerprint for it in found])


class _Found(NamedTuple):
    origins: list[Origin]
    evidence: list[Evidence]
    pages: int
    pair: tuple[Document, Result]
    fingerprint: int


def _gold_label(found: Entity | Region, gold: Sequence[Entity | Region]) -> str | None:
    """Return the label of the gold item that fits it best, among those that cover half of it or more."""
    under = [it for it in gold if it.page == found.page and 2 * overlap(it.box, found.box) >= area(found.box)]
    return max(under, key=lambda it: iou(it.box, found.box)).label if under else None
