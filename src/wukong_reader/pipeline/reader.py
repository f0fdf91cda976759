"""A trained model, ready to read files."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from wukong_reader.documents.load import load_document
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.opening import open_model
from wukong_reader.engine.reading import ReadingModel
from wukong_reader.engine.recipe import resolve_profile
from wukong_reader.errors import ModelError, SettingsError
from wukong_reader.page import Answer
from wukong_reader.results import Result
from wukong_reader.trust.gate import Gate
from wukong_reader.trust.storage import load_gate
from wukong_reader.words.preparing import prepare_words

log = logging.getLogger(__name__)


class Reader:
    """Make one with `Reader.load`, and keep it: unless it is ONNX, its first page compiles a graph."""

    def __init__(self, model: ReadingModel, gate: Gate | None = None) -> None:
        self._model, self._gate = model, gate

    @property
    def task(self) -> str:
        return self._model.objective.name

    @property
    def labels(self) -> list[str]:
        return list(self._model.objective.labels)

    @property
    def calibrated(self) -> bool:
        """Whether the model has a gate."""
        return self._gate is not None

    @classmethod
    def load(cls, folder: str | Path, *, profile: str | Path | None = None) -> Self:
        stored, machine = ModelFolder(folder), resolve_profile(profile)
        gate = load_gate(stored)
        if stored.description.task == "pretrain" and not gate:
            raise ModelError(f"{folder}: is only pre-trained; give it to `wukong train --model` to teach it a task")
        if stored.description.boxes == "entity" and stored.description.task != "regions":
            log.warning("%s: was trained on gold entity boxes, which no OCR gives; expect worse fields", folder)
        return cls(open_model(stored, machine), gate)

    def read(self, path: str | Path, *, ocr: str | Path = "auto", questions: str | Sequence[str] = ()) -> Result:
        """Read an image, a PDF or an OCR file. `ocr` is as for `wukong read`. A bad file raises `InputError`."""
        asked = [questions] if isinstance(questions, str) else questions
        check_questions(self.task, asked)
        recipe, decoder = self._model.recipe, self._model.decoder
        document = prepare_words(load_document(path, ocr), recipe.data)
        result, evidence = self._model.read(replace(document, answers=[Answer(it, None, None, None) for it in asked]))
        result = result.confident(decoder.least_confidence)
        return self._gate.judge(result, evidence, decoder.judged) if self._gate else result


def check_questions(task: str, questions: Sequence[str]) -> None:
    if questions and task != "qa":
        raise SettingsError(f"--question: needs a model trained for qa, and this one's task is {task}")
    if task == "qa" and not questions:
        raise SettingsError("this model answers questions; ask one with --question")
    if not all(question.strip() for question in questions):
        raise SettingsError("--question: is empty")
