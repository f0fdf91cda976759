"""Progress on standard error: a bar on a terminal, and a line now and then in a log file."""

import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, TextColumn

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 30
Item = TypeVar("Item")


@contextmanager
def progress(title: str, total: int, done: int = 0) -> Iterator[Callable[..., None]]:
    """Yield a function `advance(note="")` to call after each item. Nothing shows unless the logger allows INFO."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn(), TextColumn("{task.fields[note]}", markup=False))
    hidden = not (console.is_terminal and log.isEnabledFor(logging.INFO))
    last_line = time.monotonic()
    with Progress(*columns, console=console, disable=hidden, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(title, total=total, completed=done, note="")

        def advance(note: str = "") -> None:
            nonlocal done, last_line
            done += 1
            bar.update(task, completed=done, note=note)
            if hidden and time.monotonic() - last_line > SECONDS_BETWEEN_LINES:
                last_line = time.monotonic()
                log.info("%s: %d of %d %s", title, done, total, note)

        yield advance


def tracked(items: Sequence[Item], title: str) -> Iterator[Item]:
    with progress(title, len(items)) as advance:
        for item in items:
            yield item
            advance()
