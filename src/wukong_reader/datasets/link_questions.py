"""Making questions from a form's links, for data sets that have none of their own."""

from dataclasses import replace

from wukong_reader.page import Document, Entity, GoldAnswer

_KEY, _VALUE = "question", "answer"


def with_link_questions(document: Document) -> Document:
    """Add a question for each wording of a key. Any linked value is right, and with none there is no answer."""
    if document.answers:
        return document
    known = {entity.id: entity for entity in document.entities}
    values: dict[str, list[Entity]] = {
        _question(entity): [] for entity in document.entities if entity.label.casefold() == _KEY
    }
    for key, value in ((known[link.source], known[link.target]) for link in document.links):
        if (key.label.casefold(), value.label.casefold()) == (_KEY, _VALUE):
            values[_question(key)].append(value)
    return replace(document, answers=[_answer(question, found) for question, found in values.items()])


def _question(key: Entity) -> str:
    return f"What is the {key.text.rstrip(' :：').lower()}?"


def _answer(question: str, values: list[Entity]) -> GoldAnswer:
    if not values:
        return GoldAnswer(question, None, None, None)
    first = min(values, key=lambda value: (value.page, min(value.words)))
    return GoldAnswer(question, first.text, first.page, first.box, accepted=tuple(value.text for value in values))
