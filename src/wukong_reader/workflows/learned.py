"""Knowing which documents a model has learned from, since those can test nothing."""

from collections.abc import Set
from contextlib import suppress

from wukong_reader.documents.fingerprints import fingerprint, name_fingerprint
from wukong_reader.errors import ModelError
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.page import Document
from wukong_reader.pipeline.acceptance_file import load_acceptance
from wukong_reader.pipeline.gate_file import load_gate


def learned_fingerprints(folder: ModelFolder) -> set[int]:
    """Return what the model's own files still tell. Whoever reads with them reports any that is damaged."""
    with suppress(ModelError):
        if acceptance := load_acceptance(folder):
            return set(acceptance.trained_on.tolist())
    with suppress(ModelError):
        gate = load_gate(folder) if folder.description.labels and folder.description.training else None
        # A bank with folds may be of the documents that `calibrate` was given.
        if gate and gate.bank.folds is None:
            return gate.bank.known
    return set()


def is_learned(document: Document, learned: Set[int]) -> bool:
    """A document with no words has only its file's name for a fingerprint, which another file may share."""
    has_words = any(page.words for page in document.pages)
    return name_fingerprint(document.file) in learned or (has_words and fingerprint(document) in learned)
