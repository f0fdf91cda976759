"""Labelled documents with the built-in OCR's words in place of the given ones."""

from collections import defaultdict
from dataclasses import replace

from wukong_reader.datasets.answer_alignment import place_answers
from wukong_reader.geometry import area, overlap
from wukong_reader.ocr.builtin import recognise_page
from wukong_reader.page import Document, Entity, Page, Word
from wukong_reader.progress import tracked

MIN_COVER = 0.3  # of the smaller of two words' boxes


def training_words(documents: list[Document], words: str) -> list[Document]:
    """`words` is the setting `data.words`."""
    return (documents if words == "both" else []) + reading_words(documents, words)


def reading_words(documents: list[Document], words: str) -> list[Document]:
    """As the model will get them later, so that scores and the gate hold then."""
    if words == "given":
        return documents
    # Answers that the given words lacked may be among these.
    return place_answers([with_ocr_words(document) for document in tracked(documents, "OCR")], "built-in OCR")


def with_ocr_words(document: Document) -> Document:
    """Each recognised word takes the entity of the given word that it overlaps most."""
    pages, entities = [], []
    for given in document.pages:
        page = recognise_page(document.file, given)
        on_page = [entity for entity in document.entities if entity.page == given.number]
        owner = {index: entity for entity in on_page for index in entity.words}
        members: dict[Entity, list[int]] = defaultdict(list)
        for index, word in enumerate(page.words):
            if (same := _same_word(word, given)) in owner:
                members[owner[same]].append(index)
        pages.append(page)
        entities += [Entity.from_words(entity.id, entity.label, page, words) for entity, words in members.items()]
    return replace(document, pages=pages).with_entities(entities)


def _same_word(word: Word, page: Page) -> int:
    """The index of the page's word at the same place, or -1."""
    shares = [(overlap(word.box, other.box), index) for index, other in enumerate(page.words)]
    shared, index = max(shares, default=(0, -1))
    return index if shared and shared >= MIN_COVER * min(area(word.box), area(page.words[index].box)) else -1
