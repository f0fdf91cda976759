import json
from random import Random

import pytest

from tests.networks.batching.samples import prose
from wukong_reader import evaluate, train
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.page import Document, Entity

FILLER = "spot rate week time length station market revision agency product page line start end days news net gross"


def sparse_page(random):
    """An order of 160 words, of which 4 have a label. Its body has more numbers, amounts and names like them."""

    def value(kind):
        names = [random.choice(FILLER.split()).title() for _ in range(2)]
        number, amount = str(random.randrange(10_000, 99_999)), f"{random.randrange(100, 999)}.00"
        return {"order": [number], "total": [amount], "client": names}[kind]

    kinds, words, entities = ["order", "total", "client"], [], []
    labelled = dict(zip(random.sample(range(20), len(kinds)), kinds, strict=True))
    for row in range(20):
        if kind := labelled.get(row):
            texts = [f"{kind.title()}:", *value(kind)]
            entities.append({"label": kind, "words": list(range(len(words) + 1, len(words) + len(texts)))})
        else:
            texts = [random.choice(FILLER.split()), *value(random.choice(kinds))]
        first_line = len(texts)
        texts += random.choices(FILLER.split(), k=8 - len(texts))
        for column, text in enumerate(texts):
            x, y = 20 + 70 * column, 20 + 18 * row
            words.append({"text": text, "box": [x, y, x + 60, y + 12], "line": 2 * row + (column >= first_line)})
    return {"pages": [{"width": 600, "height": 800, "words": words}], "entities": entities}


def write_sparse_set(folder):
    folder.mkdir(exist_ok=True)
    random = Random(0)
    for split, count in (("train", 40), ("test", 20)):
        (folder / f"{split}.jsonl").write_text("".join(json.dumps(sparse_page(random)) + "\n" for _ in range(count)))
    return folder


@pytest.mark.sweep
def test_the_defaults_learn_when_one_word_in_forty_has_a_label(runtime, tmp_path):
    data = write_sparse_set(tmp_path / "data")
    settings = {"profile.threads": 1, "data.validation": 0}

    model = train("entities", data=data, out=tmp_path / "model", model="wukong-tiny", settings=settings)

    scores = evaluate(model, data=data)
    assert scores["f1"] > 0.4


def resolved_weight(labelled, words, **settings):
    page = prose(["word"] * words)
    document = Document(file="a", pages=[page], entities=[Entity.from_words(0, "name", page, range(labelled))])
    return Entities.resolve_recipe(
        resolve_recipe("wukong-tiny", None, settings, "entities"), [document]
    ).entities.weight


@pytest.mark.parametrize(("labelled", "words", "weight"), [(80, 100, 1), (10, 100, 1), (2, 82, 10), (1, 1000, 100)])
def test_only_sparse_labels_are_weighted_and_up_to_a_fifth_of_the_loss(labelled, words, weight):
    assert resolved_weight(labelled, words) == weight


def test_a_weight_that_is_set_stays():
    assert resolved_weight(2, 82, **{"entities.weight": 1}) == 1
