"""Each loss against plain loops in float64, on made-up encodings."""

import math

import mindspore as ms
import numpy as np
import pytest
from mindspore import Tensor, mutable

from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.pretrain.head import PositionedMap, page_similarity
from wukong_reader.networks.tasks.pretrain.task import Pretrain

PAGES, LENGTH, WIDTH, WORDS, LINES, SIDE, CELLS = 3, 10, 8, 11, 4, 16, 4
SETTINGS = {
    "model.text.hidden_size": WIDTH,
    "model.text.vocabulary_size": WORDS,
    "model.image.fpn": True,
    "pretrain.trc_lines": LINES,
    "pretrain.trc_width": 5,
    "pretrain.roi_width": 6,
    "pretrain.tgm_grid": 3,
}


@pytest.fixture(scope="module")
def head(runtime):
    made = Pretrain(resolve_recipe("wukong-tiny", None, SETTINGS), []).head()
    random = np.random.default_rng(1)
    for name, parameter in made.parameters_and_names():
        if name != "trc.log_scale":
            spread = parameter.shape[-1] ** -0.5
            parameter.set_data(Tensor(random.normal(0, spread, parameter.shape), ms.float32))
    return made


def example(line_counts):
    """A page with no lines has no terms at all."""
    random = np.random.default_rng(2)
    live = np.array(line_counts) > 0
    corners = random.uniform(0, 0.5, (PAGES, LINES, 2))
    sizes = random.uniform([0.05, 0.01], [0.5, 0.3], (PAGES, LINES, 2))  # textlines are often under a cell high
    lines = np.arange(LINES) < np.array(line_counts)[:, None]
    encoding = {
        "tokens": random.normal(size=(PAGES, LENGTH, WIDTH)),
        "text_stream": random.normal(size=(PAGES, LENGTH, WIDTH)),
        "maps": random.normal(size=(PAGES, 256, CELLS, CELLS)),
        "word_table": random.normal(size=(WORDS, WIDTH)),
    }
    batch = {
        "mlm": np.array([[1.0, 1, 1], [1, 0, 0], [1, 1, 0]]) * live[:, None],
        "mlm_places": random.integers(LENGTH, size=(PAGES, 3)),
        "mlm_tokens": random.integers(WORDS, size=(PAGES, 3)),
        "trc": live * 1.0,
        "trc_lines": lines * 1.0,
        "trc_boxes": np.concatenate([corners, corners + sizes], -1) * lines[..., None],
        "trc_line_of": np.arange(LENGTH) % (np.array(line_counts)[:, None] + 1),
        "mrm": ((random.random((PAGES, SIDE, SIDE)) < 0.2) * live[:, None, None]).astype(np.uint8),
        "mrm_pixels": random.integers(256, size=(PAGES, 3, SIDE, SIDE), dtype=np.uint8),
        "tgm": (random.random((PAGES, LENGTH)) < 0.4) * live[:, None] * 1.0,
        "tgm_cells": random.integers(9, size=(PAGES, LENGTH)),
    }
    return encoding, batch


def as_tensors(arrays):
    narrow = {np.dtype(np.float64): np.float32, np.dtype(np.int64): np.int32}
    return mutable({name: Tensor(part.astype(narrow.get(part.dtype, part.dtype))) for name, part in arrays.items()})


def linear(weights, name, vector):
    return weights[f"{name}.weight"] @ vector + weights[f"{name}.bias"]


def surprise(logits, wanted):
    return math.log(sum(math.exp(logit) for logit in logits)) - logits[wanted]


def mlm_terms(weights, encoding, batch):
    for page, slot in zip(*np.nonzero(batch["mlm"]), strict=True):
        hidden = linear(weights, "mlm.transform", encoding["tokens"][page, batch["mlm_places"][page, slot]])
        hidden = np.array([value * (1 + math.erf(value / math.sqrt(2))) / 2 for value in hidden])
        hidden = (hidden - hidden.mean()) / math.sqrt(hidden.var() + 1e-5)
        hidden = hidden * weights["mlm.norm.weight"] + weights["mlm.norm.bias"]
        yield surprise(encoding["word_table"] @ hidden + weights["mlm.bias"], batch["mlm_tokens"][page, slot])


def sample(maps, x, y):
    """Bilinear, where a cell's value lies at its centre."""
    x, y = (min(max(place - 0.5, 0), CELLS - 1) for place in (x, y))
    return sum(
        max(0, 1 - abs(x - column)) * max(0, 1 - abs(y - row)) * maps[:, row, column]
        for row in range(CELLS)
        for column in range(CELLS)
    )


