"""The span head: its targets, its loss and its decoding, against plain loops."""

import math
from dataclasses import replace

import numpy as np
import pytest

from tests.models import documents, eagerly, model_for
from tests.networks.batching.samples import builder_for, form, prose
from wukong_reader.networks.batching.builder import stack_rows
from wukong_reader.networks.batching.examples import WindowExamples
from wukong_reader.networks.batching.input_spec import tokenise_for
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.entities import spans
from wukong_reader.networks.tasks.entities.neighbours import neighbour_steps
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.page import Document, Entity

SPANS = {"entities.head": "spans"}
TASK = Entities(resolve_recipe("wukong-tiny", None, SPANS, "entities"), ["key", "value"])


def logit(vectors, first, last):
    """`vectors` [W, 35] are one view's, for one label."""
    inside = sum(-math.log1p(math.exp(-vectors[word, 2] - 3)) for word in range(first + 1, last + 1))
    return vectors[first, 0] + vectors[last, 1] + vectors[first, 3:19] @ vectors[last, 19:] / 4 + inside - 3


@pytest.mark.parametrize("seed", range(10))
def test_decoding_keeps_the_most_probable_spans_that_do_not_overlap(seed, monkeypatch):
    monkeypatch.setattr(spans, "BLOCK_WORDS", 4)
    vectors = np.random.default_rng(seed).normal(0, 2, (6 + seed, 2, 3, spans.VECTOR_WIDTH))
    candidates, expected = [], []
    for first, last in zip(*np.triu_indices(len(vectors)), strict=True):
        odds = np.exp([np.mean([logit(vectors[:, view, it], first, last) for view in (0, 1)]) for it in range(3)])
        candidates.append((odds.max() / (1 + odds.sum()), odds.argmax(), range(first, last + 1)))
    for probability, label, words in sorted(candidates, key=lambda it: -it[0]):
        if probability > 0.35 and not any(set(words) & set(other) for _, other, _ in expected):
            expected.append((label, words, pytest.approx(probability)))

    found = spans.decode_span_vectors(vectors)

    assert found and found == sorted(expected, key=lambda it: it[1].start)


def test_an_entity_is_found_across_windows_and_blocks():
    page = prose(["a"] * 300)
    tokenised = tokenise_for(TASK, builder_for(lengths=(64,), overlap=8), page)
    vectors = np.zeros((300, 2, 2, spans.VECTOR_WIDTH))
    vectors[..., :3] = -20, -20, 20
    vectors[100, :, 1, spans.START] = vectors[260, :, 1, spans.END] = 5
    rows = [{"span_vectors": vectors[[0, *window.seen]]} for window in tokenised.windows]

    (found,) = TASK.decode(Document(file="a", pages=[page]), [PageOutputs(tokenised, rows)]).entities

    assert (found.label, tuple(found.words)) == ("value", tuple(range(100, 261)))


def test_targets_lead_from_an_entitys_first_token_to_its_last_word_unless_the_window_cuts_it():
    page = prose(["a", "bc", "d", "e", "f", "g", "h", "ij", "k", *"lmnopqr"])
    labelled = [("value", (1, 2)), ("key", (3,)), ("key", (12, 13))]
    entities = [Entity.from_words(0, label, page, words) for label, words in labelled]
    examples = WindowExamples(
        [Document(file="a", pages=[page], entities=entities)], builder_for(lengths=(17,), overlap=2), TASK
    )

    first, second = (examples.rows(index, 17, np.random.default_rng(0))[0] for index in (0, 1))

    def targets(row):
        return [
            (place, row["span_labels"][place], row["span_steps"][place]) for place in np.flatnonzero(row["span_labels"])
        ]

    assert (targets(first), targets(second)) == ([(2, 2, 2), (5, 1, 0)], [(2, 1, 0), (12, 1, 1)])


def test_a_long_run_of_words_counts_less_than_two_short_ones():
    shares = spans.word_shares(np.array([1, 2, 2, 2, 0, 0] + [0] * 16), prose(["a"] * 22))

    assert shares.tolist() == [1, 0.25, 0.25, 0.25, 1, *[1 / 16] * 15, 1, 0.5]


def test_steps_lead_to_the_neighbours_first_tokens():
    tokenised = builder_for().tokenise(form())
    ada = tokenised.first_token[2]

    targets = neighbour_steps(tokenised)[ada + 1] + ada + 1

    words = [tokenised.word_of[it] if it < len(tokenised.word_of) else None for it in targets]
    # Itself; "name:" and "Total:"; "Full name:" on its left and "9.00" below; the lines before and after.
    assert words == [2, 1, 3, 0, None, None, 4, 0, 3] and tokenised.starts_word[targets[:4]].all()


def test_the_loss_is_the_cross_entropy_of_every_span_in_each_view(runtime):
    import mindspore as ms

    with eagerly():
        model = model_for("entities", runtime, **SPANS, **{"entities.weight": 3, "data.augment.hide_tokens": 0})
        document = replace(documents(1)[0], links=[])
        (row,) = WindowExamples([document], model.builder, model.task).rows(0, 48, np.random.default_rng(0))
        batch = {name: ms.Tensor(values) for name, values in stack_rows([row]).items()}
        _, loss = model.network.head.losses(model.network.encode(batch), batch).asnumpy()
        vectors = model.outputs([row])["span_vectors"][0, row["tagged"] > 0].astype(float)

    expected = 0
    for view, first, last in np.ndindex(2, 6, 6):
        if first <= last:
            value = logit(vectors[:, view, 0], first, last)
            is_gold = (first, last) in [(0, 1), (2, 2)]
            expected += 3 * np.logaddexp(0, -value) if is_gold else np.logaddexp(0, value)
    assert loss == pytest.approx(expected, rel=1e-4)
