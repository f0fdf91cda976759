"""Progress on standard error: a bar on a terminal, and a line now and then in a log file."""

import logging
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from datetime import timedelta
from typing import TypeVar

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 30
Item = TypeVar("Item")
_Show = Callable[[int, str, float], None]  # It takes the items done, the text after them, and the time.


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    """Yield a function `advance(note="", pages=None)` to call after each item. Nothing shows unless INFO is logged.

    With an item's number of `pages`, the speed is shown too. The items that were `done` before do not count for it.
    """
    started = time.monotonic()
    done_before, pages_read = done, 0
    is_watched = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
    with _bar(title, total, done) if is_watched else nullcontext(_lines(title, total, started)) as show:

        def advance(note: str = "", pages: int | None = None) -> None:
            nonlocal done, pages_read
            done, pages_read, now = done + 1, pages_read + (pages or 0), time.monotonic()
            seconds = max(now - started, 1e-3)
            speed = "" if pages is None else f"{_rounded(pages_read / seconds)} pages/s"
            left = timedelta(seconds=round(max(total - done, 0) * seconds / (done - done_before)))
            show(done, ", ".join(filter(None, (note, speed, f"{left} left"))), now)

        yield advance


@contextmanager
def _bar(title: str, total: int, done: int) -> Iterator[_Show]:
    from rich.console import Console  # A command without a terminal starts sooner for not importing it.
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskProgressColumn, TextColumn

    status = TextColumn("{task.fields[status]}", markup=False)
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), MofNCompleteColumn(), status)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total, completed=done, status="")
        yield lambda done, text, _: bar.update(task, completed=done, status=text)


def _lines(title: str, total: int, last_line: float) -> _Show:
    def show(done: int, text: str, now: float) -> None:
        nonlocal last_line
        if now - last_line > SECONDS_BETWEEN_LINES:
            last_line = now
            log.info("%s: %d of %d, %s", title, done, total, text)

    return show


def _rounded(speed: float) -> str:
    return f"{speed:.2f}" if speed < 10 else f"{speed:.0f}"


def tracked(items: Sequence[Item], title: str) -> Iterator[Item]:
    with progress(title, len(items)) as advance:
        for item in items:
            yield item
            advance()
