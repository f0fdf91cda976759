"""Refusing questions and outputs that a model's task has no use for, before the model is loaded."""

from collections.abc import Sequence

from wukong_reader.errors import SettingsError
from wukong_reader.networks.tasks import task_class, task_names
from wukong_reader.page import LabelKind


def check_gives_table(task: str) -> None:
    _check_learns_from(task, LabelKind.VALUES, "--table")


def check_gives_regions(task: str) -> None:
    _check_learns_from(task, LabelKind.REGIONS, "--coco")


def check_gives_queue(task: str) -> None:
    from wukong_reader.report.review_queue import check_queueable

    check_queueable(task_class(task).learns_from)


def _check_learns_from(task: str, kind: LabelKind, option: str) -> None:
    if task_class(task).learns_from is not kind:
        able = " or ".join(task_names(lambda it: it.learns_from is kind))
        remedy = "; give it a --schema" if kind is LabelKind.VALUES and task_class(task).with_schema else ""
        raise SettingsError(f"{option}: needs a model trained for {able}, and this one's task is {task}{remedy}")


def check_questions(task: str, questions: str | Sequence[str]) -> list[str]:
    """Return the questions as a list, if the task can be asked them."""
    asked = [questions] if isinstance(questions, str) else list(questions)
    if asked and not task_class(task).takes_questions:
        able = " or ".join(task_names(lambda it: it.takes_questions))
        raise SettingsError(f"--question: needs a model trained for {able}, and this one's task is {task}")
    if task_class(task).takes_questions and not asked:
        raise SettingsError("this model answers questions; ask one with --question, or list fields in a --schema")
    if not all(question.strip() for question in asked):
        raise SettingsError("--question: is empty")
    return asked
