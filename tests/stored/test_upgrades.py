"""Journals and stores at format version 1 are upgraded whole, or not at all."""

import json
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from tests.commands import printed_by
from tests.serve.servers import FIELDS_MODEL, STORED
from tests.stored.test_version_1 import as_served, assert_holds
from wukong_reader import InputError, SettingsError
from wukong_reader.pipeline.journal import Journal
from wukong_reader.pipeline.results_file import ResultsFile
from wukong_reader.results import review_json
from wukong_reader.schema.schema_file import read_schema
from wukong_reader.serve.document_view import document_view
from wukong_reader.store.documents import Store

OUT = Path("results.jsonl")
JOURNAL = Path("results.jsonl.resume")
RESUME = ("read", FIELDS_MODEL, "invoice.pdf", "--out", OUT, "--resume")
KILLED_JOURNAL_UPGRADE = """
import os, pathlib, signal
from wukong_reader.cli import main

pathlib.Path.replace = lambda *_: os.kill(os.getpid(), signal.SIGKILL)
main()
"""
# The small cache makes SQLite write to the disk before the kill, which comes once every table has been changed.
KILLED_STORE_UPGRADE = """
import os, pathlib, signal, sqlite3
from wukong_reader.store.documents import Store

def connect(*arguments, connect=sqlite3.connect, **options):
    database = connect(*arguments, **options)
    database.execute("PRAGMA cache_size = 1")
    database.set_trace_callback(lambda statement: statement == "COMMIT" and os.kill(os.getpid(), signal.SIGKILL))
    return database

sqlite3.connect = connect
with Store.serving(pathlib.Path("store")):
    pass
"""


@pytest.fixture
def old_journal(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "version-2/journal", tmp_path / "run"))
    return JOURNAL.read_bytes()


@pytest.fixture
def old_answers(tmp_path, monkeypatch):
    """What the release that wrote the store answered for each of its documents."""
    shutil.unpack_archive(STORED / "version-2/store.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("answers.json").read_bytes())["documents"]


def kill(script, *arguments):
    done = subprocess.run([sys.executable, "-c", script, *map(str, arguments)], capture_output=True, timeout=300)
    assert done.returncode == -signal.SIGKILL, done.stderr


def journal_results(out, files):
    with closing(Journal(out.with_name(JOURNAL.name))) as journal:
        job = journal.job
    with ResultsFile(out, job, files, resume=True, overwrite=False) as results:
        return [encoded.document(lambda *place: place) for encoded in results.write(lambda _: iter(()))]


def answers(store, like):
    return [document_view(store.fetch(old["id"], with_pages=True)).model_dump(mode="json") for old in like]


def dump():
    with closing(sqlite3.connect("store/store.sqlite")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], list(database.iterdump())


def test_an_upgraded_journal_has_its_lines_and_what_they_leave_out(old_journal):
    lines = OUT.read_bytes()
    JOURNAL.chmod(0o600)

    (result,) = journal_results(OUT, ["invoice.pdf"])

    assert json.loads(JOURNAL.read_bytes().partition(b"\n")[0])["format_version"] == 3
    assert JOURNAL.stat().st_mode & 0o777 == 0o600 and OUT.read_bytes() == lines
    assert_holds(result.to_json(), json.loads(lines))
    assert result.pages[0].load_image() == ("invoice.pdf", 1)
    assert result.more_rows["items"].accepted and result.more_rows["items"].confidence > 0.5
    # The stored store has the same invoice, read by the same model.
    shutil.unpack_archive(STORED / "version-2/store.tar.xz", filter="data")
    reading = json.loads(Path("answers.json").read_bytes())["documents"][0]["reading"]
    unprinted = review_json(result)
    assert_holds(unprinted["candidates"], reading["candidates"])
    assert_holds(unprinted["row_candidates"]["items"], reading["item_candidates"])


def test_a_journal_is_unchanged_by_a_refusal_or_a_killed_upgrade_and_then_resumes(old_journal):
    lines = OUT.read_bytes()
    with pytest.raises(SettingsError, match="a different --ocr"):
        printed_by(*RESUME, "--ocr", "never")
    kill(KILLED_JOURNAL_UPGRADE, *RESUME)
    assert (JOURNAL.read_bytes(), OUT.read_bytes()) == (old_journal, lines)

    JOURNAL.write_bytes(old_journal + b"a torn entry")
    OUT.write_bytes(lines[:100])
    shutil.copy(STORED / "version-1/invoice.pdf", "new.pdf")
    printed_by(*RESUME, "new.pdf")

    assert OUT.read_bytes().startswith(lines)
    assert [result.file for result in journal_results(OUT, ["invoice.pdf", "new.pdf"])] == ["invoice.pdf", "new.pdf"]


def test_a_journals_schema_is_that_of_the_same_file_today(tmp_path):
    unset = {"sum_of": None, "question": None}
    fields = [{"name": "total", "type": "amount"} | unset]
    columns = [{"name": "what", "type": "text"} | unset]
    job = {"--schema": {"locale": None, "fields": fields, "columns": columns}}
    (tmp_path / JOURNAL).write_text(json.dumps({"resumes": "wukong", "format_version": 1, "job": job}) + "\n")
    (tmp_path / "schema.yaml").write_text("fields: {total: amount, items: {columns: {what: text}}}")

    with closing(Journal(tmp_path / JOURNAL)) as journal:
        today = read_schema(tmp_path / "schema.yaml").model_dump(mode="json", exclude_defaults=True)
        assert journal.job == {"--schema": today}


def test_a_damaged_record_is_reported_and_the_journal_kept(old_journal):
    with closing(Journal(JOURNAL)) as journal:
        ((_, facts),) = journal.entries()
        journal.add(facts | {"line": 0}, b"this is not compressed")
    before = JOURNAL.read_bytes()

    with pytest.raises(InputError, match="results.jsonl.resume: is damaged"):
        journal_results(OUT, ["invoice.pdf"])

    assert JOURNAL.read_bytes() == before and not list(Path().glob(".*"))


def test_an_old_store_is_read_as_it_is_until_it_is_served(old_answers):
    before = dump()

    assert_holds(answers(Store(Path("store")), old_answers), as_served(old_answers))

    assert dump() == before


def test_a_killed_upgrade_leaves_the_store_as_it_was_and_the_next_gives_the_same_answers(old_answers):
    before = dump()

    kill(KILLED_STORE_UPGRADE)

    assert Path("store/store.sqlite-wal").stat().st_size > 0 and dump() == before
    with Store.serving(Path("store")) as store:
        assert_holds(answers(store, old_answers), as_served(old_answers))
        assert dump()[0] == 3
        store.delete(1)
    with closing(sqlite3.connect("store/store.sqlite")) as database:
        assert database.execute("SELECT * FROM current WHERE document = 1").fetchall() == []


def test_a_damaged_document_is_named_and_the_store_kept(old_answers):
    with closing(sqlite3.connect("store/store.sqlite")) as database, database:
        database.execute("UPDATE pages SET pages = x'00' WHERE document = 3")
    before = dump()

    said = "store.sqlite: cannot be upgraded, and is unchanged: document 3 is damaged"
    with pytest.raises(InputError, match=said), Store.serving(Path("store")):
        pass

    assert dump() == before
