"""The trees that help to decode entities and links."""

import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from tests.networks.batching.samples import builder_for
from tests.networks.tasks.entities.ruled_forms import KINDS, LABELS, ruled_form
from wukong_reader.errors import ModelError
from wukong_reader.networks.batching.input_spec import tokenise_for
from wukong_reader.networks.batching.local_geometry import BUCKETS
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.entities import beliefs, spans
from wukong_reader.networks.tasks.entities.links import sure_links
from wukong_reader.networks.tasks.entities.pairs import PAIR_FEATURES, PRIOR
from wukong_reader.networks.tasks.entities.tags import tag_words
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.networks.tasks.entities.trees import forest, peers, text_model
from wukong_reader.page import Document, Link, Word
from wukong_reader.page.geometry import turn

STORED = Path(__file__).parents[3] / "stored"


def new_task():
    settings = {"entities.trees": True, "links.kinds": KINDS, "links.width": 2}
    return Entities(resolve_recipe("wukong-tiny", None, settings, "entities"), LABELS)


@pytest.fixture(scope="module")
def task():
    task = new_task()
    with patch.object(forest, "ROUNDS", 40):
        task.use_trees(task.fit_trees([ruled_form(seed) for seed in range(48)]))
    return task


def decoded(task, page, tag_logits=None):
    """Decode with a network that has no opinion, or that has these logits [W, 5]."""
    tokenised = tokenise_for(task, builder_for(lengths=(256,)), page.upright())
    logits = np.log([4, 2, 2, 2, 2]) + np.zeros((len(page.words), 5)) if tag_logits is None else tag_logits
    row = {
        "tag_logits": np.vstack([np.zeros(5), logits[tokenised.word_of]]),
        "link_vectors": np.zeros((256, 4)),
        "link_types": np.zeros((2, 4)),
        "link_geometry": np.full(4 * PAIR_FEATURES * BUCKETS, -PRIOR / PAIR_FEATURES),
    }
    return task.decode(Document(file="a", pages=[page]), [PageOutputs(tokenised, [row])])


def linked_words(document):
    words = {entity.id: entity.words for entity in document.entities}
    return {(words[link.source], words[link.target]) for link in document.links}


@pytest.mark.parametrize("seed", range(100, 104))
def test_ruled_lines_cut_a_line_into_key_and_value_and_the_parts_of_a_key_are_joined(task, seed):
    form = ruled_form(seed)

    result = decoded(task, form.pages[0])

    assert [(found.label, found.words) for found in result.entities] == [(e.label, e.words) for e in form.entities]
    assert linked_words(result) == linked_words(form)


def test_a_sure_network_changes_what_the_trees_give(task):
    page = ruled_form(100).pages[0]
    alone = decoded(task, page).entities[0]
    doubted = decoded(task, page, np.tile([9.0, 0, 0, 0, 0], (len(page.words), 1))).entities
    tags = tag_words(len(page.words), ruled_form(100).entities, LABELS)
    confirmed = decoded(task, page, 9 * np.eye(5)[tags]).entities[0]

    assert confirmed.words == alone.words and confirmed.confidence > alone.confidence
    assert all(found.confidence < alone.confidence for found in doubted if found.words == alone.words)


@pytest.mark.parametrize("rotation", [0, 90, 180])
def test_an_entity_of_the_built_in_ocr_has_the_box_of_its_ink_on_the_page_as_it_is_shown(task, rotation):
    form = ruled_form(100)
    upright = form.pages[0]
    image = upright.load_image().rotate(rotation, expand=True)
    words = tuple(replace(word, box=turn(word.box, -rotation, 400, 500)) for word in upright.words)
    page = replace(upright, words=words, rotation=rotation, load_image=lambda: image)
    page = replace(page, width=image.width, height=image.height)
    left, top, right, _ = form.entities[0].box

    given = decoded(task, page).entities[0]
    recognised = decoded(task, replace(page, text_source="rapidocr")).entities[0]

    assert given.box == turn(form.entities[0].box, -rotation, 400, 500)
    assert recognised.box == pytest.approx(turn((left + 9, top + 2, right - 29, top + 12), -rotation, 400, 500))


@pytest.mark.parametrize("words", [(), (Word("a", (5, 5, 5, 5), 0),), (Word("a", (0, 0, 9, 9), 0),) * 2])
def test_a_page_of_hardly_any_words_and_no_image_is_read(task, words):
    page = replace(ruled_form(0).pages[0], words=words, load_image=None)

    result = decoded(task, page)

    assert all(set(entity.words) <= set(range(len(words))) for entity in result.entities)


