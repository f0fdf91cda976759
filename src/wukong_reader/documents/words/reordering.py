"""Rebuilding a page's textlines and reading order from its boxes, while entities keep their words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from wukong_reader.documents.words.key_order import pair_lines
from wukong_reader.documents.words.packed_pages import keep_pages
from wukong_reader.documents.words.page_layout import PageLayout
from wukong_reader.documents.words.textlines import arrange
from wukong_reader.page import Document, Entity, Page

Order = Sequence[tuple[int, int]]  # Each word has its index on the page, and its new line number.


def in_column_order(document: Document) -> Document:
    """Put every page in the order in which a person reads it, even where its OCR read across two columns."""
    return _each_page(document, lambda page: arrange(page.words))


def in_key_order(document: Document) -> Document:
    """Move each value to just after its key, as from under a row of headings."""
    return _each_page(document, lambda page: pair_lines(PageLayout.of(page), page.words))


def _each_page(document: Document, order_of: Callable[[Page], Order]) -> Document:
    entities = list(document.entities)

    def reordered(page: Page) -> Page:
        page, entities[:] = _in_order(page, entities, order_of(page.upright()))
        return page

    return replace(document, pages=keep_pages(map(reordered, document.pages)), entities=entities)


def in_reading_order(page: Page, entities: Sequence[Entity]) -> tuple[Page, list[Entity]]:
    """Return the page with its words in reading order, and the entities with their indices updated.

    Entities of other pages are unchanged. An entity's words keep their own order, and so spell the same text.
    """
    return _in_order(page, entities, arrange(page.upright().words))


def _in_order(page: Page, entities: Sequence[Entity], order: Order) -> tuple[Page, list[Entity]]:
    page = replace(page, words=tuple(replace(page.words[index], line=line) for index, line in order))
    new_index = {old: new for new, (old, _) in enumerate(order)}
    return page, [
        replace(entity, words=tuple(new_index[index] for index in entity.words))
        if entity.page == page.number
        else entity
        for entity in entities
    ]
