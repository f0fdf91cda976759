"""Recognising a data set from its files, and reading its splits.

A format is a module with `splits(root)` and `read(root, split)`, and `recognise(root)` if having splits is no proof.
A set that is not split has the one split "all". `BACKGROUND` may name a label that means "no entity". `GIVES` says
which kinds of label a format can hold, if not all.
"""

import hashlib
from collections.abc import Sequence
from itertools import chain
from pathlib import Path, PurePath

from wukong_reader.datasets import (
    class_folders,
    coco,
    cord,
    docvqa,
    ec_funsd,
    ephoie,
    funsd,
    jsonl,
    label_studio,
    plain_folder,
    ppocrlabel,
    rvl_cdip,
    sroie,
    value_tables,
    voc,
    xfund,
)
from wukong_reader.datasets.answer_alignment import place_answers
from wukong_reader.datasets.cells import entities_as_lines
from wukong_reader.datasets.field_alignment import with_value_entities
from wukong_reader.datasets.link_questions import with_link_questions
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, LabelKind
from wukong_reader.settings import DataSettings
from wukong_reader.words.preparing import prepare_words

FORMATS = {
    "funsd": funsd,
    "ec-funsd": ec_funsd,
    "cord": cord,
    "sroie": sroie,
    "xfund": xfund,
    "ephoie": ephoie,
    "docvqa": docvqa,
    "label-studio": label_studio,
    "ppocrlabel": ppocrlabel,
    "values": value_tables,
    "jsonl": jsonl,
    "coco": coco,
    "voc": voc,
    "rvl-cdip": rvl_cdip,
    "class-folders": class_folders,
    "plain-folder": plain_folder,
}


def holds(root: Path, layout: str) -> bool:
    reader = FORMATS[layout]
    try:
        return bool(getattr(reader, "recognise", reader.splits)(root))
    except OSError:
        return False


def is_dataset(root: Path) -> bool:
    return any(holds(root, layout) for layout in FORMATS)


class Dataset:
    """A labelled data set, whose documents come with their words prepared as `settings` ask.

    The labels in `data.hold_out` are left out of every split, and `withheld` names those met so far. A document of
    such a class is dropped. So is one with such a region, which would be learned as background. An entity only loses
    its label, since nearly every form has one of each kind.
    """

    def __init__(self, root: str | Path, settings: DataSettings, needs_labels: bool = True) -> None:
        self.root, self.settings = Path(root), settings
        self.withheld: set[str] = set()
        # If this is set, a set that has only values also gives an entity at the place of each.
        self.entities_wanted = bool(settings.hold_out)
        if settings.format not in (None, *FORMATS):
            raise SettingsError(f"data.format: {settings.format} is not one of {', '.join(FORMATS)}")
        if not self.root.exists():
            raise InputError(root, "no such data set")
        self.format = settings.format or next((name for name in FORMATS if holds(self.root, name)), "")
        if not self.format and needs_labels:
            labelled = ", ".join(name for name, reader in FORMATS.items() if reader is not plain_folder)
            raise InputError(root, f"holds no data set in a known layout ({labelled})")
        self.format = self.format or "plain-folder"
        self.splits: list[str] = FORMATS[self.format].splits(self.root)

    def check_gives(self, kind: LabelKind) -> None:
        """Refuse a layout that cannot hold such labels. Call it before any page is read, which may take hours."""
        self.entities_wanted = kind is LabelKind.ENTITIES
        gives = set(getattr(FORMATS[self.format], "GIVES", LabelKind))
        asked = {LabelKind.ANSWERS} if self.settings.link_questions and LabelKind.ENTITIES in gives else set()
        if kind not in gives | asked:
            given = " and ".join(name for name in LabelKind if name in gives)
            cause = f"{given} and no {kind}" if given else "no labels"
            raise InputError(self.root, f"is in the layout {self.format}, which gives {cause}")

    def for_training(self) -> tuple[list[Document], list[Document]]:
        """Return the documents to train on, and those to validate on: the `val` split, or a share of `train`."""
        documents = self._read("train")
        if "val" in self.splits:
            return documents, self._read("val", may_be_empty=True)
        # The name decides, so a document stays held out whatever the seed, and mostly as the set grows.
        ranked = sorted(documents, key=_rank)
        count = int(len(ranked) * self.settings.validation)
        return ranked[count:], ranked[:count]

    def split(self, name: str) -> list[Document]:
        if name not in ("train", "val"):
            return self._read(name)
        documents = self.for_training()[name == "val"] if name not in self.splits else self._read(name)
        if not documents:
            raise InputError(self.root, "has too few documents to hold any out")
        return documents

    def _read(self, split: str, may_be_empty: bool = False) -> list[Document]:
        stored = "all" if "all" in self.splits else split
        if stored not in self.splits:
            raise InputError(
                self.root, f"has no {split} split as {self.format}; found: {', '.join(self.splits) or 'none'}"
            )
        documents = FORMATS[self.format].read(self.root, stored)
        if self.entities_wanted:
            documents = with_value_entities(
                [prepare_words(it, self.settings) for it in documents], source=str(self.root)
            )
        held = set(self.settings.hold_out)
        self.withheld |= held & {entity.label for doc in documents for entity in doc.entities}
        self.withheld |= held.intersection(chain(*map(_whole_labels, documents)))
        documents = [doc for doc in documents if held.isdisjoint(_whole_labels(doc))]
        if not documents and not may_be_empty:
            raise InputError(self.root, f"its {split} split is empty")
        return place_answers([self._prepared(document) for document in documents], f"{self.root}, {stored}")

    def _prepared(self, document: Document) -> Document:
        document = prepare_words(document, self.settings)
        if self.settings.boxes == "entity":
            document = entities_as_lines(document)
        background = None if self.settings.keep_other else getattr(FORMATS[self.format], "BACKGROUND", None)
        dropped = {background, *self.settings.hold_out}
        document = document.with_entities([entity for entity in document.entities if entity.label not in dropped])
        return with_link_questions(document) if self.settings.link_questions else document


def check_withheld(datasets: Sequence[Dataset], settings: DataSettings) -> None:
    """Refuse a held-out label that no document has. A misspelt class would stay in the training data."""
    if absent := set(settings.hold_out).difference(*(dataset.withheld for dataset in datasets)):
        raise SettingsError(f"--hold-out {min(absent)}: no document has that class or label")


def _whole_labels(document: Document) -> list[str]:
    return [region.label for region in document.regions] + ([document.label.name] if document.label else [])


def _rank(document: Document) -> list[bytes]:
    """The whole name breaks ties: lines of a JSON Lines file that name no image all have that file's stem."""
    path = PurePath(document.file)
    return [hashlib.sha256(name.encode(errors="replace")).digest() for name in (path.stem, path.name)]
