"""What the encoder is taught, and which windows it reads."""

import mindspore as ms
import numpy as np
import pytest
import torch

from tests.models import eagerly
from tests.networks.batching.samples import builder_for, prose
from tests.tables import items_table
from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.evidence import Scores
from wukong_reader.extraction.evidence.encoder import interest_of
from wukong_reader.extraction.slots import Slot, Slots
from wukong_reader.networks.batching.examples import PageWindow
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.fields.head import PRIOR, ValueHead
from wukong_reader.networks.tasks.fields.targets import best_windows, window_targets
from wukong_reader.networks.tasks.fields.word_logits import word_logits
from wukong_reader.page import Document, Entity, FieldValue
from wukong_reader.settings import FieldSpec, Schema
from wukong_reader.workflows.train.fields_encoder import helps

BUILDER = builder_for(lengths=(16,), overlap=4)  # Each "a" is one token, and a window holds 14.


def windows_of(page, *places):
    entities = [Entity.from_words(0, name, page, words, 1.0) for name, words in places]
    tokenised = BUILDER.tokenise(page)
    return [PageWindow(Document(file="", pages=[page], entities=entities), tokenised, it) for it in tokenised.windows]


def test_the_loss_is_a_softmax_over_the_document_on_all_places_of_a_label(runtime):
    random = np.random.default_rng(0)
    tokens, targets = random.normal(size=(4, 5, 8)).astype("f"), np.zeros((4, 5, 3), "f")
    targets[0, 1] = targets[1, 3] = targets[3, 2] = 1
    choices, tagged = np.ones((4, 5), "f"), np.zeros((4, 5, 3), "f")
    choices[:, 4], tagged[:, :4, 2] = 0, 1
    competing = np.array([[1, 1, 0], [0, 0, 0], [1, 0, 0], [0, 0, 0]], "f")
    batch = {"span_targets": targets, "choices": choices, "tagged": tagged, "competing": competing}
    with eagerly():
        head = ValueHead(8, 1, windows=2)
        head.scorer.weight.set_data(ms.Tensor(weight := random.normal(size=(3, 8)).astype("f")))
        found = head.losses({"tokens": ms.Tensor(tokens)}, {name: ms.Tensor(it) for name, it in batch.items()})

    logits = torch.tensor(tokens @ weight.T + PRIOR)[:, :4]
    first, second = logits.reshape(2, 8, 3).softmax(1)
    values = -(first[[1, 7], :2].sum(0).log().sum() + second[6, 0].log())
    tags = torch.nn.functional.binary_cross_entropy_with_logits(
        logits[..., 2], torch.tensor(targets[:, :4, 2]), reduction="sum"
    )
    assert found.asnumpy() == pytest.approx([values.item(), tags.item()], rel=1e-4)


def test_a_label_marks_its_words_an_empty_one_marks_none_and_one_not_found_teaches_nothing():
    (window,) = windows_of(prose(["a"] * 5), ("placed", [1, 2, 3]))
    document = Document(file="", pages=[], fields={"placed": FieldValue(text="a a a"), "empty": FieldValue()})

    fields = tuple(FieldSpec(name=name) for name in ("placed", "empty", "lost"))

    (row,) = window_targets(document, [window], Schema(fields=fields, tables=items_table(FieldSpec(name="cell"))), 16)

    assert np.argwhere(row["span_targets"]).tolist() == [[0, 3], [0, 4], [2, 0], [2, 2], [3, 2], [4, 1], [4, 2]]
    assert row["competing"].tolist() == [1, 1, 0, 1, 1, 0] + [0] * 6
    assert row["tagged"].sum(0).tolist() == [0, 0, 5, 0, 0, 5] + [0] * 6 and row["choices"].sum() == 6


def test_training_takes_the_windows_that_hold_different_labels():
    windows = windows_of(prose(["a"] * 104), ("number", [1]), ("number", [46]), ("date", [2]), ("total", [103]))

    chosen = [sorted(best_windows(windows, 2, np.random.default_rng(seed))) for seed in range(50)]

    assert len(windows) == 10 and chosen.count([0, 9]) > 40


def test_reading_encodes_only_the_windows_of_likely_candidates():
    page, asked = prose(["a"] * 104), []
    tokenised = BUILDER.tokenise(page)

    class Rows(list):
        def __getitem__(self, index):
            asked.append(index)
            return {"span_logits": np.tile(100.0 * index + np.arange(16)[:, None], 3)}

    candidates = Candidates(Document(file="", pages=[page]), Slots([Slot(FieldSpec(name="it"), 1, 1)]))
    scores = np.where(np.isin(np.arange(104), [46, 103]), 20.0, 0)

    logits = word_logits([PageOutputs(tokenised, Rows(range(10)))], 1, interest_of(Scores(candidates, [scores])))

    assert asked == [4, 9] and logits[[46, 103, -1], 0].tolist() == [407, 914, 400]
    assert np.flatnonzero(np.isfinite(logits[:-1, 0])).tolist() == [*range(40, 54), *range(90, 104)]


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [([1, 1, 1, 0], [0, 0, 0, 0], True), ([1, 1, 0], [0, 0, 1], False), ([9, 0], [0, 0], False), ([], [], False)],
)
def test_the_encoder_helps_only_if_it_mends_more_documents_than_chance_would(before, after, expected):
    assert helps(np.array(before), np.array(after)) is expected
