"""The OOD study's pre-training: masked patches, masked regions, a share of the pages, and a classifier's sieve."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from tests.models import SMALLEST, documents, model_for
from tests.networks.batching.samples import word_piece
from tests.networks.tasks.pretrain.test_masking import MAGENTA, pixels_of, sheet
from tests.networks.tasks.pretrain.test_pretrain import as_tensors
from wukong_reader import SettingsError
from wukong_reader.networks.batching.builder import BatchBuilder
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.folder import Description, save_model
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.pretrain.masking import Masker
from wukong_reader.networks.tasks.pretrain.task import Pretrain
from wukong_reader.page import Label
from wukong_reader.workflows.train.class_filter import ClassFilter
from wukong_reader.workflows.train.unlabelled import share_of


def rows_for(size, count):
    recipe = resolve_recipe(size, task="pretrain")
    masker = Masker(BatchBuilder(Vocabulary(word_piece()), recipe.model, recipe.data), recipe.pretrain)
    return [masker.masked(sheet(), np.random.default_rng(seed)) for seed in range(count)]


def test_three_fifths_of_the_patches_leave_the_image_and_become_targets():
    rows, page = rows_for("vit-tiny", 20), pixels_of(sheet())

    assert np.mean([row["mim"].mean() for row in rows]) == pytest.approx(0.6, abs=0.01)
    for row in rows:
        masked = row["mim"] > 0
        assert set(masked.reshape(7, 32, 7, 32).mean((1, 3)).ravel()) == {0, 1}
        assert (row["image"][:, masked].T == MAGENTA).all()
        np.testing.assert_array_equal(np.where(masked, row["mim_pixels"], row["image"])[1], page)


def test_masked_regions_are_real_ones():
    assert {(row["mfm"].sum(), row["mfm"] @ row["region_mask"]) for row in rows_for("udoc-tiny", 5)} == {(3, 3)}


def test_the_loss_of_masked_regions_is_pytorchs_smooth_l1(runtime):
    head, random = (
        Pretrain(resolve_recipe("udoc-tiny", None, SMALLEST, "pretrain"), []).head(),
        np.random.default_rng(0),
    )
    weight, masked = head.mfm.weight.asnumpy(), np.array([[1.0, 0, 1], [0, 0, 1]])
    regions, content = (random.normal(0, 2, (2, 3, width)) for width in weight.shape[::-1])

    (ours,) = head(as_tensors({"regions": regions, "content": content}), as_tensors({"mfm": masked}))[
        "losses"
    ].asnumpy()

    pair = (torch.tensor(values[masked > 0]) for values in (regions @ weight.T, content))
    assert ours / 3 == pytest.approx(torch.nn.functional.smooth_l1_loss(*pair).item(), rel=1e-5)


@given(st.integers(1, 300))
def test_a_smaller_share_is_part_of_every_larger_one(tenth):
    shares = [set(share_of(10 * tenth, share).tolist()) for share in (0.1, 0.2, 0.4, 1)]

    assert [len(share) / tenth for share in shares] == [1, 2, 4, 10]
    assert shares[0] < shares[1] < shares[2] < shares[3] == set(range(10 * tenth))


def test_a_classifier_filters_a_corpus_once(runtime, tmp_path):
    model = model_for("classify", runtime, "bert-tiny")
    facts = {
        "labels": model.objective.labels,
        "recipe": model.recipe,
        "ocr": [],
        "boxes": "line",
        "starting_weights": [],
    }
    save_model(tmp_path, Description(task="classify", **facts), model.weights(), model.builder.vocabulary)
    pages, class_filter = (
        [document.pages[0] for document in documents()],
        ClassFilter(str(tmp_path), ["letter"], runtime),
    )
    class_filter.pipeline = SimpleNamespace(
        read=lambda it: replace(it, label=Label("letter" if len(it.pages[0].words) == 5 else "form"))
    )

    first = class_filter.kept(pages, "a corpus")
    class_filter.pipeline = None

    assert first.tolist() == class_filter.kept(pages, "a corpus").tolist() == [True, False, True, True]
    with pytest.raises(SettingsError, match="--hold-out memo: .* knows only form, letter"):
        ClassFilter(str(tmp_path), ["memo"], runtime)
