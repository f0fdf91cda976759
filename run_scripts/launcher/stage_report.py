"""The first hour's report: one text file with the machine, its versions, each stage's outcome and the failures."""

import os
import platform
import shlex
import time
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path

from stage import Stage, State

from wukong_reader.system.atomic import write_text
from wukong_reader.workflows.doctor.installed import check_versions

LAST_LINES = 80  # MindSpore's messages run to dozens of lines, with the cause at the top.


@dataclass(frozen=True)
class Machine:
    """What chip.py prints."""

    chip: str | None
    profiles: str
    npus: int


@dataclass
class Report:
    """`machine` is None until it is known. The report is `complete` once every stage has had its turn."""

    path: Path
    machine: Machine | None = None
    stages: list[Stage] = field(default_factory=list)
    complete: bool = False
    began: str = field(default_factory=lambda: time.strftime("%Y-%m-%d %H:%M %Z"))

    @property
    def failures(self) -> list[Stage]:
        return [stage for stage in self.stages if stage.state is State.FAILED]

    @property
    def ok(self) -> bool:
        return self.complete and not self.failures

    def device(self) -> str:
        if self.machine is None:
            return "The device is not known, so nothing here is an NPU result."
        if not self.machine.npus:
            return "NO NPU WAS FOUND. This is a rehearsal on the CPU with a tiny model: nothing here is an NPU result."
        return f"NPUs: {self.machine.npus} x {self.machine.chip}, with the {self.machine.profiles} profiles."

    def verdict(self) -> str:
        unfinished = "" if self.complete else " It did not run to the end."
        if self.failures:
            return f"FAILED, first in: {self.failures[0].name}.{unfinished}"
        if unfinished:
            return f"UNFINISHED.{unfinished}"
        return "PASSED on the NPU." if self.machine and self.machine.npus else "The rehearsal on the CPU passed."

    def write(self) -> None:
        lines = [f"Wukong-Reader's first hour, {self.began}", self.device(), self.verdict(), "", "== Versions"]
        lines += [*self._versions(), "", "== Stages"]
        for stage in self.stages:
            lines += described(stage)
        for stage in self.failures + [stage for stage in self.stages if stage.state is State.STOPPED]:
            title = "First failure" if [stage] == self.failures[:1] else f"Also {stage.state.lower()}"
            lines += ["", f"== {title}: {stage.name}, {stage.note}", f"$ {shlex.join(stage.command)}"]
            lines += [f"The end of {stage.log.name}:", *stage.output()[-LAST_LINES:]]
        write_text(self.path, "".join(f"{line}\n" for line in lines).encode(errors="backslashreplace").decode())

    def _versions(self) -> list[str]:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 1e9
        found = {
            "host": f"{platform.platform()}, {os.cpu_count()} cores, {memory:.0f} GB",
            "wukong-reader": metadata.version("wukong-reader"),
        }
        found |= {version.name: version.found or "none" for version in check_versions(with_ascend=True)}
        return [f"{name:<16}{version}" for name, version in found.items()]


def described(stage: Stage) -> list[str]:
    row = f"{stage.name:<24}{stage.state:<8}{stage.seconds:>6.0f} s  {stage.note}".rstrip()
    return [row, *(f"    {finding}" for finding in stage.findings)]