@pytest.mark.parametrize("sample", ["trees-version-1", "trees-version-2"])
def test_stored_trees_give_the_entities_and_links_that_they_did(sample):
    task = new_task()
    task.use_trees(dict(np.load(STORED / sample / "trees.npz")))
    stored = json.loads((STORED / sample / "result.json").read_bytes())

    result = decoded(task, ruled_form(100).pages[0])

    assert [[entity.label, list(entity.words)] for entity in result.entities] == stored["entities"]
    assert [found.confidence for found in (*result.entities, *result.links)] == pytest.approx(stored["confidences"])


def test_a_link_is_dropped_if_it_is_improbable_together_with_its_entities():
    key, value, other, _ = ruled_form(0).entities[:4]
    entities = [replace(key, confidence=0.5), replace(value, confidence=0.9), replace(other, confidence=0.4)]
    links = [Link(key.id, value.id, 0.5), Link(key.id, other.id, 0.9)]

    assert sure_links(entities, links) == links[:1]


def test_too_few_files_give_no_trees_and_trees_of_a_later_release_are_refused(task):
    assert new_task().fit_trees([ruled_form(seed) for seed in (0, 1, 2, 2, 2)]) == {}
    with pytest.raises(ModelError, match="trees.safetensors"):
        new_task().use_trees(task.trees.to_arrays() | {"format_version": np.array([99])})


@pytest.mark.parametrize("classes", [(0, 1), (0, 2), (0, 1, 3)])
def test_a_forest_gives_scikit_learns_probabilities(classes, monkeypatch):
    monkeypatch.setattr(forest, "ROUNDS", 15)
    monkeypatch.setattr(forest, "BLOCK_ROWS", 64)
    fitted = []
    fit = HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *given: fitted.append(fit(*given)))
    values = np.random.default_rng(0).normal(size=(800, 3))
    targets = np.array(classes)[(values[:600, 0] * values[:600, 1] * 2).astype(int) % len(classes)]
    seen, fresh = (forest.as_table({"a": part[:, 0], "b": part[:, 1:]}) for part in np.split(values, [600]))

    found = np.exp(forest.fit_forest([seen], [targets], 4, 0).log_probabilities(fresh))

    assert found[:, classes] == pytest.approx(fitted[0].predict_proba(fresh.values), abs=1e-6)
    assert found[:, classes[0]].std() > 0.05


def test_the_text_model_knows_a_text_by_its_letters_whatever_its_digits():
    bags = text_model.segment_bags(["姓名:", "性别:", "地址:", "2020年5月", "2019年3月", "1998年7月"])
    model = text_model.fit_text_model([bags], [np.array([2, 2, 2, 0, 0, 0])], 3)

    found = model.probabilities(text_model.segment_bags(["电话:", "1875年1月", "q"]))

    assert found[0, 2] > 0.7 and found[1, 0] > 0.7 and found[:, 1].max() < 0.01


@pytest.mark.parametrize("block", [1, 7, 10**6])
def test_a_segment_is_told_the_beliefs_of_its_peers_and_not_its_own(block, monkeypatch):
    monkeypatch.setattr(peers, "BLOCK_PAIRS", block)
    # The second is 15 word heights under the first, and the third is far along the first's row.
    boxes = np.array([[0, 0, 4, 1], [0, 15, 8, 16], [40, 0, 44, 1]], float)
    own = {name: np.ones(3) for name in ("capitals", "digits", "lines")}
    own |= {"ends_in_colon": np.array([True, False, True]), "ink": np.zeros((3, 2))}

    found = peers.peer_features(["Date:", "1 May", "DATE:"], boxes, own, np.eye(3))

    def mean_and_total(*weights):
        return pytest.approx([*np.array(weights) / (sum(weights) + 0.2), sum(weights)], abs=1e-9)

    assert found["peers.left"][0] == mean_and_total(0, np.exp(-1), 0)
    assert found["peers.row"][0] == mean_and_total(0, 0, 1)
    assert found["peers.text"][2] == mean_and_total(1, 0, 0)
    assert found["peers.style"][2] == mean_and_total(1, np.exp(-2), 0)
    assert found["peers.page"][1] == mean_and_total(1, 0, 1)


def test_beliefs_from_spans_and_from_tags_agree_on_a_sure_entity():
    vectors = np.zeros((4, 2, 2, spans.VECTOR_WIDTH))
    vectors[..., :3] = -20, -20, 20
    vectors[1, :, 1, spans.START] = vectors[2, :, 1, spans.END] = 10
    edge = np.log(1.01 / 0.01)

    for found in (beliefs.span_beliefs(vectors), beliefs.tag_beliefs(30 * np.eye(5)[[0, 3, 4, 0]])):
        assert found.labels == pytest.approx((np.eye(3)[[0, 2, 2, 0]] + 0.01) / 1.03, abs=1e-4)
        assert found.breaks == pytest.approx([0, edge, -edge, edge], abs=1e-3)
        assert found.spread(np.array([1, 1, 0, 1, 1], bool)).breaks == pytest.approx(
            [0, edge, 0, -edge, edge], abs=1e-3
        )
