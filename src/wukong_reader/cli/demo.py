"""Synthetic documents, and the whole product run on them."""

import logging
import shlex
import sys
from pathlib import Path

from wukong_reader.cli import streams
from wukong_reader.results import Result
from wukong_reader.synth import write_dataset
from wukong_reader.synth.invoices import write_invoices
from wukong_reader.synth.ood_page import write_tide_table
from wukong_reader.system.outputs.folders import claimed
from wukong_reader.system.outputs.ownership import foreign_file, holds_model
from wukong_reader.system.progress import progress, tracked

log = logging.getLogger(__name__)

PAGES = 240
INVOICES = 250
FIRST_DAY = 10  # documents
_EXISTS = "already exists; give --overwrite to replace it, or another --out"


def draw_pages(out: Path, pages: int, seed: int, overwrite: bool, invoices: bool = False) -> None:
    with claimed(out, "synth", overwrite, _EXISTS), progress("drawing", pages) as advance:
        (write_invoices if invoices else write_dataset)(out, pages, seed, advance)
    log.info("%s: %d labelled %s", out, pages, "invoices" if invoices else "pages")


def _command() -> str:
    """Return how to call this installation's `wukong`. demo.sh has it on a PATH that the user's own shell lacks."""
    script = Path(sys.executable).with_name("wukong")
    if not script.exists():
        return "wukong"
    return str(script.relative_to(Path.cwd()) if Path.cwd() in script.parent.parents else script)


def run_demo(out: Path, overwrite: bool) -> None:
    with claimed(out, "demo", overwrite, _EXISTS):
        _run_demo(out)


def _run_demo(out: Path) -> None:
    from wukong_reader.datasets.catalogue import Dataset
    from wukong_reader.metrics.fields import field_scores
    from wukong_reader.report import Report
    from wukong_reader.report.destination import check_report
    from wukong_reader.schema.typed_labels import typed_labels
    from wukong_reader.settings import DataSettings
    from wukong_reader.workflows.model_names import INVOICE
    from wukong_reader.workflows.reader import Reader
    from wukong_reader.workflows.train import train

    check_report(out / "report")
    for path in (out / "values.xlsx", out / "first-day.xlsx", out / "tides.pdf"):
        if path.exists() and not holds_model(out / "model"):  # An earlier demo wrote these after its model.
            raise foreign_file(path)
    draw_pages(out / "data", PAGES, seed=0, overwrite=True)  # The manual tries the other tasks on these.
    draw_pages(out / "invoices", INVOICES, seed=0, overwrite=True, invoices=True)
    model = train("fields", data=out / "invoices", out=out / "model", overwrite=True)
    reader = Reader.load(model)
    assert reader.schema
    unseen = typed_labels(Dataset(out / "invoices", DataSettings()).split("test"), reader.schema)
    shipped = Reader.load(INVOICE)
    first_day = [shipped.read(gold.file) for gold in tracked(unseen[:FIRST_DAY], f"reading with {INVOICE}")]
    shipped.write_table(first_day, out / "first-day.xlsx", overwrite=True)
    results = [reader.read(gold.file) for gold in tracked(unseen, "reading")]
    write_tide_table(out / "tides.pdf")
    unfamiliar = reader.read(out / "tides.pdf")
    reader.write_table([*results, unfamiliar], out / "values.xlsx", overwrite=True)
    with Report(out / "report", "Wukong-Reader demo") as report:
        for result in (*results, unfamiliar):
            report.add(result)
    scores = field_scores(list(zip(unseen, results, strict=True)), reader.schema)
    shown = next((result for result in results if result.verdict == "accept"), results[0])
    lines = [
        f"With no training, {INVOICE} reads {_listed(first_day[0])}",
        f"Its table of {len(first_day)} documents is {out / 'first-day.xlsx'}",
        "",
        f"The model that has learned the ledger reads {_listed(shown)}",
        f"On {len(results)} other synthetic documents, the F1 is {scores['field_f1']:.3f} for fields "
        f"and {scores['item_f1']:.3f} for line items. Real ones are harder.",
        f"{scores['accepted_share']:.0%} of the fields are accepted"
        + (f", and {scores['accepted_precision']:.1%} of those are right." if scores["accepted_share"] else "."),
        f"{sum(result.verdict == 'accept' for result in results)} of the invoices need no check at all.",
        f"The verdict on {unfamiliar.file}, a kind of page that the model never saw: {unfamiliar.verdict}",
        f"Open {out / 'values.xlsx'} and {report.path}",
        "To check documents in a browser, run:",
        f"  {shlex.join([_command(), 'serve', str(model), '--store', str(out / 'store')])}",
    ]
    print(*lines, sep="\n", file=streams.results())


def _listed(result: Result) -> str:
    lines = [f"{len(result.items or ())} line items in {result.file}, and these fields:"]
    for name, found in result.fields.items():
        lines.append(f"  {name:<15} {found.value or '(none)':<36} {'accepted' if found.accepted else 'to check'}")
    return "\n".join(lines)
