"""Which of a store's documents a model's files were made from, so that a deleted one can be taken out of them."""

from pathlib import Path

from pydantic import BaseModel

from wukong_reader.system.atomic import replacing

FILE = "documents.json"


class Sources(BaseModel):
    """The ids are in the order that the model `learned` from them and was `tested` on them. A deleted one is None."""

    format_version: int = 1
    learned: list[int | None] = []
    tested: list[int | None] = []

    @property
    def ids(self) -> set[int]:
        return {id for id in (*self.learned, *self.tested) if id is not None}


def read_sources(folder: Path) -> Sources:
    """A model that the server did not make has none."""
    path = folder / FILE
    return Sources.model_validate_json(path.read_bytes()) if path.exists() else Sources()


def write_sources(folder: Path, sources: Sources) -> None:
    with replacing(folder / FILE) as temporary:
        temporary.write_text(sources.model_dump_json(), encoding="utf-8")


def document_name(id: int) -> str:
    """A model knows a document by this alone, since a file's name is text too."""
    return f"document {id}"
