"""Preparing the output folder: deciding what in it may be kept and what removed."""

from pathlib import Path

from wukong_reader.datasets.corpus.manifest import (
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
from wukong_reader.system.outputs.folders import contents
from wukong_reader.system.outputs.ownership import foreign_file


def prepare_folder(out: Path, job: Job, overwrite: bool) -> None:
    """Make `out` this job's folder. Another job's files are removed with `overwrite`, and are an error without it."""
    if conflict := _find_conflict(out, job):
        if not overwrite:
            raise SettingsError(f"{out}: {conflict}; choose another --out, or add --overwrite")
        if not (out / JOB).exists() and not (out / MANIFEST).exists():
            for name in {FAILURES, INDEX}.intersection(contents(out)):
                raise foreign_file(out / name)
        # The order matters: a kill on the way then leaves an unfinished corpus of the old job.
        (out / MANIFEST).unlink(missing_ok=True)
        for name in filter(SHARD_FILE.fullmatch, contents(out)):
            (out / name).unlink()
        for name in (FAILURES, INDEX, JOB):
            (out / name).unlink(missing_ok=True)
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
        return "is not empty" if contents(out) else None
    try:
        earlier = Job.load(out / JOB)
    except ModelError:
        return f"has a {JOB} that is damaged or from a later release"
    for setting in ("ocr", "image_size", "shard_size"):
        if (before := getattr(earlier, setting)) != getattr(job, setting):
            return f"was packed with --{setting.replace('_', '-')} {before}"
    if (earlier.input, earlier.labelled) == (job.input, job.labelled):
        return None
    return "was packed from other input (files were added, removed, changed or excluded)"
