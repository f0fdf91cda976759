"""A stopped run's journal goes on opening. Never write its fixture again."""

import csv
import shutil

from tests.commands import printed_by
from tests.stored.test_version_1 import STORED


def test_a_journal_gives_its_lines_and_their_table_without_the_document(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "journal", tmp_path / "run"))
    results = tmp_path / "run/results.jsonl"
    lines = results.read_bytes()
    results.write_bytes(lines[:100])

    printed_by(
        "read", STORED / "fields/onnx", "invoice.pdf", "--out", results.name, "--resume", "--table", "values.csv"
    )

    assert results.read_bytes() == lines
    (row,) = csv.DictReader((tmp_path / "run/values.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["date"], row["total"]) == ("2020-01-24", "3152.90")
