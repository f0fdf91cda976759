"""The results of `wukong doctor`, as data classes."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Version:
    name: str
    found: str | None
    recommended: str
    ok: bool


@dataclass(frozen=True)
class Outcome:
    """The result of one operator check. `difference` is the maximum error, relative to the reference's maximum."""

    operator: str
    precision: str
    direction: str
    difference: float | None = None
    fault: str | None = None


@dataclass
class Findings:
    """All results of a run. `device` is None if MindSpore did not start. `problems` belong to no single operator."""

    device: str | None
    npus: int
    versions: list[Version] = field(default_factory=list)
    operators: list[Outcome] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        faults = any(outcome.fault for outcome in self.operators)
        return not faults and not self.problems and all(version.ok for version in self.versions)
