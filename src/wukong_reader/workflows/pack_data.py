"""`pack --data`: a labelled data set as a corpus that keeps its labels and splits."""

import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.datasets.corpus.conversion import Outcome
from wukong_reader.datasets.corpus.labelled import Entry, encode_labels
from wukong_reader.datasets.corpus.listing import ocr_finder, size_and_mtime
from wukong_reader.datasets.corpus.manifest import Job, Labelled, Summary
from wukong_reader.datasets.corpus.packing import SHARD_SIZE, check_sizes, packing_pool, write_corpus
from wukong_reader.datasets.corpus.records import encode_labelled
from wukong_reader.datasets.rescanned import with_ocr_words
from wukong_reader.documents.listed import Contents, Listed
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import LabelKind
from wukong_reader.schema.schema_file import read_schema
from wukong_reader.settings import DataSettings
from wukong_reader.system.outputs.folders import exclusive
from wukong_reader.system.workers.plan import PoolOptions

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class _Source:
    split: str
    name: str
    listed: Listed
    is_excluded = False

    @property
    def path(self) -> str:
        return self.listed.file

    def conversion(self, job: Job) -> Callable[[], Outcome]:
        return partial(_convert, self, job)

    def index_line(self, outcome: Outcome) -> str:
        contents = outcome.contents or replace(self.listed.contents or Contents(), pages=0)
        cause = outcome.error and outcome.error.removeprefix(f"{self.path}: ")
        return Entry(self.split, self.name, contents, cause).to_json()


def pack_data(
    data: Path,
    out: Path,
    *,
    ocr: str = "auto",
    workers: int | PoolOptions | None = None,
    image_size: int = 224,
    shard_size: int = SHARD_SIZE,
    overwrite: bool = False,
    schema: Path | None = None,
) -> Summary:
    """Pack every split of a data set. With `ocr="always"`, the built-in OCR's words replace the given ones.

    A `schema` file says which CSV files or sheets beside a table of values are tables of the documents.
    """
    if ocr not in ("auto", "always"):
        raise SettingsError(f"--ocr {ocr}: a data set says where its words are, so --data takes only auto or always")
    check_sizes(image_size, shard_size)
    tables = read_schema(schema).table_names if schema else []
    dataset = Dataset(data, DataSettings(), tables=tables)
    if dataset.is_packed:
        raise InputError(data, "is packed already")
    if out.resolve().is_relative_to(data.resolve()):
        raise SettingsError(f"{out}: is inside the data set; choose another --out")
    with packing_pool(workers) as pool, exclusive(out):
        log.info("listing the files")
        sources = [
            _Source(split, _name(listed.file, data), listed)
            for split in dataset.splits
            for listed in dataset.listing(split)
        ]
        # Regions are found in the image's own ink, and their models differ in image size.
        contents = (source.listed.contents for source in sources)
        whole_images = LabelKind.REGIONS in dataset.gives and any(it is None or it.regions for it in contents)
        labelled = Labelled(format=dataset.format, splits=dataset.splits, whole_images=whole_images)
        job = Job(input=_digest(sources), ocr=ocr, image_size=image_size, shard_size=shard_size, labelled=labelled)
        return write_corpus(out, sources, job, pool, overwrite)


def _name(file: str, root: Path) -> str:
    """Start the name at the data set's folder, so that the corpus tells nothing of the folders above."""
    path, top = Path(file).absolute(), root.absolute().parent
    return path.relative_to(top).as_posix() if path.is_relative_to(top) else path.name


def _digest(sources: list[_Source]) -> str:
    """Hash all that decides the documents: their files, the OCR files beside them, and the labels that were listed."""
    digest, ocr_files = hashlib.sha256(), ocr_finder("auto")
    for source in sources:
        file = Path(source.path)
        described = [source.split, file, ocr_files(file), source.listed.arguments]
        digest.update(json.dumps(described, default=_described).encode())
    return digest.hexdigest()


def _described(value: Any) -> Any:
    if isinstance(value, Path):
        return value.name, size_and_mtime(value)
    return value.arguments if isinstance(value, Listed) else repr(value)


def _convert(source: _Source, job: Job) -> Outcome:
    assert job.labelled
    document = source.listed.load()
    if job.ocr == "always":
        document = with_ocr_words(document, DataSettings(characters=False))
    labels = encode_labels(replace(document, file=source.name))
    side = None if job.labelled.whole_images else job.image_size
    return Outcome(
        # The first page carries the whole document's labels.
        records=[
            encode_labelled(f"{source.name}#{page.number}", page, side, labels if page.number == 1 else None)
            for page in document.pages
        ],
        text_sources=sorted({page.text_source for page in document.pages}),
        contents=Contents.of(document),
    )
