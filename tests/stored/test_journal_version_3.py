"""The journal at format version 3, in which a file has several results, goes on opening. Never write it again."""

import json
import shutil

from tests.serve.servers import STORED
from tests.stored.test_upgrades import OUT, journal_results


def test_a_journal_gives_every_result_of_a_deleted_archive_with_its_pages_and_its_type(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED / "version-4/journal", tmp_path / "run"))
    lines = OUT.read_bytes()
    OUT.write_bytes(lines[:100])

    order, recipe, junk = journal_results(OUT, ["inbox.zip"])

    assert OUT.read_bytes() == lines and json.loads(lines.splitlines()[1])["type"] is None
    assert (order.file, order.type, order.fields["total"].value) == ("inbox.zip/batch.pdf", "orders", "341.50")
    assert (recipe.is_routed, recipe.type, recipe.pages[0].number) == (True, None, 2)
    assert junk.error.startswith("inbox.zip/junk: ")
