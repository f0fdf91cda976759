"""What a pre-trained model has learned, on pages that it is shown: its losses, and how its textlines align."""

from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from wukong_reader.batching.builder import Arrays, stack_rows
from wukong_reader.page import Page
from wukong_reader.tasks.base import BatchModel, Objective
from wukong_reader.tasks.pretrain.masking import Masker

PAGES = 4  # A batch always has this many pages, so TRC's losses can be compared: guessing gives ln 4.
RECONSTRUCTION, ALIGNMENT = "reconstruction.png", "alignment.png"
_BLANK = Page(1, 1, 1, "px", "none", ())  # This fills the last batch, and has no term in any loss.


def score(task: Objective, model: BatchModel, pages: Iterable[Page]) -> dict[str, float]:
    """Return the losses under masks that never change, and the share of lines whose text picks their own region."""
    masker, weights = Masker(model.builder, task.recipe.pretrain), task.loss_weights
    random = np.random.default_rng(0)
    sums, counts = np.zeros(len(weights)), np.zeros(len(weights))
    right = {"alignment": 0, "alignment_without_boxes": 0, "alignment_by_chance": 0}
    lines = 0
    for batch in _batches(pages):
        rows = [masker.masked(page, random) for page in batch]
        sums += model.outputs(rows)["losses"]
        counts += task.loss_counts(stack_rows(rows))
        if "trc" in weights:
            placed, unplaced = (_aligned(model, masker, batch, text_boxes) for text_boxes in (True, False))
            right["alignment"] += sum(int(hits.sum()) for hits in placed)
            right["alignment_without_boxes"] += sum(int(hits.sum()) for hits in unplaced)
            right["alignment_by_chance"] += sum(len(hits) > 0 for hits in placed)  # A guess finds one line a page.
            lines += sum(map(len, placed))
    losses = dict(zip(weights, (sums / np.maximum(counts, 1)).tolist(), strict=True))
    total = sum(weights[name] * loss for name, loss in losses.items())
    return {"loss": total} | losses | {name: count / lines for name, count in right.items() if lines}


def draw(task: Objective, model: BatchModel, page: Page, folder: Path) -> None:
    from wukong_reader.report import plots

    masker = Masker(model.builder, task.recipe.pretrain)
    batch = next(_batches([page]))
    whole = masker.unmasked(page)
    for loss in whole.keys() & {"mrm", "mim"}:
        rows = [masker.masked(each, np.random.default_rng(0)) for each in batch]
        decoded = np.clip(model.outputs(rows)["decoded"][0] * 255, 0, 255).astype(np.uint8)
        images = {"page": whole["image"], "masked": rows[0]["image"]}
        images["reconstructed"] = np.where(rows[0][loss], decoded, rows[0]["image"])
        plots.draw_reconstruction(folder / RECONSTRUCTION, page, images)
    if "trc" in whole:
        titles = {"with text boxes": True, "text boxes zeroed": False}
        right = {title: _aligned(model, masker, batch, text_boxes)[0] for title, text_boxes in titles.items()}
        plots.draw_alignment(folder / ALIGNMENT, page, whole["trc_boxes"][whole["trc_lines"] > 0], right)


def aligned_lines(outputs: Arrays, lines: np.ndarray) -> list[np.ndarray]:
    """Return, for each page, whether each line's text is nearer its own region than any other. A tie is a miss."""
    hits = []
    for texts, regions, real in zip(outputs["line_texts"], outputs["line_regions"], lines > 0, strict=True):
        cosines = texts[real] @ regions[real].T
        hits.append((cosines >= cosines.diagonal()[:, None]).sum(axis=1) == 1)
    return hits


def _aligned(model: BatchModel, masker: Masker, pages: list[Page], text_boxes: bool) -> list[np.ndarray]:
    rows = [masker.unmasked(page, text_boxes) for page in pages]
    return aligned_lines(model.outputs(rows), np.stack([row["trc_lines"] for row in rows]))


def _batches(pages: Iterable[Page]) -> Iterator[list[Page]]:
    rest = iter(pages)
    while batch := list(islice(rest, PAGES)):
        yield batch + [_BLANK] * (PAGES - len(batch))
