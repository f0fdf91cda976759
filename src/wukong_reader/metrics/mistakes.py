"""What a model got wrong in one file, found by the same matching as its scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wukong_reader.geometry import iou
from wukong_reader.metrics.answers import mark_answers
from wukong_reader.metrics.entities import field_values, match_best, match_places, match_words, right_fields
from wukong_reader.metrics.links import compare_links
from wukong_reader.metrics.regions import compare_regions
from wukong_reader.page import Answer, Document, Entity, Label, Region

Item = Entity | Region | Answer | Label
Pairing = Callable[[Sequence[Entity], Sequence[Entity]], dict[int, int]]


@dataclass(frozen=True)
class Mistake:
    """Each side has no item, one, or a link's two. `about` is a question or a field, and `accepted` its right texts."""

    kind: str
    gold: tuple[Item, ...] = ()
    predicted: tuple[Item, ...] = ()
    about: str | None = None
    accepted: tuple[str, ...] = ()
    anls: float | None = None

    @property
    def pages(self) -> set[int]:
        """The first page stands for a mistake that has no place."""
        return {item.page for item in self.gold + self.predicted if not isinstance(item, Label) and item.page} or {1}


def entity_mistakes(gold: Document, predicted: Document, same_ocr: bool = True) -> list[Mistake]:
    """Each entity that the scores count as wrong is in exactly one mistake."""
    match = match_words if same_ocr else match_places
    steps: dict[str, Pairing] = {
        "right": match,
        "wrong label": lambda wanted, found: match(_unlabelled(wanted), _unlabelled(found)),
        "wrong bounds": lambda wanted, found: _match_overlaps(wanted, found, same_ocr),
    }
    wanted, found, mistakes = list(gold.entities), list(predicted.entities), []
    for kind, pairing in steps.items():
        matches = pairing(wanted, found)
        if kind != "right":
            mistakes += [Mistake(kind, (wanted[ours],), (found[theirs],)) for ours, theirs in sorted(matches.items())]
        wanted = [entity for index, entity in enumerate(wanted) if index not in matches]
        found = [entity for index, entity in enumerate(found) if index not in matches.values()]
    return mistakes + _unmatched(wanted, found)


def link_mistakes(gold: Document, predicted: Document, same_ocr: bool = True) -> list[Mistake]:
    outcome = compare_links(gold, predicted, same_ocr)
    missed = [Mistake("missed link", gold=ends) for ends in outcome.missed]
    return missed + [Mistake("spurious link", predicted=ends) for ends in outcome.spurious]


def field_mistakes(gold: Document, predicted: Document) -> list[Mistake]:
    """A file without gold fields is not scored on them."""
    values = field_values(predicted) if gold.fields else {}
    return [
        Mistake(
            "wrong field",
            predicted=(values[name],) if name in values else (),
            about=name,
            accepted=(gold.fields[name],) if name in gold.fields else (),
        )
        for name in sorted({*gold.fields, *values}.difference(right_fields(gold, values)))
    ]


def region_mistakes(gold: Document, predicted: Document) -> list[Mistake]:
    _, missed, spurious = compare_regions(gold, predicted)
    return _unmatched(missed, spurious)


def answer_mistakes(gold: Document, predicted: Document) -> list[Mistake]:
    """Every answer that is not exact, whatever share of a point it earns."""
    return [
        Mistake("wrong answer", (one.gold,), (one.predicted,), one.gold.question, one.accepted, one.anls)
        for one in mark_answers(gold, predicted)
        if not one.exact
    ]


def class_mistakes(gold: Document, predicted: Document) -> list[Mistake]:
    if not gold.label or (predicted.label and predicted.label.name == gold.label.name):
        return []
    return [Mistake("wrong class", (gold.label,), (predicted.label,) if predicted.label else ())]


def _unmatched(missed: Sequence[Item], spurious: Sequence[Item]) -> list[Mistake]:
    return [Mistake("missed", gold=(it,)) for it in missed] + [Mistake("spurious", predicted=(it,)) for it in spurious]


def _unlabelled(entities: Sequence[Entity]) -> list[Entity]:
    return [replace(entity, label="") for entity in entities]


def _match_overlaps(gold: Sequence[Entity], predicted: Sequence[Entity], same_ocr: bool) -> dict[int, int]:
    def shared(wanted: Entity, found: Entity) -> float:
        # Boxes around several lines overlap without sharing a word.
        return len(set(wanted.words) & set(found.words)) if same_ocr else iou(wanted.box, found.box)

    return match_best(gold, predicted, shared)
