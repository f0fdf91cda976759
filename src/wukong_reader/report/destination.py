"""An early check that an output file can be written, before the work that produces it."""

import tempfile
from pathlib import Path

from wukong_reader.errors import InputError
from wukong_reader.system.outputs.ownership import REPORT, Signature, check_replaceable


def check_destination(path: Path, what: str, replaces: Signature | None = None) -> None:
    """Create the folder of `path`, and raise if it cannot be written to. `what` names the file in the message.

    With `replaces`, a file that is there already must be of that kind.
    """
    if path.is_dir():
        raise InputError(path, f"is a folder, so {what} cannot be written there")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(path.parent, f"cannot hold {what}: {error.strerror}") from error
    if replaces:
        check_replaceable(path, replaces)


def check_report(folder: str | Path) -> Path:
    """Check that a report can be written into the folder, and return its path."""
    path = Path(folder) / "index.html"
    check_destination(path, "the report", REPORT)
    return path
