"""Scores as text for a person."""

from typing import Any

from rich.console import Console
from rich.table import Table

from wukong_reader.cli.streams import results


def print_scores(scores: dict[str, Any]) -> None:
    console = Console(file=results(), markup=False, highlight=False, emoji=False)
    for name, value in scores.items():
        if isinstance(value, float):
            console.print(f"{name:<20}{value:.4f}")
    for name, rows in scores.items():
        if isinstance(rows, dict) and rows and name != "protocol":
            table = Table(name, *next(iter(rows.values())), box=None, pad_edge=False)
            for label, row in rows.items():
                table.add_row(
                    label, *(f"{cell:.4f}" if isinstance(cell, float) else str(cell) for cell in row.values())
                )
            console.print("", table)
    console.print("\n" + "; ".join(f"{name}: {value}" for name, value in scores["protocol"].items()))
