import json
import random
from dataclasses import replace

import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from wukong_reader.errors import InputError
from wukong_reader.metrics.regions import region_scores
from wukong_reader.networks.tasks import task_class
from wukong_reader.page import Answer, CocoIds, Document, GoldAnswer, Label, Page, Region
from wukong_reader.report.predictions import CocoWriter
from wukong_reader.results import Result

PAGE = Page(1, 595.3, 842, "pt", "pdf", ())
BLANK = Document(file="表.pdf", pages=[PAGE])
TABLE = Region("table", 1, (10, 20, 40, 70), 0.75)


def test_a_submission_has_every_question_under_an_id_of_its_own(tmp_path):
    gold = [Answer("?", "a", None, None), GoldAnswer("?", None, None, None, id=1, known=False)]
    found = [Answer("?", None, None, None), Answer("?", "汉", None, None)]
    task_class("qa").write_predictions(
        tmp_path / "out.json", [(replace(BLANK, answers=gold), replace(BLANK, answers=found))]
    )
    written = json.loads((tmp_path / "out.json").read_text())
    assert written == [{"questionId": 2, "answer": ""}, {"questionId": 1, "answer": "汉"}]


def test_coco_results_score_as_they_did_here_even_with_equal_confidences(tmp_path):
    generator, categories, pairs, annotations = random.Random(0), {"text": 7, "table": 3}, [], []
    for image in (50, 9, 31, 12):
        gold, found = [], [Region("unknown", 1, (0, 0, 9, 9), 1)]
        for y in range(0, 300, 50):
            label = generator.choice(list(categories))
            gold.append(Region(label, 1, (10, y, 110, y + 40)))
            found.append(Region(label, 1, (10, y, 110, y + generator.uniform(15, 40)), generator.choice([0.4, 0.8])))
            known = {"image_id": image, "category_id": categories[label], "bbox": [10, y, 100, 40]}
            annotations.append(known | {"id": len(annotations) + 1, "area": 4000, "iscrowd": 0})
        pairs.append((replace(BLANK, regions=gold, coco_ids=CocoIds(image, categories)), replace(BLANK, regions=found)))
    original = {"info": {}, "images": [{"id": gold.coco_ids.image} for gold, _ in pairs], "annotations": annotations}
    (tmp_path / "gold.json").write_text(json.dumps(original | {"categories": [{"id": 3}, {"id": 7}]}))

    task_class("layout").write_predictions(tmp_path / "out.json", pairs)

    coco = COCO(tmp_path / "gold.json")
    evaluation = COCOeval(coco, coco.loadRes(str(tmp_path / "out.json")), "bbox")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    scores = region_scores(pairs)
    assert 0 < scores["map"] < 1
    assert [scores["map"], scores["ap50"], scores["ap75"]] == pytest.approx(evaluation.stats[:3])


def test_without_coco_ids_the_file_is_complete(tmp_path):
    task_class("layout").write_predictions(tmp_path / "out.json", [(BLANK, replace(BLANK, regions=[TABLE]))])
    coco = COCO(tmp_path / "out.json")
    assert coco.imgs == {1: {"id": 1, "file_name": "表.pdf", "width": 596, "height": 842, "unit": "pt"}}
    assert (coco.cats[1]["name"], coco.anns[1]["bbox"], coco.anns[1]["score"]) == ("table", [10, 20, 30, 50], 0.75)
    assert [path.name for path in tmp_path.iterdir()] == ["out.json"]


def test_the_writer_numbers_pages_and_an_interrupt_loses_nothing(tmp_path):
    regions = [replace(TABLE, page=2), replace(TABLE, label="new")]
    with pytest.raises(KeyboardInterrupt), CocoWriter(tmp_path / "out.json", ["text", "table"]) as writer:
        writer.add(BLANK)
        writer.add(Document(file="caf\udce9.pdf", pages=[PAGE, replace(PAGE, number=2)], regions=regions))
        raise KeyboardInterrupt
    coco = COCO(tmp_path / "out.json")
    assert [image.get("page") for image in coco.imgs.values()] == [None, 1, 2]
    assert [(it["image_id"], it["category_id"]) for it in coco.anns.values()] == [(3, 2), (2, 3)]
    with pytest.raises(InputError, match="is a folder"), CocoWriter(tmp_path, []):
        pytest.fail("the block must not start")


def test_other_tasks_give_the_lines_of_read(tmp_path):
    result = Result(file="caf\udce9.pdf", pages=[PAGE], verdict="accept")
    task_class("classify").write_predictions(
        tmp_path / "out", [(BLANK, result), (BLANK, replace(BLANK, label=Label("memo")))]
    )
    first, second = map(json.loads, (tmp_path / "out").read_text(encoding="utf-8").splitlines())
    assert (first, second["label"]) == (result.to_json(), {"name": "memo"})
