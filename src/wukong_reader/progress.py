"""Progress on standard error: a bar on a terminal, and a line now and then in a log file."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TaskProgressColumn, TextColumn

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 30
Item = TypeVar("Item")


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    """Yield a function `advance(note="", pages=None)` to call after each item. Nothing shows unless INFO is logged.

    With an item's number of `pages`, the speed is shown too. The items that were `done` before do not count for it.
    """
    console = Console(stderr=True)
    columns = (TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), MofNCompleteColumn())
    hidden = not (console.is_terminal and log.isEnabledFor(logging.INFO))
    started = last_line = time.monotonic()
    done_before, pages_read = done, 0
    status = TextColumn("{task.fields[status]}", markup=False)
    with Progress(*columns, status, console=console, disable=hidden, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total, completed=done, status="")

        def advance(note: str = "", pages: int | None = None) -> None:
            nonlocal done, last_line, pages_read
            done, pages_read, now = done + 1, pages_read + (pages or 0), time.monotonic()
            seconds = max(now - started, 1e-3)
            speed = "" if pages is None else f"{_rounded(pages_read / seconds)} pages/s"
            left = timedelta(seconds=round(max(total - done, 0) * seconds / (done - done_before)))
            text = ", ".join(filter(None, (note, speed, f"{left} left")))
            bar.update(task, completed=done, status=text)
            if hidden and now - last_line > SECONDS_BETWEEN_LINES:
                last_line = now
                log.info("%s: %d of %d, %s", title, done, total, text)

        yield advance


def _rounded(speed: float) -> str:
    return f"{speed:.2f}" if speed < 10 else f"{speed:.0f}"


def tracked(items: Sequence[Item], title: str) -> Iterator[Item]:
    with progress(title, len(items)) as advance:
        for item in items:
            yield item
            advance()
