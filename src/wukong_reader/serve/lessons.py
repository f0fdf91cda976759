"""Finding the checked documents that a new one should be read by."""

import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.senders import MIN_LIKENESS, Signatures, signature
from wukong_reader.page import Document
from wukong_reader.store.documents import Store
from wukong_reader.store.learning import Signed
from wukong_reader.store.rows import NoSuchDocumentError

MAX_TEACHERS = 5000
LESSONS_A_DOCUMENT = 3
MAX_PAGES = 30  # Laying longer documents over each other would take seconds.


class Checked(NamedTuple):
    """A finished document with its values. The model misread the fields and tables in `mended`."""

    id: int
    document: Document
    mended: Collection[str]


class Teachers(NamedTuple):
    documents: Sequence[Signed]
    signatures: Signatures

    def like(self, signature: bytes) -> list[Signed]:
        """Return the likest first. Of equals the latest is first, since a sender's habits may change."""
        likenesses = self.signatures.likenesses_to(hashes_of(signature))
        likest = np.argsort(-likenesses, kind="stable")[:LESSONS_A_DOCUMENT].tolist()
        return [self.documents[index] for index in likest if likenesses[index] >= MIN_LIKENESS]


class Lessons:
    """Nothing of a lesson is stored but the checked document itself, so it changes and goes with that."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._teachers: Teachers | None = None
        self._lock = threading.Lock()

    def note_change(self) -> None:
        """Call this after a document has been finished, changed again or deleted."""
        with self._lock:
            self._teachers = None

    def teachers(self) -> Teachers:
        with self._lock:
            if self._teachers is None:
                documents = self.with_signatures(self._store.learning.teachers(MAX_TEACHERS))
                self._teachers = Teachers(documents, joined(documents))
            return self._teachers

    def with_signatures(self, documents: Sequence[Signed]) -> list[Signed]:
        """Those that an earlier release has read get theirs here."""
        signed = []
        for document in documents:
            with suppress(NoSuchDocumentError):
                signed.append(document if document.signature is not None else self._signed(document))
        return signed

    def checked(self, teachers: Sequence[Signed]) -> list[Checked]:
        found = []
        for teacher in teachers:
            with suppress(NoSuchDocumentError):
                summary, review, _ = self._store.fetch(teacher.id, with_pages=True)
                if review and review.correction.done and summary.pages <= MAX_PAGES:
                    current = review.current
                    document = Document(file="", pages=current.pages, fields=current.fields, tables=current.tables)
                    found.append(Checked(teacher.id, document, review.misread))
        return found

    def _signed(self, document: Signed) -> Signed:
        review = self._store.fetch(document.id, with_pages=True).review
        assert review
        signed = signature_bytes(review.result)
        self._store.learning.sign(document.id, signed, "")
        return document._replace(signature=signed)


def signature_bytes(document: Document) -> bytes:
    return signature(document).astype("<u4").tobytes()


def hashes_of(signature: bytes | None) -> np.ndarray:
    return np.frombuffer(signature or b"", "<u4")


def joined(documents: Sequence[Signed]) -> Signatures:
    return Signatures.joined([hashes_of(document.signature) for document in documents])


def lessons_key(teachers: Sequence[Signed]) -> str:
    """It changes whenever a document would be read by other lessons."""
    return " ".join(f"{teacher.id}:{teacher.revision}" for teacher in teachers)
