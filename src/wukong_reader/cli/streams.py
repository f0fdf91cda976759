"""Results go to standard output, and everything else to standard error."""

import json
import logging
import os
import sys
import warnings
from functools import cache
from typing import Any, TextIO


class _OneLine(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        # File names and words are users' text: no line break or terminal escape in them takes effect.
        text = "".join(c if c.isprintable() else repr(c)[1:-1] for c in prefix + record.getMessage())
        print(text, file=sys.stderr, flush=True)  # looked up each time, since a progress bar replaces it


def log_to_standard_error() -> None:
    logger = logging.getLogger("wukong_reader")
    logger.handlers, logger.propagate = [_OneLine()], False
    logger.setLevel(logging.INFO)
    if not sys.warnoptions:
        warnings.simplefilter("ignore")


@cache
def results() -> TextIO:
    """The real standard output. From the first call on, whatever else is printed there goes to standard error.

    Native libraries write to the descriptor itself, so replacing `sys.stdout` would not do.
    """
    sys.stdout.flush()
    kept = os.dup(1)
    os.dup2(2, 1)
    # A file name that is not UTF-8 comes out as a JSON escape.
    return os.fdopen(kept, "w", encoding="utf-8", errors="backslashreplace", buffering=1)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, ensure_ascii=False), file=results())