def region_vector(weights, maps, box):
    x0, y0, x1, y1 = box * CELLS
    crop = np.zeros((len(maps), 7, 7))
    for row in range(14):
        for column in range(14):
            x, y = x0 + (x1 - x0) * (column + 0.5) / 14, y0 + (y1 - y0) * (row + 0.5) / 14
            crop[:, row // 2, column // 2] += sample(maps, x, y) / 4
    hidden = np.maximum(linear(weights, "trc.roi.fc1", crop.ravel()), 0)
    return linear(weights, "trc.region_projection", np.maximum(linear(weights, "trc.roi.fc2", hidden), 0))


def trc_terms(weights, encoding, batch):
    texts, regions = [], []
    for page in np.flatnonzero(batch["trc"]):
        lines = np.flatnonzero(batch["trc_lines"][page])
        means = [encoding["text_stream"][page][batch["trc_line_of"][page] == line + 1].mean(0) for line in lines]
        texts.append([linear(weights, "trc.text_projection", mean) for mean in means])
        regions.append([region_vector(weights, encoding["maps"][page], batch["trc_boxes"][page, k]) for k in lines])

    def similarity(own, other):
        return np.mean([max(a @ b / np.linalg.norm(a) / np.linalg.norm(b) for b in other) for a in own]) / 0.07

    for page in range(len(texts)):
        to_texts = surprise([similarity(regions[page], other) for other in texts], page)
        yield (to_texts + surprise([similarity(texts[page], other) for other in regions], page)) / 2


def deconvolve(weights, name, maps, stride):
    kernel = weights[f"{name}.spread.weight"].reshape(stride, stride, -1, len(maps))
    side = maps.shape[1] * stride
    out = np.zeros((kernel.shape[2], side, side))
    for y in range(side):
        for x in range(side):
            out[:, y, x] = kernel[y % stride, x % stride] @ maps[:, y // stride, x // stride] + weights[f"{name}.bias"]
    return out


def mrm_terms(weights, encoding, batch):
    for page in range(PAGES):
        maps = np.maximum(deconvolve(weights, "mrm.layers.0", encoding["maps"][page], 1), 0)
        pixels = deconvolve(weights, "mrm.layers.2", np.maximum(deconvolve(weights, "mrm.layers.1", maps, 2), 0), 2)
        for y, x in zip(*np.nonzero(batch["mrm"][page]), strict=True):
            yield np.abs(pixels[:, y, x] - batch["mrm_pixels"][page, :, y, x] / 255).mean()


def tgm_terms(weights, encoding, batch):
    for page, place in zip(*np.nonzero(batch["tgm"]), strict=True):
        yield surprise(linear(weights, "tgm", encoding["tokens"][page, place]), batch["tgm_cells"][page, place])


@pytest.mark.parametrize("line_counts", [(4, 4, 4), (4, 1, 2), (3, 0, 2), (0, 2, 0), (0, 0, 0)])
def test_each_loss_is_the_mean_of_its_terms(head, line_counts):
    encoding, batch = example(line_counts)
    weights = {name: parameter.asnumpy().astype(np.float64) for name, parameter in head.parameters_and_names()}
    terms = [list(loop(weights, encoding, batch)) for loop in (mlm_terms, trc_terms, mrm_terms, tgm_terms)]

    sums = head(as_tensors(encoding), as_tensors(batch))["losses"].asnumpy()
    counts = Pretrain(resolve_recipe("wukong-tiny"), []).loss_counts(batch)

    assert counts.tolist() == [len(part) for part in terms]
    np.testing.assert_allclose(sums / np.maximum(counts, 1), [np.mean(part or 0) for part in terms], rtol=0, atol=1e-5)


def test_padding_never_wins_over_a_line_that_points_away(runtime):
    own, other = Tensor([[[1.0, 0], [0, 1]]]), Tensor([[[-1.0, 0], [1, 0]]])
    first_only = Tensor([[1.0, 0]])

    assert page_similarity(own, first_only, other, first_only).asnumpy().tolist() == [[-1]]


def test_a_positioned_map_ignores_each_channels_scale_and_tells_all_cells_apart(runtime):
    maps, positioned = np.random.default_rng(0).normal(size=(2, 6, 28, 28)), PositionedMap(6, 28)
    rescaled = maps * np.arange(1, 7)[:, None, None] + 9

    plain, other, blank = (positioned(Tensor(it, ms.float32)).asnumpy() for it in (maps, rescaled, 0 * maps))

    np.testing.assert_allclose(plain, other, atol=1e-3)
    np.testing.assert_allclose((plain - blank).std(axis=(2, 3)), 1, atol=1e-3)
    assert len(np.unique(blank[0].reshape(6, -1).round(2), axis=1).T) == 28 * 28


def test_the_total_has_the_papers_weights_and_a_weight_of_0_removes_a_head(runtime):
    assert Pretrain(resolve_recipe("wukong-tiny"), []).loss_weights == {"mlm": 1, "trc": 0.2, "mrm": 1, "tgm": 1}
    ablated = Pretrain(resolve_recipe("wukong-tiny", "ablation-mlm"), [])

    assert ablated.loss_weights == {"mlm": 1}
    assert {name.split(".")[0] for name, _ in ablated.head().parameters_and_names()} == {"mlm"}
