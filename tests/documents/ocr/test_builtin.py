import os
import subprocess
import sys
from functools import partial

import pytest
from PIL import Image

from tests.documents.samples import SCAN_WORDS, ink_outside_boxes, scan, texts
from wukong_reader.documents.ocr import cache, rapid
from wukong_reader.documents.ocr.builtin import recognise_page
from wukong_reader.errors import InputError
from wukong_reader.page import Page, Word
from wukong_reader.page.geometry import iou


def recognised(image):
    return recognise_page("a.png", Page(1, *image.size, "px", "none", (), load_image=partial(image.copy)))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_words_are_found_whichever_way_the_page_lies(rotation, capfd):
    image, boxes = scan()
    page = recognised(image.rotate(rotation, expand=True))
    assert (page.rotation, page.text_source, texts(page)) == (rotation, "rapidocr", SCAN_WORDS)
    assert [word.line for word in page.words] == [0, 0, 0, 1, 1, 1, 1, 2, 2, 2]
    assert all(iou(word.box, box) > 0.4 for word, box in zip(page.upright().words, boxes, strict=True))
    assert ink_outside_boxes(page) is None and not page.warnings
    assert capfd.readouterr() == ("", "")


def test_a_sideways_margin_note_does_not_turn_the_page():
    image, _ = scan(size=(560, 220))
    image.paste(scan(["Copy 8201"], (200, 70))[0].rotate(-90, expand=True), (470, 0))
    page = recognised(image)
    assert page.rotation == 0
    assert sorted(texts(page)) == sorted([*SCAN_WORDS, "Copy", "8201"])


def test_an_upside_down_stamp_is_read_on_an_upright_page():
    image, _ = scan(size=(480, 260))
    image.paste(scan(["Received today"], (260, 70))[0].rotate(180), (30, 180))
    page = recognised(image)
    assert (page.rotation, texts(page)) == (0, [*SCAN_WORDS, "Received", "today"])


def test_the_thread_count_changes_nothing_and_telemetry_is_off(tmp_path):
    scan()[0].save(tmp_path / "a.png")
    code = (
        "import os, sys; from PIL import Image; from wukong_reader.documents.ocr.rapid import recognise;"
        "print(recognise(Image.open(sys.argv[1])), os.environ['ORT_DISABLE_TELEMETRY'])"
    )
    environment = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    one, three = (
        subprocess.check_output(
            [sys.executable, "-c", code, tmp_path / "a.png"], env=environment | {"OMP_NUM_THREADS": threads}, text=True
        )
        for threads in "13"
    )
    assert one == three and "Invoice" in one and one.endswith(" 1\n")


@pytest.mark.parametrize("size", [(1, 1), (300, 200), (6000, 3)])
def test_an_empty_image_gives_a_reason(size):
    page = recognised(Image.new("RGB", size, "white"))
    assert (page.words, page.empty_reason) == ((), "OCR found no text")


def test_a_page_without_an_image_is_an_error():
    with pytest.raises(InputError, match="page 1 has no image"):
        recognise_page("a.json", Page(1, 10, 10, "px", "none", ()))


@pytest.fixture
def runs(monkeypatch, tmp_path):
    """The images that reach the engine, under an empty cache."""
    seen = []

    def recognise(image):
        seen.append(image)
        return [Word("总", (0.1, 0.2, 0.3, 0.4), 0)], 90, [(0, 0, 0.5, 1)]

    monkeypatch.setattr(rapid, "recognise", recognise)
    monkeypatch.setenv("WUKONG_CACHE", str(tmp_path / "cache"))
    return seen


def test_the_cache_goes_by_content_and_revision(runs, monkeypatch):
    image = Image.new("RGB", (100, 300))
    first = recognised(image)
    assert first.words[0].box == pytest.approx((20, 210, 40, 270))
    assert [warning.box for warning in first.warnings] == [(0, 150, 100, 300)]
    assert (recognised(image.copy()), len(runs)) == (first, 1)
    image.putpixel((99, 299), (1, 0, 0))
    recognised(image)
    monkeypatch.setattr(cache, "REVISION", -1)
    recognised(image)
    assert len(runs) == 3


@pytest.mark.parametrize("content", [b"", b"\xff", b"{}", b"[[], 45]", b'[[{"text": 1}], 0]'])
def test_a_damaged_entry_is_replaced(runs, tmp_path, content):
    image = Image.new("RGB", (10, 10))
    first = recognised(image)
    (entry,) = (tmp_path / "cache").rglob("*.json")
    entry.write_bytes(content)
    assert recognised(image) == recognised(image) == first
    assert len(runs) == 2


def test_an_unwritable_cache_costs_only_time(runs, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    assert texts(recognised(Image.new("RGB", (10, 10)))) == ["总"]


def test_the_default_cache_follows_xdg(runs, tmp_path, monkeypatch):
    monkeypatch.delenv("WUKONG_CACHE")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    recognised(Image.new("RGB", (10, 10)))
    assert len(list((tmp_path / "wukong-reader").rglob("*.json"))) == 1
