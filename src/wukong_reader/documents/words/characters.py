"""Making each Chinese or Japanese character a word, so that labels can separate a key and a value in one box."""

from dataclasses import replace
from itertools import accumulate, chain

from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.documents.words.split_line import line_words
from wukong_reader.page import Document, Entity, Page, Word
from wukong_reader.page.geometry import turn
from wukong_reader.page.spacing import is_unspaced, word_spans


def split_characters(document: Document) -> Document:
    """Split the document's words, and update its entities to cover the same text.

    A document with nothing to split is returned as it is.
    """
    if not any(_has_parts(word) for page in document.pages for word in page.words):
        return document
    entities = list(document.entities)

    def split(page: Page) -> Page:
        parts = [_parts(word, page) for word in page.words]
        starts = [0, *accumulate(map(len, parts))]
        page = replace(page, words=tuple(chain.from_iterable(parts)))
        for position, entity in enumerate(entities):
            if entity.page == page.number:
                members = (new for old in entity.words for new in range(starts[old], starts[old + 1]))
                entities[position] = Entity.from_words(entity.id, entity.label, page, members, entity.confidence)
        return page

    return replace(document, pages=keep_pages(map(split, document.pages)), entities=entities)


def _has_parts(word: Word) -> bool:
    return len(word.text) > 1 and is_unspaced(word.text) and len(list(word_spans(word.text))) > 1


def _parts(word: Word, page: Page) -> list[Word]:
    if not _has_parts(word):
        return [word]
    upright_size = (page.height, page.width) if page.rotation % 180 else (page.width, page.height)
    upright = line_words(word.text, turn(word.box, page.rotation, page.width, page.height), word.line)
    return [replace(part, box=turn(part.box, -page.rotation, *upright_size)) for part in upright]
