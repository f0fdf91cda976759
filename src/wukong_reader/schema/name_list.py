"""A list of names as the user spells them, from a lookup file or from the training labels."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from wukong_reader.schema.names import Name, parse_name
from wukong_reader.schema.parsing import comparable_text

MIN_LIKENESS = 0.75
MIN_FUZZY_LENGTH = 5  # With fewer letters, one that differs makes another name.
MAX_ALIKE = 3
LETTERS_A_SLIP = 16
_MISREADINGS = str.maketrans("015l", "oisi")


class Alike(NamedTuple):
    """A `row` whose name resembles a text. One of the two may go on with `extra_words`."""

    row: int
    likeness: float
    extra_words: int = 0


class NameList:
    """Each row has a name, and may have `cells` in further columns. `clues` lead from ids and domains to rows."""

    def __init__(
        self,
        names: Sequence[str],
        clues: Mapping[str, Sequence[int]] | None = None,
        cells: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.names = names
        self.clues = clues or {}
        self.cells = cells or {}
        self._parsed = [parse_name.__wrapped__(name) for name in names]  # A long list would flush the cache.
        self._by_key: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(self._parsed):
            self._by_key[_misread(name)].append(row)

    def cells_of(self, row: int) -> dict[str, str]:
        return {column: cells[row] for column, cells in self.cells.items()}

    def rows_with(self, clues: Iterable[str]) -> set[int]:
        return {row for clue in clues for row in self.clues.get(clue, ())}

    def match(self, text: str, clued: Collection[int] = ()) -> int | None:
        """Return the one row that is surely of a printed name. `clued` are the rows of its document's clues.

        The names may differ in case, accents, marks, a legal form that one lacks, and letters that OCR confuses.
        With a clue, it is enough that they are alike.
        """
        same = self.same(text)
        alike = [found.row for found in self.alike(text, clued)] if clued else []
        for rows in ([row for row in same if row in clued], same, alike):
            spelled = [row for row in rows if comparable_text(self.names[row]) == comparable_text(text)]
            if rows := spelled or rows:
                is_one = len({(self.names[row], *self.cells_of(row).values()) for row in rows}) == 1
                return rows[0] if is_one else None
        return None

    def misread(self, text: str, among: Collection[int]) -> int | None:
        """Return the one row `among` some whose name a text has, but for a letter or two."""
        key = parse_name(text).key
        slips = 1 + len(key) // LETTERS_A_SLIP
        alike = (found.row for found in self.alike(text, among) if not found.extra_words)
        rows = [row for row in alike if Levenshtein.distance(key, self._parsed[row].key) <= slips]
        return rows[0] if len(rows) == 1 else None

    def same(self, text: str) -> list[int]:
        name = parse_name(text)
        rows = self._by_key.get(_misread(name), ())
        return [row for row in rows if not _without_slips(name).contradicts(_without_slips(self._parsed[row]))]

    def alike(self, text: str, among: Collection[int] | None = None) -> list[Alike]:
        """Return the rows, of all or `among` some, that a text may be a misspelt, a longer or a shorter name of."""
        name = parse_name(text)
        keys = self._keys if among is None else {row: self._parsed[row].key for row in among}
        found = {}
        if len(name.key) >= MIN_FUZZY_LENGTH:
            scorer = Indel.normalized_similarity
            best = process.extract(name.key, keys, scorer=scorer, score_cutoff=MIN_LIKENESS, limit=MAX_ALIKE)
            found = {row: Alike(row, likeness) for _, likeness, row in best if not name.contradicts(self._parsed[row])}
        for count in range(1, len(name.words)):
            start = Name(name.words[:count], frozenset())
            for row in self._by_key.get(_misread(start), ()):
                has_digits = name.digits != self._parsed[row].digits
                if (among is None or row in among) and not has_digits:
                    found[row] = Alike(row, 1.0, len(name.words) - count)
        for row in among or ():
            listed = self._parsed[row]
            if name.words and listed.words[: len(name.words)] == name.words and not name.contradicts(listed):
                found[row] = Alike(row, 1.0, len(listed.words) - len(name.words))
        return list(found.values())

    @cached_property
    def _keys(self) -> list[str]:
        return [name.key for name in self._parsed]


def _misread(name: Name) -> str:
    """Return a key that is the same whichever of some like letters OCR has read, with or without an umlaut."""
    key = _without_slips(name).key.replace("l", "i")
    return key.replace("ae", "a").replace("oe", "o").replace("ue", "u")


def _without_slips(name: Name) -> Name:
    """A digit between letters, as in "Ba11room", is a misread letter. Any other is a part of the name."""
    if name.key.isalpha():
        return name
    words = (word[:-1].translate(_MISREADINGS) + word[-1] if _is_slip(word) else word for word in name.words)
    return name._replace(words=tuple(words))


def _is_slip(word: str) -> bool:
    return word[0].isalpha() and word[-1].isalpha() and not word.isalpha() and sum(map(str.isalpha, word)) >= 4
