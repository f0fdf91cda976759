"""What checked documents say that a field of the same layout's next document is."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from wukong_reader.extraction.teaching.counterparts import form_likeness, place_likeness
from wukong_reader.extraction.teaching.lesson import Lesson
from wukong_reader.extraction.teaching.sheet import Sheet
from wukong_reader.page import FieldValue
from wukong_reader.schema.kinds import ValueKind, kind_of
from wukong_reader.schema.names import looks_like_a_name
from wukong_reader.schema.parsing import comparable_text
from wukong_reader.settings import FieldSpec

MIN_LIKENESS = 0.4
MIN_TO_OVERRULE = 0.7  # This is needed of another sender, or where the model read the checked document rightly.
FOR_A_CONSTANT = 0.8
CLOSE_ENOUGH = 0.8  # The model's own value stays if it has this share of the best one's likeness.
BEST_PLACES = 60  # The forms of only these are compared.


class Taught(NamedTuple):
    """The `likeness` is from 0 to 1. A `value` with no value says that the document has none."""

    value: FieldValue
    likeness: float
    lesson: Lesson


def taught_value(field: FieldSpec, found: FieldValue, sheet: Sheet, lessons: Sequence[Lesson]) -> Taught | None:
    """Return the value that should replace the model's, if any. Of lessons that are as sure, the first counts."""
    kind = kind_of(field)
    offers = [offer for lesson in lessons for offer in _offers(field, found, sheet, lesson)]
    if not offers:
        return None
    best = max(offers, key=lambda offer: offer.likeness)
    is_mended = field.name in best.lesson.mended
    needed = MIN_LIKENESS if is_mended and best.lesson.is_of_sender(sheet) else MIN_TO_OVERRULE
    if best.likeness < needed or (found.accepted and not is_mended):
        return None
    for offer in offers:
        if _is_same(kind, offer.value, found) and offer.likeness >= CLOSE_ENOUGH * best.likeness:
            return None
    return best


def _is_same(kind: ValueKind, one: FieldValue, other: FieldValue) -> bool:
    """A text that differs only in its spelling differs, since that is what the person took the trouble to mend."""
    if kind.is_free_text or one.value is None or other.value is None:
        return one.value == other.value
    return kind.comparable(one.value) == kind.comparable(other.value)


def _offers(field: FieldSpec, found: FieldValue, sheet: Sheet, lesson: Lesson) -> list[Taught]:
    label = lesson.checked.fields.get(field.name)
    kind = kind_of(field)
    if label is None:
        return []
    if label.value is None:
        return _absence(field, found, sheet, lesson)
    if kind.is_chosen or field.several:
        return _constant(field, sheet, lesson)
    offers = [_counterpart(kind, label, span, sheet, lesson) for span in lesson.places(field.name)]
    printed = [offer for offer in offers if offer]
    if field.name not in lesson.mended and found.value is not None:
        likeness = _likeness_of(kind, found, sheet, lesson.places(field.name), lesson)
        printed.append(Taught(found, likeness, lesson))
    # A name or an id may be in a logo, or be garbled in one of the two.
    is_identity = not kind.is_ordered and (not kind.is_free_text or looks_like_a_name(label.value))
    is_replaced = any(offer.likeness >= MIN_TO_OVERRULE for offer in printed)
    return printed + (_constant(field, sheet, lesson) if is_identity and not is_replaced else [])


def _likeness_of(kind: ValueKind, found: FieldValue, sheet: Sheet, places: Sequence[int], lesson: Lesson) -> float:
    """Only the place counts, since a model that read the checked document rightly knows where such a value ends."""
    spans = np.array([match.span for match in sheet.matcher.find(found, kind)], int)
    return max((place_likeness(lesson.sheet, place, sheet, spans).max(initial=0) for place in places), default=0)


