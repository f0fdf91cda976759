"""Each objective can learn: it fits one batch far below its trivial baseline. All four share one compiled step."""

from dataclasses import replace

import mindspore as ms
import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy.stats import entropy

from tests.networks.batching.samples import page_of, word_piece
from wukong_reader.networks.batching.feed import Feed
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.engine.step import Trainer

pytestmark = pytest.mark.slow

PAGES, STEPS = 3, 100
SETTINGS = {
    "model.text.hidden_size": 32,
    "model.text.vocabulary_size": 200,
    "model.relative_bias": False,
    "model.polar_bias": False,
    "data.lengths": [48],
    "data.overlap": 8,
    "pretrain.trc_lines": 10,
    "train.learning_rate": 6e-3,
}


def scattered(seed):
    """Ten lines of four letters, each line at a random x. A word's ink is a dark bar."""
    random, words = np.random.default_rng(seed), []
    image = Image.new("RGB", (224, 224), "white")
    for line, left in enumerate(random.integers(4, 100, 10).tolist()):
        for x in range(left, left + 120, 30):
            y = 4 + 22 * line
            ImageDraw.Draw(image).rectangle((x, y + 6, x + 23, y + 7), "black")
            words.append((chr(97 + random.integers(26)), (x, y, x + 24, y + 14), line))
    return replace(page_of(*words, width=224, height=224), load_image=lambda: image)


@pytest.fixture(scope="module")
def fitted(runtime):
    """The batch, and its losses at the first and the last step."""
    ms.set_seed(0)
    recipe = resolve_recipe(None, "objectives-check", SETTINGS, "pretrain")
    model = Model("pretrain", recipe, [], Vocabulary(word_piece()), runtime)
    model.network.init_parameters_data()
    examples = model.objective.examples([[scattered(seed) for seed in range(PAGES)]], model.builder)
    batches, trainer = Feed(examples, seed=0, batch_size=PAGES).batches(0), Trainer(model, STEPS)
    first, *_, last = (trainer.step(batches).losses for _ in range(STEPS))
    return batches[0], first, last


def best_constant_grey(batch):
    levels = batch["mrm_pixels"][:, 0][batch["mrm"] > 0] / 255
    return np.abs(levels - np.median(levels)).mean()


BASELINES = {
    "mlm": lambda batch: entropy(np.bincount(batch["mlm_tokens"][batch["mlm"] > 0])),
    "trc": lambda batch: np.log(PAGES),
    "mrm": best_constant_grey,
    "tgm": lambda batch: entropy(np.bincount(batch["tgm_cells"][batch["tgm"] > 0])),
}


@pytest.mark.parametrize("objective", BASELINES)
def test_an_objective_fits_one_batch_far_below_its_baseline(fitted, objective):
    batch, first, last = fitted
    baseline = BASELINES[objective](batch)

    assert first[objective] > 0.9 * baseline
    assert last[objective] < baseline / 3
