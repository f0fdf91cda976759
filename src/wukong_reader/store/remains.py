"""Removing what a deleted document leaves: its file, its text in the log, and its entries in the search index.

The table `remains` lists the documents whose removal is not complete, so the work goes on after a kill.
"""

from wukong_reader.store import files, search
from wukong_reader.store.database import Database


class Remains:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._merging_up_to: int | None = None
        self._log_has_text = True

    def sweep(self) -> None:
        """Remove the files, and empty the log unless a reader still needs it."""
        query = """SELECT * FROM remains WHERE NOT EXISTS
            (SELECT 1 FROM documents WHERE documents.sha256 = remains.sha256 AND documents.suffix = remains.suffix)"""
        # The turn keeps out an upload of the same file.
        with self._database.turn:
            with self._database.reading() as db:
                rows = db.execute(query).fetchall()
            for row in rows:
                files.path_of(self._database.folder, row).unlink(missing_ok=True)
            self._log_has_text = True
            self._empty_log()

    def step(self) -> bool:
        """Do a short part of the rest, between which others can write. Return whether the next part should follow."""
        if self._merging_up_to is None:
            return self._begin()
        with self._database.writing() as db:
            if search.merge(db, begin=False):
                return True
            db.execute("DELETE FROM remains WHERE id <= ?", [self._merging_up_to])
        self._merging_up_to = None
        self._log_has_text = True
        return True

    def _begin(self) -> bool:
        with self._database.reading() as db:
            latest = db.execute("SELECT max(id) FROM remains").fetchone()[0]
        if latest is None:
            self._empty_log()
            return False
        self.sweep()
        with self._database.writing() as db:
            search.merge(db, begin=True)
        self._merging_up_to = latest
        return True

    def _empty_log(self) -> None:
        with self._database.turn:
            if self._log_has_text and self._database.empty_log():
                self._log_has_text = False
