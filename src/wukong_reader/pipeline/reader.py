"""A trained model, ready to read files."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, Self

from wukong_reader.documents.load import Source
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.engine.opening import open_model
from wukong_reader.engine.reading import ReadingModel
from wukong_reader.engine.recipe import reading_recipe, resolve_profile
from wukong_reader.errors import ModelError, SettingsError
from wukong_reader.page import LabelKind
from wukong_reader.pipeline.batches import list_sources, read_each
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.results import Result
from wukong_reader.settings import Schema
from wukong_reader.tasks import task_class, task_names
from wukong_reader.tasks.base import Decoder
from wukong_reader.trust.acceptance import Acceptance, load_acceptance
from wukong_reader.trust.gate import Gate
from wukong_reader.trust.storage import load_gate

log = logging.getLogger(__name__)


class Reader:
    """Make one with `Reader.load`, and keep it. Unless the model is ONNX, its first page compiles a graph."""

    def __init__(self, model: ReadingModel, gate: Gate | None = None, acceptance: Acceptance | None = None) -> None:
        self._pipeline = Pipeline(model, gate, acceptance)

    @property
    def task(self) -> str:
        return self._pipeline.model.objective.name

    @property
    def labels(self) -> list[str]:
        return list(self._pipeline.model.objective.labels)

    @property
    def schema(self) -> Schema | None:
        """The fields and the columns of line items that the model reads, or None if its task has no such values."""
        model = self._pipeline.model
        if model.objective.learns_from is not LabelKind.VALUES:
            return None
        return Schema(**{name: getattr(model.recipe.fields, name) for name in Schema.model_fields})

    @property
    def calibrated(self) -> bool:
        """Whether the model has a gate."""
        return self._pipeline.gate is not None

    @classmethod
    def load(
        cls, folder: str | Path, *, profile: str | Path | None = None, settings: Mapping[str, Any] | None = None
    ) -> Self:
        """Open a model folder. `settings` are those of `wukong read --set`, such as `{"profile.threads": 2}`."""
        stored, machine = ModelFolder(folder), resolve_profile(profile, settings)
        recipe = reading_recipe(stored.description.recipe, settings or {})
        gate, task = load_gate(stored), task_class(stored.description.task)
        if not issubclass(task, Decoder) and not gate:
            raise ModelError(f"{folder}: is only pre-trained; give it to `wukong train --model` to teach it a task")
        if stored.description.boxes == "entity" and task.defaults.get("data.boxes") != "entity":
            log.warning("%s: was trained on gold entity boxes, which no OCR gives; expect worse fields", folder)
        acceptance = load_acceptance(stored)
        if (gate or acceptance) and recipe != stored.description.recipe:
            log.warning("%s: was calibrated with other settings, so its verdicts may not keep their promise", folder)
        return cls(open_model(stored, machine, recipe), gate, acceptance)

    def read(
        self, path: Source, *, ocr: str | Path = "auto", questions: str | Sequence[str] = (), name: str | None = None
    ) -> Result:
        """Read an image, a PDF or an OCR file, from its path or its bytes. A bad file raises `InputError`.

        `ocr` is as for `wukong read`. `name` becomes the result's `file`, and names the bytes in an error.
        """
        return self._pipeline.read_file(path, ocr, check_questions(self.task, questions), name)

    def read_many(
        self, files: Source | Iterable[Source], *, ocr: str | Path = "auto", questions: str | Sequence[str] = ()
    ) -> Iterator[Result]:
        """Yield a result for each file, in order, reading it only when it is asked for. A folder gives its documents.

        A bad file does not stop the others. Its result has an `error`, no pages, and the verdict `review`.
        """
        asked = check_questions(self.task, questions)
        sources = list_sources([files] if isinstance(files, Source) else files, ocr)
        return read_each(sources, lambda file: self._pipeline.read_file(file, ocr, asked))

    def write_table(self, results: Result | Iterable[Result], path: str | Path, *, overwrite: bool = False) -> None:
        """Write the .csv or .xlsx table of `wukong read --table`. After an interrupt, it has the results so far."""
        from wukong_reader.report.table import Table

        check_gives_table(self.task)
        with Table(path, self._pipeline.model.recipe.fields, overwrite) as table:
            for result in [results] if isinstance(results, Result) else results:
                table.add(result)


def check_gives_table(task: str) -> None:
    if task_class(task).learns_from is not LabelKind.VALUES:
        able = " or ".join(task_names(lambda it: it.learns_from is LabelKind.VALUES))
        raise SettingsError(f"--table: needs a model trained for {able}, and this one's task is {task}")


def check_questions(task: str, questions: str | Sequence[str]) -> list[str]:
    """Return the questions as a list, if the task can be asked them."""
    asked = [questions] if isinstance(questions, str) else list(questions)
    if asked and not task_class(task).takes_questions:
        able = " or ".join(task_names(lambda it: it.takes_questions))
        raise SettingsError(f"--question: needs a model trained for {able}, and this one's task is {task}")
    if task_class(task).takes_questions and not asked:
        raise SettingsError("this model answers questions; ask one with --question")
    if not all(question.strip() for question in asked):
        raise SettingsError("--question: is empty")
    return asked
