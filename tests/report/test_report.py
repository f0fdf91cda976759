import base64
import tracemalloc
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from tests.report.markup import boxes, parse, rows, text
from wukong_reader.errors import InputError
from wukong_reader.page import Answer, Document, Entity, Label, Link, Page, PageWarning, Region, Word
from wukong_reader.report import Report
from wukong_reader.report.legend import Legend
from wukong_reader.results import Reason, Result

WORDS = (
    Word("Ship:", (10, 10, 40, 20), 0),
    Word("Canal", (100, 10, 130, 20), 1),
    Word("Road", (135, 10, 160, 20), 1),
    Word("Depot", (100, 25, 125, 35), 2),
)
PAGE = Page(1, 200, 100, "pt", "pdf", WORDS, load_image=lambda: Image.new("RGB", (4000, 2000), "red"))
BARE = replace(PAGE, load_image=None)
RESULT = Result(
    file="note.pdf",
    pages=[PAGE],
    label=Label("delivery", 0.981),
    verdict="review",
    reasons=[Reason("unfamiliar", 1, "unlike the training data")],
    entities=[Entity.from_words(0, "question", PAGE, [0], 0.99), Entity.from_words(1, "answer", PAGE, [1, 2, 3], 0.5)],
    links=[Link(0, 1, 0.9)],
    regions=[Region("text", 1, (5, 5, 170, 40), 0.8)],
    answers=[Answer("Where?", "Depot", 1, (100, 25, 125, 35), 0.75), Answer("When?", None, None, None)],
)


def render(folder, *documents, title="Batch"):
    with Report(folder, title) as report:
        for document in documents:
            report.add(document)
    return parse(report.path)


def test_a_result_is_listed_in_full(tmp_path):
    html = render(tmp_path, RESULT)
    assert rows(html.find(".//header//table")) == [["note.pdf", "review", "delivery", "1", "4", "2", "1", "1", "1"]]
    assert text(html.find(".//div[@class='file']")) == "note.pdf review Class delivery 0.98"
    assert text(html.find(".//section/p")) == "Page 1: unlike the training data unfamiliar"
    assert rows(html.find(".//table[@class='fields']")) == [
        ["question", "Ship:", "0.99"],
        ["answer", "Canal Road Depot", "0.50"],
    ]
    assert rows(html.find(".//table[@class='links']")) == [["Ship:", "Canal Road Depot", "0.90"]]
    assert rows(html.find(".//table[@class='regions']")) == [["text", "5, 5, 170, 40", "0.80"]]
    assert rows(html.find(".//table[@class='answers']")) == [
        ["Q1 Where?", "Depot", "1", "0.75"],
        ["Q2 When?", "no answer", "", ""],
    ]


def test_boxes_are_drawn_line_by_line_in_page_units(tmp_path):
    html = render(tmp_path, RESULT)
    svg = html.find(".//svg")
    assert svg.get("viewbox") == "0 0 200 100"
    assert boxes(svg.find("g[@data-item='field-1']")) == [(100, 10, 60, 10), (100, 25, 25, 10)]
    assert boxes(svg.find("g[@data-item='answer-0']")) == [(100, 25, 25, 10)]
    assert len(boxes(svg.find("g[@class='words']"))) == 4
    assert svg.find("g[@data-item='link-0-1']/path").get("d") == "M40 15L100 15"
    for group in svg.findall("g[@data-item]"):
        assert len(html.findall(f".//tr[@data-item='{group.get('data-item')}']")) == 1


def test_the_page_stands_alone_with_a_modest_image(tmp_path):
    html = render(tmp_path, RESULT)
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
    addresses = [element.get(name) for element in html.iter() for name in ("href", "src") if element.get(name)]
    anchors = {f"#{element.get('id')}" for element in html.iter()}
    (image_url,) = (address for address in addresses if address not in anchors)
    image = Image.open(BytesIO(base64.b64decode(image_url.removeprefix("data:image/jpeg;base64,"))))
    assert (image.format, image.size) == ("JPEG", (1300, 650))
    assert image.getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=3)


def test_a_link_across_pages_is_told_and_not_drawn(tmp_path):
    second = replace(BARE, number=2)
    entities = [Entity.from_words(0, "question", BARE, [0]), Entity.from_words(1, "answer", second, [3])]
    html = render(tmp_path, Document(file="two.pdf", pages=[BARE, second], entities=entities, links=[Link(0, 1)]))
    assert html.find(".//path") is None
    assert rows(html.findall(".//article")[1].find(".//table[@class='links']")) == [["Ship: (page 1)", "Depot", ""]]


def test_a_plain_document_shows_its_text_and_no_verdict(tmp_path):
    html = render(tmp_path, Document(file="words.json", pages=[BARE]))
    assert text(html.find(".//div[@class='file']")) == "words.json"
    assert [element.text for element in html.iter("text")] == ["Ship:", "Canal", "Road", "Depot"]
    assert html.find(".//p[@class='text']").text == "Ship:\nCanal Road\nDepot"


def test_chinese_text_has_no_spaces_between_its_characters(tmp_path):
    page = replace(BARE, words=tuple(replace(word, text=it) for word, it in zip(WORDS, "民族汉字", strict=True)))
    assert render(tmp_path, Document(file="a", pages=[page])).find(".//p[@class='text']").text == "民\n族汉\n字"


