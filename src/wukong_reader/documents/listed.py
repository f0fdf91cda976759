"""A labelled document that a data set lists, before it is loaded."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from wukong_reader.documents.load import load_document
from wukong_reader.page import Document, Label


@dataclass(frozen=True, slots=True)
class Contents:
    """What is known of a document without loading it: the names of its labels, and perhaps its number of pages."""

    label: str | None = None
    regions: tuple[str, ...] = ()
    entities: tuple[str, ...] = ()
    questions: int = 0
    has_values: bool = False
    pages: int | None = None

    @classmethod
    def of(cls, document: Document) -> Self:
        return cls(
            document.label.name if document.label else None,
            tuple(region.label for region in document.regions),
            tuple(entity.label for entity in document.entities),
            len(document.answers),
            document.has_values,
            len(document.pages),
        )

    @property
    def whole_labels(self) -> tuple[str, ...]:
        """The labels that cannot be held out without the whole document."""
        return (self.label, *self.regions) if self.label else self.regions


@dataclass(frozen=True, slots=True)
class Listed:
    """`read(*arguments)` gives the document. Both can be pickled, so that `pack` can load it in another process.

    `contents` is None if only loading tells. `label_file` is the file that `read` blames for a fault in the labels.
    With `finds_words`, `read` gets the words as `wukong read` does, which may take OCR.
    """

    file: str
    read: Callable[..., Document]
    arguments: tuple[Any, ...]
    contents: Contents | None = None
    label_file: Path | None = None
    finds_words: bool = False

    def load(self) -> Document:
        return self.read(*self.arguments)


def listed_file(file: str, contents: Contents) -> Listed:
    """List a file that has a class or no label. A set may have 400,000, so they share their `contents`."""
    return Listed(file, _load_with_class, (file, contents.label), contents, finds_words=True)


def listed_labels(path: Path, image: Path | None, read: Callable[..., Document], *others: Any) -> Listed:
    """List a page that has a label file of its own, which `read(path, image, *others)` reads."""
    return Listed(str(image or path), read, (path, image, *others), label_file=path)


def _load_with_class(file: str, name: str | None) -> Document:
    return replace(load_document(file), label=Label(name) if name else None)
