from dataclasses import dataclass, field, replace
from types import SimpleNamespace

import pytest

from tests.report.markup import boxes, parse, rows, text
from tests.tables import items_table
from wukong_reader import SettingsError
from wukong_reader.metrics.fields import Judgement, field_scores
from wukong_reader.metrics.value_mistakes import value_mistakes
from wukong_reader.page import Document, FieldValue, LabelKind, Page, Word
from wukong_reader.report import Report, evaluation
from wukong_reader.report.acceptance import acceptance_figure
from wukong_reader.report.review_queue import ReviewQueue
from wukong_reader.results import Result
from wukong_reader.settings import FieldSpec, Schema

SCHEMA = Schema(
    locale="en_US",
    fields=(FieldSpec(name="name"), FieldSpec(name="total", type="amount")),
    tables=items_table(FieldSpec(name="what"), FieldSpec(name="amount", type="amount")),
)
TEXTS = ["Acme", "Bolt", "Tea", "4.00", "Jam", "8.50", "Total", "$12.50"]
BOXES = {it: (100 * (n % 2), 20 * (n // 2), 100 * (n % 2) + 40, 20 * (n // 2) + 10) for n, it in enumerate(TEXTS)}
PAGE = Page(1, 200, 100, "px", "test", tuple(Word(it, BOXES[it], n // 2) for n, it in enumerate(TEXTS)))


@dataclass
class ValueTask:
    name: str = "fields"
    learns_from: LabelKind = LabelKind.VALUES
    recipe: SimpleNamespace = field(default_factory=lambda: SimpleNamespace(fields=SCHEMA))

    def mistakes(self, gold, predicted, scores, same_ocr):
        return value_mistakes(gold, predicted, SCHEMA)


def label(text):
    return FieldValue(text, text)


def found(text, confidence=0.5, accepted=False, page=1):
    place = (text.lstrip("$"), text, page, BOXES.get(text, (0, 0, 9, 9))) if text else ()
    return FieldValue(*place, confidence=confidence, accepted=accepted)


def pair(file="a", labels=(("name", "Acme"), ("total", "12.5")), **values):
    gold = Document(file=file, pages=[PAGE], fields={name: label(text) for name, text in labels})
    return gold, Result(file=file, pages=[PAGE], fields={"name": found("Acme"), "total": found("$12.50")} | values)


def evaluated(folder, *pairs):
    return parse(evaluation.write_evaluation(folder, ValueTask(), field_scores(pairs, SCHEMA), pairs))


def listed(html):
    return [row for table in html.findall(".//table[@class='mistakes']") for row in rows(table)]


def test_accepted_mistakes_come_first_and_both_values_are_drawn(tmp_path):
    html = evaluated(
        tmp_path,
        pair("many", [("name", None), ("total", "99")], total=found(None, 0.3)),
        pair("right"),
        pair("accepted", name=found("Bolt", 0.6), total=found("8.50", 0.97, True)),
    )
    assert [text(title) for title in html.findall(".//section//h2")] == ["accepted", "many"]
    assert listed(html) == [
        ["W1 wrong value total", "12.5", "8.50 (0.97) accepted"],
        ["W2 wrong value name", "Acme", "Bolt (0.60) to check"],
        ["MV1 missed value total", "99 (not located)", "none (0.30) to check"],
        ["SV2 spurious value name", "none", "Acme (0.50) to check"],
    ]
    sides = [boxes(html.find(f".//g[@data-item='W1']/g[@class='{side}']")) for side in ("gold", "predicted")]
    assert sides == [[(100, 60, 40, 10)], [(100, 40, 40, 10)]]
    assert "Mistakes: 4, of which the model accepted 1" in text(html.find(".//header"))
    assert html.find(".//header//img").get("src").startswith("data:image/png")


def test_a_missed_row_has_the_confidence_that_there_are_no_more(tmp_path):
    gold, predicted = pair()
    wanted = [{"what": label("Tea"), "amount": label("4")}, {"what": label("Jam"), "amount": label("8.5")}]
    items = [{"what": found("Tea"), "amount": found("4.00")}]
    html = evaluated(
        tmp_path,
        (
            replace(gold, tables={"items": wanted}),
            replace(predicted, tables={"items": items}, more_rows={"items": found(None, 0.9, True)}),
        ),
    )
    assert listed(html) == [
        ["MV1 missed value items.what, gold row 2", "Jam", "none (0.90) accepted"],
        ["MV2 missed value items.amount, gold row 2", "8.5", "none (0.90) accepted"],
    ]
    assert boxes(html.find(".//g[@data-item='MV1']")) == [(0, 40, 40, 10)]


def test_every_page_with_a_mistake_is_shown_up_to_a_limit_that_is_stated(tmp_path, monkeypatch):
    pairs = [pair(str(number), name=found("Bolt")) for number in range(25)]
    assert len(listed(evaluated(tmp_path, *pairs))) == 25
    monkeypatch.setattr(evaluation, "MAX_VALUE_PAGES", 22)
    html = evaluated(tmp_path, *pairs)
    assert len(listed(html)) == 22 and "25 of 25. Only the first 22 are shown" in text(html.find(".//header"))


def test_the_plot_has_the_curve_the_promise_and_the_operating_point():
    outcomes = [(0.9, True, True), (0.8, True, True), (0.8, True, False), (0.1, False, False)]
    judged = [Judgement("name", found("Acme", score, accepted), right) for score, accepted, right in outcomes]
    curve, promise, point = acceptance_figure({"Fields": judged}, 0.95).axes[0].lines
    assert curve.get_xydata().tolist() == [[0.25, 1], [0.75, 2 / 3], [1, 0.5]]
    assert set(promise.get_ydata()) == {0.95}
    assert point.get_xydata().tolist() == [[0.75, 2 / 3]]


def reported(folder, result):
    with Report(folder, "title") as report:
        report.add(result)
    return parse(report.path)


def test_read_lists_and_draws_values_and_items_on_their_pages(tmp_path):
    fields = {"name": found(None, 0.4), "total": found("$12.50", 0.99, True, page=2)}
    items = [{"what": found("Tea", 0.98, True), "amount": found("4.00", 0.6)}]
    pages = [PAGE, replace(PAGE, number=2)]
    result = Result(
        file="a",
        pages=pages,
        verdict="review",
        fields=fields,
        tables={"items": items},
        more_rows={"items": found(None, 0.7)},
    )
    html = reported(tmp_path, result)
    assert rows(html.find(".//header//table")) == [["a", "review", "2", "16", "3", "2"]]
    assert rows(html.find(".//table[@class='overview']")) == [
        ["name", "none", "", "0.40", "to check"],
        ["total", "12.50 $12.50", "2", "0.99", "accepted"],
    ]
    first, second = html.iter("article")
    assert rows(first.find(".//table[@class='items']")) == [["1", "Tea 0.98", "4.00 0.60 to check"]]
    assert text(first.find(".//p[@class='more-items']")) == "No other line items 0.70 to check"
    assert boxes(first.find(".//g[@class='value c2 dashed']")) == [(100, 20, 40, 10)]
    assert boxes(second.find(".//g[@class='value c1']")) == [(100, 60, 40, 10)]


def test_users_text_stays_text(tmp_path):
    def pages_with(given):
        gold, result = pair(given, [("name", given + "s")], name=found(given))
        both = replace(result, fields={given: found(given)}, tables={"items": [{given: found(given)}]})
        return reported(tmp_path, both), evaluated(tmp_path, (gold, result))

    given = '"></title></svg><script>{{7*7}}</script>汉'
    for plain, odd in zip(pages_with("PLAIN"), pages_with(given), strict=True):
        assert [it.tag for it in plain.iter()] == [it.tag for it in odd.iter()] and given in text(odd)


def test_the_review_queue_points_to_the_table(tmp_path):
    with pytest.raises(SettingsError, match="use --table"):
        ReviewQueue(tmp_path, LabelKind.VALUES, [])
