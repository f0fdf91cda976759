import json
import pickle
import tracemalloc
from dataclasses import replace

import pytest

from tests.documents.ocr.formats import test_every_format as formats
from tests.documents.samples import ink_outside_boxes, texts, write_pdf
from tests.networks.batching.samples import prose
from wukong_reader.documents.load import load_document
from wukong_reader.documents.ocr.formats import FORMATS, format_of, size_check
from wukong_reader.documents.words.packed_pages import PackedPages
from wukong_reader.errors import InputError
from wukong_reader.page import Document, Entity, Word
from wukong_reader.results import Reason, Result, json_parts, pages_json
from wukong_reader.system import limits


def test_packed_pages_come_back_exactly():
    odd = (Word("发\ud83d \n\0", (0.1, 1 / 3, 1e-300, 999), -7), Word("", (0, 0, 0, 0), 2**40))
    pages = (prose("abc", rotation=90), prose([], number=2, empty_reason="blank"), replace(prose([]), words=odd))
    packed = PackedPages(iter(pages))
    assert tuple(packed) == pages == packed == pickle.loads(pickle.dumps(packed))
    assert (packed[-1], packed[::-2]) == (pages[-1], pages[::-2])
    assert packed != pages[:2] and packed != pages[::-1]


def test_a_long_pdf_keeps_its_pages_in_order_and_in_little_memory(tmp_path):
    def numbered(number):
        return lambda canvas: [canvas.drawString(9, 280 - 15 * row, f"p{number} " * 10) for row in range(10)]

    path = write_pdf(tmp_path / "a.pdf", *map(numbered, range(1, 41)))
    pages = load_document(path).pages
    assert [(page.number, texts(page)) for page in pages] == [(n, [f"p{n}"] * 100) for n in range(1, 41)]
    assert ink_outside_boxes(pages[33]) is None
    stored = pickle.dumps(pages)
    tracemalloc.start()
    try:
        copy = pickle.loads(stored)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert copy == pages
    assert held < 50 * 4000, "a word as objects takes about 300 bytes"


def test_a_line_in_parts_is_the_whole_line():
    pages = [prose(['"发', "a"]), prose([], number=2, empty_reason="blank")]
    entities = [Entity.from_words(0, "key", pages[0], [0], 0.5)]
    result = Result(file="a", pages=pages, entities=entities, reasons=[Reason("no_words", 2, "blank")])
    assert "".join(json_parts(result)) == json.dumps(result.to_json(), ensure_ascii=False)
    plain = Document(file="a", pages=pages)
    assert "".join(json_parts(plain)) == json.dumps(pages_json(plain), ensure_ascii=False)


@pytest.mark.parametrize("writer", [formats.textract, *formats.SIZED])
@pytest.mark.parametrize(("limit", "count", "things"), [("MAX_PAGES", 1, "pages"), ("MAX_PAGE_WORDS", 3, "words")])
def test_an_ocr_file_over_a_limit_is_refused_unparsed(tmp_path, monkeypatch, writer, limit, count, things):
    name, suffix = formats.WRITERS[writer]
    text = writer(formats.LINES, formats.WIDTH)
    for key in ('"polygon"', '"boundingBox"') if name == "azure" else ():
        text = text.replace(key, f'"confidence": 1, {key}')
    (path := tmp_path / f"a{suffix}").write_text(text, encoding="utf-8")
    monkeypatch.setattr(limits, limit, count)
    assert len(load_document(path).pages[0].words) == 3
    monkeypatch.setattr(limits, limit, count - 1)
    monkeypatch.delattr(FORMATS[name], "parse")
    with pytest.raises(InputError, match=f"more {things} than the limit of {count - 1}$"):
        load_document(path)


def test_real_ocr_files_have_one_mark_a_page(real_data, monkeypatch):
    files = [path for path in (real_data / "ocr").glob("*/*") if format_of(path) in size_check.MARKERS]
    assert {format_of(path) for path in files} == set(size_check.MARKERS) - {"wukong"}
    for path, pages in [(path, load_document(path).pages) for path in files]:
        monkeypatch.setattr(limits, "MAX_PAGES", len(pages))
        monkeypatch.setattr(limits, "MAX_PAGE_WORDS", 3 * max(len(page.words) for page in pages))
        size_check.check_counts(path, format_of(path))
        monkeypatch.setattr(limits, "MAX_PAGES", len(pages) - 1)
        with pytest.raises(InputError, match="more pages"):
            size_check.check_counts(path, format_of(path))
