"""The models that a server has made from a store's documents, and which of them it reads with."""

import shutil
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from wukong_reader.store.database import Database, timestamp

MODELS = "models"
Outcome = Literal["given", "trained", "certified", "kept", "failed", "stopped", "restored"]


class Version(BaseModel):
    """What was served from the time `at` on, and the `outcome` that led to it.

    `folder` is under the store's models, or None for the model that the server was given. `digest` stays the same when
    deleted documents are taken out of it. It `accepts` no value once an audit has shown its promise to be broken.
    The latest round of learning `began` with this many checked `documents`. Those before `tests_from` test nothing.
    """

    id: int = 0
    at: str = ""
    outcome: Outcome = "given"
    folder: str | None = None
    digest: str
    accepts: bool = True
    model_id: int = 0
    began: str = ""
    documents: int = 0
    tests_from: int = 0
    compared: int = 0
    challenger_f1: float | None = None
    serving_f1: float | None = None
    cause: str | None = None

    model_config = {"protected_namespaces": ()}


class Versions:
    """Each model that a server is `given` has versions of its own, which go by its id among the store's models."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.root = database.folder / MODELS

    def of(self, given: int) -> list[Version]:
        """Return them from the oldest."""
        query = "SELECT id, folder, facts FROM versions WHERE given = ? ORDER BY id"
        with self._database.reading() as db:
            rows = db.execute(query, [given]).fetchall()
        return [
            Version.model_validate_json(facts).model_copy(update={"id": id, "folder": folder})
            for id, folder, facts in rows
        ]

    def add(self, given: int, version: Version) -> Version:
        version = version.model_copy(update={"at": timestamp()})
        facts = version.model_dump_json(exclude={"id", "folder"})
        with self._database.writing() as db:
            insert = "INSERT INTO versions (given, folder, facts) VALUES (?, ?, ?)"
            id = db.execute(insert, [given, version.folder, facts]).lastrowid
        return version.model_copy(update={"id": id})

    def move(self, folder: str, new_folder: str) -> None:
        with self._database.writing() as db:
            db.execute("UPDATE versions SET folder = ? WHERE folder = ?", [new_folder, folder])

    def latest_folders(self, count: int) -> list[str]:
        """Return the folders that were served last, and that still exist."""
        query = "SELECT folder FROM versions WHERE folder IS NOT NULL GROUP BY folder ORDER BY max(id) DESC"
        with self._database.reading() as db:
            return [folder for (folder,) in db.execute(query) if self.path(folder).is_dir()][:count]

    def path(self, folder: str) -> Path:
        return self.root / folder

    def remove_all_but(self, folders: list[str]) -> None:
        """This also removes what a killed round has left."""
        for path in self.root.iterdir() if self.root.is_dir() else ():
            if path.name not in folders:
                shutil.rmtree(path)
