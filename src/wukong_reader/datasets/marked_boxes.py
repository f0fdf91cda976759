"""From the boxes that someone drew in a labelling tool to a page's words and entities."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

from wukong_reader.errors import InputError
from wukong_reader.geometry import Box, area, overlap
from wukong_reader.ocr.formats.placing import place
from wukong_reader.ocr.formats.raw_page import Outline, RawPage, bounds, is_finite, rows_of
from wukong_reader.page import Entity, Page, Word
from wukong_reader.words.textlines import arrange

# The share of a word that a box must cover to take it.
MIN_COVER = 0.5


@dataclass(frozen=True)
class Mark:
    """A drawn box, in its page's coordinates. `text` is empty when nobody transcribed it."""

    outline: Outline
    label: str | None
    text: str


def label_page(
    file: object, page: Page, marks: Mapping[Hashable, Mark], text_source: str, first_id: int = 0
) -> tuple[Page, dict[Hashable, Entity]]:
    """The page with the marks' words, and an entity for each labelled mark that has any.

    A mark takes the words of the page's OCR that it covers, unless its transcription says otherwise.
    """
    for mark in marks.values():
        if not (mark.outline and is_finite(mark.outline)):
            raise InputError(file, f"the box of {mark.text or mark.label!r} has a coordinate that is not a number")
    boxes = {key: bounds(mark.outline) for key, mark in marks.items() if mark.label or mark.text}
    owned = [(word, _owner(word.box, boxes)) for word in page.words]
    found = {key: "".join(word.text for word, owner in owned if owner == key) for key in boxes}
    typed = [
        key for key in boxes if marks[key].text and "".join(marks[key].text.split()) != "".join(found[key].split())
    ]

    if typed:
        rows = [(key, row) for key in typed for row in rows_of(marks[key].text, marks[key].outline)]
        raw_page = RawPage(lines=[[row] for _, row in rows], size=(page.width, page.height), rotation=page.rotation)
        page = place(file, raw_page, page, number=page.number, text_source=text_source)
        owned = [pair for pair in owned if pair[1] not in typed] + [(word, rows[word.line][0]) for word in page.words]
        # Lines that followed the marks would give the answer away, so geometry builds them.
        order = arrange(replace(page, words=tuple(word for word, _ in owned)).upright().words)
        owned = [(Word(owned[index][0].text, owned[index][0].box, line), owned[index][1]) for index, line in order]
        page = replace(page, words=tuple(word for word, _ in owned))

    entities: dict[Hashable, Entity] = {}
    for key, mark in marks.items():
        if mark.label and (members := [index for index, (_, owner) in enumerate(owned) if owner == key]):
            entities[key] = Entity.from_words(first_id + len(entities), mark.label, page, members)
    return page, entities


def _owner(word: Box, boxes: Mapping[Hashable, Box]) -> Hashable | None:
    """Of nested boxes the smallest wins: a field inside a table keeps its words."""
    covering = [key for key, box in boxes.items() if overlap(word, box) > MIN_COVER * area(word)]
    return min(covering, key=lambda key: area(boxes[key]), default=None)
