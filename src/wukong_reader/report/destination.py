"""An early check that an output file can be written, before the work that produces it."""

import tempfile
from pathlib import Path

from wukong_reader.errors import InputError


def check_destination(path: Path, what: str) -> None:
    """Create the folder of `path`, and raise if it cannot be written to. `what` names the file in the message."""
    if path.is_dir():
        raise InputError(path, f"is a folder, so {what} cannot be written there")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        raise InputError(path.parent, f"cannot hold {what}: {error.strerror}") from error
