from dataclasses import replace

import pytest

from tests.report.markup import boxes, parse, rows, text
from wukong_reader.errors import InputError
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Answer, Document, Entity, FieldValue, GoldAnswer, Label, Link, Page, Region, Word
from wukong_reader.report.evaluation import write_evaluation

PAGE = Page(1, 200, 100, "px", "test", tuple(Word(f"w{n}", (20 * n, 0, 20 * n + 10, 10), 0) for n in range(6)))
BOX = (0, 0, 10, 10)


def document(*entities, file="a", page=PAGE, **more):
    made = [Entity.from_words(id, label, page, words) for id, (label, *words) in enumerate(entities)]
    return Document(file=file, pages=[page], entities=made, **more)


def render(folder, task, *pairs, scores=None, same_ocr=True):
    return parse(write_evaluation(folder, task_class(task), scores or {}, pairs, same_ocr))


def listed(html):
    return [row for table in html.findall(".//table[@class='mistakes']") for row in rows(table)]


def drawn(html, tag):
    return [boxes(html.find(f".//g[@data-item='{tag}']/g[@class='{side}']")) for side in ("gold", "predicted")]


def test_scores_protocol_and_tables_are_shown(tmp_path):
    scores = {"anls": 0.5, "exact": None, "kinds": {"form": {"anls": 0.25, "count": 3}}, "protocol": {"split": "val"}}
    html = render(tmp_path, "qa", scores=scores)
    assert [text(value) for value in html.iter("dd")] == ["0.5000", "–"]
    assert [rows(table) for table in html.iter("table")] == [[["form", "0.2500", "3"]]]
    assert "split: val" in text(html.find(".//header"))


def test_entities_and_links_are_listed_and_drawn_on_a_page_of_words(tmp_path):
    gold = document(("key", 0), ("value", 1), ("key", 2, 3), links=[Link(0, 1)])
    found = document(("key", 0), ("key", 1), ("key", 2), ("value", 5), links=[Link(0, 3)])
    html = render(tmp_path, "entities", (gold, found), scores={"link_f1": 0.0})
    assert listed(html) == [
        ["L1 wrong label", "value w1", "key w1"],
        ["B2 wrong bounds", "key w2 w3", "key w2"],
        ["S3 spurious", "none", "value w5"],
        ["ML4 missed link", "key w0 → value w1", "none"],
        ["SL5 spurious link", "none", "key w0 → value w5"],
    ]
    assert drawn(html, "B2") == [[(40, 0, 30, 10)], [(40, 0, 10, 10)]]
    assert html.find(".//g[@data-item='SL5']/g[@class='predicted']/path").get("d") == "M10 5L100 5"
    assert len(html.find(".//g[@class='print']")) == 6
    assert len(listed(render(tmp_path, "entities", (gold, found)))) == 3


def test_another_ocr_is_drawn_from_its_own_words(tmp_path):
    found = document(("key", 0), ("value", 1), page=replace(PAGE, words=PAGE.words[4:]))
    html = render(
        tmp_path, "entities", (document(("key", 4), fields={"key": FieldValue(text="W4")}), found), same_ocr=False
    )
    assert listed(html) == [
        ["F1 wrong field key", "W4", "key w4"],
        ["F2 wrong field value", "none", "value w5"],
        ["S3 spurious", "none", "value w5"],
    ]
    assert drawn(html, "S3") == [[], [(100, 0, 10, 10)]]


def test_unconfident_regions_are_no_errors_and_find_nothing(tmp_path):
    found = document(regions=[Region("text", 1, BOX, 0.4), Region("table", 1, BOX, 0.5)])
    html = render(tmp_path, "layout", (document(regions=[Region("text", 1, BOX)]), found))
    assert listed(html) == [["M1 missed", "text", "none"], ["S2 spurious", "none", "table (0.50)"]]


def test_an_answer_on_the_wrong_page_is_shown_on_both(tmp_path):
    blank = Document(file="a", pages=[PAGE, replace(PAGE, number=2)])
    gold = replace(blank, answers=[GoldAnswer("Who?", "Ada", 1, BOX, accepted=("Ada", "A. L."))])
    html = render(tmp_path, "qa", (gold, replace(blank, answers=[Answer("Who?", "Adam", 2, BOX)])))
    assert listed(html) == [
        ["A1 wrong answer Who? ANLS 0.75", "Ada or A. L.", "Adam (page 2)"],
        ["A1 wrong answer Who? ANLS 0.75", "Ada or A. L. (page 1)", "Adam"],
    ]
    assert [drawn(svg, "A1") for svg in html.iter("svg")] == [[[BOX], []], [[], [BOX]]]


def test_classes_have_a_confusion_table(tmp_path):
    cases = [("memo", "memo"), ("memo", "form"), ("form", "advert"), ("form", None)]
    pairs = [(document(label=Label(gold)), document(label=found and Label(found))) for gold, found in cases]
    html = render(tmp_path, "classify", *pairs)
    table = html.find(".//table[@class='confusion']")
    assert [text(cell) for cell in table.iter("th")][1:] == ["form", "memo", "advert", "(no class)"]
    assert rows(table) == [["form", "·", "·", "1", "1"], ["memo", "1", "1", "·", "·"]]
    assert [row[1:] for row in listed(html)] == [["memo", "form"], ["form", "advert"], ["form", "none"]]


def test_only_the_twenty_worst_pages_are_shown(tmp_path):
    pairs = [(document(file=str(n), regions=[Region("text", 1, BOX)] * n), document()) for n in range(23)]
    html = render(tmp_path, "layout", *pairs)
    assert [text(name) for name in html.findall(".//section//h2")] == [str(n) for n in range(22, 2, -1)]
    assert "22 of 23" in text(html)


@pytest.mark.parametrize("task", ["entities", "layout", "qa", "classify"])
def test_users_text_stays_text(tmp_path, task):
    def page_with(value):
        page = replace(PAGE, words=(Word(value, BOX, 0),))
        known = {"label": Label(value), "regions": [Region(value, 1, BOX)], "fields": {value: FieldValue(text=value)}}
        gold = document((value, 0), file=value, page=page, answers=[Answer(value, value, 1, BOX)], **known)
        scores = {value: {value: {value: 1}}, "protocol": {value: value}}
        return render(tmp_path, task, (gold, document(answers=[Answer(value, None, None, None)])), scores=scores)

    given = '"></title></svg><script>{{7*7}}</script>汉'
    plain, odd = page_with("PLAIN"), page_with(given)
    assert [(element.tag, element.keys()) for element in odd.iter()] == [(e.tag, e.keys()) for e in plain.iter()]
    assert text(odd) == text(plain).replace("PLAIN", given)


def test_a_folder_that_cannot_be_used_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot hold the report"):
        write_evaluation(tmp_path / "file", task_class("qa"), {}, [])
