"""The ways to name a document and its OCR. A process that only hands files to workers needs no more than this."""

from dataclasses import dataclass, field
from pathlib import Path

from wukong_reader.system.memory_file import UNNAMED

Content = bytes | bytearray | memoryview
Source = str | Path | Content
OCR_MODES = ("auto", "always", "never")  # Any other value of `ocr` is a path.


@dataclass(frozen=True)
class Member:
    """A file in a mail, an archive or a portfolio. `name` goes on from the container's, as in `mail.eml/invoice.pdf`.

    `source` is its content, or the path of the outermost container. `route` has its index in each container on the way.
    """

    name: str
    source: Source = field(repr=False)
    route: tuple[int, ...]


def source_name(file: Source, name: str | None = None) -> str:
    """Return what messages call a file: its path, or the `name` given to its content."""
    return (name or UNNAMED) if isinstance(file, Content) else str(file)


def ocr_paths(ocr: str | Path) -> list[Path]:
    """Return the file or folder that `ocr` names, if it names one."""
    return [] if ocr in OCR_MODES else [Path(ocr)]
