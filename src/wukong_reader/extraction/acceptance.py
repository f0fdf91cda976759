"""The thresholds at which values are accepted, and the evidence for them.

The fields have one threshold, and each table has another, so that no part's mistakes hide among another's values.
Documents of a sender that the model does not know have thresholds of their own, from a test that counts senders.
"""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wukong_reader.documents.fingerprints import fingerprint
from wukong_reader.extraction.risk_control import CONFIDENCE, Certificate, certify
from wukong_reader.extraction.senders import Signatures
from wukong_reader.metrics.fields import judge
from wukong_reader.page import ITEMS, Document
from wukong_reader.settings import Schema

log = logging.getLogger(__name__)

FIELDS = "values"
CELLS = "cells"
MIN_CONFIDENCE = 0.5  # A value that is no more likely right than wrong is never accepted, whatever the others earn.
MAX_ADVISED = 10  # Nobody is advised to label over this many times the documents that they have.
Pairs = Sequence[tuple[Document, Document]]  # Each is (gold, predicted).
ROWS_COUNTED = 5  # A table with more rows counts as one with this many, so that it cannot outweigh the rest.


def cells_of(table: str) -> str:
    """Return the name under which a table's certificate is stored and printed."""
    return CELLS if table == ITEMS else f"{table}.{CELLS}"


@dataclass(frozen=True)
class Outcomes:
    """N predictions for labelled documents that the model had not learned from. Each array is [N]."""

    document: np.ndarray  # its fingerprint
    part: np.ndarray  # 0 for a field, and from 1 for the schema's tables
    confidence: np.ndarray
    right: np.ndarray
    sender: np.ndarray  # 0 in the test of all documents, and in that of new senders a number for each

    @classmethod
    def of(cls, pairs: Pairs, schema: Schema, senders: Sequence[int] | None = None) -> "Outcomes":
        """With each pair's `senders`, these are for the test of new senders.

        Copies of one document count once, and a document that was `selected` for its difficulty does not count.
        """
        tested = {fingerprint(gold): index for index, (gold, _) in enumerate(pairs) if not gold.selected}
        sender_keys: dict[int, int] = {}
        rows = []
        for key, index in tested.items():
            # A sender goes by the fingerprint of one of its documents, so that two sets' senders stay apart.
            sender = 0 if senders is None else sender_keys.setdefault(senders[index], key)
            judged = judge(*pairs[index], schema)
            parts = [judged.fields, *(judged.tables.get(table.name, ()) for table in schema.tables)]
            for part, judgements in enumerate(parts):
                rows += [(key, part, one.found.confidence or 0, one.right, sender) for one in judgements]
        types = (np.uint64, int, float, bool, np.uint64)
        return cls(*(np.array([row[column] for row in rows], type) for column, type in enumerate(types)))

    def of_documents(self, fingerprints: np.ndarray) -> "Outcomes":
        return self._where(np.isin(self.document, fingerprints))

    def _where(self, kept: np.ndarray) -> "Outcomes":
        return Outcomes(*(values[kept] for values in vars(self).values()))

    def __add__(self, other: "Outcomes") -> "Outcomes":
        return Outcomes(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))

    def certificates(self, schema: Schema, precision: float, of_new_senders: bool = False) -> dict[str, Certificate]:
        """A sender's documents go wrong together, so in the test of new senders each sender counts as one document."""
        tested = self._where((self.sender != 0) == of_new_senders)
        units = tested.sender if of_new_senders else tested.document
        sizes = {FIELDS: len(schema.fields)}
        sizes |= {cells_of(table.name): ROWS_COUNTED * len(table.columns) for table in schema.tables}
        parts = enumerate(sizes.items())
        return {name: tested._certify(units, part, precision, size) for part, (name, size) in parts if size}

    def _certify(self, units: np.ndarray, part: int, precision: float, size: int) -> Certificate:
        eligible = np.flatnonzero((self.part == part) & (self.confidence > MIN_CONFIDENCE))
        eligible = eligible[np.argsort(units[eligible], kind="stable")]
        starts = np.unique(units[eligible], return_index=True)[1]
        by_unit = [(self.confidence[rows], self.right[rows]) for rows in np.split(eligible, starts)[1:]]
        found = certify(by_unit, precision, size)
        share = found.share * len(eligible) / max(int((self.part == part).sum()), 1)
        return replace(found, share=share, documents=len(np.unique(units)))


@dataclass(frozen=True)
class Acceptance:
    """`trained_on` has the training documents' fingerprints, and `cross_fitted` their outcomes from the other folds.

    A sender is known if the model has `learned` from one of its documents, or if `calibrate` has `tested` one. With
    neither, nothing tells one sender from another.
    """

    certificates: Mapping[str, Certificate]
    trained_on: np.ndarray
    cross_fitted: Outcomes
    for_new_senders: Mapping[str, Certificate] = field(default_factory=dict)
    learned: Signatures | None = None
    tested: Signatures | None = None

    @property
    def precision(self) -> float:
        return next(iter(self.certificates.values())).precision

    def is_new_sender(self, document: Document) -> bool:
        known = [signatures for signatures in (self.learned, self.tested) if signatures]
        return bool(known) and not any(signatures.knows(document) for signatures in known)

    def report(self) -> None:
        """Log what each threshold accepts, or what it would take to accept anything."""
        goal = f"a precision of {self.precision:g}"
        for part, tested in self.certificates.items():
            what = described(part)
            if tested.threshold is None:
                shown = f"{tested.documents} documents do not show {goal}"
                log.warning("no %s will be accepted, as %s. %s", what, shown, _remedy(tested))
                continue
            shown = f"{tested.documents} documents show {goal}, with a confidence of {CONFIDENCE:g}"
            log.info("about %.0f%% of the %s will be accepted: %s", 100 * tested.share, what, shown)
            new = self.for_new_senders.get(part)
            if new and new.threshold is not None:
                log.info("  of new senders' %s, about %.0f%%: %d senders show it", what, 100 * new.share, new.documents)
            elif new:
                tried = f"{new.documents} senders do not show it" if new.documents else "no sender could be held out"
                log.info("  of new senders' %s, none: %s", what, tried)


def described(part: str) -> str:
    named = {FIELDS: "values", CELLS: "line items' cells"}
    return named.get(part, f"cells of {part.removesuffix(f'.{CELLS}')}")


def _remedy(tested: Certificate) -> str:
    if tested.more_documents is None or tested.more_documents > MAX_ADVISED * max(tested.documents, 100):
        return "The model is wrong too often: check the labels, or give `wukong calibrate` a lower --precision"
    return f"Label about {tested.more_documents} more, and train again"
