"""Turning the boxes that someone drew in a labelling tool into a page's words and entities."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace

from wukong_reader.errors import InputError
from wukong_reader.geometry import Box, area, overlap
from wukong_reader.ocr.formats.placing import place
from wukong_reader.ocr.formats.raw_page import Outline, RawPage, bounds, is_finite, split_into_lines
from wukong_reader.page import Entity, Page, Word
from wukong_reader.words.textlines import arrange

# A box must cover more than this fraction of a word to take it.
MIN_COVERAGE = 0.5


@dataclass(frozen=True)
class DrawnBox:
    """A drawn box, in its page's coordinates. `text` is empty when nobody transcribed it."""

    outline: Outline
    label: str | None
    text: str


def label_page(
    file: object, page: Page, drawn_boxes: Mapping[Hashable, DrawnBox], text_source: str, first_id: int = 0
) -> tuple[Page, dict[Hashable, Entity]]:
    """Return the page with the drawn boxes' words, and an entity for each labelled box that has any.

    A box takes the words of the page's OCR that it covers, unless its transcription says otherwise.
    """
    for drawn in drawn_boxes.values():
        if not (drawn.outline and is_finite(drawn.outline)):
            raise InputError(file, f"the box of {drawn.text or drawn.label!r} has a coordinate that is not a number")
    boxes = {key: bounds(drawn.outline) for key, drawn in drawn_boxes.items() if drawn.label or drawn.text}
    owned = [(word, _owner(word.box, boxes)) for word in page.words]
    ocr_text = {key: "".join(word.text for word, owner in owned if owner == key) for key in boxes}
    transcribed = [
        key
        for key in boxes
        if drawn_boxes[key].text and "".join(drawn_boxes[key].text.split()) != "".join(ocr_text[key].split())
    ]

    if transcribed:
        rows = [
            (key, row)
            for key in transcribed
            for row in split_into_lines(drawn_boxes[key].text, drawn_boxes[key].outline)
        ]
        raw_page = RawPage(lines=[[row] for _, row in rows], size=(page.width, page.height), rotation=page.rotation)
        page = place(file, raw_page, page, number=page.number, text_source=text_source)
        owned = [pair for pair in owned if pair[1] not in transcribed] + [
            (word, rows[word.line][0]) for word in page.words
        ]
        # Lines that followed the drawn boxes would give the answer away, so geometry builds them.
        order = arrange(replace(page, words=tuple(word for word, _ in owned)).upright().words)
        owned = [(Word(owned[index][0].text, owned[index][0].box, line), owned[index][1]) for index, line in order]
        page = replace(page, words=tuple(word for word, _ in owned))

    entities: dict[Hashable, Entity] = {}
    for key, drawn in drawn_boxes.items():
        if drawn.label and (members := [index for index, (_, owner) in enumerate(owned) if owner == key]):
            entities[key] = Entity.from_words(first_id + len(entities), drawn.label, page, members)
    return page, entities


def _owner(word: Box, boxes: Mapping[Hashable, Box]) -> Hashable | None:
    """Return the key of the box that covers the word. The smallest wins, so a field inside a table keeps its words."""
    covering = [key for key, box in boxes.items() if overlap(word, box) > MIN_COVERAGE * area(word)]
    return min(covering, key=lambda key: area(boxes[key]), default=None)
