"""The JSON Lines file of `--out`, and going on with it after a stop."""

import hashlib
import logging
import os
from collections import defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

from wukong_reader.datasets.corpus.listing import ocr_finder, size_and_mtime
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.pipeline.encoded import Encoded
from wukong_reader.pipeline.journal import SUFFIX, Facts, Journal
from wukong_reader.report.destination import check_destination
from wukong_reader.results.record import Record
from wukong_reader.system.outputs.locks import locked
from wukong_reader.system.outputs.ownership import JOURNAL, LINES, check_replaceable
from wukong_reader.system.outputs.signals import uninterrupted

log = logging.getLogger(__name__)

_REMEDY = "choose another --out, or give --overwrite in place of --resume to start again"


Read = Callable[[Iterable[str]], Iterator[Iterable[Encoded]]]  # It gives each file's results.


@dataclass
class _Earlier:
    """The entries from a file's latest reading. It is `whole` if they are all there."""

    stamp: str
    places: list[int] = field(default_factory=list)
    failures: int = 0
    whole: bool = False

    @property
    def has_documents(self) -> bool:
        return self.failures < len(self.places)


class ResultsFile:
    """Entering the `with` block takes the lock and makes every refusal. Nothing changes until `write` is called.

    `job` holds all that decides the results besides the files, under the names that a refusal gives them.
    """

    def __init__(self, path: Path, job: Facts, files: Sequence[str], resume: bool, overwrite: bool) -> None:
        if path.suffix.lower() != ".jsonl":
            raise SettingsError(f"--out {path}: the name must end in .jsonl")
        self.path, self._journal_path = path, path.with_name(path.name + SUFFIX)
        self._job, self._files, self._resume, self._overwrite = job, files, resume, overwrite
        self._ocr_files = ocr_finder(job["--ocr"])
        self._journal: Journal | None = None
        self._earlier: dict[str, _Earlier] = {}
        self._tables: dict[str, str | None] = {}
        self._gone_after: dict[str | None, list[str]] = defaultdict(list)

    def __enter__(self) -> Self:
        check_destination(self.path, "the results")
        with ExitStack() as stack:
            stack.enter_context(locked(self.path))
            check_replaceable(self._journal_path, JOURNAL)
            has_lines = self.path.exists() and (self.path.stat().st_size > 0 or not self.path.is_file())
            # A run that reads its first file again has emptied the results, and the journal has all the others.
            if self._resume and self.path.is_file() and self._journal_path.exists():
                self._resume_from(stack.enter_context(closing(Journal(self._journal_path))), has_lines)
            elif has_lines:
                check_replaceable(self.path, LINES)
                if self._resume:
                    raise InputError(self.path, f"cannot be resumed without {self._journal_path.name}; {_REMEDY}")
                if not self._overwrite:
                    raise InputError(self.path, "exists; give --resume to go on with it, or --overwrite to start again")
            self._kept = {file for file in self._files if self._is_current(file)}
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    @property
    def missing(self) -> list[str]:
        """The files to read: those that lack a result, have one that failed, or have changed since."""
        return [file for file in self._files if file not in self._kept]

    def write(self, read: Read) -> Generator[Encoded, None, None]:
        """Write and yield every file's results in order, from the journal or from what `read` gives for the missing."""
        if self._journal is None:
            with uninterrupted():
                self.path.unlink(missing_ok=True)  # A kill must not leave old lines beside a new journal.
                self._journal = Journal.create(self._journal_path, self._job)
                self._stack.callback(self._journal.close)
                self.path.touch()
        elif self._journal.is_outdated:
            self._journal = self._stack.enter_context(closing(self._journal.upgraded()))
            self._take_in(self._journal)  # The entries have moved.
        if self._kept:
            log.info("%s: %d of %d files are already read", self.path, len(self._kept), len(set(self._files)))
        with self.path.open("r+b") as lines:
            in_step = True
            for result in self._results(self._journal, read):
                start = lines.tell()
                if not (in_step := in_step and _digest(lines.readline()) == result.digest):
                    with uninterrupted():
                        lines.truncate(lines.seek(start))
                        lines.writelines(part.encode() for part in result.text())
                        lines.flush()
                yield result
            lines.truncate()

    def wrote(self, table: Path) -> bool:
        """Return whether the table is as an earlier part of this run left it, so that replacing it loses nothing."""
        return self._tables.get(str(table.absolute()), "") in (None, _file_digest(table))

    @contextmanager
    def noting(self, tables: Sequence[Path]) -> Iterator[None]:
        """Record the tables that the block writes. One that has no digest yet was being written at a kill."""
        assert self._journal
        for table in tables:
            self._journal.add({"table": str(table.absolute()), "digest": None})
        try:
            yield
        finally:
            for table in tables:
                self._journal.add({"table": str(table.absolute()), "digest": _file_digest(table)})

    def _results(self, journal: Journal, read: Read) -> Iterator[Encoded]:
        stamps: deque[str] = deque()

        def stamped() -> Iterator[str]:
            """A stamp is taken before its file is read, so that a change in between is noticed later."""
            for file in self.missing:
                stamps.append(self._stamp(file))
                yield file

        def stored(files: Iterable[str]) -> Iterator[Encoded]:
            return (_restored(*journal.entry(place)) for file in files for place in self._earlier[file].places)

        fresh = read(stamped())
        yield from stored(self._gone_after.pop(None, ()))
        for file in self._files:
            if file in self._kept:
                yield from stored([file])
            else:
                results = next(fresh)
                yield from _journalled(journal, file, stamps.popleft(), results)
            yield from stored(self._gone_after.pop(file, ()))

    def _take_in(self, journal: Journal) -> set[str]:
        """Note the latest entries of each file and table, and return the digests of all lines that were written."""
        digests = set()
        for place, facts in journal.entries():
            if "table" in facts:
                self._tables[facts["table"]] = facts["digest"]
                continue
            if facts["first"]:
                self._earlier[facts["file"]] = _Earlier(facts["stamp"])
            earlier = self._earlier[facts["file"]]
            earlier.places.append(place)
            earlier.failures += facts["failed"]
            earlier.whole = facts["last"]
            digests.add(facts["digest"])
        return digests

    def _resume_from(self, journal: Journal, has_lines: bool) -> None:
        digests = self._take_in(journal)
        if not self._earlier and not has_lines:
            return
        for name in self._job | journal.job:
            if journal.job.get(name) != self._job.get(name):
                raise SettingsError(f"{self.path}: was written with a different {name}; {_REMEDY}")
        with self.path.open("rb") as lines:
            for number, line in enumerate(lines, 1):
                if line.endswith(b"\n") and _digest(line) not in digests:
                    cause = f"line {number} has been edited, or is missing from {self._journal_path.name}"
                    raise InputError(self.path, f"{cause}; {_REMEDY}")
        self._keep_results_of_gone_files()
        self._journal = journal

    def _keep_results_of_gone_files(self) -> None:
        """A file that has been deleted cannot be read again, so its result stays, after the one that it followed."""
        given, last = set(self._files), None
        is_same_run = not given.isdisjoint(self._earlier)
        for file, earlier in self._earlier.items():
            if file in given:
                last = file
            elif earlier.has_documents:
                if not is_same_run or os.path.lexists(file):
                    raise SettingsError(f"{self.path}: has a result for {file}, which is not given now; {_REMEDY}")
                self._gone_after[last].append(file)
        if count := sum(map(len, self._gone_after.values())):
            log.warning("%s: keeps the results of %d file(s) that no longer exist", self.path, count)

    def _is_current(self, file: str) -> bool:
        earlier = self._earlier.get(file)
        if earlier is None:
            return False
        if not os.path.lexists(file):
            return earlier.whole and earlier.has_documents
        return earlier.whole and not earlier.failures and earlier.stamp == self._stamp(file)

    def _stamp(self, file: str) -> str:
        """Return the sizes and modification times of the file and of those that could hold its OCR."""
        paths = [Path(file), *(it for it in self._ocr_files(Path(file)) if it.absolute() != self.path.absolute())]
        return repr([size_and_mtime(path) for path in paths])


def _journalled(journal: Journal, file: str, stamp: str, results: Iterable[Encoded]) -> Iterator[Encoded]:
    """Yield a file's results, each once it is in the journal."""
    for index, (result, following) in enumerate(pairwise(chain(results, [None]))):
        assert result
        facts = {"file": file, "stamp": stamp, "first": index == 0, "last": following is None}
        facts |= {"name": result.file, "failed": result.error is not None, "error": result.error}
        facts |= {"pages": result.pages, "digest": result.digest}
        facts |= {"line": len(result.line), "head": len(result.record.head)}
        journal.add(facts, result.line + result.record.head + result.record.pages)
        yield result


def _restored(facts: Facts, data: bytes) -> Encoded:
    line_end = facts["line"]
    head_end = line_end + facts["head"]
    record = Record(data[line_end:head_end], data[head_end:])
    return Encoded(facts["name"], facts["pages"], facts["error"], facts["digest"], data[:line_end], record)


def _digest(line: bytes) -> str:
    return hashlib.sha256(line).hexdigest()


def _file_digest(path: Path) -> str:
    if not path.is_file():
        return "absent"
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
