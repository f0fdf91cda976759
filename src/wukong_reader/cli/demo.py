"""Synthetic pages, and the whole product run on them."""

import logging
from pathlib import Path

from wukong_reader.cli import streams
from wukong_reader.errors import InputError
from wukong_reader.progress import progress, tracked
from wukong_reader.synth import write_dataset
from wukong_reader.synth.ood_page import write_tide_table

log = logging.getLogger(__name__)

PAGES = 240


def draw_pages(out: Path, pages: int, seed: int, overwrite: bool) -> None:
    _check_empty(out, overwrite)
    with progress("drawing pages", pages) as advance:
        write_dataset(out, pages, seed, advance)
    log.info("%s: %d labelled pages", out, pages)


def run_demo(out: Path, overwrite: bool) -> None:
    from wukong_reader.datasets.jsonl import read
    from wukong_reader.metrics.entities import tally_entities
    from wukong_reader.pipeline.reader import Reader
    from wukong_reader.report import Report
    from wukong_reader.workflows.train import train

    _check_empty(out, overwrite)
    draw_pages(out / "data", PAGES, seed=0, overwrite=True)
    reader = Reader.load(train("entities", data=out / "data", out=out / "model", model="wukong-tiny", overwrite=True))
    unseen = [document for document in read(out / "data", "test") if document.file.endswith(".pdf")]
    pairs = [(gold, reader.read(gold.file)) for gold in tracked(unseen, "reading")]
    write_tide_table(out / "tides.pdf")
    unfamiliar = reader.read(out / "tides.pdf")
    with Report(out / "report", "Wukong-Reader demo") as report:
        for _, result in pairs:
            report.add(result)
        report.add(unfamiliar)
    first = pairs[0][1]
    lines = [
        f"The first fields of {first.file}:",
        *(f"  {entity.label:<9} {entity.text}" for entity in first.entities[:8]),
        f"Entity F1 on {len(pairs)} synthetic PDFs from unseen templates: {tally_entities(pairs).scores()['f1']:.3f}",
        f"Of those, the gate accepts {sum(result.verdict == 'accept' for _, result in pairs)}.",
        f"Its verdict on {unfamiliar.file}, a kind of page that the model never saw: {unfamiliar.verdict}",
        f"Open {report.path}",
    ]
    print(*lines, sep="\n", file=streams.results())


def _check_empty(folder: Path, overwrite: bool) -> None:
    if not overwrite and folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(folder, "already exists; give --overwrite to replace it, or another --out")
