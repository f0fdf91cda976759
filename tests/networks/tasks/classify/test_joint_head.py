"""The joint head against the same sums in PyTorch, and the layout statistics against a page worked out by hand."""

from dataclasses import replace
from types import SimpleNamespace

import mindspore as ms
import numpy as np
import pytest
import torch
from mindspore import Tensor
from torch.nn.functional import cross_entropy, normalize

from tests.models import eagerly
from tests.networks.batching.samples import form
from wukong_reader import SettingsError
from wukong_reader.networks.encoders.weights import fill, stored_parameters
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.classify.layout_statistics import STATISTICS, layout_statistics
from wukong_reader.networks.tasks.classify.task import Classify
from wukong_reader.page import Word

WIDTH = 8


def task_for(size="wukong-tiny"):
    return Classify(
        resolve_recipe(size, None, {"classify.head": "joint", "model.text.hidden_size": WIDTH}), list("abc")
    )


def test_outputs_and_loss_are_pytorchs_and_the_joint_classifier_does_not_train_the_encoder(runtime):
    torch.manual_seed(0)
    task = task_for()
    head = task.head()
    weights = {name: torch.randn(*it.shape) / 4 for name, it in stored_parameters(head).items()}
    fill(head, {name: it.numpy() for name, it in weights.items()}, "the test")
    pooled, text, table = torch.randn(2, 3 * WIDTH), torch.randn(2, 4, WIDTH), torch.randn(9, WIDTH)
    stages, layout = [torch.randn(2, 8 << stage, 2, 2) for stage in range(4)], torch.randn(2, STATISTICS)
    ids, classes, has_image = torch.tensor([[1, 2, 3, 4], [5, 6, 0, 0]]), torch.tensor([2, 0]), torch.tensor([1.0, 0])
    given = {"token_ids": ids.int(), "mask": (ids > 0).float(), "has_image": has_image, "layout_statistics": layout}
    batch = {
        name: Tensor(it.numpy()) for name, it in (given | {"class": classes.int(), "classed": torch.ones(2)}).items()
    }
    encoding = {"pooled": pooled, "text_stream": text, "word_table": table}
    encoding = {name: Tensor(it.numpy()) for name, it in encoding.items()} | {
        "stages": [Tensor(it.numpy()) for it in stages]
    }

    with eagerly():
        found = {name: it.asnumpy() for name, it in head(encoding, batch).items()}
        of_table = ms.value_and_grad(lambda words: head.losses(encoding | {"word_table": words}, batch))
        loss, gradient = of_table(encoding["word_table"])

    def unit_z_scores(name, values):
        return normalize((values - weights[f"{name}.centre"]) * weights[f"{name}.scale"])

    def mean_token(tokens):
        return torch.stack([tokens[0].mean(0), tokens[1, :2].mean(0)])

    texture = unit_z_scores("texture", torch.cat([it.mean((2, 3)) for it in stages[1:]], 1)) * has_image[:, None]
    views = [normalize(it) * WIDTH**0.5 for it in (*pooled.split(WIDTH, 1), mean_token(text))]
    tuned = [
        inputs @ weights[f"classifiers.{at}.weight"].T + weights[f"classifiers.{at}.bias"]
        for at, inputs in enumerate([*views, texture * texture.shape[1] ** 0.5])
    ]
    steady = [texture, unit_z_scores("wording", mean_token(table[ids])), unit_z_scores("layout", layout)]
    joint = 12 * torch.cat(steady, 1) @ weights["joint"]
    np.testing.assert_allclose(found["class_logits"], (sum(tuned) / 5 + joint) / 2, atol=1e-4)
    np.testing.assert_allclose(found["features"], torch.cat([*views, steady[2] * WIDTH**0.5], 1), atol=1e-4)
    expected = sum(cross_entropy(it, classes, reduction="sum") for it in (*tuned, joint)) / 6
    assert loss.asnumpy().item() == pytest.approx(expected.item(), rel=1e-4) and not gradient.asnumpy().any()
    evidence = task.evidence(form(), SimpleNamespace(rows=[{name: it[0] for name, it in found.items()}]))
    assert evidence.views == (WIDTH, WIDTH, WIDTH, WIDTH, STATISTICS)


def test_a_model_with_one_stream_is_refused():
    with pytest.raises(SettingsError, match="joint needs two streams, which a bert model lacks"):
        task_for("bert-tiny")


def test_the_statistics_of_a_small_page():
    words = (
        Word("Total:", (100, 50, 220, 60), 7),
        Word("42", (240, 50, 300, 70), 7),
        Word("due", (100, 150, 130, 160), 9),
    )
    page = replace(form(), width=1000, height=500, words=words)

    found = layout_statistics(page)

    # These are heights, letter widths, spaces and steps between lines, in thousandths of the page.
    sizes = [np.log1p(it) for it in ([20, 40, 20], [20, 30, 10], [20], [200])]
    places = [[0.2, 0.03], [0.1, 0.1], [0.3, 0.13], [0.11, 0.12, 0.31]]
    measures = [
        np.quantile(it, [0.1, 0.25, 0.5, 0.75, 0.9]) for it in (*sizes, *places, np.log([2, 1]), np.log([6, 2, 3]))
    ]
    shares = np.sqrt([2 / 11, 1 / 11, 1 / 11, 1 / 3, 1 / 3, 1 / 3])
    np.testing.assert_allclose(found, np.concatenate([np.log([4, 3]), *measures, shares]), rtol=1e-5)


@pytest.mark.parametrize("words", [(), (Word("", (5, 5, 5, 5), 0),)], ids=["no words", "one empty word"])
def test_a_bare_page_has_finite_statistics(words):
    found = layout_statistics(replace(form(), words=words))

    assert found.shape == (STATISTICS,) and np.isfinite(found).all()
