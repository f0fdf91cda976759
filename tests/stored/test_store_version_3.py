"""Stores of every earlier version gain all that version 3 has, or stay as they were. Never write the samples again."""

import json
import shutil
from pathlib import Path

import pytest

from tests.serve.servers import STORED, holders_of
from tests.stored.test_upgrades import KILLED_STORE_UPGRADE, answers, dump, kill
from tests.stored.test_version_1 import as_served, assert_holds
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
