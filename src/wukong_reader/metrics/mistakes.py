"""What a model got wrong in one file, and the ways of finding it that several tasks share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from wukong_reader.metrics.entities import field_values, gold_texts, match_best, match_boxes, match_words, right_fields
from wukong_reader.page import Answer, Document, Entity, FieldValue, Label, Region
from wukong_reader.page.geometry import iou

Item = Entity | Region | Answer | Label | FieldValue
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
        """Return the numbers of the pages that show it. The first page stands for a mistake that has no place."""
        return {item.page for item in self.gold + self.predicted if not isinstance(item, Label) and item.page} or {1}

    @property
    def unchecked(self) -> bool:
        """Return whether the model accepted the wrong value, so that no person would have looked at it."""
        return any(isinstance(item, FieldValue) and item.accepted for item in self.predicted)


def entity_mistakes(gold: Document, predicted: Document, same_ocr: bool = True) -> list[Mistake]:
    """Each entity that the scores count as wrong is in exactly one mistake."""
    match = match_words if same_ocr else match_boxes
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
    return mistakes + unmatched(wanted, found)


def field_mistakes(gold: Document, predicted: Document) -> list[Mistake]:
    """A file without gold fields is not scored on them."""
    values, texts = field_values(predicted) if gold.fields else {}, gold_texts(gold)
    return [
        Mistake(
            "wrong field",
            predicted=(values[name],) if name in values else (),
            about=name,
            accepted=(texts[name],) if name in texts else (),
        )
        for name in sorted({*texts, *values}.difference(right_fields(gold, values)))
    ]


def unmatched(missed: Sequence[Item], spurious: Sequence[Item]) -> list[Mistake]:
    return [Mistake("missed", gold=(it,)) for it in missed] + [Mistake("spurious", predicted=(it,)) for it in spurious]


def _unlabelled(entities: Sequence[Entity]) -> list[Entity]:
    return [replace(entity, label="") for entity in entities]


def _match_overlaps(gold: Sequence[Entity], predicted: Sequence[Entity], same_ocr: bool) -> dict[int, int]:
    def shared(wanted: Entity, found: Entity) -> float:
        # Boxes around several lines overlap without sharing a word.
        return len(set(wanted.words) & set(found.words)) if same_ocr else iou(wanted.box, found.box)

    return match_best(gold, predicted, shared)
