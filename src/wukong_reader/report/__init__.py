"""One self-contained HTML page that shows what was read from a batch of files."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from wukong_reader.page import Document
from wukong_reader.report.destination import check_report
from wukong_reader.report.legend import Legend
from wukong_reader.report.pages import page_views
from wukong_reader.report.values import document_values
from wukong_reader.results import Result
from wukong_reader.system.atomic import replacing
from wukong_reader.system.outputs.signals import uninterrupted

__all__ = ["Report"]

# Control characters, overrides of text direction, and the lone surrogates of file names that are not UTF-8.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_FINDINGS = ("values", "fields", "links", "regions", "answers")


@dataclass(frozen=True)
class _Row:
    """A file's line in the summary, which is all that stays in memory. `status` is a verdict, "failed" or None."""

    file: str
    status: str | None
    label: str | None = None
    pages: int = 0
    words: int = 0
    fields: int = 0
    links: int = 0
    regions: int = 0
    answers: int = 0
    values: int = 0
    doubtful: int = 0


class Report:
    """Collects results inside a `with` block, and writes `path` on leaving it, even after an error or an interrupt."""

    def __init__(self, folder: Path, title: str) -> None:
        self.path = Path(folder) / "index.html"
        self.title = title
        self._rows: list[_Row] = []
        self._legend = Legend()
        self._templates = templates()

    def __enter__(self) -> Self:
        check_report(self.path.parent)
        # The summary comes first on the page but is known last, so the sections go to a temporary file. That file is
        # beside the report, as /tmp may be in memory.
        self._sections = tempfile.TemporaryFile("w+", encoding="utf-8", newline="", dir=self.path.parent)
        return self

    @uninterrupted()
    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        with self._sections, replacing(self.path) as temporary, temporary.open("w", encoding="utf-8") as page:
            parts = self._templates.get_template("index.jinja").generate(
                title=self.title,
                interrupted=kind is not None,
                rows=self._rows,
                found=[name for name in _FINDINGS if any(getattr(row, name) for row in self._rows)],
                statuses=Counter(row.status for row in self._rows),
                legend=self._legend,
                sections=self._saved_sections(),
            )
            page.writelines(parts)

    def add(self, document: Document) -> None:
        """Add a `Result`, or a plain document, which has no verdict."""
        result = document if isinstance(document, Result) else None
        values = document_values(document)
        row = _Row(
            document.file,
            result.verdict if result else None,
            _class_or_type(document),
            len(document.pages),
            sum(len(page.words) for page in document.pages),
            len(document.entities),
            len(document.links),
            len(document.regions),
            sum(answer.text is not None for answer in document.answers),
            sum(view.found.text is not None for view in values),
            sum(view.doubtful for view in values),
        )
        reasons, scored = (result.reasons, result.familiarity) if result else ((), {})
        views = page_views(document)
        self._append(row, "file.jinja", document=document, reasons=reasons, scored=scored, views=views, values=values)
        self._legend.count(document)

    def add_error(self, file: str, message: str) -> None:
        self._append(_Row(file, "failed"), "error.jinja", message=message)

    def _append(self, row: _Row, template: str, **values: object) -> None:
        start, number = self._sections.tell(), len(self._rows) + 1
        parts = self._templates.get_template(template).generate(values, row=row, number=number, legend=self._legend)
        try:
            self._sections.writelines(parts)
        except BaseException:
            # Half a section would leave its tags open.
            self._sections.seek(start)
            self._sections.truncate()
            raise
        self._rows.append(row)

    def _saved_sections(self) -> Iterator[Markup]:
        self._sections.seek(0)
        while chunk := self._sections.read(1 << 16):
            yield Markup(chunk)


def _class_or_type(document: Document) -> str | None:
    if isinstance(document, Result) and document.is_routed:
        return document.type
    return document.label.name if document.label else None


def templates() -> Environment:
    return Environment(
        loader=PackageLoader(__name__, "."),
        autoescape=True,
        finalize=_printable,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _printable(value: object) -> object:
    """Escape the characters that a browser would hide or UTF-8 cannot hold."""
    if not isinstance(value, str) or isinstance(value, Markup):
        return value
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), value)
