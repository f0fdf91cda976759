"""The comparison of several models' OOD studies, written as table.md, table.csv and comparison.png."""

import csv
import html
import io
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from wukong_reader.errors import SettingsError
from wukong_reader.report.sheets import as_csv_text
from wukong_reader.system.atomic import replacing, write_text

Studies = Mapping[str, Mapping[str, Any]]  # by model, what `wukong ood --json` printed
MEASURES = ("auroc", "fpr95", "aupr_in", "aupr_out")


def write_comparison(folder: Path, studies: Studies, scorer: str) -> str:
    """Write the three files into `folder`, and return the Markdown table."""
    write_text(folder / "table.csv", _every_row(studies))
    rows = {
        model: {row["unfamiliar"]: row for row in study["results"] if row["scorer"] == scorer}
        for model, study in studies.items()
    }
    if lacking := [model for model, by_set in rows.items() if not by_set]:
        raise SettingsError(f"--scorer {scorer}: {lacking[0]} has no such row in {folder / 'table.csv'}")
    sets, scores = list(next(iter(rows.values()))), {model: _familiar_score(study) for model, study in studies.items()}
    score_name = next((name for name, _ in scores.values() if name), "accuracy")
    lines = [["Model", score_name, *(f"{name}: AUROC / FPR95" for name in sets)], ["---"] * (2 + len(sets))]
    for model, by_set in rows.items():
        measured = (f"{by_set[name]['auroc']:.3f} / {by_set[name]['fpr95']:.3f}" for name in sets)
        lines.append([model, f"{scores[model][1]:.3f}" if scores[model][0] else "", *measured])
    table = "".join(f"| {' | '.join(map(_as_markdown_text, line))} |\n" for line in lines)
    write_text(folder / "table.md", table)

    with matplotlib.rc_context({"text.parse_math": False}), replacing(folder / "comparison.png") as temporary:
        figure = Figure((1 + 3.2 * len(sets), 3.6 + 0.25 * len(rows)), layout="constrained")
        for name, panel in zip(sets, figure.subplots(1, len(sets), sharey=True, squeeze=False)[0], strict=True):
            drawn = []
            for index, (model, by_set) in enumerate(rows.items()):
                (low, high), look = by_set[name]["auroc_interval"], {"color": f"C{index}"}
                if scores[model][0]:
                    panel.plot([scores[model][1]] * 2, [low, high], alpha=0.4, **look)
                    drawn += panel.plot(scores[model][1], by_set[name]["auroc"], "osD^"[index // 10 % 4], **look)
                else:  # a model that was not fine-tuned has no accuracy
                    drawn.append(panel.axhline(by_set[name]["auroc"], linestyle="--", **look))
            panel.set(title=name, xlabel=score_name)
        figure.supylabel(f"AUROC of {scorer}, with its 95% interval", fontsize="medium")
        figure.legend(drawn, list(rows), loc="outside lower center")
        figure.savefig(temporary, format="png", dpi=110)
    return table


def _familiar_score(study: Mapping[str, Any]) -> tuple[str | None, float]:
    scores = {"accuracy": study["accuracy"], **study.get("scores", {})}
    return next(((name, value) for name, value in scores.items() if value is not None), (None, 0.0))


def _every_row(studies: Studies) -> str:
    stream = io.StringIO()
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["model", "familiar_score", "unfamiliar", "scorer", *MEASURES])
    for model, study in studies.items():
        name, score = _familiar_score(study)
        for row in study["results"]:
            names = [as_csv_text(model), score if name else "", as_csv_text(row["unfamiliar"]), row["scorer"]]
            writer.writerow([*names, *(row[measure] for measure in MEASURES)])
    return stream.getvalue()


def _as_markdown_text(text: str) -> str:
    return re.sub(r"[\\|*`\[]", r"\\\g<0>", html.escape(" ".join(text.split()), quote=False))
