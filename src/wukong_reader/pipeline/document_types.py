"""What a model tells of its type of document: whether a page is of it, and where in one it belongs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.senders import signature
from wukong_reader.ood import Evidence
from wukong_reader.ood.page_features import page_evidence
from wukong_reader.ood.threshold import page_threshold
from wukong_reader.page import Document, Page
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.pipeline.titles import INVOICE_NUMBER, INVOICES, RECEIPTS, Kind

# A page keeps its type a little past the gate's usual threshold, since values to check are of more use than none.
KEEP = 0.98
MIN_PAGES = 5  # The bank needs this many first pages, and as many later ones, to tell them apart.
VOCABULARY_MARGIN = 0.85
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
    def is_for_invoices(self) -> bool:
        """Whether its name, or that of a field for the number, says so."""
        labels = self.pipeline.model.objective.labels
        return bool(INVOICES.search(self.name or "")) or any(map(INVOICE_NUMBER.search, labels))

    def suits(self, kind: Kind) -> bool:
        """Bills differ so much that the gate of a model for them lets nearly any page pass. So its name must decide."""
        if self.is_for_invoices:
            return kind is not Kind.OTHER
        return kind in (Kind.RECEIPT, Kind.UNTITLED) or not RECEIPTS.search(self.name or "")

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
        document = self._alone(page)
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

    def knows_sender(self, first_page: Page) -> bool:
        acceptance = self.pipeline.acceptance
        return bool(acceptance and acceptance.learned and not acceptance.is_new_sender(self._alone(first_page)))

    def knows_words(self, first_page: Page) -> bool:
        """Return whether the training documents have about as many of the page's words as they have of each other's.

        The gate's features are hashed into few buckets, in which any long text comes near any other.
        """
        if self._vocabulary is None:
            return True
        terms, least_share = self._vocabulary
        wanted = signature(self._alone(first_page))
        return bool(np.isin(wanted, terms, assume_unique=True).sum() >= least_share * len(wanted))

    def _alone(self, page: Page) -> Document:
        return self.pipeline.prepare(Document(file="", pages=[replace(page, number=1)]))

    @cached_property
    def _vocabulary(self) -> tuple[np.ndarray, float] | None:
        """The terms of the first pages in training, and the share of a page's own that must be among them."""
        learned = self.pipeline.acceptance.learned if self.pipeline.acceptance else None
        if learned is None or np.count_nonzero(learned.sizes) < MIN_PAGES:
            return None
        terms, places, counts = np.unique(learned.hashes, return_inverse=True, return_counts=True)
        by_document = np.split(counts[places] > 1, np.cumsum(learned.sizes)[:-1])
        shares = np.array([in_others.mean() for in_others in by_document if len(in_others)])
        return terms, VOCABULARY_MARGIN * page_threshold(shares, KEEP, 1)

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
