"""The queue, accepted as it stands, must come back as the predictions that went in."""

import json
from dataclasses import replace

import pytest
from defusedxml import ElementTree
from PIL import Image

from tests.datasets.loading import loaded
from tests.documents.samples import texts
from tests.networks.batching.samples import form
from wukong_reader.datasets import label_studio
from wukong_reader.errors import SettingsError
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Entity, Label, Link, Page, PageWarning, Region
from wukong_reader.report.review_queue import ReviewQueue
from wukong_reader.results import Reason, Result

LABELS = ["key", 'a "<value>" & more']


def doubtful():
    first, second = form(), replace(form(), number=2, words=form().words[:5])
    entities = [Entity.from_words(0, LABELS[0], second, [0, 1]), Entity.from_words(1, LABELS[1], second, [2])]
    reasons = [Reason("unfamiliar", 2, "unlike the training data")]
    return Result(file="a.pdf", pages=[first, second], entities=entities, verdict="review", reasons=reasons)


def accepted(folder):
    tasks = json.loads((folder / "tasks.json").read_text())
    export = [{"id": 1, "annotations": task["predictions"], "data": task["data"]} for task in tasks]
    (folder / "export.json").write_text(json.dumps(export))
    return loaded(label_studio, folder, "all")


def test_only_doubtful_pages_are_queued_once_and_come_back_with_their_words_and_fields(tmp_path):
    for _ in range(2):
        with ReviewQueue(tmp_path, task_class("entities").learns_from, LABELS) as queue:
            queue.add(doubtful())
            queue.add(replace(doubtful(), verdict="accept", reasons=[]))

    (document,) = accepted(tmp_path)

    assert texts(document.pages[0]) == ["Full", "name:", "ADA", "Total:", "9.00"]
    assert [word.line for word in document.pages[0].words] == [0, 0, 1, 2, 3]
    assert [(entity.label, entity.text) for entity in document.entities] == [("key", "Full name:"), (LABELS[1], "ADA")]
    assert [label.get("value") for label in ElementTree.parse(tmp_path / "config.xml").iter("Label")] == LABELS


def test_a_class_comes_back_and_an_interrupt_loses_nothing(tmp_path):
    with (
        pytest.raises(KeyboardInterrupt),
        ReviewQueue(tmp_path, task_class("classify").learns_from, ["form", "memo"]) as queue,
    ):
        queue.add(replace(doubtful(), entities=[], label=Label("memo", 0.6)))
        raise KeyboardInterrupt

    assert [document.label.name for document in accepted(tmp_path)] == ["memo"]


def test_links_within_the_page_come_back(tmp_path):
    result = doubtful()
    elsewhere = Entity.from_words(2, LABELS[0], result.pages[0], [0])
    with ReviewQueue(tmp_path, task_class("entities").learns_from, LABELS) as queue:
        queue.add(replace(result, entities=[*result.entities, elsewhere], links=[Link(1, 0, 0.9), Link(2, 1, 0.8)]))

    assert accepted(tmp_path)[0].links == [Link(1, 0)]


@pytest.mark.parametrize(("rotation", "box"), [(0, (20, 10, 60, 30)), (90, (70, 20, 90, 60))])
def test_regions_come_back_on_the_upright_page(tmp_path, rotation, box):
    page = Page(1, 200, 100, "px", "none", (), rotation, load_image=lambda: Image.new("RGB", (200, 100), "white"))
    regions = [Region("figure", 1, (20, 10, 60, 30), 0.9)]
    with ReviewQueue(tmp_path, task_class("layout").learns_from, ["figure"]) as queue:
        queue.add(Result(file="a.png", pages=[page], regions=regions, reasons=[Reason("unfamiliar", 1, "odd")]))

    assert accepted(tmp_path)[0].regions == [Region("figure", 1, box)]
    assert ElementTree.parse(tmp_path / "config.xml").find("RectangleLabels/Label").get("value") == "figure"


def test_answers_are_refused_before_anything_is_written(tmp_path):
    with pytest.raises(SettingsError, match="cannot be read back"):
        ReviewQueue(tmp_path / "queue", task_class("qa").learns_from, [])
    assert not list(tmp_path.iterdir())


def test_a_warning_is_boxed_on_the_upright_page_and_does_not_come_back_as_a_label(tmp_path):
    warnings = (PageWarning("unread_area", "not read", (20, 10, 60, 30)), PageWarning("other", "no place"))
    page = Page(1, 200, 100, "px", "none", (), 90, warnings=warnings)
    with ReviewQueue(tmp_path, task_class("classify").learns_from, ["memo"]) as queue:
        queue.add(Result(file="a.png", pages=[page], label=Label("memo"), reasons=[Reason("unread_area", 1, "")]))

    _, shown = json.loads((tmp_path / "tasks.json").read_text())[0]["predictions"][0]["result"]
    assert shown["value"] == {"x": 70, "y": 10, "width": 20, "height": 20, "rotation": 0}
    assert ElementTree.parse(tmp_path / "config.xml").find("Rectangle").get("name") == shown["from_name"]
    (document,) = accepted(tmp_path)
    assert (document.label.name, document.entities, document.regions) == ("memo", [], [])
