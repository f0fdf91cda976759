import pytest

from tests.networks.batching.samples import prose
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.page import Document, Entity, FieldValue


@pytest.mark.parametrize(("label", "field_f1"), [("total", 1), ("answer", None)])
def test_fields_are_scored_only_if_the_model_has_labels_of_their_names(label, field_f1):
    page = prose(["Due", "9.50"])
    entities, fields = [Entity.from_words(0, label, page, [1])], {"total": FieldValue(text="9.50")}
    gold = Document(file="a", pages=[page], entities=entities, fields=fields)
    task = Entities(resolve_recipe("wukong-tiny", task="entities"), [label])

    scores = task.score([(gold, gold)])

    assert scores.get("field_f1") == field_f1
    assert task.mistakes(gold, gold, scores, True) == []
