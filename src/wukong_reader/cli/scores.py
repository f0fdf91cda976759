"""Scores as text for a person."""

from typing import Any

from rich.console import Console
from rich.table import Table

from wukong_reader.cli import streams
from wukong_reader.metrics.changes import comparison_sentences
from wukong_reader.networks.tasks.pretrain.baselines import baselines_of, in_brackets, verdict


def print_scores(scores: dict[str, Any]) -> None:
    console = Console(file=streams.results(), markup=False, highlight=False, emoji=False)
    width = max(20, *(len(name) + 1 for name in scores))
    for name, baselines in baselines_of(scores).items():
        if isinstance(scores[name], float):
            console.print(f"{name:<{width}}{scores[name]:.4f}{in_brackets(baselines, 4)}", soft_wrap=True)
    if sentences := _acceptance(scores) + verdict(scores):
        console.print("", *sentences, sep="\n", soft_wrap=True)
    if "against" in scores:
        console.print("", *comparison_sentences(scores["against"]), sep="\n", soft_wrap=True)
    for name, rows in scores.items():
        if isinstance(rows, dict) and rows and name not in ("protocol", "against"):
            table = Table(name, *next(iter(rows.values())), box=None, pad_edge=False)
            for label, row in rows.items():
                table.add_row(label, *map(_figure, row.values()))
            table.columns[0].overflow = "fold"
            console.print("", table)
    protocol = {name: value for name, value in scores["protocol"].items() if value is not None}
    console.print("\n" + "; ".join(f"{name}: {value}" for name, value in protocol.items()))


def print_study(study: dict[str, Any]) -> None:
    console = Console(file=streams.results(), markup=False, highlight=False, emoji=False, width=120)
    if study["accuracy"] is not None:
        console.print(f"accuracy {_with_interval(study, 'accuracy')}\n")
    for name, score in study.get("scores", {}).items():
        console.print(f"{name} {score:.3f}")
    table = Table("unfamiliar", "scorer", "auroc", "fpr95", "aupr_in", "aupr_out", box=None, pad_edge=False)
    for row in sorted(study["results"], key=lambda row: row["unfamiliar"]):
        scorer = row["scorer"] + " *" * (row["scorer"] == study["default_scorer"])
        measures = [_with_interval(row, "auroc"), _with_interval(row, "fpr95")]
        table.add_row(row["unfamiliar"], scorer, *measures, f"{row['aupr_in']:.3f}", f"{row['aupr_out']:.3f}")
    console.print(table, "\n* the model's own scorer; in brackets, 95% bootstrap intervals")
    distances = list(next(iter(study["distances"].values())).items())[1:]
    console.print("OTDD from the familiar set: " + ", ".join(f"{name} {distance:.3f}" for name, distance in distances))
    if rates := study["review_rates"]:
        console.print("sent to review: " + ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items()))


def _figure(value: object) -> str:
    return "-" if value is None else f"{value:.4f}" if isinstance(value, float) else str(value)


def _acceptance(scores: dict[str, Any]) -> list[str]:
    """Return a sentence on what was accepted of the field values, and one for the line items."""
    promised = scores["protocol"].get("precision")
    promise = f" (promised: {100 * promised:g}%)" if promised else ""
    return [
        f"Accepted {share:.1%} of the {what}; {scores[f'{key}_precision']:.1%} of those are right{promise}."
        if share
        else f"Accepted none of the {what}, so each needs a check."
        for key, what in (("accepted", "field values"), ("accepted_item", "item cells"))
        if (share := scores.get(f"{key}_share")) is not None
    ]


def _with_interval(scores: dict[str, Any], name: str) -> str:
    low, high = scores[f"{name}_interval"]
    return f"{scores[name]:.3f} ({low:.2f} to {high:.2f})"
