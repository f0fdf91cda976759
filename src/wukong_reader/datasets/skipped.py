"""The damaged files of a data set, which are left out with a warning as long as they are few."""

import logging
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from wukong_reader.errors import InputError
from wukong_reader.system.ranks import Ranks

log = logging.getLogger(__name__)

MAX_SHARE = 0.01
ALWAYS_ALLOWED = 3  # In a small set, 1% is less than a file.


class Skipped:
    """`listed` holds the number of files in each split that has been listed. A file counts once, however often met."""

    def __init__(self) -> None:
        self.listed: dict[Hashable, int] = {}
        self.errors: dict[str, InputError] = {}

    def __len__(self) -> int:
        return len(self.errors)

    def add(self, error: InputError) -> None:
        """Count the file, or raise its error if that makes too many."""
        if error.file in self.errors:
            return
        total = sum(self.listed.values())
        allowed = max(int(MAX_SHARE * total), min(ALWAYS_ALLOWED, total // 2))
        if not allowed:
            raise error
        if len(self) >= allowed:
            limit = f"more than {allowed:,} of the {total:,} files cannot be read, which is too many to skip"
            raise InputError(error.file, f"{error.cause}; {limit}")
        self.errors[error.file] = InputError(error.file, error.cause)  # The original's traceback holds the page.
        log.warning("%s; skipped", error)

    @contextmanager
    def on_error(self) -> Iterator[None]:
        """Leave the block, and count the file, if it turns out to be damaged."""
        try:
            yield
        except InputError as error:
            self.add(error)

    def share(self, ranks: Ranks) -> None:
        """Add the files that the other ranks have met. All ranks must call this together."""
        for errors in ranks.gathered(list(self.errors.values())):
            for error in errors:
                self.add(error)
