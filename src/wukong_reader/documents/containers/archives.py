"""The files in a ZIP archive."""

import zipfile
import zlib
from contextlib import suppress
from functools import partial
from pathlib import Path

from wukong_reader.documents.containers.entries import Entry, name_parts
from wukong_reader.documents.other_files import is_hidden, is_system_file
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

_MAGIC = (b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08")
# Office Open XML, OpenDocument and OFD files are ZIP archives too, but their parts are no documents.
_OFFICE_MARKS = {"[Content_Types].xml", "mimetype", "OFD.xml"}
# `zipfile` bounds what it unpacks at a time only for these, so with another a false size could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_ENCRYPTED = 0x1
_NAME_IS_UTF8 = 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError, OSError)


def archive_entries(file: File) -> list[Entry] | None:
    """Return None if the file is no archive."""
    with file.open("rb") as stream:
        if not stream.read(4).startswith(_MAGIC):
            return None
    try:
        archive = zipfile.ZipFile(file if isinstance(file, Path) else file.open("rb"))
    except _DAMAGE as error:
        raise InputError(file, f"the archive is damaged or cut off ({error})") from error
    if not _OFFICE_MARKS.isdisjoint(archive.namelist()):
        return None
    files = (info for info in archive.infolist() if not info.filename.endswith(("/", "\\")))
    entries = (Entry(_name(info), info.file_size, partial(_read, archive, info)) for info in files)
    return [entry for entry in entries if not _belongs_to_system(entry.name or "")]


def _name(info: zipfile.ZipInfo) -> str:
    """macOS and Linux write UTF-8 without saying so, and `zipfile` then takes it for the old code page."""
    if not info.flag_bits & _NAME_IS_UTF8:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode()
    return info.filename


def _belongs_to_system(name: str) -> bool:
    return any(is_hidden(part) or is_system_file(part) for part in name_parts(name))


def _read(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise InputError(info.filename, "is password-protected; unpack the archive, and read the folder")
    if info.compress_type not in _METHODS:
        raise InputError(info.filename, "is not compressed with Deflate; unpack the archive, and read the folder")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)  # The limits have counted this size, so no more may be unpacked.
    except _DAMAGE as error:
        raise InputError(info.filename, f"is damaged in its archive ({error})") from error
