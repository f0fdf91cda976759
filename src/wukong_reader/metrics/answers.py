"""ANLS, the average normalised Levenshtein similarity of answers, as DocVQA's scoring script computes it."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from rapidfuzz.distance import Levenshtein

from wukong_reader.page import Answer, Document, GoldAnswer

MIN_SIMILARITY = 0.5


@dataclass(frozen=True)
class ScoredAnswer:
    """One scored question. `accepted` is empty when "no answer" is right."""

    gold: Answer
    predicted: Answer
    accepted: tuple[str, ...]
    anls: float
    exact: bool


def similarity(accepted: str, answer: str) -> float:
    """Return 1 - edit distance / length, or 0 if that is below a half. Case and runs of spaces are not edits.

    Two details follow the script and not the paper: exactly a half is kept, and the length is that of the longer
    text in capitals, before its spaces are tidied.
    """
    length = max(len(accepted.upper()), len(answer.upper()), 1)
    share = 1 - Levenshtein.distance(_plain(accepted), _plain(answer)) / length
    return share if share >= MIN_SIMILARITY else 0.0


def score_answers(gold: Document, predicted: Document) -> list[ScoredAnswer]:
    """Score each answer against the gold answer at the same index. Questions whose answers are secret are left out."""
    return [
        _mark(wanted, found)
        for wanted, found in zip(gold.answers, predicted.answers, strict=True)
        if not isinstance(wanted, GoldAnswer) or wanted.known
    ]


def answer_scores(pairs: Sequence[tuple[Document, Document]]) -> dict[str, Any]:
    """Return ANLS and exact match, averaged over questions and not over files. A mean over no questions is None."""
    marked = [one for gold, predicted in pairs for one in score_answers(gold, predicted)]
    by_kind: dict[str, list[ScoredAnswer]] = {}
    for one in marked:
        for kind in set(one.gold.kinds) if isinstance(one.gold, GoldAnswer) else ():
            by_kind.setdefault(kind, []).append(one)
    scores = {"anls": _row(marked)["anls"], "exact": fmean(one.exact for one in marked) if marked else None}
    if by_kind:
        scores["question_types"] = {kind: _row(by_kind[kind]) for kind in sorted(by_kind)}
    scores["questions"] = {
        "answerable": _row([one for one in marked if one.accepted]),
        "unanswerable": _row([one for one in marked if not one.accepted]),
    }
    return scores


def _mark(gold: Answer, predicted: Answer) -> ScoredAnswer:
    if gold.text is None:
        return ScoredAnswer(gold, predicted, (), float(predicted.text is None), predicted.text is None)
    accepted = (gold.accepted if isinstance(gold, GoldAnswer) else ()) or (gold.text,)
    text = predicted.text or ""  # as a submission has it
    anls = max(similarity(wording, text) for wording in accepted)
    return ScoredAnswer(gold, predicted, accepted, anls, _plain(text) in map(_plain, accepted))


def _plain(text: str) -> str:
    return " ".join(text.lower().split())


def _row(marked: Sequence[ScoredAnswer]) -> dict[str, Any]:
    return {"anls": fmean(one.anls for one in marked) if marked else None, "count": len(marked)}
