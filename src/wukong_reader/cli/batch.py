"""Going through many files: one at a time, and on past a bad one."""

import logging
from collections.abc import Callable, Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from wukong_reader.cli.streams import print_json, print_line
from wukong_reader.documents.discovery import find_files
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document
from wukong_reader.progress import tracked
from wukong_reader.results import Result, error_json, json_parts

if TYPE_CHECKING:
    from wukong_reader.pipeline.reader import Reader

log = logging.getLogger(__name__)


def list_files(paths: Sequence[Path], ocr: str) -> list[Path]:
    files = list(find_files(paths))
    if ocr not in ("auto", "never") and Path(ocr).is_file() and len(files) > 1:
        raise SettingsError(f"--ocr {ocr}: is one file's OCR, but {len(files)} files are given; name a folder")
    return files


def print_results(
    files: Sequence[Path],
    reader: "Reader",
    read: Callable[[Path], Result],
    report_folder: Path | None,
    queue_folder: Path | None,
    coco_file: Path | None,
) -> int:
    with ExitStack() as stack:
        collectors: list[Any] = []
        if queue_folder:
            from wukong_reader.report.review_queue import ReviewQueue

            collectors.append(stack.enter_context(ReviewQueue(queue_folder, reader.task, reader.labels)))
            if not reader.calibrated:
                log.warning("the model has no gate, so only unreadable pages are queued; `wukong calibrate` fits one")
        if coco_file:
            from wukong_reader.report.predictions import CocoWriter

            collectors.append(stack.enter_context(CocoWriter(coco_file, reader.labels)))

        def read_and_collect(file: Path) -> Document:
            result = read(file)
            for collector in collectors:
                collector.add(result)
            return result

        return print_documents(files, read_and_collect, report_folder)


def print_documents(files: Sequence[Path], read: Callable[[Path], Document], report_folder: Path | None) -> int:
    """Print a JSON line for each file as it is done. Returns the exit code."""
    if report_folder:
        from wukong_reader.report import Report
    failed = 0
    with Report(report_folder, "Wukong-Reader") if report_folder else nullcontext() as report:
        for file in tracked(files, "reading"):
            try:
                document = read(file)
            except InputError as error:
                failed += 1
                log.error("%s", error)
                print_json(error_json(str(file), str(error)))
                if report:
                    report.add_error(str(file), str(error))
                continue
            print_line(json_parts(document))
            if report:
                report.add(document)
    if report:
        log.info("report: %s", report.path)
    if failed and len(files) > 1:
        log.info("%d of %d files failed", failed, len(files))
    return int(failed > 0)
