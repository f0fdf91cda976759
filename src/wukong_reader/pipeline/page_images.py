"""Drawing pages for reports and review queues in a watched process, since drawing too can hang or crash PDFium."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from wukong_reader.errors import InputError
from wukong_reader.page import Page
from wukong_reader.pipeline import preloads
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool, Pool

if TYPE_CHECKING:
    from PIL.Image import Image


class PageImages:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._stopped_by: tuple[str, InputError] | None = None

    def draw(self, file: str, number: int, longest_side: int | None = None) -> "Image":
        """Raises an `InputError`. A file that has cost the worker once does not get to do so for each of its pages."""
        if self._stopped_by and self._stopped_by[0] == file:
            raise self._stopped_by[1]
        [drawn] = self._pool.map([Call(file, partial(_draw, file, number, longest_side))])
        if isinstance(drawn, InputError):
            self._stopped_by = file, drawn
            raise drawn
        if isinstance(drawn, str):
            raise InputError(file, drawn)
        return drawn


@contextmanager
def page_images(options: PoolOptions, needed: bool) -> Iterator[PageImages]:
    with LocalPool(replace(options, workers=1, ray=None), preloads.for_loading if needed else None) as pool:
        if needed:
            pool.start(Workload(files=1, threads=1))
        yield PageImages(pool)


def _draw(file: str, number: int, longest_side: int | None) -> "Image | str":
    """Return the image, or why this one page has none."""
    try:
        pages = _pages_of(file)
        load_image = pages[number - 1].load_image if number <= len(pages) else None
        if load_image is None:
            return "the file has changed since it was read"
        image = load_image()
    except InputError as error:
        return error.cause
    if longest_side:  # Sending a whole page costs as much as drawing it.
        image.thumbnail((longest_side, longest_side))
    return image


@lru_cache(maxsize=1)
def _pages_of(file: str) -> list[Page]:
    from wukong_reader.documents.containers import file_named
    from wukong_reader.documents.load import wordless_pages

    return wordless_pages(file_named(file))
