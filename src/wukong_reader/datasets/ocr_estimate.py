"""Saying, before a set is loaded, that its pages will take a long time of OCR."""

import logging
import math
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from wukong_reader.documents.listed import Listed
from wukong_reader.documents.load import load_document
from wukong_reader.documents.ocr import cache, cache_limit
from wukong_reader.errors import InputError

log = logging.getLogger(__name__)

SECONDS_A_PAGE = 1.0  # on two x86 cores
CACHED_BYTES_A_PAGE = 25_000
MANY_PAGES = 200
MAX_PROBED = 50


def warn_of_ocr(root: Path, split: str, listing: Sequence[Listed], every_page: bool) -> None:
    """Estimate from a few files how many pages need OCR. With `every_page`, those that have words need it too."""
    candidates = [listed.file for listed in listing if every_page or listed.finds_words]
    probed = np.random.default_rng(0).permutation(len(candidates))[: min(len(candidates) // 20, MAX_PROBED)]
    counts = [_scanned_pages(candidates[index], every_page) for index in probed]
    scale = len(candidates) / max(len(counts), 1)
    pages = round(scale * sum(count for count, is_cached in counts if not is_cached))
    if pages >= MANY_PAGES:
        log.warning(
            "%s: about %s pages of %s need OCR, which takes about %s in one process. To do it once, on every core, "
            "run `wukong pack --data %s --out CORPUS%s`, and then give --data CORPUS%s",
            root,
            f"{pages:,}",
            "the set" if split == "all" else split,
            _duration(pages * SECONDS_A_PAGE),
            shlex.quote(str(root)),
            " --ocr always" * every_page,
            " --set data.words=given" * every_page,
        )
        _warn_if_cache_is_small(root, round(scale * sum(count for count, _ in counts)))


def _warn_if_cache_is_small(root: Path, pages: int) -> None:
    needed, limit = pages * CACHED_BYTES_A_PAGE / cache_limit.KEPT_SHARE, cache_limit.size_limit()
    if needed > limit:
        log.warning(
            "%s: the OCR cache %s, so OCR will be repeated in every run, and in every epoch if the set is streamed. "
            "Pack the set, or set %s to %dGB or more",
            root,
            "is too small for these pages" if limit else "is off",
            cache_limit.VARIABLE,
            math.ceil(needed / 1e9),
        )


def _scanned_pages(file: str, every_page: bool) -> tuple[int, bool]:
    """Return how many of a file's pages take their words from OCR, and whether the first of them is cached."""
    with suppress(InputError):  # Loading the set reports it.
        pages = [page for page in load_document(file, "never").pages if every_page or not page.words]
        if pages and pages[0].load_image:
            return len(pages), cache.fetch(cache.cache_key(pages[0].load_image())) is not None
    return 0, False


def _duration(seconds: float) -> str:
    if seconds >= 2 * 86400:
        return f"{seconds / 86400:.1f} days"
    return f"{seconds / 3600:.1f} hours" if seconds >= 7200 else f"{seconds / 60:.0f} minutes"
