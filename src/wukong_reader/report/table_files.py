"""The files of a table: refusing to replace the user's, and writing them whole when the reading ends."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from pathlib import Path
from typing import Protocol, Self

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.report.destination import check_destination
from wukong_reader.report.sheets import EXCEL_ROWS
from wukong_reader.results import Result
from wukong_reader.system.outputs.locks import locked
from wukong_reader.system.outputs.signals import uninterrupted


class TableHistory(Protocol):
    """Remembers what the earlier parts of a resumed run wrote, which may be replaced without asking."""

    def wrote(self, table: Path) -> bool: ...

    def noting(self, tables: Sequence[Path]) -> AbstractContextManager[None]: ...


class TableFiles(ABC):
    """Collects results inside a `with` block, and writes `paths` on leaving it, even after an error or an interrupt.

    Making one refuses a path that will not do, so make it before any file is read.
    `beside` has the stems of the further files that CSV needs in place of sheets.
    """

    def __init__(self, path: str | Path, beside: Sequence[str], overwrite: bool, history: TableHistory | None) -> None:
        self.path = Path(path)
        if self.path.suffix.lower() not in (".csv", ".xlsx"):
            raise SettingsError(f"--table {path}: the name must end in .csv or .xlsx")
        self._excel = self.path.suffix.lower() == ".xlsx"
        self.paths = [self.path]
        if not self._excel:
            self.paths += [self.path.with_name(stem + self.path.suffix) for stem in beside]
        self._overwrite = overwrite
        self._history = history
        self._check_paths()

    @abstractmethod
    def add(self, result: Result) -> None: ...

    @abstractmethod
    def _has_rows(self) -> bool: ...

    @abstractmethod
    def _write(self, stopped_early: bool) -> None: ...

    def __enter__(self) -> Self:
        with ExitStack() as stack:
            stack.enter_context(locked(self.path))
            self._check_paths()  # Another command may have written the table since this one was made.
            self._lock = stack.pop_all()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with uninterrupted(), self._lock:
            if kind and not self._has_rows():
                return  # A run that read nothing should not cost the table that was there.
            with self._history.noting(self.paths) if self._history else nullcontext():
                self._write(stopped_early=kind is not None)

    def _check_paths(self) -> None:
        for one in self.paths:
            check_destination(one, "the table")
            if one.exists() and not self._overwrite and not (self._history and self._history.wrote(one)):
                raise InputError(one, "exists, and may hold labels or corrections; choose another name, or --overwrite")

    def _check_room(self, rows: int) -> None:
        if self._excel and rows >= EXCEL_ROWS:
            raise InputError(self.path, f"is full, since a sheet has {EXCEL_ROWS:,} rows; write a .csv table")
