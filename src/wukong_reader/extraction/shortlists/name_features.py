"""What speaks for a text being somebody's name, and the whole of it, wherever it stands."""

from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz import fuzz

from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence.base import Features
from wukong_reader.extraction.shortlists.shortlist import as_features
from wukong_reader.page import FieldValue
from wukong_reader.schema.names import parse_name

MIN_LETTERS = 3


class _NameFacts(NamedTuple):
    """The last two count the other values of the list that have all of this one's words, and that it has all of."""

    has_legal_form: float
    like_domain: float
    starts_domain: float
    first_word_count: float
    last_word_count: float
    capitalised_share: float
    longer_names: float
    shorter_names: float


def name_features(candidates: Candidates, values: Sequence[FieldValue]) -> Features:
    domains = [clue.replace("-", "") for clue in candidates.clues if clue.islower()]
    names = [parse_name(value.value or "") for value in values]
    word_sets = [set((value.value or "").casefold().split()) for value in values]
    rows = []
    for value, name, words in zip(values, names, word_sets, strict=True):
        first = name.words[0] if name.words else ""
        last = name.words[-1] if name.words else ""
        printed = (value.text or "").split()
        rows.append(
            _NameFacts(
                bool(name.legal_forms),
                max((fuzz.ratio(name.key, domain) / 100 for domain in domains), default=-1),
                len(first) >= MIN_LETTERS and any(first in domain for domain in domains),
                candidates.word_counts[first],
                candidates.word_counts[last],
                sum(word[0].isupper() for word in printed) / max(len(printed), 1),
                sum(words < others for others in word_sets),
                sum(words > others for others in word_sets),
            )
        )
    return as_features(_NameFacts._fields, rows)
