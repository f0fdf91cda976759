"""A trained model, ready to read files."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Self

from wukong_reader.documents.load import load_document
from wukong_reader.engine.folder import ModelFolder
from wukong_reader.errors import ModelError
from wukong_reader.recipe import resolve_profile
from wukong_reader.results import Result

if TYPE_CHECKING:
    from wukong_reader.engine.model import Model

log = logging.getLogger(__name__)


class Reader:
    """Make one with `Reader.load`, and keep it: the first page of each length compiles a graph."""

    def __init__(self, model: "Model") -> None:
        self._model = model

    @classmethod
    def load(cls, folder: str | Path, *, profile: str | Path | None = None) -> Self:
        stored, machine = ModelFolder(folder), resolve_profile(profile)
        if stored.description.task == "pretrain":
            raise ModelError(f"{folder}: is only pre-trained; give it to `wukong train --model` to teach it a task")
        if stored.description.boxes == "entity":
            log.warning("%s: was trained on gold entity boxes, which no OCR gives; expect worse fields", folder)

        from wukong_reader.engine import runtime  # MindSpore takes seconds to import: check the rest first
        from wukong_reader.engine.model import Model

        return cls(Model.load(stored, runtime.start(machine)))

    def read(self, path: str | Path, *, ocr: str | Path = "auto") -> Result:
        """Read an image, a PDF or an OCR file. `ocr` is as for `wukong read`. A bad file raises `InputError`."""
        return self._model.predict(load_document(path, ocr))
