"""The report of `wukong evaluate`: its scores, and the worst pages with their mistakes drawn on them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from wukong_reader.metrics.changes import Change, comparison_sentences
from wukong_reader.metrics.classes import confusion
from wukong_reader.metrics.entities import MIN_IOU
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.regions import MIN_CONFIDENCE
from wukong_reader.page import Document, LabelKind
from wukong_reader.report import templates
from wukong_reader.report.destination import check_report
from wukong_reader.report.legend import Legend
from wukong_reader.report.marks import Mark, looks_for, page_marks
from wukong_reader.report.pages import PageView, page_views
from wukong_reader.settings import Recipe
from wukong_reader.system.atomic import replacing

Pairs = Sequence[tuple[Document, Document]]
MAX_PAGES = 20
MAX_VALUE_PAGES = 300  # Each wrong value is worth a look, but each page adds an image to the file.


class ScoredTask(Protocol):
    """What the report needs to know of a task."""

    @property
    def name(self) -> str: ...

    @property
    def learns_from(self) -> LabelKind: ...

    @property
    def recipe(self) -> Recipe: ...

    def mistakes(
        self, gold: Document, predicted: Document, scores: Mapping[str, Any], same_ocr: bool
    ) -> list[Mistake]: ...


@dataclass(frozen=True)
class _WrongPage:
    file: str
    view: PageView
    marks: Sequence[Mark]


def write_evaluation(
    folder: Path,
    task: ScoredTask,
    scores: dict[str, Any],
    pairs: Pairs,
    same_ocr: bool = True,
    changes: Sequence[Change] | None = None,
) -> Path:
    """Write index.html from (gold, predicted) pairs and their `scores`, and return its path.

    `changes` are the values that an older model gave differently.
    """
    path = check_report(folder)
    of_values, unchecked = task.learns_from is LabelKind.VALUES, 0
    kinds: Counter[str] = Counter()
    by_page: defaultdict[tuple[int, int], list[Mistake]] = defaultdict(list)
    for index, (gold, predicted) in enumerate(pairs):
        for mistake in task.mistakes(gold, predicted, scores, same_ocr):
            kinds[mistake.kind] += 1
            unchecked += mistake.unchecked
            for number in mistake.pages:
                by_page[index, number].append(mistake)
    ranked = sorted(by_page.items(), key=lambda item: _badness(item[1]), reverse=True)
    worst = dict(ranked[: MAX_VALUE_PAGES if of_values else MAX_PAGES])
    template = templates().get_template("evaluation.jinja")
    parts = template.generate(
        task=task.name,
        of_regions=task.learns_from is LabelKind.REGIONS,
        of_values=of_values,
        unchecked=unchecked,
        plot=_acceptance_plot(task, scores, pairs) if of_values else None,
        headlines={name: value for name, value in scores.items() if value is None or isinstance(value, int | float)},
        protocol=scores.get("protocol", {}),
        tables={
            name: rows
            for name, rows in scores.items()
            if name not in ("protocol", "against") and isinstance(rows, dict) and rows
        },
        confusion=_confusion_table(pairs) if task.learns_from is LabelKind.CLASSES else None,
        verdicts=comparison_sentences(scores["against"]) if "against" in scores else [],
        changes=sorted(changes or (), key=lambda change: change.outcome != "broken"),
        legend=Legend(),
        looks=looks_for(kinds),
        kinds=kinds,
        minimum={"iou": MIN_IOU, "confidence": MIN_CONFIDENCE},
        pages={"all": sum(len(gold.pages) for gold, _ in pairs), "wrong": len(by_page), "shown": len(worst)},
        worst=_wrong_pages(worst, pairs),
    )
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as page:
        page.writelines(parts)
    return path


def _acceptance_plot(task: ScoredTask, scores: Mapping[str, Any], pairs: Pairs) -> str | None:
    from wukong_reader.report.acceptance import acceptance_plot  # Matplotlib is slow to import.

    return acceptance_plot(pairs, task.recipe.fields, scores.get("protocol", {}).get("precision"))


def _badness(mistakes: Sequence[Mistake]) -> tuple[int, int, float]:
    """Rank a page by its accepted mistakes, then by all its mistakes, and then by its most confident one."""
    confidence = max((item.confidence or 0 for it in mistakes for item in it.predicted), default=0)
    return sum(mistake.unchecked for mistake in mistakes), len(mistakes), confidence


def _wrong_pages(worst: Mapping[tuple[int, int], Sequence[Mistake]], pairs: Pairs) -> Iterator[_WrongPage]:
    for (index, number), mistakes in worst.items():
        gold, predicted = pairs[index]
        page = gold.pages[number - 1]
        (view,) = page_views(Document(file=gold.file, pages=[page]))
        yield _WrongPage(gold.file, view, page_marks(mistakes, page, predicted.pages[number - 1]))


def _confusion_table(pairs: Pairs) -> dict[str, dict[str | None, int]]:
    """Rows are gold classes and columns are predicted ones, in the same order, so the diagonal is what is right."""
    counts = confusion(pairs)
    rows = sorted({gold for gold, _ in counts})
    others = sorted({found for _, found in counts}.difference(rows), key=lambda name: (name is None, name))
    return {row: {column: counts[row, column] for column in (*rows, *others)} for row in rows}
