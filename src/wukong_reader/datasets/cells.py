"""The paper's protocol, `data.boxes=entity`, in which each gold entity replaces a textline. This leaks the answer."""

from dataclasses import replace

from wukong_reader.page import Document, Word


def entities_as_lines(document: Document) -> Document:
    """Make each entity one line, placed where its first word was. Other words keep their lines."""
    pages, entities = [], []
    for page in document.pages:
        on_page = [entity for entity in document.entities if entity.page == page.number]
        owner = {index: entity for entity in on_page for index in entity.words}
        new_index: dict[int, int] = {}
        lines: dict[tuple[str, int], int] = {}
        words: list[Word] = []
        for index, word in enumerate(page.words):
            if index not in new_index:
                entity = owner.get(index)
                line = lines.setdefault(("entity", entity.id) if entity else ("line", word.line), len(lines))
                for member in entity.words if entity else (index,):
                    new_index[member] = len(words)
                    words.append(replace(page.words[member], line=line))
        pages.append(replace(page, words=tuple(words)))
        entities += [replace(entity, words=tuple(new_index[index] for index in entity.words)) for entity in on_page]
    return replace(document, pages=pages, entities=entities)
