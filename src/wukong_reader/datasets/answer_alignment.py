"""Locating answers that are known only as text among a page's words, so that they can be training targets."""

import logging
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate

from rapidfuzz.distance import Indel

from wukong_reader.page import Answer, Document, GoldAnswer, Page
from wukong_reader.page.geometry import union
from wukong_reader.schema.matching import MIN_SIMILARITY

log = logging.getLogger(__name__)

_MIN_FUZZY_LENGTH = 5  # in letters; one wrong letter makes "May" into "Day"
_MIN_GLUED_LENGTH = 3
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_THOUSANDS = re.compile(r"(?<=\d) ?[.,'] ?(?=\d{3}(?!\d))")


def place_answers(documents: list[Document], source: object) -> list[Document]:
    """Give each answer that has text and no box the page and box of its words, and log how many have one."""
    documents = [with_placed_answers(document) for document in documents]
    if answers := [answer for document in documents for answer in document.answers if answer.text is not None]:
        log.info("%s: placed %d of %d answers", source, sum(answer.box is not None for answer in answers), len(answers))
    return documents


def with_placed_answers(document: Document) -> Document:
    answers = [_placed(answer, document.pages) for answer in document.answers]
    return replace(document, answers=answers) if answers else document


def _placed(answer: Answer, pages: Sequence[Page]) -> Answer:
    """Locate the answer on the run of words that best spells one of its wordings. Ties go to the earlier one."""
    if answer.text is None or answer.box is not None:
        return answer
    accepted = (answer.text, *(answer.accepted if isinstance(answer, GoldAnswer) else ()))
    candidates = (page for page in pages if answer.page in (None, page.number))
    matches = ((cost, span, page) for page in candidates for cost, span in _matches(accepted, page))
    if best := min(matches, key=lambda match: match[0], default=None):
        _, span, page = best
        return replace(answer, page=page.number, box=union(page.words[index].box for index in span))
    return answer


def _matches(accepted: Sequence[str], page: Page) -> list[tuple[tuple[float, ...], range]]:
    """Return matching runs with their costs.

    Costs compare wrong letters first, then whether the punctuation differs, then the wording's rank, and last how much
    the punctuation and the case differ.
    """
    texts = [word.text for word in page.words]
    keys = [_alphanumeric(text) for text in texts]
    wordings = [wording for wording in dict.fromkeys(accepted) if wording.strip()]
    for runs in (_exact_runs, _fuzzy_runs):
        found: list[tuple[tuple[float, ...], range]] = []
        for rank, wording in enumerate(wordings):
            for core in runs(_alphanumeric(wording), keys) if _alphanumeric(wording) else _symbols(wording, texts):
                for span in _with_punctuation(core, keys):
                    text = " ".join(texts[span.start : span.stop])
                    if _same_numbers(text, wording):
                        letter_distance = Indel.normalized_distance(_alphanumeric(text), _alphanumeric(wording))
                        text_distance = Indel.distance(_casefolded(text), _casefolded(wording))
                        cost = letter_distance, text_distance > 0, rank, text_distance, Indel.distance(text, wording)
                        found.append((cost, span))
        if found:
            return found
    return []


def _casefolded(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def _alphanumeric(text: str) -> str:
    return _NOT_ALPHANUMERIC.sub("", _casefolded(text))


def _symbols(wording: str, texts: Sequence[str]) -> Iterator[range]:
    return (range(index, index + 1) for index, text in enumerate(texts) if _casefolded(text) == _casefolded(wording))


def _runs(keys: Sequence[str], min_length: float, max_length: float) -> Iterator[tuple[str, range]]:
    """Yield the runs of about the right length that start and end in a letter or digit, with their text."""
    whole, starts = "".join(keys), [0, *accumulate(map(len, keys))]
    for first in (index for index, key in enumerate(keys) if key):
        for stop in range(
            bisect_left(starts, starts[first] + min_length), bisect_right(starts, starts[first] + max_length)
        ):
            if keys[stop - 1]:
                yield whole[starts[first] : starts[stop]], range(first, stop)


def _exact_runs(wanted: str, keys: Sequence[str]) -> Iterator[range]:
    return (span for text, span in _runs(keys, len(wanted), len(wanted)) if text == wanted)


def _fuzzy_runs(wanted: str, keys: Sequence[str]) -> Iterator[range]:
    """Yield runs with misread words, and numbers that the OCR joined to their key, as in "Date:1/8/93"."""
    if len(wanted) >= _MIN_FUZZY_LENGTH:
        runs = _runs(keys, MIN_SIMILARITY * len(wanted), len(wanted) / MIN_SIMILARITY)
        yield from (span for text, span in runs if Indel.normalized_similarity(text, wanted) >= MIN_SIMILARITY)
    if len(wanted) >= _MIN_GLUED_LENGTH and any(map(str.isdigit, wanted)):
        yield from (range(index, index + 1) for index, key in enumerate(keys) if key.endswith(wanted))


def _with_punctuation(core: range, keys: Sequence[str]) -> Iterator[range]:
    """Yield the run with and without adjacent punctuation, since a lone "$" or "%" may belong to the answer."""
    starts = [core.start] + [core.start - 1] * (core.start > 0 and not keys[core.start - 1])
    stops = [core.stop] + [core.stop + 1] * (core.stop < len(keys) and not keys[core.stop])
    return (range(start, stop) for start in starts for stop in stops)


def _same_numbers(text: str, wording: str) -> bool:
    """Return whether both have the same digits, separated at the same places: 1.5 is not 15.

    A space may stand for a separator or for nothing.
    """
    (digits, separators, gaps), (wanted, wanted_separators, wanted_gaps) = _numbers(text), _numbers(wording)
    return digits == wanted and separators <= wanted_gaps and wanted_separators <= gaps


def _numbers(text: str) -> tuple[str, set[int], set[int]]:
    """Return the digits, the positions between them that hold a separator, and those that hold even a space."""
    digits, separators, gaps = "", set(), set()
    for before, run in re.findall(r"(\D*)(\d+)", _THOUSANDS.sub(" ", unicodedata.normalize("NFKC", text))):
        if digits:
            gaps.add(len(digits))
            if before.strip():
                separators.add(len(digits))
        digits += run
    return digits, separators, gaps
