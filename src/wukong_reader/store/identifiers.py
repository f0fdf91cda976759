"""An index of the values that may be a document's own number, by which its duplicates are found."""

import hashlib
import sqlite3

from wukong_reader.schema.kinds import kind_of
from wukong_reader.schema.parsing import comparable_text
from wukong_reader.settings import FieldSpec
from wukong_reader.store.database import encodable
from wukong_reader.store.review import Review

_MAX_WORDS = 4
_MAX_LETTERS_A_DIGIT = 4
_MAX_WORD_LETTERS = 3  # In a value with spaces, a longer run of letters is a word, as in "30 days" or "12 High Street".
_MIN_NUMBER_DIGITS = 4  # A smaller number is more likely a count.
_MAX_HOLDERS = 20
_SAMPLE = 200  # documents, which show whether a field's values recur


def identifiers_of(review: Review) -> dict[str, str]:
    """Return the fields whose values look like identifiers, each with only its letters and digits."""
    values = {spec: review.current.fields[spec.name].value or "" for spec in review.model.fields}
    return {spec.name: comparable_text(value) for spec, value in values.items() if _is_identifier(spec, value)}


def put(db: sqlite3.Connection, id: int, review: Review) -> None:
    db.execute("DELETE FROM identifiers WHERE document = ?", [id])
    rows = [(id, encodable(field), _key(value)) for field, value in identifiers_of(review).items()]
    db.executemany("INSERT OR IGNORE INTO identifiers VALUES (?, ?, ?)", rows)


def holders(db: sqlite3.Connection, field: str, value: str) -> list[int]:
    """Return the latest documents that have an identifier in a field."""
    query = "SELECT document FROM identifiers WHERE key = ? AND field = ? ORDER BY document DESC LIMIT ?"
    return [id for (id,) in db.execute(query, [_key(value), encodable(field), _MAX_HOLDERS])]


def variety(db: sqlite3.Connection, field: str) -> tuple[int, int]:
    """Count the latest documents that have an identifier in a field and are no duplicates, and their different ones."""
    latest = """SELECT key FROM identifiers JOIN documents ON id = document
        WHERE field = ? AND duplicate_of IS NULL ORDER BY document DESC LIMIT ?"""
    row = db.execute(f"SELECT count(*), count(DISTINCT key) FROM ({latest})", [encodable(field), _SAMPLE]).fetchone()
    return row[0], row[1]


def _is_identifier(spec: FieldSpec, value: str) -> bool:
    kind = kind_of(spec)
    if spec.several or spec.lookup:
        return False
    if not kind.is_free_text:
        return kind.adds_up and not kind.is_money and value.isdigit() and len(value) >= _MIN_NUMBER_DIGITS
    words = value.split()
    digits = sum(map(str.isdigit, value))
    has_a_word = any(word.isalpha() and len(word) > _MAX_WORD_LETTERS and not word.isupper() for word in words)
    has_few_letters = sum(map(str.isalpha, value)) <= _MAX_LETTERS_A_DIGIT * digits
    return digits > 0 and has_few_letters and len(words) <= _MAX_WORDS and not has_a_word


def _key(value: str) -> bytes:
    return hashlib.blake2b(value.encode(errors="replace"), digest_size=8).digest()
