"""The files of a corpus folder, and the JSON that describes them."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Self

from pydantic import BaseModel, NonNegativeInt, PositiveInt, StringConstraints

from wukong_reader.errors import ModelError
from wukong_reader.system.atomic import write_text
from wukong_reader.system.versions import check_version

FORMAT_VERSION = 3  # Version 2 added packed data sets, and version 3 any number of tables in their labels.
JOB = "wukong-packing.json"  # written first
MANIFEST = "wukong-corpus.json"  # written last
FAILURES = "failed.jsonl"
INDEX = "documents.jsonl"
DATA, DATABASE, OFFSETS, RECEIPT = ".mindrecord", ".mindrecord.db", ".offsets", ".json"
SHARD_FILE = re.compile(r"shard-\d{6,}\.(mindrecord(\.db(-journal)?)?|offsets|json)")


def shard_name(number: int) -> str:
    return f"shard-{number:06d}"


@dataclass(frozen=True)
class Summary:
    """The counts of a corpus. `files` counts every file found. In `excluded`, a whole file or a page counts as one."""

    pages: int
    files: int
    failed: int
    excluded: int
    empty: int
    shards: int


class VersionedJson(BaseModel):
    format_version: int = FORMAT_VERSION

    def save(self, path: Path) -> None:
        write_text(path, json.dumps(self.model_dump(exclude_none=True), indent=1) + "\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        try:
            content = json.loads(path.read_bytes())
            check_version(path, content.get("format_version") if isinstance(content, dict) else None, FORMAT_VERSION)
            return cls.model_validate(content)
        except OSError as error:
            raise ModelError(f"{path}: cannot be read: {error.strerror}") from error
        except ValueError as error:
            raise ModelError(f"{path}: is damaged: it is not the JSON that `wukong pack` writes") from error


class Labelled(BaseModel):
    """The layout and the splits of a packed data set. With `whole_images`, they are not resized for one model."""

    format: str
    splits: list[str]
    whole_images: bool


class Job(VersionedJson):
    """The settings that decide a corpus's content. `input` is a hash over the files and what is left out of them."""

    input: str
    ocr: str
    image_size: PositiveInt
    shard_size: PositiveInt
    labelled: Labelled | None = None


class Shard(BaseModel):
    name: Annotated[str, StringConstraints(pattern=r"^shard-\d+$")]
    pages: NonNegativeInt
    digest: str
    sizes: dict[str, int]  # in bytes, by suffix; a shard without pages has no files

    def check(self, folder: Path) -> None:
        """Check only the files' sizes, which is quick at any scale. Each page's checksum is checked when it is read."""
        for suffix, size in self.sizes.items():
            path = folder / (self.name + suffix)
            try:
                found = path.stat().st_size
            except OSError as error:
                raise unreadable(path, error) from error
            if found != size:
                raise damaged(path, f"it has {found:,} bytes instead of {size:,}")


class Receipt(VersionedJson):
    """The record that a shard is safely on disk, with the outcome of its files. It lets an interrupted run resume."""

    shard: Shard
    text_sources: list[str]
    excluded: int
    empty: int
    failures: list[dict[str, str]]
    index: list[str] | None = None


class Manifest(VersionedJson):
    image_size: PositiveInt
    digest: str
    text_sources: list[str]
    summary: Summary
    shards: list[Shard]
    labelled: Labelled | None = None
    index_digest: str | None = None

    @classmethod
    def of_finished(cls, folder: Path) -> Self:
        if not (folder / MANIFEST).exists():
            raise ModelError(f"{folder}: packing has not finished; repeat the `wukong pack` command to go on")
        return cls.load(folder / MANIFEST)


def damaged(path: Path, cause: str) -> ModelError:
    return ModelError(f"{path}: is damaged: {cause}; copy it again, or delete it and repeat the `wukong pack` command")


def unreadable(path: Path, error: OSError) -> ModelError:
    if isinstance(error, FileNotFoundError):
        return ModelError(f"{path}: is missing; copy it again, or repeat the `wukong pack` command")
    return ModelError(f"{path}: cannot be read: {error.strerror}")
