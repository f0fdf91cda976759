"""Preparing the words that a model will index, in the same steps for training and for reading."""

from wukong_reader.documents.words.characters import split_characters
from wukong_reader.documents.words.reordering import in_column_order, in_key_order
from wukong_reader.page import Document, Page
from wukong_reader.settings import DataSettings


def prepare_words(document: Document, settings: DataSettings) -> Document:
    if settings.characters:
        document = split_characters(document)
    if settings.order == "given":
        return document
    return in_column_order(document) if settings.order == "columns" else in_key_order(document)


def prepare_page(page: Page, settings: DataSettings) -> Page:
    return prepare_words(Document(file="", pages=[page]), settings).pages[0]
