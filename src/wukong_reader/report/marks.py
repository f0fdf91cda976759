"""How a mistake is listed, and drawn on a page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from wukong_reader.metrics.mistakes import Item, Mistake
from wukong_reader.page import Entity, FieldValue, Label, Page, Region
from wukong_reader.page.geometry import Box
from wukong_reader.report.pages import Line, line_boxes, link_line


@dataclass(frozen=True)
class Look:
    """`letters` start a mistake's tag, so that no one needs `colour`, which is a place in the legend's list."""

    letters: str
    colour: int
    meaning: str


LOOKS = {
    "wrong class": Look("C", 4, "the file has another class"),
    "wrong answer": Look("A", 4, "not one of the accepted wordings"),
    "wrong field": Look("F", 9, "the most confident entity of the label does not have the gold text"),
    "wrong value": Look("W", 4, "another value than the label"),
    "missed value": Look("MV", 0, "no value, where the label has one"),
    "spurious value": Look("SV", 2, "a value, where the label is empty or has no such row"),
    "wrong label": Look("L", 3, "the right place with another label"),
    "wrong bounds": Look("B", 2, "the right label, on too much or too little"),
    "missed": Look("M", 0, "in gold, and not predicted"),
    "spurious": Look("S", 4, "predicted, and not in gold"),
    "missed link": Look("ML", 5, "in gold, and not predicted between the right entities"),
    "spurious link": Look("SL", 6, "predicted, and not in gold or with a wrong entity at an end"),
}


def looks_for(kinds: Iterable[str]) -> dict[str, Look]:
    """Return the look of each kind of mistake. A kind that a task adds is tagged with its initials."""
    own = sorted(set(kinds).difference(LOOKS))
    return LOOKS | {kind: Look("".join(word[0] for word in kind.upper().split()), 4, kind) for kind in own}


@dataclass(frozen=True)
class Phrase:
    """An item in the list. `page` is given only if it is not the one shown, and `value` if it is not the `text`."""

    label: str | None = None
    text: str | None = None
    page: int | None = None
    confidence: float | None = None
    value: str | None = None


@dataclass(frozen=True)
class Side:
    """What gold or the model says."""

    phrases: Sequence[Phrase]
    boxes: Sequence[Box]
    line: Line | None


@dataclass(frozen=True)
class Mark:
    mistake: Mistake
    tag: str
    gold: Side
    predicted: Side

    @property
    def anchors(self) -> list[tuple[float, float]]:
        """Return where the tag stands. A missed and a spurious box often coincide, so their tags stand apart."""
        if line := self.gold.line or self.predicted.line:
            return [((line[0] + line[2]) / 2, (line[1] + line[3]) / 2)]
        ours = [(x0, y0) for x0, y0, _, _ in self.gold.boxes[:1]]
        theirs = [((x0 + x1) / 2, y0) for x0, y0, x1, _ in self.predicted.boxes[:1]]
        # Only an answer's or a value's two boxes can be far apart.
        apart = self.mistake.kind in ("wrong answer", "wrong value") and self.gold.boxes != self.predicted.boxes
        return ours + theirs if apart else ours or theirs


def page_marks(mistakes: Sequence[Mistake], gold: Page, predicted: Page) -> list[Mark]:
    """Each side has its own page, whose words may be from another OCR."""
    looks = looks_for(mistake.kind for mistake in mistakes)
    ordered = sorted(mistakes, key=lambda mistake: (not mistake.unchecked, list(looks).index(mistake.kind)))
    return [
        Mark(it, f"{looks[it.kind].letters}{number}", _side(it.gold, gold), _side(it.predicted, predicted))
        for number, it in enumerate(ordered, 1)
    ]


def _side(items: Sequence[Item], page: Page) -> Side:
    ends = [item for item in items if isinstance(item, Entity)]
    line = link_line(ends[0], ends[1], page) if len(ends) == 2 else None
    boxes = [] if line else [box for item in items for box in _boxes(item, page)]
    return Side([_phrase(item, page) for item in items], boxes, line)


def _boxes(item: Item, page: Page) -> list[Box]:
    if isinstance(item, Label) or item.page != page.number or item.box is None:
        return []
    return line_boxes(item, page) if isinstance(item, Entity) else [item.box]


def _phrase(item: Item, page: Page) -> Phrase:
    if isinstance(item, Label):
        return Phrase(item.name, confidence=item.confidence)
    label = item.label if isinstance(item, Entity | Region) else None
    text = None if isinstance(item, Region) else item.text
    value = item.value if isinstance(item, FieldValue) and item.value != text else None
    return Phrase(label, text, None if item.page == page.number else item.page, item.confidence, value)
