"""Preparing the output folder: locking it, and deciding what in it may be kept and what removed."""

import fcntl
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wukong_reader.corpus.manifest import (
    DATA,
    DATABASE,
    FAILURES,
    INDEX,
    JOB,
    MANIFEST,
    OFFSETS,
    RECEIPT,
    SHARD_FILE,
    Job,
    Receipt,
    shard_name,
)
from wukong_reader.errors import ModelError, SettingsError

_HALF_WRITTEN = re.compile(r"\.[0-9a-f]{32}\.tmp")  # what a kill leaves of an atomic write


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Create the folder and keep other runs out of it. The lock is released with the process, however that ends."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(out, os.O_RDONLY)
    except OSError as error:
        raise ModelError(f"{out}: cannot be used as a folder: {error.strerror}") from error
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ModelError(f"{out}: another `wukong pack` is writing to it") from None
        except OSError:
            pass  # Some network file systems cannot lock a folder.
        yield
    finally:
        os.close(descriptor)


def prepare_folder(out: Path, job: Job, overwrite: bool) -> None:
    """Make `out` this job's folder. Another job's files are removed with `overwrite`, and are an error without it."""
    if conflict := _find_conflict(out, job):
        if not overwrite:
            raise SettingsError(f"{out}: {conflict}; choose another --out, or add --overwrite")
        # The order matters: a kill on the way then leaves an unfinished corpus of the old job.
        (out / MANIFEST).unlink(missing_ok=True)
        _remove(out, SHARD_FILE)
        for name in (FAILURES, INDEX, JOB):
            (out / name).unlink(missing_ok=True)
    _remove(out, _HALF_WRITTEN)
    if not (out / JOB).exists():
        job.save(out / JOB)


def finished_receipt(out: Path, number: int) -> Receipt | None:
    """Return the shard's receipt, or None if the shard is missing or damaged and has to be written."""
    try:
        receipt = Receipt.load(out / (shard_name(number) + RECEIPT))
        receipt.shard.check(out)
    except ModelError:
        return None
    return receipt


def clear_shard(out: Path, number: int) -> None:
    # The receipt is removed first. The journal is removed because SQLite would replay it into the new index.
    for suffix in (RECEIPT, DATA, DATABASE, DATABASE + "-journal", OFFSETS):
        (out / (shard_name(number) + suffix)).unlink(missing_ok=True)


def _find_conflict(out: Path, job: Job) -> str | None:
    if not (out / JOB).exists():
        return None if all(_HALF_WRITTEN.fullmatch(path.name) for path in out.iterdir()) else "is not empty"
    try:
        earlier = Job.load(out / JOB)
    except ModelError:
        return f"has a {JOB} that is damaged or from a later release"
    for setting in ("ocr", "image_size", "shard_size"):
        if (before := getattr(earlier, setting)) != getattr(job, setting):
            return f"was packed with --{setting.replace('_', '-')} {before}"
    return None if earlier == job else "was packed from other input (files were added, removed, changed or excluded)"


def _remove(out: Path, names: re.Pattern[str]) -> None:
    for path in out.iterdir():
        if names.fullmatch(path.name):
            path.unlink()
