"""What a server asks of one round of learning, and what comes of it. The server itself needs no training packages."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from wukong_reader.pipeline.jobs import ReadJob


class Round(NamedTuple):
    """`given` is the model that the server was started with, and `serving` the one that it reads with now.

    Of the checked documents `ids`, only the audited ones from `tests_from` on may test a precision. The serving
    model's thresholds count for nothing if it `is_stopped`. A model that is to be served is written to `out`.
    """

    store: Path
    ids: Sequence[int]
    tests_from: int
    given: ReadJob
    serving: ReadJob
    is_stopped: bool
    out: Path


class Verdict(NamedTuple):
    """The F1s are on the `compared` documents, and are None if there was no challenger."""

    outcome: Literal["trained", "certified", "kept"]
    compared: int = 0
    challenger_f1: float | None = None
    serving_f1: float | None = None
