"""Mails, archives and PDF portfolios, as the files that they hold. Nothing is unpacked to the disk."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from wukong_reader.documents.containers.archives import archive_entries
from wukong_reader.documents.containers.entries import MAX_DEPTH, Allowance, Entry, OverLimitError, with_safe_names
from wukong_reader.documents.containers.mails import is_mail, mail_entries
from wukong_reader.documents.file_kinds import kind_of
from wukong_reader.documents.sources import Content, Member, Source, source_name
from wukong_reader.errors import InputError
from wukong_reader.system import heartbeat, limits
from wukong_reader.system.memory_file import File, MemoryFile


def list_members(source: Source, name: str | None = None) -> list[Member | InputError] | None:
    """Return the files in a container and in those inside it, or None if the file is no container.

    An error stands in the place of a member that cannot be unpacked. A container past a limit is refused as a whole.
    """
    file = MemoryFile(bytes(source), source_name(source, name)) if isinstance(source, Content) else Path(source)
    if isinstance(file, Path) and not os.path.isfile(file):  # noqa: PTH113 (it never raises)
        return None  # Loading it says what is wrong.
    label = name or str(file)
    allowance = Allowance(label)
    entries = _entries(file, allowance)
    if entries is None:
        return None
    return list(_members(Member(label, source, ()), entries, allowance))


def member_content(member: Member) -> bytes:
    if isinstance(member.source, Content):
        return bytes(member.source)
    path = Path(member.source)
    try:
        status = path.stat()
        if not member.route:
            return path.read_bytes()
        entries = _entries_at(path.absolute(), (status.st_size, status.st_mtime_ns), member.route[:-1])
        entry = entries[member.route[-1]]
        if not member.name.endswith(f"/{entry.name}"):
            raise LookupError(entry.name)
        return entry.read()
    except OSError as error:
        raise InputError(member.name, f"cannot be read: {error.strerror}") from error
    except InputError as error:
        raise InputError(member.name, error.cause) from error
    except LookupError:
        raise InputError(member.name, f"{path} has changed since its files were listed") from None


def file_named(name: str) -> File:
    """Return the file that a result calls `name`, which may lie in a container."""
    container = next((parent for parent in Path(name).parents if parent.is_file()), None)
    if container is None:
        return Path(name)
    status = container.stat()
    member = _members_by_name(container, (status.st_size, status.st_mtime_ns)).get(name)
    if member is None:
        raise InputError(name, f"is no longer in {container}")
    return MemoryFile(member_content(member), name)


def _members(container: Member, entries: Iterable[Entry], allowance: Allowance) -> Iterator[Member | InputError]:
    if len(container.route) >= MAX_DEPTH:
        raise OverLimitError(allowance.file, f"is nested more than {MAX_DEPTH} deep")
    for index, entry in enumerate(entries):
        heartbeat.beat()
        if entry.name is None:
            yield container
            continue
        name = f"{container.name}/{entry.name}"
        try:
            content = entry.read()
            inner = _entries(MemoryFile(content, name), allowance)
        except OverLimitError:
            raise
        except InputError as error:
            yield InputError(name, error.cause)
            continue
        # A container in memory would have to travel to a worker with each of its members, so they carry their own.
        source = content if isinstance(container.source, Content) else container.source
        member = Member(name, source, (*container.route, index))
        yield from [member] if inner is None else _members(member, inner, allowance)


def _entries(file: File, allowance: Allowance) -> list[Entry] | None:
    """Return what a container holds. Every size is counted before any entry is unpacked."""
    limits.check_file_size(file, limits.MAX_FILE_BYTES)
    try:
        found: Iterable[Entry] | None = mail_entries(file) if is_mail(file) else archive_entries(file)
        if found is None:
            found = _portfolio_entries(file)
        if found is None:
            return None
        entries = with_safe_names(map(allowance.counted, found))
    except OSError as error:
        raise InputError(file, f"cannot be read: {error.strerror}") from error
    if not entries:
        raise InputError(file, "holds no file to read")
    return entries


def _portfolio_entries(file: File) -> Iterable[Entry] | None:
    try:
        if kind_of(file) != "pdf":
            return None
        from wukong_reader.documents.containers.portfolios import portfolio_entries  # Images do not need PDFium.

        return portfolio_entries(file)
    except InputError:
        return None  # Loading the file says what is wrong with it.


@lru_cache(maxsize=2)
def _entries_at(path: Path, stamp: tuple[int, int], route: tuple[int, ...]) -> list[Entry]:
    """Members are read in order, so the next one most often lies in the container that is open already."""
    file: File = path
    if route:
        entry = _entries_at(path, stamp, route[:-1])[route[-1]]
        file = MemoryFile(entry.read(), f"{path}/{entry.name}")
    return _entries(file, Allowance(str(path))) or []


@lru_cache(maxsize=1)
def _members_by_name(container: Path, stamp: tuple[int, int]) -> dict[str, Member]:
    return {member.name: member for member in list_members(container) or () if isinstance(member, Member)}
