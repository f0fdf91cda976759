"""Taking over the output folder: what in it may be kept, and what may be removed."""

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
    """Create the folder and keep other runs out of it. The lock goes with the process, however that ends."""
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


def claim(out: Path, job: Job, overwrite: bool) -> None:
    """Leave `out` with nothing of any other job."""
    if obstacle := _obstacle(out, job):
        if not overwrite:
            raise SettingsError(f"{out}: {obstacle}; choose another --out, or add --overwrite")
        # In this order, so that a kill on the way leaves an unfinished corpus of the old job.
        (out / MANIFEST).unlink(missing_ok=True)
        _remove(out, SHARD_FILE)
        (out / FAILURES).unlink(missing_ok=True)
        (out / JOB).unlink(missing_ok=True)
    _remove(out, _HALF_WRITTEN)
    if not (out / JOB).exists():
        job.save(out / JOB)


def finished_receipt(out: Path, number: int) -> Receipt | None:
    """None if the shard has still to be written, or written again."""
    try:
        receipt = Receipt.load(out / (shard_name(number) + RECEIPT))
        receipt.shard.check(out)
    except ModelError:
        return None
    return receipt


def clear_shard(out: Path, number: int) -> None:
    # The receipt goes first. SQLite would play a stale journal into the new index.
    for suffix in (RECEIPT, DATA, DATABASE, DATABASE + "-journal", OFFSETS):
        (out / (shard_name(number) + suffix)).unlink(missing_ok=True)


def _obstacle(out: Path, job: Job) -> str | None:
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
