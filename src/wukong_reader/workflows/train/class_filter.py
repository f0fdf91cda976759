"""Leaving out of pre-training the pages that a classifier puts in a held-out class."""

import hashlib
import logging
from collections.abc import Sequence

import numpy as np

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.runtime import Runtime
from wukong_reader.networks.tasks import task_class, task_names
from wukong_reader.page import Document, LabelKind, Page
from wukong_reader.pipeline.stages import Pipeline
from wukong_reader.system.atomic import write_text
from wukong_reader.system.cache import cache_path
from wukong_reader.system.progress import tracked

log = logging.getLogger(__name__)


class ClassFilter:
    def __init__(self, folder: str, classes: Sequence[str], runtime: Runtime) -> None:
        self.folder, self.classes, self.runtime = ModelFolder(folder), sorted(classes), runtime
        described = self.folder.description
        if task_class(described.task).learns_from is not LabelKind.CLASSES:
            able = " or ".join(task_names(lambda task: task.learns_from is LabelKind.CLASSES))
            raise SettingsError(f"pretrain.classifier: {folder} is a model for {described.task}, not {able}")
        if not classes:
            raise SettingsError("pretrain.classifier: name the classes to leave out, with --hold-out")
        if unknown := set(classes) - set(described.labels):
            raise SettingsError(f"--hold-out {min(unknown)}: {folder} knows only {', '.join(described.labels)}")
        self.pipeline = Pipeline(Model.load(self.folder, runtime))

    def kept(self, pages: Sequence[Page], identity: str | None) -> np.ndarray:
        """Return whether to keep each page, [N].

        The ranks share the work. If the pages have an `identity`, each rank caches its part for a resumed run.
        """
        own = slice(self.runtime.rank, None, self.runtime.ranks)
        places, unwanted = range(len(pages))[own], np.zeros(len(pages))
        key = repr([identity, self.folder.description.network_digest, self.classes, places])
        path = cache_path("sifted", hashlib.sha256(key.encode()).hexdigest())
        marks = path.read_text(encoding="ascii", errors="replace") if identity and path.is_file() else ""
        if len(marks) != len(places):
            marks = "".join(str(int(self._is_unwanted(pages[place]))) for place in tracked(places, "classifying"))
            if identity:
                write_text(path, marks)
        unwanted[own] = [mark == "1" for mark in marks]
        kept = self.runtime.sum_over_ranks(unwanted) == 0
        log.info("left out %d of %d pages as %s", len(kept) - kept.sum(), len(kept), ", ".join(self.classes))
        return kept

    def _is_unwanted(self, page: Page) -> bool:
        try:
            label = self.pipeline.read(Document(file="", pages=[page])).label
        except InputError:
            return False  # Its image is damaged, so training will skip it and count it.
        return label is not None and label.name in self.classes
