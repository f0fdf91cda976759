"""Removing what a deleted document leaves, in three stages. The database says which are due, so a kill loses none.

1. Its file goes, unless another document is in it, and the log that has its text is emptied.
2. The search index is merged, in short steps.
3. The database is written anew. SQLite overwrites a deleted row, but not the scraps of it that it left in a page's free
   space when it moved the row earlier. About one document in a hundred has some.
"""

import logging
import shutil
import sqlite3
import time

from wukong_reader.store import files, search
from wukong_reader.store.database import DATABASE, Database

log = logging.getLogger(__name__)

# Writing the database anew holds up every write, so a larger one waits for a longer quiet spell.
_QUIET_SECONDS_A_BYTE = 1e-6
_LONGEST_QUIET_SECONDS = 600
_LONGEST_WAIT_SECONDS = 86_400
_SECONDS_AFTER_A_FAILURE = 3600
_COPIES = 3  # It takes a temporary copy and one in the log, and the server needs room too.


class Remains:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._merging_up_to: int | None = None
        self._log_has_text = True
        self._clean_at = time.monotonic()
        self._not_before = 0.0

    def sweep(self) -> None:
        """Remove the files, and empty the log unless a reader still needs it."""
        query = f"""SELECT * FROM remains WHERE NOT EXISTS
            (SELECT 1 FROM documents WHERE {files.is_of_file("remains.sha256")} AND suffix = remains.suffix)"""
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
            db.execute("INSERT OR IGNORE INTO marks (name) VALUES ('scraps')")
        self._merging_up_to = None
        self._log_has_text = True
        return True

    def _begin(self) -> bool:
        with self._database.reading() as db:
            latest = db.execute("SELECT max(id) FROM remains").fetchone()[0]
            has_scraps = db.execute("SELECT 1 FROM marks WHERE name = 'scraps'").fetchone()
        if latest is None:
            if not has_scraps:
                self._clean_at = time.monotonic()
            elif self._may_rewrite():
                self._rewrite()
            self._empty_log()
            return False
        self.sweep()
        with self._database.writing() as db:
            search.merge(db, begin=True)
        self._merging_up_to = latest
        return True

    def _may_rewrite(self) -> bool:
        now = time.monotonic()
        size = (self._database.folder / DATABASE).stat().st_size
        is_quiet = now - self._database.written_at >= min(size * _QUIET_SECONDS_A_BYTE, _LONGEST_QUIET_SECONDS)
        is_overdue = now - self._clean_at >= _LONGEST_WAIT_SECONDS
        has_room = shutil.disk_usage(self._database.folder).free > _COPIES * size
        return (is_quiet or is_overdue) and has_room and now >= self._not_before

    def _rewrite(self) -> None:
        with self._database.turn:
            self._log_has_text = True
            try:
                with self._database.reading() as db:
                    db.execute("VACUUM")
            except sqlite3.OperationalError as error:  # The folder for temporary files may be too small.
                log.warning("%s: cannot be cleared of deleted scraps yet: %s", self._database.folder, error)
                self._not_before = time.monotonic() + _SECONDS_AFTER_A_FAILURE
                return
            with self._database.writing() as db:
                db.execute("DELETE FROM marks WHERE name = 'scraps'")

    def _empty_log(self) -> None:
        with self._database.turn:
            if self._log_has_text and self._database.empty_log():
                self._log_has_text = False
