"""Invoices and receipts as people have them: a folder of PDFs, and tables of the values that a bookkeeper keyed in."""

from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, FieldValue
from wukong_reader.synth.business import LANGUAGES, Generated, make_document
from wukong_reader.synth.tables import remove_labels, write_tables
from wukong_reader.system.atomic import replacing

_FIELDS = ("invoice_number", "date", "order_number", "net", "tax", "total", "currency")
# A PDF cannot carry a Chinese font that we lack, and most machines would draw those pages blank.
_WITH_FONTS = tuple(language for language in LANGUAGES if language != "zh")
_TEST_SHARE = 0.2
_NEW_SHARE = 0.25  # of the test split, whose senders the training split lacks
_A_SENDER = 6  # documents, on average
_SENDERS_A_SEED = 10**7


def write_invoices(
    folder: Path,
    count: int,
    seed: int,
    advance: Callable[[], None] | None = None,
    languages: Sequence[str] = _WITH_FONTS,
) -> None:
    """Write `count` documents and their tables into train/ and test/. The test split is a fifth."""
    if count < 2:
        raise SettingsError(f"there must be at least 2 invoices, one for each split, not {count}")
    held_out = max(1, round(count * _TEST_SHARE))
    numbers = {"train": range(1, count - held_out + 1), "test": range(count - held_out + 1, count + 1)}
    senders = max(count // _A_SENDER, 2)
    folder = Path(folder)
    try:
        remove_labels(folder, numbers, json_lines=False)
        for split, of_split in numbers.items():
            keyed = []
            for number in of_split:
                random = Random(f"{seed} invoice {number}")
                is_new = split == "test" and random.random() < _NEW_SHARE
                sender = seed * _SENDERS_A_SEED + (senders + number if is_new else random.randrange(senders))
                generated = make_document(number, sender, languages)
                file = f"invoice-{number:04}.pdf"
                with replacing(folder / split / file) as temporary:
                    temporary.write_bytes(generated.pdf())
                keyed.append(_keyed(file, generated))
                if advance:
                    advance()
            write_tables(folder / split, keyed)
    except OSError as error:
        raise InputError(folder, f"cannot be written: {error.strerror or error}") from error


def _keyed(file: str, generated: Generated) -> Document:
    """The ledger has its own spelling of the supplier, and a category that is not printed."""
    fields = {"supplier": FieldValue(text=generated.ledger_name)}
    fields |= {name: generated.document.fields[name] for name in _FIELDS}
    fields["category"] = FieldValue(text=generated.category)
    return Document(file=file, pages=(), fields=fields, tables=generated.document.tables)
