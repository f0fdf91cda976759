"""Rebuilding a page's textlines and reading order from its boxes, while entities keep their words."""

from collections.abc import Sequence
from dataclasses import replace

from wukong_reader.page import Document, Entity, Page
from wukong_reader.words.packed_pages import keep_pages
from wukong_reader.words.textlines import arrange


def in_column_order(document: Document) -> Document:
    """Put every page in the order in which a person reads it, even where its OCR read across two columns."""
    entities = list(document.entities)

    def reordered(page: Page) -> Page:
        page, entities[:] = in_reading_order(page, entities)
        return page

    return replace(document, pages=keep_pages(map(reordered, document.pages)), entities=entities)


def in_reading_order(page: Page, entities: Sequence[Entity]) -> tuple[Page, list[Entity]]:
    """Return the page with its words in reading order, and the entities with their indices updated.

    Entities of other pages are unchanged. An entity's words keep their own order, and so spell the same text.
    """
    order = arrange(page.upright().words)
    page = replace(page, words=tuple(replace(page.words[index], line=line) for index, line in order))
    new_index = {old: new for new, (old, _) in enumerate(order)}
    return page, [
        replace(entity, words=tuple(new_index[index] for index in entity.words))
        if entity.page == page.number
        else entity
        for entity in entities
    ]
