"""Labelled synthetic pages, for the demo, for tests, and for trying a task before labelling anything."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from wukong_reader.documents.pdf.pages import pdf_pages
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document
from wukong_reader.results import document_json
from wukong_reader.synth.annotate import annotate
from wukong_reader.synth.invoices import write_invoices
from wukong_reader.synth.keying import with_values
from wukong_reader.synth.kinds import KINDS, compose
from wukong_reader.synth.scan import scan
from wukong_reader.synth.tables import remove_labels, write_tables
from wukong_reader.synth.templates import Template, templates
from wukong_reader.system.atomic import replacing

__all__ = ["write_dataset", "write_invoices"]

# This is coprime with the number of kinds, so that every kind gets scanned.
_SCAN_EVERY = 7
_MAX_ATTEMPTS = 20
# Each field's value is that of the first of these topics that the page has.
_FIELDS = {"issuer": ("issuer",), "number": ("invoice", "receipt"), "date": ("date",), "total": ("total",)}


def write_dataset(out: Path, pages: int, seed: int, on_page: Callable[[], None] | None = None) -> None:
    """Write train.jsonl, val.jsonl and test.jsonl (80, 10 and 10 percent of `pages`) and the files that they name.

    Each split's folder also gets values.csv and items.csv, which say the same as `fields` in the JSON Lines.
    """
    if pages < 3:
        raise SettingsError(f"pages must be at least 3, one for each split, not {pages}")
    held_out = max(1, round(pages / 10))
    sizes = {"train": pages - 2 * held_out, "val": held_out, "test": held_out}
    out = Path(out)
    try:
        remove_labels(out, sizes, json_lines=True)
        for split, size in sizes.items():
            keyed = []
            with replacing(out / f"{split}.jsonl") as temporary, temporary.open("w", encoding="utf-8") as lines:
                for index in range(size):
                    document = _write_page(out, split, index, Random(f"{seed} {split} {index}"))
                    lines.write(json.dumps(document_json(document), ensure_ascii=False) + "\n")
                    keyed.append(Document(file=document.file, pages=(), fields=document.fields, tables=document.tables))
                    if on_page:
                        on_page()
            write_tables(out / split, keyed)
    except OSError as error:
        raise InputError(out, f"cannot be written: {error.strerror or error}") from error


def _write_page(out: Path, split: str, index: int, random: Random) -> Document:
    kind = list(KINDS)[index % len(KINDS)]
    content, document = _draw(templates(kind, split), random)
    suffix = "pdf"
    if (index + 1) % _SCAN_EVERY == 0:
        suffix = random.choice(("jpg", "png"))
        content, document = scan(content, document, suffix, random)
    file = f"{split}/{kind}-{index:04}.{suffix}"
    with replacing(out / file) as temporary:
        temporary.write_bytes(content)
    return replace(document, file=file)


def _draw(choices: list[Template], random: Random) -> tuple[bytes, Document]:
    """Draw until a page fits its paper and every field is read as one run of words. Most pass the first time."""
    with TemporaryDirectory() as folder:
        path = Path(folder) / "page.pdf"
        for _ in range(_MAX_ATTEMPTS):
            canvas = compose(random.choice(choices), random)
            if not canvas.has_room():
                continue
            content = canvas.pdf()
            path.write_bytes(content)
            # The words come from the PDF reader, so that training sees the very boxes and order that reading will.
            if document := annotate(pdf_pages(path)[0].page, canvas.record, canvas.template.kind):
                return content, with_values(document, canvas.record, _FIELDS)
    raise RuntimeError(f"no {choices[0].kind} could be drawn and read back in {_MAX_ATTEMPTS} attempts")
