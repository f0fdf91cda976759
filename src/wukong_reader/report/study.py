"""The HTML report of `wukong ood`: its table, and plots of the scores and features."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from sklearn.manifold import TSNE
from sklearn.metrics import roc_curve

from wukong_reader.ood.evidence import unit_rows
from wukong_reader.report import templates
from wukong_reader.report.destination import check_report
from wukong_reader.report.inline_figure import data_url
from wukong_reader.system.atomic import write_text

BySet = Mapping[str, np.ndarray]  # the familiar set comes first
MAX_MAPPED = 500  # rows of each set


def write_study(folder: Path, table: Mapping[str, Any], scores: Mapping[str, BySet], features: BySet) -> None:
    with matplotlib.rc_context({"text.parse_math": False}):  # a folder's name may hold dollar signs
        curves = {scorer: data_url(_scores_figure(by_set)) for scorer, by_set in scores.items()}
        feature_map = data_url(_map_figure(features))
    page = templates().get_template("study.jinja").render(table, curves=curves, feature_map=feature_map)
    write_text(check_report(folder), page)


def _scores_figure(scores: BySet) -> Figure:
    figure = Figure((11, 3.8), layout="constrained")
    histograms, curves = figure.subplots(1, 2, width_ratios=(2, 1))
    familiar, *unfamiliar = scores.values()
    bins = np.histogram_bin_edges(np.concatenate(list(scores.values())), 30).tolist()
    drawn = []
    for index, values in enumerate(scores.values()):
        shares = np.histogram(values, bins)[0] / len(values)
        drawn.append(histograms.stairs(shares, bins, color=f"C{index}", fill=not index, alpha=1 if index else 0.4))
    histograms.set(xlabel="score (higher is more familiar)", ylabel="share of the set")
    histograms.legend(drawn, list(scores))
    for index, values in enumerate(unfamiliar, 1):
        is_familiar = np.arange(len(familiar) + len(values)) < len(familiar)
        curves.plot(*roc_curve(is_familiar, np.concatenate([familiar, values]))[:2], color=f"C{index}")
    curves.plot([0, 1], [0, 1], ":", color="grey")
    curves.set(xlabel="share of the unfamiliar accepted", ylabel="share of the familiar kept")
    return figure


def _map_figure(features: BySet) -> Figure:
    shown = [unit_rows(values[:: 1 + len(values) // MAX_MAPPED], np.float32) for values in features.values()]
    points = np.concatenate(shown)
    places = TSNE(perplexity=min(30, (len(points) - 1) / 3), init="random", random_state=0).fit_transform(points)
    figure = Figure((11, 6), layout="constrained")
    panel = figure.subplots()
    parts = np.split(places, np.cumsum([len(values) for values in shown])[:-1])
    drawn = [
        panel.scatter(part[:, 0], part[:, 1], s=16, color=f"C{n}", marker="x" if n else "o")
        for n, part in enumerate(parts)
    ]
    panel.legend(drawn, list(features))
    panel.set(xticks=[], yticks=[])
    return figure
