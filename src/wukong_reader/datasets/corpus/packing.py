"""Packing documents into a corpus. Shard n holds the n-th run of `shard_size` files, whichever worker converts them."""

import hashlib
import json
import logging
import math
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice, tee
from pathlib import Path
from tempfile import TemporaryFile

from wukong_reader.datasets.corpus.conversion import Outcome, Packable
from wukong_reader.datasets.corpus.destination import clear_shard, finished_receipt, prepare_folder
from wukong_reader.datasets.corpus.exclusion import Exclusions
from wukong_reader.datasets.corpus.listing import Listing
from wukong_reader.datasets.corpus.manifest import (
    FAILURES,
    INDEX,
    MANIFEST,
    RECEIPT,
    Job,
    Manifest,
    Receipt,
    Summary,
    shard_name,
)
from wukong_reader.datasets.corpus.records import WHOLE_IMAGE_SIDE, Record
from wukong_reader.datasets.corpus.shards import write_shard
from wukong_reader.documents.load import check_ocr_serves
from wukong_reader.documents.sources import OCR_MODES, ocr_paths
from wukong_reader.errors import InputError, ModelError, SettingsError
from wukong_reader.system.atomic import replacing, write_text
from wukong_reader.system.outputs.folders import exclusive
from wukong_reader.system.progress import progress
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.opening import open_pool
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import Pool

log = logging.getLogger(__name__)

SHARD_SIZE = 2000  # files
MAX_IMAGE_SIZE = 4096  # a record has to fit in a MindRecord block
Sources = Listing | Sequence[Packable]


def pack(
    paths: Sequence[Path],
    out: Path,
    *,
    ocr: str = "auto",
    exclude: Sequence[Path] = (),
    workers: int | PoolOptions | None = None,
    image_size: int = 224,
    shard_size: int = SHARD_SIZE,
    overwrite: bool = False,
) -> Summary:
    """Pack the documents under `paths` into `out`, keeping the shards that the same call has finished before.

    `overwrite` lets it replace a corpus of other input or settings. The summary covers the whole corpus.
    """
    check_sizes(image_size, shard_size)
    _check_inputs(paths, ocr)
    ocr = ocr if ocr in OCR_MODES else str(Path(ocr).resolve())
    out = Path(os.path.abspath(out))  # noqa: PTH100 (spelt as the listed files are)
    exclusions = Exclusions(exclude)
    with packing_pool(workers) as pool, exclusive(out), TemporaryFile() as spool:
        log.info("listing the files")
        listing = Listing(paths, out, ocr, exclusions, spool)
        exclusions.report()
        if not listing:
            raise SettingsError(f"{out}: is the folder of the documents themselves; choose another --out")
        check_ocr_serves(ocr, len(listing))
        job = Job(input=listing.digest, ocr=ocr, image_size=image_size, shard_size=shard_size)
        return write_corpus(out, listing, job, pool, overwrite)


def write_corpus(out: Path, sources: Sources, job: Job, pool: Pool, overwrite: bool) -> Summary:
    """Write the shards that `out` lacks, and then its manifest. The caller holds the folder's lock."""
    prepare_folder(out, job, overwrite)
    count = math.ceil(len(sources) / job.shard_size)
    missing = [number for number in range(count) if finished_receipt(out, number) is None]
    if len(missing) < count:
        log.info("%s: %d of %d shards are already packed", out, count - len(missing), count)
    if missing or (job.labelled and not (out / INDEX).exists()):
        (out / MANIFEST).unlink(missing_ok=True)
        _write_shards(out, sources, missing, job, pool)
    summary = _finish(out, job, len(sources), count)
    if summary.failed:
        log.info("%d of %d files failed; they are listed in %s", summary.failed, summary.files, out / FAILURES)
    if not summary.pages:
        log.warning("%s: holds no pages: every one was empty, excluded or unreadable", out)
    return summary


def packing_pool(workers: int | PoolOptions | None) -> Pool:
    """Open it before the files are listed, so that a cluster that cannot be reached is reported at once."""
    return open_pool(workers if isinstance(workers, PoolOptions) else PoolOptions(workers))


def check_sizes(image_size: int, shard_size: int) -> None:
    for option, value in (("--image-size", image_size), ("--shard-size", shard_size)):
        if value < 1:
            raise SettingsError(f"{option} {value}: must be at least 1")
    if image_size > MAX_IMAGE_SIZE:
        raise SettingsError(f"--image-size {image_size}: must be at most {MAX_IMAGE_SIZE}")


