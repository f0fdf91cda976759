"""What a worker does for `read` and `pages`. The parent imports this too, so the work's own code is imported late."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from wukong_reader.documents.sources import Source, source_name
from wukong_reader.errors import ModelError
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Document, LabelKind
from wukong_reader.pipeline.checks import check_questions
from wukong_reader.pipeline.model_summary import ModelSummary, summarise
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.pool import Pool

if TYPE_CHECKING:
    from wukong_reader.networks.engine.folder import ModelFolder
    from wukong_reader.pipeline.stages import Pipeline
    from wukong_reader.settings import Schema

Finish = Callable[[Document], Any]  # It puts a document into the form in which it travels to the parent.

_pipeline: "Pipeline"  # A worker holds one model, which its setup opens.


class ModelFacts(NamedTuple):
    """What the parent needs to know of a model that it does not load."""

    learns_from: LabelKind | None
    labels: list[str]
    calibrated: bool


@dataclass(frozen=True)
class ReadJob:
    """`settings` include the profile's. Each of `checks` gets the task's name, and may refuse it."""

    model: ModelSummary
    settings: Mapping[str, Any] = field(default_factory=dict)
    ocr: str | Path = "auto"
    questions: tuple[str, ...] | None = ()  # With None, each file brings its own.
    checks: tuple[Callable[[str], None], ...] = ()
    schema: "Schema | None" = None

    def folder(self) -> "ModelFolder":
        from wukong_reader.networks.engine.asking import with_schema
        from wukong_reader.networks.engine.folder import ModelFolder

        return with_schema(ModelFolder(self.model.path), self.schema)

    def open_model(self, threads: int) -> ModelFacts:
        from wukong_reader.pipeline.loading import load_pipeline

        global _pipeline
        folder = self.folder()
        if summarise(folder.path).digest != self.model.digest:
            raise ModelError(f"{folder.path}: a worker finds another model there than the one the run began with")
        task = folder.description.task
        if self.questions is not None:
            check_questions(task, self.questions)
        for check in self.checks:
            check(task)
        _pipeline = load_pipeline(folder, None, {**self.settings, "profile.threads": threads})
        labels = list(_pipeline.model.objective.labels)
        return ModelFacts(task_class(task).learns_from, labels, _pipeline.gate is not None)

    def read(self, file: Source, finish: Finish) -> Any:
        return self.predict(_load(file, self.ocr, unchanged), finish)

    def predict(self, document: Document, finish: Finish) -> Any:
        return finish(_pipeline.ask(document, self.questions or ()))


def unchanged(document: Document) -> Document:
    return document


def loaded(pool: Pool, files: Iterable[Source], ocr: str | Path, finish: Finish = unchanged) -> Iterator[Any]:
    """Load the files in the pool, and yield each document as `finish` makes it, or an `InputError`."""
    return pool.map(Call(source_name(file), partial(_load, file, ocr, finish)) for file in files)


def _load(file: Source, ocr: str | Path, finish: Finish) -> Any:
    from wukong_reader.documents.load import load_document

    return finish(load_document(file, ocr))
