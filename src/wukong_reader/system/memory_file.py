"""A file's content held in memory, which the image, PDF and OCR readers accept in place of a path."""

import io
from dataclasses import dataclass, field
from pathlib import Path, PurePath
from typing import BinaryIO, Literal

UNNAMED = "<bytes>"


@dataclass(frozen=True)
class MemoryFile:
    """Offers the part of `Path` that the readers use, and never touches the disk.

    `filename` is what messages call the file. It is only a label, so this class is deliberately not `os.PathLike`.
    """

    content: bytes = field(repr=False)
    filename: str = UNNAMED

    def __str__(self) -> str:
        return self.filename

    def __len__(self) -> int:
        return len(self.content)

    @property
    def name(self) -> str:
        return PurePath(self.filename).name

    @property
    def stem(self) -> str:
        return PurePath(self.filename).stem

    @property
    def suffix(self) -> str:
        return PurePath(self.filename).suffix

    def open(self, mode: Literal["rb"]) -> BinaryIO:
        return io.BytesIO(self.content)

    def read_bytes(self) -> bytes:
        return self.content

    def read_text(self, encoding: str) -> str:
        """Decode the content, and translate its line ends as `Path.read_text` does."""
        return io.TextIOWrapper(self.open("rb"), encoding).read()


File = Path | MemoryFile


def open_binary(file: str | File) -> BinaryIO:
    return (Path(file) if isinstance(file, str) else file).open("rb")
