"""Answers in the format that DocVQA's evaluation server takes."""

from itertools import count
from typing import Any

from wukong_reader.networks.tasks.base import Pairs
from wukong_reader.page import GoldAnswer


def submission(pairs: Pairs) -> list[dict[str, Any]]:
    """A question that has no id of its own gets the next number that no other question has."""
    answers = [
        (wanted.id if isinstance(wanted, GoldAnswer) else None, found.text or "")
        for gold, predicted in pairs
        for wanted, found in zip(gold.answers, predicted.answers, strict=True)
    ]
    taken = {str(id) for id, _ in answers}
    spare = (number for number in count(1) if str(number) not in taken)
    return [{"questionId": next(spare) if id is None else id, "answer": text} for id, text in answers]
