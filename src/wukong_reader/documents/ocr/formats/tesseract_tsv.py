"""Parsing Tesseract's TSV, which has a row for each page (level 1), block, paragraph, line and word (level 5)."""

import re

from wukong_reader.documents.ocr.formats.raw_page import RawPage, Span, number, rectangle
from wukong_reader.documents.ocr.formats.syntax import load_lines
from wukong_reader.errors import InputError
from wukong_reader.system.memory_file import File

SIGNATURE = re.compile(rb"[^\n]{0,200}\bpage_num\b[^\n]{1,200}\bword_num\b")

PAGE, WORD = 1, 5


def parse(file: File) -> list[RawPage]:
    # The file has no quoting, so a CSV reader would swallow the rows after a word that starts with a quote mark.
    rows = [(index, line.split("\t")) for index, line in enumerate(load_lines(file), 1) if line.strip()]
    header = [name.strip() for name in rows[0][1]]
    if not {"level", "page_num", "text"} <= set(header):
        raise InputError(file, "does not start with Tesseract's column names, separated by tabs")
    raw_pages: list[RawPage] = []
    page = line = None
    for index, cells in rows[1:]:
        if cells == rows[0][1]:  # files joined end to end
            continue
        row = dict(zip(header, cells, strict=False))
        level = number(row.get("level"))
        # Editors trim the tab before an empty text.
        if len(cells) < len(header) - 1 or "".join(cells[len(header) :]).strip() or not PAGE <= level <= WORD:
            raise InputError(file, f"line {index} is not a row of {len(header)} columns with a level from 1 to 5")
        if level == PAGE or row["page_num"] != page:
            raw_pages.append(RawPage(size=(number(row["width"]), number(row["height"])) if level == PAGE else None))
            page, line = row["page_num"], None
        if level == WORD:
            if line != (line := (row["block_num"], row["par_num"], row["line_num"])):
                raw_pages[-1].lines.append([])
            outline = rectangle(row["left"], row["top"], row["width"], row["height"])
            raw_pages[-1].lines[-1].append(Span(row.get("text", ""), outline))
    return raw_pages