def _constant(field: FieldSpec, sheet: Sheet, lesson: Lesson) -> list[Taught]:
    """Offer the checked value itself. If the model found that, it can be trusted to find the next too."""
    if not lesson.is_of_sender(sheet):
        return []
    label = lesson.checked.fields[field.name]
    kind = kind_of(field)
    value = FieldValue(label.value, lookup=label.lookup)
    if label.parts:
        value = FieldValue.of_parts(FieldValue(part.value, lookup=part.lookup) for part in label.parts)
    elif matches := sheet.matcher.find(label, kind):
        value = replace(sheet.value_at(matches[0].span, label.value or ""), lookup=label.lookup)
    elif lesson.places(field.name) and not kind.is_chosen:
        return []  # It was printed there and is not here, so it is no constant.
    return [Taught(value, FOR_A_CONSTANT if field.name in lesson.mended else CLOSE_ENOUGH * FOR_A_CONSTANT, lesson)]


def _absence(field: FieldSpec, found: FieldValue, sheet: Sheet, lesson: Lesson) -> list[Taught]:
    """The person saw no such value. So the model's is wrong if it stands where the checked document has a like text."""
    kind = kind_of(field)
    if found.value is None or field.name not in lesson.mended:
        return []
    if kind.is_chosen:
        return [Taught(FieldValue(), FOR_A_CONSTANT, lesson)] if lesson.is_of_sender(sheet) else []
    repeats = np.array([match.span for match in lesson.sheet.matcher.find(found, kind)], int)
    candidates = np.union1d(_candidates(kind, lesson.sheet), repeats)
    likenesses = [
        place_likeness(sheet, match.span, lesson.sheet, candidates).max(initial=0)
        for match in sheet.matcher.find(found, kind)
    ]
    return [Taught(FieldValue(), float(max(likenesses, default=0)), lesson)]


def _counterpart(kind: ValueKind, label: FieldValue, span: int, sheet: Sheet, lesson: Lesson) -> Taught | None:
    known = lesson.sheet
    repeats = [match.span for match in sheet.matcher.find(replace(label, text=known.spans.text_of(span)), kind)]
    candidates = np.union1d(_candidates(kind, sheet), np.array(repeats, int))
    if not len(candidates):
        return None
    by_place = place_likeness(known, span, sheet, candidates)
    likeliest = np.union1d(np.argsort(-by_place)[:BEST_PLACES], np.flatnonzero(np.isin(candidates, repeats)))
    # Any text fits a place, so there the form says more. A text that is printed again needs no form.
    weight = 0.5 if kind.is_free_text else 0.2
    forms = [1 if one in repeats else form_likeness(known, span, sheet, one) for one in candidates[likeliest].tolist()]
    likenesses = by_place[likeliest] * (1 - weight + weight * np.array(forms))
    chosen = int(candidates[likeliest[likenesses.argmax()]])
    return Taught(_value(kind, label, known.spans.text_of(span), chosen, sheet, lesson), likenesses.max(), lesson)


def _candidates(kind: ValueKind, sheet: Sheet) -> np.ndarray:
    if kind.is_free_text:
        return np.flatnonzero(sheet.spans.count_of("isalnum") > 0)
    return sheet.spans.uncut(np.array(sorted(sheet.reader.values(kind).values), int))


def _value(kind: ValueKind, label: FieldValue, known_text: str, span: int, sheet: Sheet, lesson: Lesson) -> FieldValue:
    text = sheet.spans.text_of(span)
    if not kind.is_ordered and comparable_text(text) == comparable_text(known_text):
        return replace(sheet.value_at(span, label.value or ""), lookup=label.lookup)
    if not kind.is_free_text and (parsed := sheet.reader.values(kind).values.get(span)):
        whole = sheet.reader.values(kind).wholes.get(span, span)
        return sheet.value_at(whole, lesson.in_own_conventions(kind, sheet.spans.text_of(whole), parsed))
    return sheet.value_at(span, kind.as_keyed(text))
