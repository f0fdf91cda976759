"""Precision, recall and F1 of entities and of fields."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from wukong_reader.page import Document, Entity
from wukong_reader.page.geometry import iou

MIN_IOU = 0.5
Matcher = Callable[[Sequence[Entity], Sequence[Entity]], list[Entity]]


@dataclass
class Tally:
    """The numbers of gold, predicted and correct items for each label."""

    gold: Counter[str] = field(default_factory=Counter)
    predicted: Counter[str] = field(default_factory=Counter)
    right: Counter[str] = field(default_factory=Counter)

    def scores(self) -> dict[str, Any]:
        """Return the micro-averaged scores, the F1 weighted by each label's gold count, and the per-label scores."""
        labels = {
            label: precision_recall_f1(self.right[label], self.predicted[label], self.gold[label])
            | {"count": self.gold[label]}
            for label in sorted(self.gold | self.predicted)
        }
        weighted = sum(label["f1"] * label["count"] for label in labels.values()) / max(self.gold.total(), 1)
        micro = precision_recall_f1(self.right.total(), self.predicted.total(), self.gold.total())
        return micro | {"weighted_f1": weighted, "labels": labels}


def precision_recall_f1(right: int, predicted: int, gold: int) -> dict[str, float]:
    return {
        "f1": 2 * right / max(predicted + gold, 1),
        "precision": right / max(predicted, 1),
        "recall": right / max(gold, 1),
    }


def identity(entity: Entity) -> Hashable:
    """Return the key that is equal for two entities if they have the same label, page and words."""
    return entity.label, entity.page, frozenset(entity.words)


def match_words(gold: Sequence[Entity], predicted: Sequence[Entity]) -> dict[int, int]:
    """Map each gold entity's index to that of the prediction with exactly its label and words."""
    wanted = {identity(entity): index for index, entity in enumerate(gold)}
    return {wanted[key]: index for index, key in enumerate(map(identity, predicted)) if key in wanted}


def match_boxes(gold: Sequence[Entity], predicted: Sequence[Entity]) -> dict[int, int]:
    """Map gold indices to predicted ones by label and box IoU, for words that come from a different OCR."""
    return match_best(gold, predicted, lambda wanted, found: iou(wanted.box, found.box), MIN_IOU)


def match_best(
    gold: Sequence[Entity],
    predicted: Sequence[Entity],
    shared: Callable[[Entity, Entity], float],
    min_shared: float = 0,
) -> dict[int, int]:
    """Match entities of the same label and page one to one, greedily by descending `shared` score.

    A match needs a score above 0 and of at least `min_shared`.
    """
    pairs = [
        (shared(wanted, found), wanted_index, found_index)
        for wanted_index, wanted in enumerate(gold)
        for found_index, found in enumerate(predicted)
        if (wanted.label, wanted.page) == (found.label, found.page)
    ]
    matches: dict[int, int] = {}
    for share, wanted_index, found_index in sorted(pairs, reverse=True):
        if share and share >= min_shared and wanted_index not in matches and found_index not in matches.values():
            matches[wanted_index] = found_index
    return matches


def same_words(gold: Sequence[Entity], predicted: Sequence[Entity]) -> list[Entity]:
    """Return the predictions with exactly a gold entity's label and words. A repeated one counts once."""
    return [predicted[index] for index in match_words(gold, predicted).values()]


def same_place(gold: Sequence[Entity], predicted: Sequence[Entity]) -> list[Entity]:
    """Return the predictions that match a gold entity by label and box."""
    return [predicted[index] for index in match_boxes(gold, predicted).values()]


def tally_entities(pairs: Iterable[tuple[Document, Document]], match: Matcher = same_words) -> Tally:
    """Count the gold, predicted and correct entities in (gold, predicted) pairs of documents."""
    tally = Tally()
    for gold, predicted in pairs:
        tally.gold.update(entity.label for entity in gold.entities)
        tally.predicted.update(entity.label for entity in predicted.entities)
        tally.right.update(entity.label for entity in match(gold.entities, predicted.entities))
    return tally


def field_values(predicted: Document) -> dict[str, Entity]:
    """Return each field's value, which is the most confident entity with its label."""
    return {entity.label: entity for entity in sorted(predicted.entities, key=lambda entity: entity.confidence or 0)}


def gold_texts(gold: Document) -> dict[str, str]:
    """Return the text of each gold field. An empty label says that the document has no such value."""
    return {name: label.text for name, label in gold.fields.items() if label.text}


def right_fields(gold: Document, values: Mapping[str, Entity]) -> list[str]:
    """Return the names of the fields whose value equals the gold text exactly."""
    return [name for name, text in gold_texts(gold).items() if name in values and values[name].text == text]


def tally_fields(pairs: Iterable[tuple[Document, Document]]) -> Tally:
    tally = Tally()
    for gold, predicted in pairs:
        values = field_values(predicted)
        tally.gold.update(gold_texts(gold).keys())
        tally.predicted.update(values.keys())
        tally.right.update(right_fields(gold, values))
    return tally
