"""Choosing among the short lists' options, by the probabilities that the boosted trees give them."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.boosting import Booster
from wukong_reader.extraction.candidates import NONE, PROPOSED
from wukong_reader.extraction.scored import Scored
from wukong_reader.extraction.shortlists.shortlist import Option, Shortlist
from wukong_reader.extraction.slots import Slots
from wukong_reader.extraction.wrapping import Wrapping
from wukong_reader.page import FieldValue
from wukong_reader.results import MAX_CANDIDATES
from wukong_reader.schema.names import looks_like_a_name
from wukong_reader.schema.parsing import comparable_text

# A value with less probability is not offered, and one with more is offered even if "none" is likelier. The cell is
# checked either way, and a person confirms a value faster than they find one.
MIN_VALUE = 0.3
MIN_ROW = 0.4
_IS_OF_NAMES = "names.documents"  # Only a column whose labels are names has this feature.


class Choice(NamedTuple):
    """`others` are the next likeliest values, which a reviewer may take instead."""

    option: Option
    probability: float
    others: tuple["Choice", ...] = ()


class Weighed(NamedTuple):
    """A short list, and the probability of each of its options."""

    shortlist: Shortlist
    probabilities: np.ndarray


Agree = Callable[[dict[int, Weighed]], dict[int, Weighed]]  # The lists go by their slots.


class Anchors(NamedTuple):
    """The anchors of a table's rows, and the probability that no row is missing."""

    slot: int
    chosen: Sequence[Choice]
    complete: float

    @property
    def members(self) -> list[int]:
        return [choice.option.member for choice in self.chosen]


class ChosenTable(NamedTuple):
    rows: Sequence[Mapping[int, Choice]]
    complete: float


class Chosen(NamedTuple):
    """The choices for a document: by slot for its fields, and by name for its tables."""

    fields: Mapping[int, Choice]
    tables: Mapping[str, ChosenTable]


@dataclass(frozen=True)
class Ranker:
    """The trees for each of the three decisions. All tables share the last two."""

    fields: Booster
    anchors: Booster
    cells: Booster


def choose_fields(slots: Slots, lists: Sequence[Shortlist], booster: Booster, agree: Agree) -> dict[int, Choice]:
    """`agree` may move the probabilities of the fields that have one value."""
    single = {}
    parts = defaultdict(list)
    for shortlist, of_list in zip(lists, booster.probabilities([one.features for one in lists]), strict=True):
        for prior in shortlist.priors:
            of_list = (1 - prior.weight) * of_list + prior.weight * prior.probabilities
        if slots.all[shortlist.slot].spec.several:
            parts[shortlist.slot].append(_best(shortlist, of_list))
        else:
            single[shortlist.slot] = Weighed(shortlist, _pooled(shortlist.options, of_list))
    chosen = {slot: _best(*weighed, _is_offered(slots, weighed)) for slot, weighed in agree(single).items()}
    return chosen | {slot: _joined(of_slot) for slot, of_slot in parts.items()}


def _is_offered(slots: Slots, weighed: Weighed) -> bool:
    """Say whether a field's best value is given even if it is unlikely. A choice gives its likeliest answer.

    The longer and shorter spellings of a text share its probability, and one of them is of more use than none.
    So is any name where the labels nearly always have one.
    """
    shortlist, probabilities = weighed
    field = slots.all[shortlist.slot]
    best = int(probabilities.argmax())
    if field.kind.is_chosen:
        return best < len(probabilities) - 1
    if _IS_OF_NAMES in shortlist.features.names and not field.optional and len(probabilities) > 1:
        likeliest = shortlist.options[int(probabilities[:-1].argmax())]
        if looks_like_a_name(likeliest.value.value or ""):
            return True
    if not field.kind.is_free_text or best == len(probabilities) - 1:
        return False
    words = [set((option.value.text or "").split()) for option in shortlist.options]
    return probabilities @ [not words[best].isdisjoint(others) for others in words] >= MIN_VALUE


def _joined(choices: Sequence[Choice]) -> Choice:
    """Several values are right together only if each is, and none is missing. They come in the order of the page."""
    given = [choice for choice in reversed(choices) if choice.option.member != NONE]
    found = {comparable_text(choice.option.value.value or ""): choice for choice in given}
    options = sorted((choice.option for choice in found.values()), key=_place)
    # A semicolon within a value would part it in a table.
    parts = (replace(option.value, value=(option.value.value or "").replace(";", ",")) for option in options)
    value = FieldValue.of_parts(parts)
    is_parsed = all(option.is_parsed and not option.rival for option in options)
    whole = Option(PROPOSED if options else NONE, value, is_parsed)
    return Choice(whole, math.prod(choice.probability for choice in choices))


def _place(option: Option) -> tuple[int, float, float]:
    left, top, _, _ = option.value.box or (0, 0, 0, 0)
    return option.value.page or 0, top, left


