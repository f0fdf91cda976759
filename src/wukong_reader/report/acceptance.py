"""The plot of precision against the share of values accepted."""

from collections.abc import Mapping, Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from wukong_reader.metrics.fields import Judgement, acceptance_curve, judge
from wukong_reader.page import ITEMS, Document
from wukong_reader.report.inline_figure import data_url
from wukong_reader.schema.schema import typed_labels
from wukong_reader.settings import Schema


def acceptance_plot(pairs: Sequence[tuple[Document, Document]], schema: Schema, promised: float | None) -> str | None:
    """Return the plot as a data URL, or None if no prediction has a label."""
    golds = typed_labels([gold for gold, _ in pairs], schema)
    judged = [judge(gold, predicted, schema) for gold, (_, predicted) in zip(golds, pairs, strict=True)]
    parts = {"Fields": [one for document in judged for one in document.fields]}
    for table in schema.table_names:
        title = "Line items" if table == ITEMS else table
        parts[title] = [one for document in judged for one in document.tables.get(table, ())]
    shown = {title: values for title, values in parts.items() if values}
    return data_url(acceptance_figure(shown, promised)) if shown else None


def acceptance_figure(parts: Mapping[str, Sequence[Judgement]], promised: float | None) -> Figure:
    figure = Figure((6.4 * len(parts), 4), layout="constrained")
    for panel, (title, judged) in zip(figure.subplots(1, len(parts), squeeze=False)[0], parts.items(), strict=True):
        _draw(panel, judged, promised)
        panel.set(title=f"{title}: {len(judged):,} values", xlabel="share accepted", ylabel="precision")
    return figure


def _draw(panel: Axes, judged: Sequence[Judgement], promised: float | None) -> None:
    _, shares, precisions = zip(*acceptance_curve(judged), strict=True)
    # Only the points can be reached, so they are marked where there are few.
    panel.plot(shares, precisions, marker="." if len(shares) < 60 else "", label="as the threshold falls")
    if promised is not None:
        panel.axhline(promised, color="grey", linestyle="--", label=f"promised: {100 * promised:g}%")
    if accepted := [one.right for one in judged if one.found.accepted]:
        share, precision = len(accepted) / len(judged), sum(accepted) / len(accepted)
        panel.plot(share, precision, "D", color="C3", label=f"this model: {share:.1%} accepted, {precision:.1%} right")
    else:
        panel.plot([], [], " ", label="this model accepts none")
    panel.set(xlim=(0, 1.02), ylim=(max(min(panel.get_ylim()[0], 0.9), -0.02), 1.005))
    for axis in (panel.xaxis, panel.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    panel.grid(alpha=0.25)
    panel.legend(loc="best")
