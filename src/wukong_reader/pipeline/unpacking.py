"""Opening containers in workers, so that each member is a call of its own, which may fail alone.

The parent imports this too, so the work's own code is imported late.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any, NamedTuple

from wukong_reader.documents.sources import Member, Source, source_name
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.pool import Pool

Work = Callable[[Document], Any]
Outcomes = Iterator[tuple[str, Any]]  # Each is a name, with the work's value or an `InputError`.


class _Members(NamedTuple):
    members: list[Member | InputError]


class _Names(NamedTuple):
    """It comes before the outcomes of one file, and has a name for each."""

    names: list[str]


def most_documents(files: Collection[str]) -> int | None:
    """Return how many workers the files can keep busy, or None if their names suggest that they hold others."""
    return None if any(file.lower().endswith((".zip", ".eml")) for file in files) else len(files)


def members_to_read(file: Source, ocr: str | Path, name: str | None = None) -> list[Member | InputError] | None:
    """Return None if the file is no container."""
    from wukong_reader.documents.containers import list_members
    from wukong_reader.documents.load import check_ocr_serves

    members = list_members(file, name)
    try:
        check_ocr_serves(ocr, len(members or ()))
    except SettingsError as error:
        raise InputError(name or source_name(file), str(error)) from error
    return members


def load_item(item: Source | Member, ocr: str | Path, name: str | None = None) -> Document:
    from wukong_reader.documents.containers import member_content
    from wukong_reader.documents.load import load_document

    if isinstance(item, Member):
        return load_document(member_content(item), ocr, item.name)
    return load_document(item, ocr, name)


def each_loaded(pool: Pool, files: Iterable[Source], ocr: str | Path, work: Work) -> Iterator[Any]:
    """Load each file or its members in the pool, and do the work there. `by_file` sorts out what this yields."""

    def steps() -> Iterator[Any]:
        sources, ahead = tee(files)
        opened = pool.map(Call(source_name(file), partial(_work_or_list, file, ocr, work)) for file in ahead)
        for file, outcome in zip(sources, opened, strict=True):
            if not isinstance(outcome, _Members):
                yield from (_Names([source_name(file)]), outcome)
                continue
            yield _Names([member.name if isinstance(member, Member) else member.file for member in outcome.members])
            for member in outcome.members:
                yield Call(member.name, partial(_work, member, ocr, work)) if isinstance(member, Member) else member

    return pool.map(steps())


def by_file(stream: Iterator[Any]) -> Iterator[Outcomes]:
    """Yield the outcomes of each file. Go through them all before taking the next file's."""
    for heading in stream:
        yield zip(heading.names, stream, strict=False)


def _work_or_list(file: Source, ocr: str | Path, work: Work) -> Any:
    members = members_to_read(file, ocr)
    return _work(file, ocr, work) if members is None else _Members(members)


def _work(item: Source | Member, ocr: str | Path, work: Work) -> Any:
    return work(load_item(item, ocr))
