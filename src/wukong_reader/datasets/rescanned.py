"""Labelled documents with the built-in OCR's words in place of the given ones."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from wukong_reader.datasets.answer_alignment import place_answers, with_placed_answers
from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.streaming import Streamed, joined, mapped
from wukong_reader.documents.ocr.builtin import recognise_page
from wukong_reader.documents.words.preparing import prepare_words
from wukong_reader.page import Document, Entity, Page, Word
from wukong_reader.page.geometry import area, overlap
from wukong_reader.settings import DataSettings
from wukong_reader.system.progress import tracked

MIN_COVER = 0.3  # Two words are the same if they share this much of the smaller one's box.


def rescan(document: Document) -> Document:
    """Run the built-in OCR on every page. The gold entities are dropped, because they index the given words."""
    return replace(document, pages=[recognise_page(document.file, page) for page in document.pages]).with_entities([])


def training_words(documents: Sequence[Document], settings: DataSettings, skipped: Skipped) -> Sequence[Document]:
    """Return the documents to train on. With `data.words=both`, each comes twice: as given, and rescanned."""
    return joined([documents if settings.words == "both" else [], reading_words(documents, settings, skipped)])


def reading_words(documents: Sequence[Document], settings: DataSettings, skipped: Skipped) -> Sequence[Document]:
    """Return the documents with the words that the model will get in use, so that its scores and gate hold then.

    Answers that the given words lacked may be among the new ones.
    """
    if settings.words == "given":
        return documents
    if isinstance(documents, Streamed):
        return mapped(documents, lambda some: [with_placed_answers(with_ocr_words(it, settings)) for it in some])
    rescanned = []
    for document in tracked(documents, "OCR"):
        with skipped.on_error():
            rescanned.append(with_ocr_words(document, settings))
    return place_answers(rescanned, "built-in OCR")


def with_ocr_words(document: Document, settings: DataSettings) -> Document:
    """Rescan a document and prepare its words. Each takes the entity of the given word that it overlaps most."""
    pages, entities = prepare_words(rescan(document), settings).pages, []
    for given, page in zip(document.pages, pages, strict=True):
        on_page = [entity for entity in document.entities if entity.page == given.number]
        owner = {index: entity for entity in on_page for index in entity.words}
        members: dict[Entity, list[int]] = defaultdict(list)
        for index, word in enumerate(page.words):
            if (same := _same_word(word, given)) in owner:
                members[owner[same]].append(index)
        entities += [Entity.from_words(entity.id, entity.label, page, words) for entity, words in members.items()]
    return replace(document, pages=pages).with_entities(entities)


def _same_word(word: Word, page: Page) -> int:
    """Return the index of the page's word at the same place, or -1."""
    shares = [(overlap(word.box, other.box), index) for index, other in enumerate(page.words)]
    shared, index = max(shares, default=(0, -1))
    return index if shared and shared >= MIN_COVER * min(area(word.box), area(page.words[index].box)) else -1
