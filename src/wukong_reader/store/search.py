"""Finding documents by any part of a word, through an index.

The table `texts` has each document's words. The index has only checksums of their pieces of up to three letters, with
no order. So it narrows a search down to a few documents, and their words decide. Removing a document's entries takes
the same pieces again, which makes `_pieces` a part of the store's format.
"""

import re
import sqlite3
import unicodedata
import zlib
from collections.abc import Iterable
from typing import Literal

from wukong_reader.store.database import encodable

Part = Literal["head", "body"]  # The head has a document's name and values, and the body has its text.

_PIECE = 3
_PAGES_A_STEP = 200
_ACCENTS = re.compile("[\u0300-\u036f]")
_STROKES = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "\0": " "})
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_GROUP_MARK = re.compile(r"(?<=\d)[,.'](?=\d{3}(?!\d))")
_DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d)")


def put(db: sqlite3.Connection, id: int, part: Part, texts: Iterable[str]) -> None:
    """Replace the words of one part of a document."""
    spellings = (spelling for word in _words(" ".join(texts)) for spelling in _spellings(word))
    words = " ".join(dict.fromkeys(spellings))
    db.execute("INSERT OR IGNORE INTO texts VALUES (?, '', '')", [id])
    earlier = db.execute(f"SELECT {part} FROM texts WHERE document = ?", [id]).fetchone()[0]
    if words == earlier:
        return
    entry = 2 * id + (part == "body")
    if earlier:
        db.execute("INSERT INTO search (search, rowid, pieces) VALUES ('delete', ?, ?)", [entry, _pieces(earlier)])
    if words:
        db.execute("INSERT INTO search (rowid, pieces) VALUES (?, ?)", [entry, _pieces(words)])
    db.execute(f"UPDATE texts SET {part} = ? WHERE document = ?", [words, id])


def remove(db: sqlite3.Connection, id: int) -> None:
    """The index only notes that the entries are gone, until it has been merged."""
    put(db, id, "head", [])
    put(db, id, "body", [])


def merge(db: sqlite3.Connection, begin: bool) -> bool:
    """Do a short step of writing the index again without what was removed. Return whether more steps are needed."""
    before = db.total_changes
    db.execute("INSERT INTO search (search, rank) VALUES ('merge', ?)", [-_PAGES_A_STEP if begin else _PAGES_A_STEP])
    return db.total_changes - before > 1


def conditions(query: str) -> list[tuple[str, list[str]]]:
    """Return tests of `documents.id` in SQL, each with its arguments, which hold if a document has every word."""
    tests = []
    for word in _words(query):
        spellings = _spellings(word)
        wanted = " OR ".join(f"({_longest_pieces(spelling)})" for spelling in spellings)
        tests.append(("id IN (SELECT rowid >> 1 FROM search WHERE search MATCH ?)", [wanted]))
        has_any = " OR ".join("instr(head || ' ' || body, ?)" for _ in spellings)
        tests.append((f"(SELECT {has_any} FROM texts WHERE document = id)", spellings))
    return tests


def _words(text: str) -> list[str]:
    folded = unicodedata.normalize("NFKC", encodable(text)).casefold().translate(_STROKES)
    return [word for word in dict.fromkeys(folded.split()) if not _ACCENTS.fullmatch(word)]


def _spellings(word: str) -> list[str]:
    """Müller is also muller and mueller, and both 13,794.76 and 13.794,76 are also 13794.76."""
    if word.isascii() and word.isalnum():
        return [word]
    plain = _without_accents(word)
    figure = _DECIMAL_COMMA.sub(".", _GROUP_MARK.sub("", plain))
    return list(dict.fromkeys([plain, _without_accents(word.translate(_UMLAUTS)), figure]))


def _without_accents(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", word))) or word


def _pieces(words: str) -> str:
    sizes = range(1, _PIECE + 1)
    pieces = {word[start : start + size] for word in words.split(" ") for start in range(len(word)) for size in sizes}
    return " ".join(map(_checksum, pieces))


def _longest_pieces(word: str) -> str:
    starts = range(max(len(word) - _PIECE, 0) + 1)
    return " AND ".join({_checksum(word[start : start + _PIECE]) for start in starts})


def _checksum(piece: str) -> str:
    return f"{zlib.crc32(piece.encode()):x}"