def given_tables(scored: Scored) -> dict[str, ChosenTable]:
    """Return the tables that a source answers in the ranker's place."""

    def choice(slot: int, value: FieldValue) -> Choice:
        is_parsed = not value.value or scored.slots.all[slot].kind.is_parsed(value.value)
        return Choice(Option(PROPOSED if value.value else NONE, value, is_parsed), value.confidence or 0)

    tables = {}
    for table in scored.slots.tables:
        for rows, complete in filter(None, (scores.whole_table(table) for scores in scored.every_source.values())):
            tables[table.name] = ChosenTable(
                [{slot: choice(slot, cell) for slot, cell in row.items()} for row in rows], complete
            )
    return tables


def choose_anchors(slot: int, lists: Sequence[Shortlist], booster: Booster) -> Anchors:
    found = booster.probabilities([shortlist.features for shortlist in lists])
    chosen = []
    complete = 1.0
    for shortlist, [probability] in zip(lists, found, strict=True):
        if probability >= MIN_ROW:
            chosen.append(Choice(shortlist.options[0], float(probability)))
        else:
            complete *= 1 - float(probability)
    return Anchors(slot, chosen, complete)


def choose_cells(slots: Slots, anchors: Anchors, lists: Sequence[Sequence[Shortlist]], booster: Booster) -> ChosenTable:
    """`lists` are each row's. No character is in two cells, so the surest cells choose first."""
    rows = [{anchors.slot: anchor} for anchor in anchors.chosen]
    cells = [(row, shortlist) for row, of_row in zip(rows, lists, strict=True) for shortlist in of_row]
    cells.sort(key=lambda cell: cell[1].slot)
    found = booster.probabilities([shortlist.features for _, shortlist in cells])
    taken = set().union(*(_characters(anchor.option) for anchor in anchors.chosen))
    for index in np.argsort([-of_list[:-1].max(initial=0) for of_list in found], kind="stable").tolist():
        row, shortlist = cells[index]
        is_free = np.array([taken.isdisjoint(_characters(option)) for option in shortlist.options])
        probabilities = found[index] * is_free
        # A cell's text has many spans that are nearly right, so it is offered whenever "none" is unlikely.
        is_offered = not slots.all[shortlist.slot].kind.is_ordered and probabilities[NONE] < MIN_VALUE
        choice = _best(shortlist, probabilities, is_offered)
        row[shortlist.slot] = choice
        taken |= _characters(choice.option)
    for row, shortlist in cells:
        choice = row[shortlist.slot]
        if choice.option.longer:
            choice = _lengthened(choice, slots.all[shortlist.slot].wrapping, taken)
            taken |= _characters(choice.option)
        row[shortlist.slot] = choice._replace(probability=choice.probability * row[anchors.slot].probability)
    return ChosenTable(rows, anchors.complete)


def _lengthened(choice: Choice, wrapping: Wrapping, taken: set[int]) -> Choice:
    """Give a cell the further lines that no other has taken. That is a guess, unless the labels have such cells."""
    short = choice.option
    of_others = taken - _characters(short)
    longer = [short._replace(value=text.value, characters=text.characters) for text in short.longer]
    free = [option for option in longer if of_others.isdisjoint(_characters(option))]
    if not free:
        return choice
    whole = free[-1]._replace(rival=short.value if wrapping == Wrapping.UNKNOWN else None)
    probability = choice.probability
    others = [] if whole.rival else [Choice(short, 0.0)]
    for other in choice.others:
        versions = [other.option.value, *(text.value for text in other.option.longer)]
        if whole.value.value in [version.value for version in versions]:
            probability += other.probability
        else:
            others.append(other)
    return Choice(whole, min(probability, 1.0), tuple(others))


def _characters(option: Option) -> set[int]:
    return {offset for start, end in option.characters for offset in range(start, end)}


def _best(shortlist: Shortlist, probabilities: np.ndarray, is_offered: bool = False) -> Choice:
    probabilities = _pooled(shortlist.options, probabilities)
    ranked = np.argsort(-probabilities[:-1], kind="stable").tolist()
    best = ranked[0] if ranked else NONE
    is_offered_anyway = is_offered and probabilities[best] > 0
    if probabilities[best] < MIN_VALUE and not is_offered_anyway:
        best = NONE
    rivals = [index for index in ranked if index != best and probabilities[index] > 0][:MAX_CANDIDATES]
    others = tuple(Choice(shortlist.options[index], float(probabilities[index])) for index in rivals)
    return Choice(shortlist.options[best], float(probabilities[best]), others)


def _pooled(options: Sequence[Option], probabilities: np.ndarray) -> np.ndarray:
    """The parts of a text that breaks at a hyphen are options of one value. The first gets all their probability."""
    first: dict[str | None, int] = {}
    owners = [first.setdefault(option.value.value, index) for index, option in enumerate(options)]
    if len(first) == len(options):
        return probabilities
    return np.bincount(owners, probabilities, len(options)) * (probabilities > 0)
