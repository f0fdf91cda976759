"""The files in a PDF portfolio."""

from collections.abc import Iterator
from functools import partial

from wukong_reader.documents.containers.entries import MAX_UNPACKED_BYTES, Entry
from wukong_reader.documents.e_invoices.embedded import STANDARD_NAMES
from wukong_reader.documents.pdf.pages import attachment, page_count, portfolio_names
from wukong_reader.system.memory_file import File

# The standards fix these names. A PDF with one of them is itself the invoice, whatever else is attached to it.


def portfolio_entries(file: File) -> Iterator[Entry] | None:
    """Return None if the PDF is no portfolio."""
    names = portfolio_names(file)
    if not names or not STANDARD_NAMES.isdisjoint(name.lower() for name in names):
        return None
    return _entries(file, names)


def _entries(file: File, names: list[str]) -> Iterator[Entry]:
    """A single page is only a cover, but more are a document. A stated size may be false, so each file is measured."""
    if page_count(file) > 1:
        yield Entry(None, 0, file.read_bytes)
    for index, name in enumerate(names):
        yield Entry(name, len(_read(file, index)), partial(_read, file, index))


def _read(file: File, index: int) -> bytes:
    return attachment(file, index, MAX_UNPACKED_BYTES).content
