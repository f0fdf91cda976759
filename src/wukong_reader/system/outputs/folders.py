"""Output folders that a stopped or killed command can be given again."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.system.atomic import write_text
from wukong_reader.system.outputs.locks import LOCK, locked
from wukong_reader.system.outputs.ownership import is_ours

_TEMPORARY = re.compile(r"\.[0-9a-f]{32}\.tmp")
# Other programs use names like these too, so the content must be that of safetensors, or of an earlier `export`.
_TENSORS_DRAFT, _TENSORS = re.compile(r"\.tmp[0-9A-Za-z]{6}"), re.compile(rb'.{4}\0{4}\{"', re.DOTALL)
_OLD_DRAFT, _IN_OLD_DRAFT = re.compile(r"\.export-\w{8}"), re.compile(r"tmp\w{8}|model\..+|tokenizer\.json|.+tensors")
_MARK = ".wukong-unfinished"  # It holds the command's name.


def contents(folder: Path) -> list[str]:
    """Return the names in a folder, without the hidden ones that a running or killed command leaves."""
    paths = folder.iterdir() if folder.exists() else ()
    return [path.name for path in paths if not (path.name in (LOCK, _MARK) or _is_temporary(path))]


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Create the folder, keep other commands out of it, and remove what a killed one had half written."""
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(folder, f"cannot be used as a folder: {error.strerror}") from error
    try:
        with locked(folder):
            for path in filter(_is_temporary, folder.iterdir()):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            if not contents(folder):
                (folder / _MARK).unlink(missing_ok=True)
            yield
    finally:
        if is_new:
            with suppress(OSError):  # This fails if anything has been written.
                folder.rmdir()


@contextmanager
def unfinished(folder: Path, command: str) -> Iterator[None]:
    """Mark the folder as holding part of the command's output. The mark stays if the block does not reach its end."""
    mark = folder / _MARK
    write_text(mark, command)
    try:
        yield
    except BaseException:
        if not contents(folder):
            mark.unlink()
        raise
    mark.unlink()


def is_unfinished(folder: Path, command: str) -> bool:
    return is_ours(folder / _MARK, re.compile(command.encode()))


@contextmanager
def claimed(folder: Path, command: str, overwrite: bool, refusal: str) -> Iterator[None]:
    """Hold a folder that is empty, or that the same command left unfinished. Any other takes `overwrite`."""
    with exclusive(folder):
        is_free = not contents(folder) or is_unfinished(folder, command)
        if not is_free and not overwrite:
            raise InputError(folder, refusal)
        # A failed attempt to overwrite must not leave the earlier output open to a run that does not ask for it.
        with unfinished(folder, command) if is_free else nullcontext():
            yield
        (folder / _MARK).unlink(missing_ok=True)  # It may be that of another command, whose output is now replaced.


def _is_temporary(path: Path) -> bool:
    if _OLD_DRAFT.fullmatch(path.name) and path.is_dir():
        return all(_IN_OLD_DRAFT.fullmatch(inner.name) for inner in path.iterdir())
    return bool(_TEMPORARY.fullmatch(path.name) or (_TENSORS_DRAFT.fullmatch(path.name) and is_ours(path, _TENSORS)))
