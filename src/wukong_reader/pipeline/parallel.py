"""Sharing the stages of reading among workers.

On a CPU, each worker holds the model and takes a file through every stage. Only one process may hold an NPU, so there
the others load and run OCR, and pass their documents on to it.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wukong_reader.documents.sources import Source, ocr_paths
from wukong_reader.errors import SettingsError
from wukong_reader.page import Document
from wukong_reader.pipeline import devices
from wukong_reader.pipeline.jobs import Finish, ReadJob, unchanged
from wukong_reader.pipeline.model_summary import summarise
from wukong_reader.pipeline.unpacking import Outcomes, by_file, each_loaded
from wukong_reader.system.installation import FOR_MINDSPORE_MODELS, require
from wukong_reader.system.workers.calls import Call
from wukong_reader.system.workers.plan import GIGABYTE, PoolOptions, Workload
from wukong_reader.system.workers.pool import LocalPool, Pool

# MindSpore takes many seconds to start and to compile, which a worker with few files would not earn back.
_FILES_PER_MINDSPORE_WORKER = 8
_MINDSPORE_MEMORY = 2 * GIGABYTE
_SECONDS_TO_COMPILE_FOR_NPU = 1800


def read_job(
    model: Path, profile: str | Path | None, settings: Mapping[str, Any], schema: str | Path | None = None
) -> ReadJob:
    """`model` is a model's folder or a folder of them, and `schema` a file for a question model to fill."""
    asked_for = None
    if schema:
        from wukong_reader.schema.schema_file import read_schema

        asked_for = read_schema(schema)
    summary = summarise(model)
    if schema and summary.types:
        raise SettingsError(f"--schema: is for one model, and {model} is a folder of models")
    if summary.needs_mindspore:  # A worker would find this out only after the outputs have been opened.
        require(f"{model}, a MindSpore model", FOR_MINDSPORE_MODELS)
    return ReadJob(summary, devices.portable_settings(profile, settings), schema=asked_for)


def may_use_npu(job: ReadJob) -> bool:
    return job.model.needs_mindspore and devices.may_use_npu(job.settings)


def model_workload(job: ReadJob, files: int | None) -> Workload:
    """Loading holds the weights twice for a moment."""
    weights = job.model.size
    workload = Workload(files, job.settings.get("profile.threads"), GIGABYTE + 2 * weights)
    if not job.model.needs_mindspore:
        return workload
    return replace(workload, memory=_MINDSPORE_MEMORY + 2 * weights, files_per_worker=_FILES_PER_MINDSPORE_WORKER)


@dataclass(frozen=True)
class Readers:
    """The workers that hold the model, and any that only load files for them."""

    job: ReadJob
    pool: Pool
    loaders: Pool | None = None

    def read(self, files: Iterable[Source], finish: Finish = unchanged) -> Iterator[Outcomes]:
        """Yield each file's outcomes. One is a list of results as `finish` makes them, or an `InputError`."""
        predict = partial(self.job.predict_all, finish=finish)
        if self.loaders is None:
            return by_file(each_loaded(self.pool, files, self.job.ocr, predict))
        loaded = each_loaded(self.loaders, files, self.job.ocr, unchanged)
        calls = (Call(item.file, partial(predict, item)) if isinstance(item, Document) else item for item in loaded)
        return by_file(self.pool.map(calls))


@contextmanager
def start_readers(pool: Pool, options: PoolOptions, job: ReadJob, files: int | None) -> Iterator[Readers]:
    """Have the pool's workers open the model. `pool.ready()` then gives its `ModelFacts`."""
    workload, loaders = model_workload(job, files), None
    with ExitStack() as stack:
        if options.ray:
            if job.settings.get("profile.device") == "ascend":
                raise SettingsError("--ray: reads on the nodes' CPUs, and the profile asks for Ascend")
            job = replace(job, settings={**job.settings, "profile.device": "cpu"})
        elif may_use_npu(job):
            if options.workers != 1 and files != 1:
                loaders = stack.enter_context(LocalPool(options))
                loaders.start(Workload(files, workload.threads, spare_cores=workload.threads or 1))
                workload = replace(workload, threads=workload.threads or 1)
            workload = replace(workload, files=1, min_timeout=_SECONDS_TO_COMPILE_FOR_NPU)
        pool.start(workload, job.open_model, [job.model.path, *ocr_paths(job.ocr)])
        yield Readers(job, pool, loaders)
