"""Precision, recall and F1 of links between entities, and the rule-based baseline that a learned linker must beat."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from wukong_reader.metrics.entities import identity, match_boxes, precision_recall_f1
from wukong_reader.page import Document, Entity, Link
from wukong_reader.page.geometry import Box

Kind = tuple[str, str]  # the labels of a link's source and target
Ends = tuple[Entity, Entity]
HEADLINE: Kind = ("question", "answer")


@dataclass(frozen=True)
class LinkOutcome:
    """One document's links, by outcome. `missed` holds gold entities, and the other two hold predicted ones."""

    right: list[Ends]
    missed: list[Ends]
    spurious: list[Ends]


def compare_links(gold: Document, predicted: Document, same_ocr: bool = True) -> LinkOutcome:
    """Sort a document's links into right, missed and spurious.

    A link is right if both its entities are, and gold links them in that direction. A repeat counts once.
    """
    if same_ocr:
        wanted, found = _named_links(gold, identity), _named_links(predicted, identity)
    else:
        matches = match_boxes(gold.entities, predicted.entities)
        gold_id = {predicted.entities[theirs].id: gold.entities[ours].id for ours, theirs in matches.items()}
        wanted = _named_links(gold, attrgetter("id"))
        found = _named_links(predicted, lambda entity: gold_id.get(entity.id, ("unmatched", entity.id)))
    return LinkOutcome(
        right=[ends for name, ends in found.items() if name in wanted],
        missed=[ends for name, ends in wanted.items() if name not in found],
        spurious=[ends for name, ends in found.items() if name not in wanted],
    )


def link_scores(pairs: Sequence[tuple[Document, Document]], same_ocr: bool = True) -> dict[str, Any]:
    """Return link precision, recall and F1, overall and for each kind of link.

    The overall scores count only question-to-answer links if gold or the predictions have any, and else all links.
    """
    outcomes = [compare_links(gold, predicted, same_ocr) for gold, predicted in pairs]
    right = Counter(_kind(ends) for outcome in outcomes for ends in outcome.right)
    wanted = right + Counter(_kind(ends) for outcome in outcomes for ends in outcome.missed)
    found = right + Counter(_kind(ends) for outcome in outcomes for ends in outcome.spurious)

    def over(kinds: Sequence[Kind]) -> dict[str, float]:
        return precision_recall_f1(*(sum(counts[kind] for kind in kinds) for counts in (right, found, wanted)))

    kinds = sorted(wanted | found)
    headline = [kind for kind in kinds if (kind[0].casefold(), kind[1].casefold()) == HEADLINE] or kinds
    table = {" -> ".join(kind): over([kind]) | {"count": wanted[kind]} for kind in kinds}
    return {f"link_{name}": value for name, value in over(headline).items()} | {"link_kinds": table}


def link_kinds(documents: Iterable[Document]) -> list[Kind]:
    """Return the sorted (source label, target label) pairs that occur in the documents' links."""
    return sorted({_kind(ends) for document in documents for ends in _linked(document)})


def nearest_key_links(entities: Sequence[Entity], kinds: Collection[Kind], row_first: bool = True) -> list[Link]:
    """For each kind, link every entity with its target label to the nearest on its page with its source label.

    Keys that follow a value come last. With `row_first`, those to its left in its row come first, however far.
    """
    links = []
    for source, target in sorted(set(kinds)):
        for value in (entity for entity in entities if entity.label == target):
            keys = [key for key in entities if (key.label, key.page) == (source, value.page) and key is not value]
            if keys:
                links.append(Link(min(keys, key=lambda key: _distance(key.box, value.box, row_first)).id, value.id))
    return links


def _distance(key: Box, value: Box, row_first: bool) -> tuple[bool, bool, float]:
    middle = (key[1] + key[3]) / 2
    leads_the_row = key[0] < value[0] and value[1] <= middle <= value[3]
    follows = key[0] >= value[2] or middle > value[3]
    across, down = max(key[0] - value[2], value[0] - key[2], 0), max(key[1] - value[3], value[1] - key[3], 0)
    return row_first and not leads_the_row, follows, math.hypot(across, down)


def _linked(document: Document) -> list[Ends]:
    known = {entity.id: entity for entity in document.entities}
    return [(known[it.source], known[it.target]) for it in document.links if it.source in known and it.target in known]


def _named_links(document: Document, name: Callable[[Entity], Hashable]) -> dict[Hashable, Ends]:
    return {(name(source), name(target)): (source, target) for source, target in _linked(document)}


def _kind(ends: Ends) -> Kind:
    return ends[0].label, ends[1].label
