"""Searching a store, and what deleting leaves of a document."""

import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest

from tests.serve.desks import INVOICES, LocalDesk, invoice_result, page_of, put
from tests.serve.receivers import Receiver
from tests.serve.servers import holders_of, wait_until
from wukong_reader.serve.inbox import Inbox
from wukong_reader.store import database, search
from wukong_reader.store.documents import Store


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    with LocalDesk(tmp_path_factory.mktemp("search")) as desk:
        desk.correct(desk.put(), fields={"total": "13,794.76", "invoice_number": "Q9-0001"}, done=True)
        accepted = invoice_result("Łódź Crème S.A.", accepted=True)
        desk.put(replace(accepted, pages=[page_of("增值税专用发票 1.234,50 ＡＢＣ")]), "Scan-0207.PDF")
        yield desk


@pytest.fixture
def inbox(tmp_path):
    with Store.serving(tmp_path) as store:
        yield Inbox(store, None, INVOICES, (), 0)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        *(
            (words, [1])
            for words in ("13,794.76", "13794.76", "13.794,76", "13,7", "q9-0001", "muller", "MUELLER sohn")
        ),
        *((words, [2]) for words in ("lodz creme", "发票", "税", "207", "1234.50", "abc")),
        ("s", [1, 2]),
        *((words, []) for words in ("muller lodz", "rellum", "13,794.77", '" OR *', "\u0301x", "票发")),
    ],
)
def test_any_part_of_a_word_is_found_in_every_state_however_it_is_spelled(desk, words, expected):
    assert desk.found(words) == expected


def test_a_search_that_finds_nothing_does_no_more_work_in_a_larger_store(inbox, monkeypatch):
    def steps_of_a_miss():
        steps = []

        def connect(*arguments, connect=sqlite3.connect, **options):
            connection = connect(*arguments, **options)
            connection.set_progress_handler(lambda: steps.append(1), 10)
            return connection

        with inbox.store.database.writing() as db:
            db.execute("INSERT INTO search (search) VALUES ('optimize')")
        with monkeypatch.context() as patch:
            patch.setattr(sqlite3, "connect", connect)
            assert inbox.store.listed("review", "nowhere") == inbox.store.listed(None, "nowhere", newest=True) == []
        return len(steps)

    put(inbox, invoice_result())
    small = steps_of_a_miss()
    with inbox.store.database.writing() as db:
        for id in range(2, 1000):
            db.execute(
                "INSERT INTO documents (id, sha256, suffix, name, ocr, added) VALUES (?1, ?1, '', '', '', '')", [id]
            )
            search.put(db, id, "body", [f"now here {id}"])
        db.execute("UPDATE documents SET state = 'review'")

    assert steps_of_a_miss() < 2 * small


def test_deleting_removes_the_text_from_the_history_the_outbox_and_the_index(tmp_path):
    with Receiver(fails=iter(lambda: True, None)) as receiver, LocalDesk(tmp_path, webhook=receiver.url) as desk:
        document = desk.put(invoice_result("Zanzibar Spices"), "zanzibar.pdf")
        document = desk.correct(document, fields={"supplier": "Zanzibar Mistake"}).json()
        desk.correct(document, fields={"supplier": "Zanzibar Cloves"}, done=True).raise_for_status()
        wait_until(lambda: desk.overview()["outbox"]["failed"])

        desk.client.delete("/v1/documents/1").raise_for_status()

        assert holders_of("zanzibar", desk.store.folder) == set()
        assert desk.overview()["outbox"] == {"waiting": 0, "failed": 0, "failures": []}
        with desk.store.database.reading() as db:
            wait_until(lambda: not db.execute("SELECT * FROM remains").fetchall())
            # An index with nothing in it has only its two records of its own.
            assert db.execute("SELECT sum(length(block)) FROM search_data").fetchone()[0] < 50


def test_the_scraps_that_sqlite_leaves_of_moved_rows_go_in_a_quiet_spell(inbox):
    store = inbox.store
    kept = put(inbox, invoice_result("Alder Works"))
    deleted = put(inbox, invoice_result("Alder Works"))
    # SQLite leaves a scrap only by chance, so this leaves one on purpose.
    with store.database.writing() as db:
        db.execute("PRAGMA secure_delete = OFF")
        db.execute("INSERT INTO watched VALUES ('a scrap from Zanzibar')")
        db.execute("DELETE FROM watched")
    store.delete(deleted)
    assert holders_of("zanzibar", store.folder)

    wait_until(lambda: not store.remains.step() and not holders_of("zanzibar", store.folder), 30)

    assert [summary.id for summary in store.listed(None, "alder")] == [kept]


def test_a_download_in_progress_neither_holds_up_a_deletion_nor_keeps_its_text(inbox):
    put(inbox, invoice_result())
    put(inbox, invoice_result())
    deleted = put(inbox, invoice_result("Zanzibar Spices"))
    download = inbox.store.each()
    next(download)

    inbox.store.delete(deleted)

    assert holders_of("zanzibar", inbox.store.folder) == set()


def test_another_programs_reading_only_puts_off_emptying_the_log(inbox):
    deleted = put(inbox, invoice_result("Zanzibar Spices"))
    with closing(sqlite3.connect(inbox.store.folder / "store.sqlite")) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM documents").fetchall()
        inbox.store.delete(deleted)
        put(inbox, invoice_result())
        assert holders_of("zanzibar", inbox.store.folder)

    while inbox.store.remains.step():
        pass

    assert holders_of("zanzibar", inbox.store.folder) == set()


def test_a_file_that_a_kill_left_after_its_deletion_goes_at_the_next_start_unless_it_is_added_again(tmp_path):
    with Store.serving(tmp_path) as store:
        store.remains.sweep = lambda: None
        for content in (b"gone", b"back"):
            store.delete(store.add("a.pdf", content, "auto")[0].id)
        store.add("a.pdf", b"back", "auto")

    with Store.serving(tmp_path):
        assert [path.read_bytes() for path in tmp_path.rglob("*.pdf")] == [b"back"]


def test_no_checkpoint_runs_beside_a_write(inbox, monkeypatch):
    connections = []
    checkpoint = threading.Thread(target=inbox.store.database.empty_log)
    connected = database.connected

    def noted(folder, *given):
        if folder == inbox.store.folder:  # Another test's server may still be running.
            connections.append(folder)
        return connected(folder, *given)

    with inbox.store.database.writing():
        monkeypatch.setattr(database, "connected", noted)
        checkpoint.start()
        checkpoint.join(0.2)
        assert connections == []

    checkpoint.join()
    assert len(connections) == 1