def _check_inputs(paths: Sequence[Path], ocr: str) -> None:
    if not paths:
        raise SettingsError("there is nothing to pack: name a file or a folder, or give --data")
    if not any(map(os.path.exists, paths)):  # A typing mistake must not replace a corpus with nothing.
        raise InputError(paths[0], "no such file or folder")
    if ocr not in OCR_MODES and not Path(ocr).exists():
        raise InputError(ocr, "no such OCR file or folder; --ocr takes auto, always, never or a path")


def _write_shards(out: Path, listing: Sources, numbers: list[int], job: Job, pool: Pool) -> None:
    sizes = {number: min(job.shard_size, len(listing) - number * job.shard_size) for number in numbers}
    sources, ahead = tee(source for index, source in enumerate(listing) if index // job.shard_size in sizes)
    files = sum(sizes.values())
    pool.start(Workload(files), shared=ocr_paths(job.ocr))
    calls = (Outcome(excluded=1) if it.is_excluded else Call(it.path, it.conversion(job)) for it in ahead)
    outcomes = (Outcome(error=str(it)) if isinstance(it, InputError) else it for it in pool.map(calls))
    with progress("packing", len(listing), len(listing) - files) as advance:
        converted = zip(sources, outcomes, strict=True)
        for number, size in sizes.items():
            _write_shard_and_receipt(out, number, islice(converted, size), job, advance)


def _write_shard_and_receipt(
    out: Path, number: int, files: Iterable[tuple[Packable, Outcome]], job: Job, advance: Callable[..., None]
) -> None:
    text_sources: set[str] = set()
    failures, index = [], []
    excluded = empty = 0

    def records() -> Iterator[Record]:
        nonlocal excluded, empty
        for source, outcome in files:
            for warning in outcome.warnings:
                log.warning("%s", warning)
            if outcome.error:
                log.error("%s", outcome.error)
                failures.append({"file": source.path, "error": outcome.error})
            if line := source.index_line(outcome):
                index.append(line)
            text_sources.update(outcome.text_sources)
            excluded, empty = excluded + outcome.excluded, empty + outcome.empty
            yield from outcome.records
            advance(pages=len(outcome.records) + outcome.empty)

    clear_shard(out, number)
    side = WHOLE_IMAGE_SIDE if job.labelled and job.labelled.whole_images else job.image_size
    shard = write_shard(out, shard_name(number), records(), side)
    receipt = Receipt(
        shard=shard,
        text_sources=sorted(text_sources),
        excluded=excluded,
        empty=empty,
        failures=failures,
        index=index or None,
    )
    receipt.save(out / (shard.name + RECEIPT))


def _finish(out: Path, job: Job, files: int, count: int) -> Summary:
    """Gather the receipts, one at a time, into the list of failures and the manifest."""
    with suppress(ModelError):
        return Manifest.load(out / MANIFEST).summary
    shards = []
    index: list[str] = []
    text_sources: set[str] = set()
    failed = excluded = empty = 0
    with (
        replacing(out / FAILURES) as temporary,
        temporary.open("w", encoding="utf-8", errors="backslashreplace") as lines,
    ):
        for number in range(count):
            receipt = Receipt.load(out / (shard_name(number) + RECEIPT))
            lines.writelines(json.dumps(failure, ensure_ascii=False) + "\n" for failure in receipt.failures)
            index += receipt.index or ()
            text_sources.update(receipt.text_sources)
            failed, excluded, empty = failed + len(receipt.failures), excluded + receipt.excluded, empty + receipt.empty
            if receipt.shard.pages:
                shards.append(receipt.shard)
    summary = Summary(sum(shard.pages for shard in shards), files, failed, excluded, empty, len(shards))
    digest = hashlib.sha256("".join(shard.digest for shard in shards).encode()).hexdigest()
    manifest = Manifest(
        image_size=job.image_size, digest=digest, text_sources=sorted(text_sources), summary=summary, shards=shards
    )
    if job.labelled:
        text = "".join(line + "\n" for line in index)
        write_text(out / INDEX, text)
        manifest.labelled = job.labelled
        manifest.index_digest = hashlib.sha256(text.encode()).hexdigest()
    manifest.save(out / MANIFEST)
    return summary
