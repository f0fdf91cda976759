"""The models that have read a store's documents. Each document keeps its own, and each model its audit."""

from typing import Any

from wukong_reader.store import tallies
from wukong_reader.store.database import Database
from wukong_reader.store.records import ModelRecord, read_model
from wukong_reader.store.tallies import Tally


class Models:
    def __init__(self, database: Database) -> None:
        self._database = database

    def register(self, model: ModelRecord) -> int:
        """Return the model's id. One that is known keeps its id, and its documents learn where its lookup files are."""
        facts = model.model_dump_json()
        with self._database.writing() as db:
            known = db.execute("SELECT id, facts FROM models ORDER BY facts = ? DESC, id DESC", [facts]).fetchall()
            for row in known:
                if _identity(read_model(row["facts"])) == _identity(model):
                    db.execute("UPDATE models SET facts = ? WHERE id = ?", [facts, row["id"]])
                    return int(row["id"])
            return int(db.execute("INSERT INTO models (facts) VALUES (?)", [facts]).lastrowid or 0)

    def in_use(self) -> dict[int, ModelRecord]:
        """Return the models that have read any of the documents by their ids, from the newest."""
        query = "SELECT id, facts FROM models WHERE EXISTS (SELECT 1 FROM documents WHERE model = models.id)"
        with self._database.reading() as db:
            return {id: read_model(facts) for id, facts in db.execute(f"{query} ORDER BY id DESC")}

    def record(self, id: int) -> ModelRecord:
        with self._database.reading() as db:
            return read_model(db.execute("SELECT facts FROM models WHERE id = ?", [id]).fetchone()[0])

    def tallies(self, id: int) -> list[Tally]:
        with self._database.reading() as db:
            return tallies.of_model(db, id)


def _identity(model: ModelRecord) -> dict[str, Any]:
    """Models are compared as values, so that neither a new setting with a default nor a moved file costs an audit."""
    described = model.model_dump()
    for field in described["fields"]:
        field["lookup"] = bool(field["lookup"])
    return described
