"""Version 3 of the store opens, and earlier ones gain all that it has. Never write the samples again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.serve.servers import STORED, holders_of, rows_of
from tests.stored.test_upgrades import KILLED_STORE_UPGRADE, answers, dump, kill
from tests.stored.test_version_1 import as_served, assert_holds
from wukong_reader.serve import download
from wukong_reader.store.documents import Store


def unpack(folder, tmp_path, monkeypatch):
    shutil.unpack_archive(STORED / folder / "store.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return json.loads(Path("answers.json").read_bytes())


@pytest.mark.parametrize(("folder", "version", "total"), [("version-2", 1, "1200.50"), ("version-3", 2, "125.00")])
def test_after_a_killed_upgrade_the_next_gives_the_index_the_history_and_the_audit(
    tmp_path, monkeypatch, folder, version, total
):
    stored = unpack(folder, tmp_path, monkeypatch)["documents"]
    before = dump()

    kill(KILLED_STORE_UPGRADE)

    assert before[0] == version and dump() == before
    with Store.serving(Path("store")) as store:
        assert_holds(answers(store, stored), as_served(stored))
        for document in stored:
            assert document["id"] in [summary.id for summary in store.listed(None, document["name"])]
        assert [summary.id for summary in store.listed(None, f"{total} invoice")] == [1]
        assert [event.action for event in store.history(1)] == ["added", "corrected", "finished"]
        assert total in [change.after for change in store.history(1)[1].changes]
        assert "values" in [tally.part for tally in store.models.tallies(store.summary(1).model_id)]

        store.delete(1)
        assert holders_of(total, Path("store")) == set()


def test_a_store_gives_every_kind_of_column_its_history_its_index_and_its_outbox(tmp_path, monkeypatch):
    stored = unpack("version-4", tmp_path, monkeypatch)

    with Store.serving(Path("store")) as store:
        assert_holds(answers(store, stored["documents"]), stored["documents"])
        assert_holds([event.model_dump() for event in store.history(1)], stored["history"])
        assert [summary.id for summary in store.listed(None, "cedar muller")] == [1]
        assert [delivery.document for delivery in store.outbox.due(9)] == [1, 2]
        assert store.summary(3).duplicate_of == 2
        # The sample has no lookup file.
        row = rows_of(download.table(store, store.fetch(1).review.model, None, "csv", None))[0]
        assert (row["signers"], row["customer (lookup: number)"]) == ("Alder Works; Cedar Works", "70013")

        for id in (1, 2, 3, 4):
            store.delete(id)
        while store.remains.step():
            pass
        # Entries go only if today's code makes the same pieces of their words.
        with store.database.reading() as db:
            assert db.execute("SELECT sum(length(block)) FROM search_data").fetchone()[0] < 50
