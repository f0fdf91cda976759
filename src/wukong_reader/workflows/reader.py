"""A trained model, ready to read files."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import tee
from pathlib import Path
from typing import Any, Self

from wukong_reader.documents.sources import Content, Source, source_name
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.extraction.acceptance import Acceptance
from wukong_reader.networks.engine.predictor import Predictor
from wukong_reader.ood.gate import Gate
from wukong_reader.page import Document, LabelKind
from wukong_reader.pipeline.batches import failed_result, list_sources, naming_failures, read_each
from wukong_reader.pipeline.checks import check_gives_table, check_questions
from wukong_reader.pipeline.jobs import ReadJob, loaded
from wukong_reader.pipeline.loading import load_pipeline
from wukong_reader.pipeline.parallel import may_use_npu, read_job, start_readers
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.results import Result
from wukong_reader.settings import Schema
from wukong_reader.system.workers.plan import PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool
from wukong_reader.workflows.named_models import folder_to_read


class Reader:
    """Make one with `Reader.load`, and keep it. A MindSpore model compiles a graph at its first page."""

    def __init__(self, model: Predictor, gate: Gate | None = None, acceptance: Acceptance | None = None) -> None:
        self._pipeline = Pipeline(model, gate, acceptance)
        self._job: ReadJob | None = None  # Workers open the same model from this.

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
        cls,
        folder: str | Path,
        *,
        profile: str | Path | None = None,
        settings: Mapping[str, Any] | None = None,
        schema: str | Path | None = None,
    ) -> Self:
        """Open a model folder, or "wukong-ask". A question model fills the fields in the file `schema`.

        `settings` are those of `wukong read --set`, such as `{"profile.threads": 2}`.
        """
        job = read_job(folder_to_read(folder, profile, settings or {}), profile, settings or {}, schema)
        pipeline = load_pipeline(job.folder(), profile, settings or {})
        reader = cls(pipeline.model, pipeline.gate, pipeline.acceptance)
        reader._job = replace(job, model=job.model._replace(path=job.model.path.absolute()))
        return reader

    def read(
        self, path: Source, *, ocr: str | Path = "auto", questions: str | Sequence[str] = (), name: str | None = None
    ) -> Result:
        """Read an image, a PDF or an OCR file, from its path or its bytes. A bad file raises `InputError`.

        `ocr` is as for `wukong read`. `name` becomes the result's `file`, and names the bytes in an error.
        """
        return self._pipeline.read_file(path, ocr, check_questions(self.task, questions), name)

    def read_many(
        self,
        files: Source | Iterable[Source],
        *,
        ocr: str | Path = "auto",
        questions: str | Sequence[str] = (),
        workers: int | None = None,
    ) -> Iterator[Result]:
        """Yield a result for each file, in order, reading it only when it is asked for. A folder gives its documents.

        A bad file does not stop the others. Its result has an `error`, no pages, and the verdict `review`.
        So has a folder's mail, archive or office file. Each error is logged as a warning too.
        With `workers`, that many processes read ahead, and a file that hangs or crashes one also gives an `error`.
        """
        asked = check_questions(self.task, questions)
        sources = list_sources([files] if isinstance(files, Source) else files, ocr)
        if workers is None:
            return naming_failures(read_each(sources, lambda file: self._pipeline.read_file(file, ocr, asked)))
        if self._job is None:
            raise SettingsError("workers: they open the model's folder, so the reader must come from Reader.load")
        job = replace(self._job, ocr=ocr, questions=tuple(asked))
        return naming_failures(self._read_in_workers(sources, job, PoolOptions(workers)))

    def write_table(self, results: Result | Iterable[Result], path: str | Path, *, overwrite: bool = False) -> None:
        """Write the .csv or .xlsx table of `wukong read --table`. After an interrupt, it has the results so far."""
        from wukong_reader.report.table import Table

        check_gives_table(self.task)
        with Table(path, self._pipeline.model.recipe.fields, overwrite) as table:
            for result in [results] if isinstance(results, Result) else results:
                table.add(result)

    def _read_in_workers(self, sources: Iterable[Source], job: ReadJob, options: PoolOptions) -> Iterator[Result]:
        # Buffers are copied, since a view cannot be pickled and the caller may fill one again.
        files, ahead = tee(bytes(file) if isinstance(file, Content) else file for file in sources)
        with LocalPool(options) as pool, ExitStack() as stack:
            if on_npu := may_use_npu(job):  # This process holds the device, so the workers only load.
                pool.start(Workload(threads=job.settings.get("profile.threads"), spare_cores=1))
                outcomes = loaded(pool, ahead, job.ocr)
            else:
                outcomes = stack.enter_context(start_readers(pool, options, job, None)).read(ahead)
            for file, outcome in zip(files, outcomes, strict=True):
                if isinstance(outcome, InputError):
                    yield failed_result(source_name(file), outcome)
                elif on_npu:
                    yield from read_each([file], partial(self._predict, outcome, job.questions or ()))
                else:
                    yield outcome

    def _predict(self, document: Document, questions: Sequence[str], _: Source) -> Result:
        return self._pipeline.ask(document, questions)
