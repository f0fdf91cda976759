"""What a pre-trained model has learned, on pages that it is shown: its losses, and how its textlines align."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wukong_reader.networks.batching.builder import Arrays, stack_rows
from wukong_reader.networks.tasks.base import BatchModel, Objective
from wukong_reader.networks.tasks.pretrain.baselines import Targets, found_by_width
from wukong_reader.networks.tasks.pretrain.masking import Masker
from wukong_reader.page import Page
from wukong_reader.system.progress import tracked

PAGES = 4  # A batch always has this many pages, so TRC's losses can be compared: guessing gives ln 4.
RECONSTRUCTION, ALIGNMENT = "reconstruction.png", "alignment.png"
_SHARES = ("alignment", "alignment_without_boxes", "alignment_by_chance", "alignment_by_line_widths")
_BLANK = Page(1, 1, 1, "px", "none", ())  # This fills the last batch, and has no term in any loss.


def score(task: Objective, model: BatchModel, pages: Sequence[Page]) -> dict[str, float]:
    """Return the losses under masks that never change, and the share of lines whose text picks their own region.

    Their trivial baselines come with them, measured on the same pages and masks.
    """
    masker, weights = Masker(model.builder, task.recipe.pretrain), task.loss_weights
    own = np.zeros((2, len(weights)))  # These are the losses' sums, and their counts of terms.
    right: Counter[str] = Counter()
    targets = Targets()
    for number in tracked(model.ranks.share(math.ceil(len(pages) / PAGES)), "scoring"):
        batch = _filled([pages[index] for index in range(len(pages))[number * PAGES :][:PAGES]])
        random = np.random.default_rng(number)  # A batch has the same masks whichever rank scores it.
        rows = [masker.masked(page, random) for page in batch]
        stacked = stack_rows(rows)
        own += model.outputs(rows)["losses"], task.loss_counts(stacked)
        targets.add(stacked, model.builder.vocabulary)
        if "trc" in weights:
            whole = [masker.unmasked(page) for page in batch]
            placed, unplaced = _aligned(model, whole), _aligned(model, [masker.unmasked(page, False) for page in batch])
            right["alignment"] += sum(int(hits.sum()) for hits in placed)
            right["alignment_without_boxes"] += sum(int(hits.sum()) for hits in unplaced)
            right["alignment_by_chance"] += sum(len(hits) > 0 for hits in placed)  # A guess finds one line a page.
            right["alignment_by_line_widths"] += sum(found_by_width(_line_boxes(row)) for row in whole)
            right["lines"] += sum(map(len, placed))
    totals, tallies, counted = zip(*model.ranks.gathered((own, right, targets)), strict=True)
    (sums, counts), right = np.sum(totals, axis=0), sum(tallies, Counter())
    losses = dict(zip(weights, (sums / np.maximum(counts, 1)).tolist(), strict=True))
    total = sum(weights[name] * loss for name, loss in losses.items())
    shares = {name: right[name] / right["lines"] for name in _SHARES if right["lines"]}
    return {"loss": total} | losses | shares | Targets.joined(counted).baselines()


def draw(task: Objective, model: BatchModel, page: Page, folder: Path) -> None:
    from wukong_reader.report import plots

    masker = Masker(model.builder, task.recipe.pretrain)
    batch = _filled([page])
    whole = masker.unmasked(page)
    for loss in whole.keys() & {"mrm", "mim"}:
        rows = [masker.masked(each, np.random.default_rng(0)) for each in batch]
        decoded = np.clip(model.outputs(rows)["decoded"][0] * 255, 0, 255).astype(np.uint8)
        images = {"page": whole["image"], "masked": rows[0]["image"]}
        images["reconstructed"] = np.where(rows[0][loss], decoded, rows[0]["image"])
        plots.draw_reconstruction(folder / RECONSTRUCTION, page, images)
    if "trc" in whole:
        titles = {"with text boxes": True, "text boxes zeroed": False}
        right = {
            title: _aligned(model, [masker.unmasked(each, text_boxes) for each in batch])[0]
            for title, text_boxes in titles.items()
        }
        plots.draw_alignment(folder / ALIGNMENT, page, _line_boxes(whole), right)


def aligned_lines(outputs: Arrays, lines: np.ndarray) -> list[np.ndarray]:
    """Return, for each page, whether each line's text is nearer its own region than any other. A tie is a miss."""
    hits = []
    for texts, regions, real in zip(outputs["line_texts"], outputs["line_regions"], lines > 0, strict=True):
        cosines = texts[real] @ regions[real].T
        hits.append((cosines >= cosines.diagonal()[:, None]).sum(axis=1) == 1)
    return hits


def _line_boxes(row: Arrays) -> np.ndarray:
    return row["trc_boxes"][row["trc_lines"] > 0]


def _aligned(model: BatchModel, rows: list[Arrays]) -> list[np.ndarray]:
    return aligned_lines(model.outputs(rows), np.stack([row["trc_lines"] for row in rows]))


def _filled(pages: list[Page]) -> list[Page]:
    return pages + [_BLANK] * (PAGES - len(pages))
