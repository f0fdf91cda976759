"""The report of `wukong evaluate`: its scores, and the worst pages with their mistakes drawn on them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from wukong_reader.atomic import replacing
from wukong_reader.datasets.catalogue import FIND_REGIONS
from wukong_reader.metrics import mistakes as find
from wukong_reader.metrics.classes import confusion
from wukong_reader.metrics.entities import MIN_IOU
from wukong_reader.metrics.mistakes import Mistake
from wukong_reader.metrics.regions import MIN_CONFIDENCE
from wukong_reader.page import Document
from wukong_reader.report import templates
from wukong_reader.report.destination import check_destination
from wukong_reader.report.legend import Legend
from wukong_reader.report.marks import LOOKS, Mark, page_marks
from wukong_reader.report.pages import PageView, page_views

Pairs = Sequence[tuple[Document, Document]]
MAX_PAGES = 20


@dataclass(frozen=True)
class _WrongPage:
    file: str
    view: PageView
    marks: Sequence[Mark]


def write_evaluation(folder: Path, task: str, scores: dict[str, Any], pairs: Pairs, same_ocr: bool = True) -> Path:
    """Write index.html from (gold, predicted) pairs and their `scores`, and return its path."""
    path = Path(folder) / "index.html"
    check_destination(path, "the report")
    kinds: Counter[str] = Counter()
    by_page: defaultdict[tuple[int, int], list[Mistake]] = defaultdict(list)
    for index, (gold, predicted) in enumerate(pairs):
        for mistake in _mistakes(task, scores, gold, predicted, same_ocr):
            kinds[mistake.kind] += 1
            for number in mistake.pages:
                by_page[index, number].append(mistake)
    worst = dict(sorted(by_page.items(), key=lambda item: _badness(item[1]), reverse=True)[:MAX_PAGES])
    template = templates().get_template("evaluation.jinja")
    parts = template.generate(
        task=task,
        headlines={name: value for name, value in scores.items() if value is None or isinstance(value, int | float)},
        protocol=scores.get("protocol", {}),
        tables={name: rows for name, rows in scores.items() if name != "protocol" and isinstance(rows, dict) and rows},
        confusion=_confusion_table(pairs) if task == "classify" else None,
        legend=Legend(),
        looks=LOOKS,
        kinds=kinds,
        least={"iou": MIN_IOU, "confidence": MIN_CONFIDENCE},
        pages={"all": sum(len(gold.pages) for gold, _ in pairs), "wrong": len(by_page), "shown": len(worst)},
        worst=_wrong_pages(worst, pairs),
    )
    with replacing(path) as temporary, temporary.open("w", encoding="utf-8") as page:
        page.writelines(parts)
    return path


def _mistakes(task: str, scores: dict[str, Any], gold: Document, predicted: Document, same_ocr: bool) -> list[Mistake]:
    if task in ("entities", "regions"):
        # A model that does not link is not scored on links, and so misses none.
        links = find.link_mistakes(gold, predicted, same_ocr) if "link_f1" in scores else []
        return find.field_mistakes(gold, predicted) + find.entity_mistakes(gold, predicted, same_ocr) + links
    finders = {"qa": find.answer_mistakes, "classify": find.class_mistakes} | dict.fromkeys(
        FIND_REGIONS, find.region_mistakes
    )
    return finders[task](gold, predicted) if task in finders else []


def _badness(mistakes: Sequence[Mistake]) -> tuple[int, float]:
    """Of pages with as many mistakes, the one with the most confident comes first."""
    return len(mistakes), max((item.confidence or 0 for it in mistakes for item in it.predicted), default=0)


def _wrong_pages(worst: Mapping[tuple[int, int], Sequence[Mistake]], pairs: Pairs) -> Iterator[_WrongPage]:
    for (index, number), mistakes in worst.items():
        gold, predicted = pairs[index]
        page = gold.pages[number - 1]
        (view,) = page_views(Document(file=gold.file, pages=[page]))
        yield _WrongPage(gold.file, view, page_marks(mistakes, page, predicted.pages[number - 1]))


def _confusion_table(pairs: Pairs) -> dict[str, dict[str | None, int]]:
    """Gold classes down, predicted ones across. The two start in the same order, so that the diagonal is right."""
    counts = confusion(pairs)
    rows = sorted({gold for gold, _ in counts})
    others = sorted({found for _, found in counts}.difference(rows), key=lambda name: (name is None, name))
    return {row: {column: counts[row, column] for column in (*rows, *others)} for row in rows}
