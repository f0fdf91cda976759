"""Printing many files' results as they come, and writing the report, the table and the other outputs beside them."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wukong_reader.cli.streams import print_line
from wukong_reader.page import Document
from wukong_reader.progress import progress
from wukong_reader.results import Result, json_parts
from wukong_reader.tasks import task_class

if TYPE_CHECKING:
    from wukong_reader.pipeline.reader import Reader
    from wukong_reader.report.table import Table

log = logging.getLogger(__name__)


def print_results(
    results: Iterable[Result],
    count: int,
    reader: "Reader",
    report_folder: Path | None,
    queue_folder: Path | None,
    coco_file: Path | None,
    table: "Table | None",
) -> int:
    if report_folder:  # It is opened last, and a refusal must come before the other outputs are touched.
        from wukong_reader.report.destination import check_report

        check_report(report_folder)
    with ExitStack() as stack:
        collectors: list[Any] = []
        if table:
            stack.enter_context(table)
        if queue_folder:
            from wukong_reader.report.review_queue import ReviewQueue

            kind = task_class(reader.task).learns_from
            collectors.append(stack.enter_context(ReviewQueue(queue_folder, kind, reader.labels)))
            if not reader.calibrated:
                log.warning("the model has no gate, so only unreadable pages are queued; `wukong calibrate` fits one")
        if coco_file:
            from wukong_reader.report.predictions import CocoWriter

            collectors.append(stack.enter_context(CocoWriter(coco_file, reader.labels)))

        def collected() -> Iterator[Result]:
            for result in results:
                if table:
                    table.add(result)
                for collector in collectors if result.error is None else ():
                    collector.add(result)
                yield result

        return print_documents(collected(), count, report_folder)


def print_documents(documents: Iterable[Document], count: int, report_folder: Path | None) -> int:
    """Print a JSON line for each of `count` files as it is done. Returns the exit code."""
    if report_folder:
        from wukong_reader.report import Report
    failed = 0
    with (
        Report(report_folder, "Wukong-Reader") if report_folder else nullcontext() as report,
        progress("reading", count) as advance,
    ):
        for document in documents:
            error = document.error if isinstance(document, Result) else None
            if error is not None:
                failed += 1
                log.error("%s", error)
            print_line(json_parts(document))
            if report and error is not None:
                report.add_error(document.file, error)
            elif report:
                report.add(document)
            advance()
    if report:
        log.info("report: %s", report.path)
    if failed and count > 1:
        log.info("%d of %d files failed", failed, count)
    return int(failed > 0)
