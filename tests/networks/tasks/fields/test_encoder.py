"""What the encoder is taught, and which windows it reads."""

import mindspore as ms
import numpy as np
import pytest
import torch

from tests.models import eagerly
from tests.networks.batching.samples import builder_for, prose
from wukong_reader.networks.batching.examples import PageWindow
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.fields.candidates import Candidates
from wukong_reader.networks.tasks.fields.encoder_scores import word_logits
from wukong_reader.networks.tasks.fields.encoder_targets import best_windows, window_targets
from wukong_reader.networks.tasks.fields.head import PRIOR, ValueHead
from wukong_reader.networks.tasks.fields.slots import Slot, Slots
from wukong_reader.page import Document, Entity, FieldValue
from wukong_reader.schema.kinds import TEXT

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

    (row,) = window_targets(document, [window], ["placed", "empty", "lost", "items.cell"], 3, 16)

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

    candidates = Candidates([page], Slots([Slot("it", TEXT, 1, 1)], 1, None, "en_US"))
    scores = np.where(np.isin(np.arange(104), [46, 103]), 20.0, 0)

    logits = word_logits(candidates, [scores], [PageOutputs(tokenised, Rows(range(10)))])

    assert asked == [4, 9] and logits[[46, 103, -1], 0].tolist() == [407, 914, 400]
    assert np.flatnonzero(np.isfinite(logits[:-1, 0])).tolist() == [*range(40, 54), *range(90, 104)]
