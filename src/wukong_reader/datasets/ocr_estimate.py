"""Saying, before a set is loaded, that its pages will take a long time of OCR."""

import logging
import shlex
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np

from wukong_reader.documents.listed import Listed
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError
from wukong_reader.ocr import cache

log = logging.getLogger(__name__)

SECONDS_A_PAGE = 1.7  # on two x86 cores
MANY_PAGES = 200
MAX_PROBED = 50


def warn_of_ocr(root: Path, split: str, listing: Sequence[Listed], every_page: bool) -> None:
    """Estimate from a few files how many pages need OCR. With `every_page`, those that have words need it too."""
    candidates = [listed.file for listed in listing if every_page or listed.finds_words]
    probed = np.random.default_rng(0).permutation(len(candidates))[: min(len(candidates) // 20, MAX_PROBED)]
    counts = [_pages_to_recognise(candidates[index], every_page) for index in probed]
    pages = round(len(candidates) * sum(counts) / max(len(counts), 1))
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


def _pages_to_recognise(file: str, every_page: bool) -> int:
    with suppress(InputError):  # Loading the set reports it.
        pages = [page for page in load_document(file, "never").pages if every_page or not page.words]
        if pages and pages[0].load_image and cache.fetch(cache.cache_key(pages[0].load_image())) is None:
            return len(pages)
    return 0


def _duration(seconds: float) -> str:
    if seconds >= 2 * 86400:
        return f"{seconds / 86400:.1f} days"
    return f"{seconds / 3600:.1f} hours" if seconds >= 7200 else f"{seconds / 60:.0f} minutes"
