"""Generated documents in the forms that pre-training takes."""

from dataclasses import replace
from itertools import groupby
from random import Random

from wukong_reader.page import Document, Entity
from wukong_reader.synth.business import ROLES, Generated, make_document

_LETTERS = "eeeaaaiioouttnnssrrlldcmpgbfhkvwz"


def training_document(seed: int, unknown_keys: float) -> Document:
    """Return a document whose entities are its runs of words with one role.

    Real senders have keys that no list foresees. So in the share `unknown_keys` of the documents, some keys become
    words of no language, and a model must tell those values by their places and their sums.
    """
    generated = make_document(seed)
    random = Random(f"keys {seed}")
    document = _with_unknown_keys(generated, random) if random.random() < unknown_keys else generated.document
    entities: list[Entity] = []
    for page, roles, rows in zip(document.pages, generated.roles, generated.rows, strict=True):
        for (role, _), run in groupby(range(len(roles)), list(zip(roles, rows, strict=True)).__getitem__):
            if role:
                entities.append(Entity.from_words(len(entities), role, page, run))
    return replace(document, entities=entities)


def _with_unknown_keys(generated: Generated, random: Random) -> Document:
    share = random.uniform(0.15, 0.6)
    unknown = {role for role in ROLES if role.endswith("key") and random.random() < share}
    cipher = {ord(letter): random.choice(_LETTERS) for letter in sorted(set(_LETTERS))}
    cipher |= {ord(chr(code).upper()): letter.upper() for code, letter in cipher.items()}
    pages = []
    for page, roles in zip(generated.document.pages, generated.roles, strict=True):
        pairs = zip(page.words, roles, strict=True)
        words = (replace(word, text=word.text.translate(cipher)) if role in unknown else word for word, role in pairs)
        pages.append(replace(page, words=tuple(words)))
    return replace(generated.document, pages=pages)
