"""The journal and the store at format version 2 go on opening. Never write these samples again."""

import json
import shutil
from pathlib import Path

from tests.serve.servers import STORED
from tests.stored.test_upgrades import OUT, answers, journal_results
from tests.stored.test_version_1 import assert_holds
from wukong_reader.datasets.catalogue import Dataset
from wukong_reader.page import FieldValue
from wukong_reader.serve.audit import audits
from wukong_reader.settings import DataSettings
from wukong_reader.store.documents import Store


def test_a_journal_gives_its_lines_and_every_table_exactly(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "version-3/journal", tmp_path / "run"))
    lines = OUT.read_bytes()
    OUT.write_bytes(lines[:100])

    (result,) = journal_results(OUT, ["invoice.pdf"])

    assert OUT.read_bytes() == lines
    assert_holds(result.to_json(), json.loads(lines))
    assert result.tables["taxes"][0]["rate"] == FieldValue("20", "20", 1, (40.123, 60, 90, 72), 0.987654, True)
    assert [other.value for other in result.row_candidates["taxes"][1]["amount"]] == ["5.00", "5.O0"]
    assert result.more_rows == {
        "items": FieldValue(confidence=0.99, accepted=True),
        "taxes": FieldValue(confidence=0.6),
    }


def test_a_store_gives_its_answers_its_audit_and_the_labels_of_every_table(tmp_path, monkeypatch):
    shutil.unpack_archive(STORED / "version-3/store.tar.xz", tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    stored = json.loads(Path("answers.json").read_bytes())["documents"]

    with Store.serving(Path("store")) as store:
        assert_holds(answers(store, stored), stored)
        model = store.fetch(1).review.model
        audit = audits(model, store.models.tallies(store.models.register(model)))["values"]

    assert (audit.documents, audit.accepted, audit.right) == (1, 1, 0)
    (checked,) = Dataset(tmp_path / "store", DataSettings()).split("all")
    assert (checked.fields["total"].value, checked.items[0]["description"].value) == ("125.00", "Nuts")
    assert [row["amount"].value for row in checked.tables["taxes"]] == ["20.00", "5.00"]