def test_a_turned_page_stays_as_the_viewer_shows_it(tmp_path):
    page = replace(BARE, words=(Word("Upwards", (10, 20, 20, 80), 0),), rotation=90)
    svg = render(tmp_path, Document(file="turned.json", pages=[page])).find(".//svg")
    assert (svg.get("viewbox"), boxes(svg)) == ("0 0 200 100", [(10, 20, 10, 60)])
    word = svg.find(".//text")
    assert (word.get("transform"), word.get("textlength")) == ("translate(15 50) rotate(-90)", "60")


def test_what_went_wrong_is_said_in_place(tmp_path):
    def fail():
        raise InputError("gone.png", "no such file")

    pages = [replace(PAGE, load_image=fail), replace(BARE, number=2, words=(), empty_reason="the page is blank")]
    with Report(tmp_path, "Batch") as report:
        report.add_error("bad.pdf", "the PDF is damaged")
        report.add(Document(file="gone.png", pages=pages))
    html = parse(report.path)
    assert text(html.find(".//section")) == "bad.pdffailed the PDF is damaged"
    broken, blank = html.iter("article")
    assert "The picture could not be loaded: no such file" in text(broken)
    assert len(broken.findall(".//text")) == 4
    assert "No words: the page is blank" in text(blank)


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("</title></svg><script>alert(1)</script>",) * 2,
        ('" onload="x\' &amp; {{ 7*7 }}',) * 2,
        ("民族汉",) * 2,
        ("a\x00b\x1b\u202e", r"a\x00b\x1b\u202e"),
        ("caf\udce9.pdf", r"caf\udce9.pdf"),
    ],
)
def test_users_text_stays_text(tmp_path, given, shown):
    def page_with(value):
        page = replace(BARE, words=(Word(value, (1, 1, 9, 9), 0),), text_source=value)
        result = Result(
            file=value,
            pages=[page, replace(BARE, number=2, words=(), empty_reason=value)],
            label=Label(value),
            reasons=[Reason(value, 1, value)],
            entities=[Entity.from_words(id, value, page, [0]) for id in (0, 1)],
            links=[Link(0, 1)],
            regions=[Region(value, 1, (1, 1, 9, 9))],
            answers=[Answer(value, value, 1, (1, 1, 9, 9))],
        )
        with Report(tmp_path, value) as report:
            report.add(result)
            report.add_error(value, value)
        return parse(report.path)

    plain, odd = page_with("PLAIN"), page_with(given)
    assert [(element.tag, element.keys()) for element in odd.iter()] == [(e.tag, e.keys()) for e in plain.iter()]
    assert text(odd) == text(plain).replace("PLAIN", shown)


def test_thirty_labels_look_different_and_keep_their_looks():
    legend, labels = Legend(), [f"menu.part{number}" for number in range(30)]
    looks = [legend.classes(label) for label in labels]
    assert len(set(looks)) == 30
    assert all(look.endswith("solid") for look in looks[:10])
    assert legend.classes("one more") in looks
    assert [legend.classes(label) for label in labels] == looks


def test_form_labels_have_the_same_colours_in_any_order():
    forwards, backwards, labels = Legend(), Legend(), ["text", "header", "question", "answer"]
    assert {x: forwards.classes(x) for x in labels} == {x: backwards.classes(x) for x in reversed(labels)}


def test_an_interrupt_in_the_middle_of_a_file_keeps_the_finished_ones(tmp_path):
    def interrupt():
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Report(tmp_path, "Batch") as report:
        report.add(RESULT)
        report.add(Document(file="half.pdf", pages=[BARE, replace(PAGE, number=2, load_image=interrupt)]))
    html = parse(report.path)
    assert [text(heading) for heading in html.iter("h2")] == ["note.pdf"]
    assert "stopped early" in text(html)


def test_an_earlier_report_stays_until_the_new_one_is_whole(tmp_path):
    render(tmp_path, title="Old")
    with Report(tmp_path, "New") as report:
        report.add_error("bad.pdf", "damaged")
        assert text(parse(report.path).find(".//h1")) == "Old"
    assert text(parse(report.path).find(".//h1")) == "New"


def test_a_folder_that_cannot_be_used_fails_before_any_work(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot hold the report"), Report(tmp_path / "file", "Batch"):
        pytest.fail("the block must not start")


def test_images_are_not_kept_in_memory(tmp_path):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 256, (400, 400, 3), dtype=np.uint8))
    pages = [replace(PAGE, number=number, load_image=lambda: noise) for number in range(1, 101)]
    tracemalloc.start()
    try:
        with Report(tmp_path, "Batch") as report:
            report.add(Document(file="long.pdf", pages=pages))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < report.path.stat().st_size / 3


def test_a_warning_is_drawn_and_said_even_without_a_model(tmp_path):
    warnings = (PageWarning("unread_area", "<b>not read</b>", (5, 50, 105, 90)), PageWarning("other", "no place"))
    html = render(tmp_path, Document(file="a.pdf", pages=[replace(BARE, warnings=warnings)]))
    assert [boxes(group) for group in html.findall(".//g[@class='warning']")] == [[(5, 50, 100, 40)]]
    notices = html.findall(".//article//p[@class='notice']")
    assert list(map(text, notices)) == ["<b>not read</b> unread_area", "no place other"]
