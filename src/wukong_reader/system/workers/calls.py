"""What is sent to a worker, and what comes back. All of it is pickled."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

Preload = Callable[[], None]  # A process that starts before its work is known runs this, to import what it will need.
Setup = Callable[[int], Any]  # Each new process runs this once, with its number of threads.


@dataclass(frozen=True)
class Call:
    """The work on one file. `file` is the name that an error gives it."""

    file: str
    function: Callable[[], Any]


@dataclass(frozen=True)
class Reply:
    """A function's value and the messages that it logged, each with its level.

    The value is an `InputError` if the file is to blame. An `error` is one that no other file would escape.
    """

    value: Any = None
    messages: tuple[tuple[int, str], ...] = ()
    error: Exception | None = None

    def unwrap(self) -> Any:
        """Log the messages in this process, and return the value or raise the error."""
        for level, message in self.messages:
            logging.getLogger(__name__).log(level, "%s", message)
        if self.error:
            raise self.error
        return self.value


def no_setup(threads: int) -> None:
    """Suits work that needs no model."""
