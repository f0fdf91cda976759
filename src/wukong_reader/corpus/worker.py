"""A process that turns files into records, and the messages that it exchanges with its parent."""

import logging
import os
import queue
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from logging.handlers import QueueHandler
from multiprocessing.connection import Connection

from wukong_reader.corpus.records import Record, encode
from wukong_reader.documents.listed import Contents
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError

READY = b"ready"


@dataclass
class Outcome:
    """The result of converting one file. With an `error`, none of its pages is kept."""

    records: list[Record] = field(default_factory=list)
    text_sources: list[str] = field(default_factory=list)
    excluded: int = 0
    empty: int = 0
    warnings: list[str] = field(default_factory=list)
    error: str | None = None
    contents: Contents | None = None


def convert(path: str, name: str, excluded_pages: list[int], ocr: str, image_size: int) -> Outcome:
    pages = load_document(path, ocr).pages
    wanted = [page for page in pages if page.number not in excluded_pages]
    kept = [page for page in wanted if page.words]
    absent = sorted(set(excluded_pages) - {page.number for page in pages})
    return Outcome(
        records=[encode(f"{name}#{page.number}", page, image_size) for page in kept],
        text_sources=sorted({page.text_source for page in kept}),
        excluded=len(pages) - len(wanted),
        empty=len(wanted) - len(kept),
        warnings=[f"{path}: has no page {number} to leave out" for number in absent],
    )


def _attempt(path: str, conversion: Callable[[], Outcome]) -> Outcome:
    try:
        return conversion()
    except InputError as error:
        return Outcome(error=str(error))
    except Exception as error:  # One odd file among millions must not end a run of days.
        return Outcome(error=str(InputError(path, f"cannot be packed: {type(error).__name__}: {error}")))


def serve(descriptor: int) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    logged: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
    logging.getLogger("wukong_reader").addHandler(QueueHandler(logged))
    try:
        with Connection(descriptor) as connection:
            connection.send_bytes(READY)
            while True:
                outcome = _attempt(*connection.recv())
                warnings = [logged.get().getMessage() for _ in range(logged.qsize())]
                # This module runs as `__main__`, so the parent could not unpickle its class.
                connection.send(vars(outcome) | {"warnings": warnings + outcome.warnings})
    except (EOFError, ConnectionError):
        return


def _end_with_parent() -> None:
    """Exit when standard input closes, which it does however the parent ends, even in the middle of a long file."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
