"""What `wukong pages` prints, given back as OCR."""

import json
import shutil
from dataclasses import replace

import pytest
from PIL import Image

from tests.commands import printed_by
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.page import Document, Page, PageWarning, Word
from wukong_reader.results import pages_json

# The words run leftwards, which in any other format would be taken for a page that is upside down.
WORDS = (
    *(Word(f"w{at}", (90.25 - 20 * at, 5, 99 - 20 * at, 9), 0) for at in range(4)),
    Word("合计", (1, 20, 9, 29), 1),
)
WARNINGS = (PageWarning("unread_area", "a part was not read", (10, 30, 50, 40)), PageWarning("other", "no place"))
PAGE = Page(1, 100, 50, "px", "wukong", WORDS, warnings=WARNINGS)


def printed(*pages, file="elsewhere.png", **options):
    return json.dumps(pages_json(Document(file=file, pages=pages)), **options) + "\n"


@pytest.fixture
def image(tmp_path):
    Image.new("L", (100, 50)).save(tmp_path / "a.png")
    return tmp_path / "a.png"


@pytest.mark.parametrize(("suffix", "options"), [(".jsonl", {}), (".json", {"indent": 1, "sort_keys": True})])
@pytest.mark.parametrize("page", [PAGE, replace(PAGE, rotation=90), replace(PAGE, words=(), empty_reason="blank")])
def test_a_page_comes_back_the_same_in_every_way(image, page, suffix, options):
    (saved := image.with_suffix(suffix)).write_text(printed(page, **options))
    assert load_document(image).pages == load_document(image, saved).pages == load_document(saved).pages == (page,)


def test_a_warning_is_scaled_with_the_words(image):
    image.with_suffix(".json").write_text(printed(replace(PAGE, width=200, height=100, unit="pt")))
    assert load_document(image).pages[0].warnings[0].box == (5, 15, 25, 20)


@pytest.mark.parametrize("name", ["all.json", "all.jsonl"])
def test_the_output_for_a_folder_serves_each_file_and_is_no_document_itself(image, name):
    failed = json.dumps({"schema": 1, "file": "bad.png", "error": "is damaged"}) + "\n"
    saved = image.with_name(name)
    saved.write_text(failed + printed(replace(PAGE, words=()), file="in/b.png") + printed(PAGE, file="in/a.png"))
    assert load_document(image, saved).pages == (PAGE,)
    assert list(find_files([image.parent])) == [image]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [('"schema": 1', '"schema": 2', "has schema 2"), ('"rotation": 0', '"rotation": 45', "page 1: rotation")],
)
def test_a_fault_is_named(image, old, new, cause):
    (saved := image.with_name("b.json")).write_text(printed(PAGE).replace(old, new))
    with pytest.raises(InputError, match=f"b.json: {cause}"):
        load_document(image, saved)


def test_one_command_takes_the_output_for_a_folder_but_not_that_for_one_file(image):
    other, saved = shutil.copy(image, image.with_name("b.png")), image.with_name("all.jsonl")
    saved.write_text(printed(PAGE, file="a.png") + printed(replace(PAGE, words=WORDS[:1]), file="b.png"))

    lines = printed_by("pages", image, other, "--ocr", saved).splitlines()

    assert [len(json.loads(line)["pages"][0]["words"]) for line in lines] == [5, 1]
    saved.write_text(printed(PAGE, file="a.png"))
    with pytest.raises(SettingsError, match="is one file's OCR, but 2 files are given"):
        printed_by("pages", image, other, "--ocr", saved)
