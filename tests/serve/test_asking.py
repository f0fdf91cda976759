"""Serving a question model. Its weights are random, so the answers are compared only with each other."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from tests.serve.clerks import box, button, downloaded, drop, press, saved, visit
from tests.serve.servers import INVOICE, STORED, Server, invoice

pytestmark = pytest.mark.slow
TOTAL = "What is the total?"


@pytest.fixture
def model(tmp_path):
    folder = shutil.copytree(
        STORED / "version-2/asked", tmp_path / "model", ignore=shutil.ignore_patterns("*.safetensors")
    )
    described = json.loads((folder / "model.json").read_bytes())
    described["recipe"].pop("fields")
    (folder / "model.json").write_text(json.dumps(described | {"task": "qa", "labels": []}))
    return folder


def test_with_no_store_a_file_is_asked_on_the_page_and_the_answer_is_marked(page, model, tmp_path):
    with Server(tmp_path, model=model) as server:
        (answer,) = server.read(invoice(), question=TOTAL).json()["answers"]
        page.goto(server.url)

        page.get_by_label("File").set_input_files(INVOICE)
        page.get_by_label("Questions").fill(TOTAL)
        press(page, "Control+Enter")

        expect(page.locator("#answers button")).to_have_text([answer["text"]])
        expect(page.locator("#sheet .mark")).to_have_count(1)
        expect(page.locator("#sheet image")).to_be_attached()


def test_with_a_store_answers_are_marked_corrected_and_in_the_table(page, model, tmp_path):
    with Server(tmp_path, "--store", tmp_path / "store", model=model) as server:
        (answer,) = server.read(invoice(), question=TOTAL).json()["answers"]
        unasked = server.add(invoice(1), "unasked.pdf")
        assert (unasked["state"], unasked["values"]["answers"]) == ("review", {})
        visit(page, server)
        page.get_by_label("Questions for them").fill(TOTAL)
        drop(page, {"asked.pdf": invoice(), "unasked.pdf": invoice(1)})

        page.get_by_role("link", name="asked.pdf", exact=True).click()
        expect(box(page, TOTAL)).to_have_value(answer["text"])
        expect(page.locator("#sheet .mark")).to_have_count(1)
        box(page, "Question").fill("Who sent it?")
        button(page, "Ask").click()
        expect(box(page, "Who sent it?")).to_be_focused()
        page.keyboard.type("Alder Works\n")
        saved(page, server, unasked)
        press(page, "Escape")
        rows = downloaded(page, "CSV")

    assert [(row[TOTAL], row["Who sent it?"], row["to_check"]) for row in rows] == [
        (answer["text"], "", TOTAL),
        (answer["text"], "Alder Works", TOTAL),
    ]
