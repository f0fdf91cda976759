"""What doctor finds."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Version:
    name: str
    found: str | None
    recommended: str
    ok: bool


@dataclass(frozen=True)
class Outcome:
    """`difference` is the largest one from the reference, as a share of the reference's largest value."""

    operator: str
    precision: str
    direction: str
    difference: float | None = None
    fault: str | None = None


@dataclass
class Findings:
    """`device` is None if MindSpore did not start. `problems` are those that belong to no operator."""

    device: str | None
    npus: int
    versions: list[Version] = field(default_factory=list)
    operators: list[Outcome] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def ok(self) -> bool:
        faults = any(outcome.fault for outcome in self.operators)
        return not faults and not self.problems and all(version.ok for version in self.versions)
