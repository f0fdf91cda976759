"""Writes the findings of `wukong doctor` as a table, or as one JSON object."""

import json
from dataclasses import asdict
from itertools import groupby
from typing import TextIO

from wukong_reader.workflows.doctor.findings import Findings

COLUMNS = [(precision, direction) for precision in ("fp32", "fp16") for direction in ("forward", "backward")]


def write_json(findings: Findings, out: TextIO) -> None:
    print(json.dumps({"ok": findings.ok, "summary": _summary(findings)} | asdict(findings)), file=out)


def write_text(findings: Findings, out: TextIO) -> None:
    lines = [_row("version", ["found", "recommended"])]
    for version in findings.versions:
        lines.append(_row(version.name, [version.found or "none", version.recommended, "ok" if version.ok else "FAIL"]))
    lines += ["", _row("operator", [" ".join(column) for column in COLUMNS])]
    for name, outcomes in groupby(findings.operators, lambda outcome: outcome.operator):
        verdicts = {(each.precision, each.direction): "FAIL" if each.fault else "ok" for each in outcomes}
        lines.append(_row(name, [verdicts.get(column, "-") for column in COLUMNS]))
    lines.append("")
    lines += [f"FAIL {o.operator}, {o.precision} {o.direction}: {o.fault}" for o in findings.operators if o.fault]
    lines += [f"FAIL {problem}" for problem in findings.problems]
    print(*lines, _summary(findings), sep="\n", file=out)


def _row(name: str, cells: list[str]) -> str:
    return f"{name:<30}{''.join(f'{cell:<15}' for cell in cells)}".rstrip()


def _summary(findings: Findings) -> str:
    if findings.device is None:
        return "No operator could be tried."
    passed = sum(not outcome.fault for outcome in findings.operators)
    counted = f"{passed} of {len(findings.operators)} checks agree with NumPy"
    wrong = ", ".join(version.name for version in findings.versions if not version.ok)
    versions = f" These versions are not in the table: {wrong}." if wrong else ""
    if findings.device == "CPU":
        return f"No NPU was found. On the CPU, {counted}.{versions}"
    if findings.npus == 1:
        return f"On the one NPU, {counted}. The collectives need two, and were not tried.{versions}"
    return f"On the first of {findings.npus} NPUs, and the first two for the collectives, {counted}.{versions}"
