"""Pre-training's scores and figures, from a model whose outputs are scripted."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.models import SMALLEST, documents
from tests.networks.batching.samples import form, word_piece
from tests.system.test_ranks import on_ranks
from wukong_reader.networks.batching.builder import BatchBuilder, stack_rows
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.pretrain.task import Pretrain
from wukong_reader.system.ranks import Ranks

TASK = Pretrain(resolve_recipe("wukong-tiny", None, SMALLEST, "pretrain"), [])


class Scripted:
    """Each term of the k-th loss costs k. A line's text finds its region only if the text has boxes."""

    builder = BatchBuilder(Vocabulary(word_piece()), TASK.recipe.model, TASK.recipe.data)

    def __init__(self, ranks=None):
        self.ranks = ranks or Ranks()

    def outputs(self, rows):
        batch = stack_rows(rows)
        regions = np.tile(np.eye(6), (len(rows), 1, 1))
        placed = batch["boxes"][:, 1].any(axis=1)[:, None, None]
        losses = TASK.loss_counts(batch) * [1, 2, 3, 4]
        return {
            "losses": losses,
            "line_regions": regions,
            "line_texts": regions * placed,
            "decoded": batch["image"] / 255,
        }


@pytest.mark.parametrize("count", [1, 2, 3])
def test_losses_are_means_and_alignment_is_a_share_of_the_lines_on_any_number_of_ranks(count):
    pages = [document.pages[0] for document in documents(3)] * 2  # They have 5, 4 and 3 lines, and fill two batches.

    scores, *others = on_ranks(count, lambda ranks: TASK.score(Scripted(ranks), pages))

    losses = {"mlm": 1, "trc": 2, "mrm": 3, "tgm": 4, "loss": 1 + 0.2 * 2 + 3 + 4}
    assert others == [scores] * (count - 1)
    expected = losses | {"alignment": 1, "alignment_without_boxes": 0, "alignment_by_chance": 3 / 12}
    expected["trc_by_chance"] = (4 * np.log(4) + 2 * np.log(2)) / 6
    assert {name: scores[name] for name in expected} == pytest.approx(expected)
    assert scores == pytest.approx(TASK.score(Scripted(), pages))
    assert {name.split("_by_")[0] for name in scores.keys() - expected} == {"mlm", "mrm", "tgm", "alignment"}


def test_the_declared_figures_are_drawn_with_right_and_wrong_lines(tmp_path):
    page = replace(form(), load_image=lambda: Image.new("RGB", (100, 50), "white"))

    TASK.draw(Scripted(), page, tmp_path)

    assert {path.name for path in tmp_path.iterdir()} == set(TASK.figures)
    left, right = np.array_split(np.asarray(Image.open(tmp_path / "alignment.png").convert("RGB"), int), 2, axis=1)
    green = [(half[..., 1] - half[..., 0] > 100).sum() for half in (left, right)]
    assert green[0] > 100 and green[1] == 0
