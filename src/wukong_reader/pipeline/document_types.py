"""What a model's gate tells of its type of document: whether a page is of it, and where in one it belongs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wukong_reader.ood import Evidence
from wukong_reader.ood.page_features import page_evidence
from wukong_reader.ood.threshold import page_threshold
from wukong_reader.page import Document, Page
from wukong_reader.pipeline.stages import Pipeline

# A page keeps its type a little past the gate's usual threshold, since values to check are of more use than none.
KEEP = 0.98
MIN_PAGES = 5  # The bank needs this many first pages, and as many later ones, to tell them apart.
RIDGE = 0.3


class Likeness(NamedTuple):
    """`similarity` is the cosine to the nearest training page. It is None if it cannot be compared between models."""

    p_value: float
    similarity: float | None


class Place(NamedTuple):
    """How much a page looks like the first and the last ones in training, each from -1 to 1."""

    first: float = 0
    last: float = 0


@dataclass(frozen=True)
class DocumentType:
    """`name` is None for a model that is given alone. `gate_features` is that of the model's description."""

    name: str | None
    pipeline: Pipeline
    gate_features: str = "network"

    @property
    def takes_any_bill(self) -> bool:
        """Whether the model has learned from no real page, so that it has none to compare others with."""
        return self.gate_features == "amounts"

    @property
    def goes_by_words(self) -> bool:
        """Whether its gate judges a page without a network, and so at next to no cost."""
        return self.gate_features == "words" and self.pipeline.gate is not None

    @cached_property
    def e_invoice_fields(self) -> int:
        """How many of its fields the XML of an e-invoice fills."""
        from wukong_reader.extraction.e_invoices.columns import field_columns  # Other models start sooner without it.
        from wukong_reader.pipeline.fields_model import FieldsModel

        model = self.pipeline.model
        columns = field_columns(model.extractor) if isinstance(model, FieldsModel) else []
        return sum(not column.is_loose for column in columns)

    def evidence(self, page: Page) -> Evidence | None:
        """Describe a page to the gate, as if it were the first."""
        document = self.pipeline.prepare(Document(file="", pages=[replace(page, number=1)]))
        if self.goes_by_words:
            return page_evidence(document.pages[0]) if page.words else None
        return self.pipeline.model.read_pages(document).evidence.get(1)

    def likeness(self, evidence: Evidence | None) -> Likeness | None:
        """Return None if the page is not of this type."""
        gate = self.pipeline.gate
        if gate is None or evidence is None or not len(evidence):
            return None
        score = float(np.median(gate.fitted.score(evidence)))
        if not score >= page_threshold(gate.held_out, max(gate.keep, KEEP), 1):
            return None
        similarity = gate.bank.nearest(evidence.features[0])[0].similarity if self.goes_by_words else None
        return Likeness(float(np.mean(gate.held_out <= score)), similarity)

    def place_in_document(self, evidence: Evidence) -> Place:
        weights, biases = self._place_model
        return Place(*np.clip(_without_number(evidence)[0] @ weights + biases, -1, 1).tolist())

    @cached_property
    def _place_model(self) -> tuple[np.ndarray, np.ndarray]:
        """Fit a ridge regression on the gate's bank, which knows the file and the number of each of its pages."""
        assert self.pipeline.gate
        pages = self.pipeline.gate.bank.pages
        features = _without_number(pages.evidence)
        is_first = [origin.page == 1 for origin in pages.origins]
        is_last = [*is_first[1:], True]
        targets = np.where(np.transpose([is_first, is_last]), 1.0, -1.0)
        if min(is_first.count(True), is_first.count(False)) < MIN_PAGES:
            return np.zeros((features.shape[1], 2)), targets.mean(0).clip(0) / 2
        mean = features.mean(0)
        centred = features - mean
        weights = np.linalg.solve(centred.T @ centred + RIDGE * np.eye(len(mean)), centred.T @ targets)
        return weights, targets.mean(0) - mean @ weights


def _without_number(evidence: Evidence) -> np.ndarray:
    """The last feature says whether the page is a file's first, which in a batch tells nothing."""
    return evidence.features[:, :-1].astype(np.float64)
