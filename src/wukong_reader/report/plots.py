"""Plots of a training run, as PNG files."""

import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from wukong_reader.page import Page
from wukong_reader.system.atomic import replacing

RIGHT, WRONG = "#00a040", "#e01010"
_POINTS = 200  # a long run's steps are averaged down to this many


def draw_losses(path: Path, log_path: Path, names: list[str]) -> None:
    """Plot each named loss of a log.jsonl in its own panel, with any held-out values and their baseline."""
    with log_path.open(encoding="utf-8") as stream:
        lines = [json.loads(line) for line in stream]
    figure = Figure((3.6 * len(names) + 1, 3.2), layout="constrained")
    for panel, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        points = np.array([(line["step"], line[name]) for line in lines if line[name] is not None]).reshape(-1, 2)
        means = [part.mean(axis=0) for part in np.array_split(points, _POINTS) if len(part)]
        panel.plot(*np.reshape(means, (-1, 2)).T, linewidth=1, label="training")
        if held := [(line["step"], line["validation"][name]) for line in lines if name in line.get("validation", ())]:
            panel.plot(*np.transpose(held), "o-", markersize=4, label="held out")
        for key, value in lines[-1].get("validation", {}).items():
            if (method := key.removeprefix(f"{name}_by_")) != key:
                panel.axhline(value, color="grey", linestyle="--", linewidth=1, label=method.replace("_", " "))
        panel.set(title=name, xlabel="step")
        panel.legend()
    _save(figure, path)


def draw_reconstruction(path: Path, page: Page, images: dict[str, np.ndarray]) -> None:
    """Draw titled images [3, S, S], given in bytes, side by side at the page's aspect ratio."""
    figure = _figure_for(page, len(images))
    for panel, (title, image) in zip(figure.subplots(1, len(images)), images.items(), strict=True):
        panel.imshow(image.transpose(1, 2, 0), extent=(0, page.width, page.height, 0), interpolation="nearest")
        panel.set(title=title, xticks=[], yticks=[])
    _save(figure, path)


def draw_alignment(path: Path, page: Page, boxes: np.ndarray, right: dict[str, np.ndarray]) -> None:
    """Draw the page once for each entry of `right`, with its line boxes [K, 4] in 0..1.

    A box is green where the entry's mask [K] is true, and red elsewhere.
    """
    figure = _figure_for(page, len(right))
    for panel, (title, hits) in zip(figure.subplots(1, len(right)), right.items(), strict=True):
        if page.load_image:
            panel.imshow(page.load_image(), extent=(0, page.width, page.height, 0))
        for (x0, y0, x1, y1), hit in zip(boxes * ([page.width, page.height] * 2), hits, strict=True):
            panel.add_patch(Rectangle((x0, y0), x1 - x0, y1 - y0, fill=False, color=RIGHT if hit else WRONG))
        panel.set(title=f"{title}: {hits.sum()} of {len(hits)} lines aligned", xticks=[], yticks=[])
    _save(figure, path)


def _figure_for(page: Page, panels: int) -> Figure:
    return Figure((5 * panels, 0.5 + 5 * np.clip(page.height / page.width, 0.5, 2)), layout="constrained")


def _save(figure: Figure, path: Path) -> None:
    with replacing(path) as temporary:
        figure.savefig(temporary, format="png", dpi=110)
