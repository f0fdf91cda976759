"""Telling whether two runs, or two workers, have the same model."""

import hashlib

from wukong_reader.engine.folder import ACCEPTANCE, DESCRIPTION, GATE, ModelFolder


def model_digest(folder: ModelFolder) -> str:
    """The description holds the checksums of the weights, but `calibrate` adds its files without changing it."""
    digest = hashlib.sha256()
    for path in (folder.path / name for name in (DESCRIPTION, GATE, ACCEPTANCE)):
        if path.exists():
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()
