"""A sender's paper, fonts and spacing."""

from dataclasses import dataclass, replace

from wukong_reader.synth.business.content.sender import Sender
from wukong_reader.synth.business.paper.fonts import Pen

_A4 = (595.3, 841.9)
_LETTER = (612.0, 792.0)
_ACCENTS = ("#111111", "#111111", "#1f3f77", "#0b6b5d", "#8a1c2b", "#444444")
_FAMILIES = {
    "receipt": {"mono": 30, "full mono": 42, "sans": 22, "full sans": 6},
    "typewritten": {"mono": 7, "serif": 2, "sans": 1},
}
_USUAL_FAMILIES = {"sans": 62, "serif": 13, "mono": 6, "full sans": 14, "full serif": 2, "full mono": 3}


@dataclass(frozen=True)
class Style:
    """`key` is the pen for keys and headings, and `gap` the room between two parts of a page."""

    paper: tuple[float, float]
    margin: float
    body: Pen
    bold: Pen
    key: Pen
    small: Pen
    accent: str
    gap: float

    @property
    def width(self) -> float:
        return self.paper[0] - 2 * self.margin

    def large(self, times: float) -> Pen:
        return replace(self.bold, size=self.body.size * times, colour=self.accent, leading=1.2)


def make_style(sender: Sender) -> Style:
    habits = sender.habits
    family = habits.weighted("family", _FAMILIES.get(sender.layout, _USUAL_FAMILIES))
    if sender.country.code == "PL" and not family.startswith("full"):
        family = f"full {family}"
    size = habits.between("size", 7.6, 10.6)
    # Narrowing the few fonts at hand gives the proportions of many others.
    stretch = habits.pick("stretch", (1.0, 1.0, 1.0, 0.92, 0.85, 1.04)) * (0.88 if family.startswith("full") else 1)
    if sender.layout == "receipt":
        stretch = habits.between("stretch", 0.72, 1.0)
    body = Pen(family, size, stretch=stretch, leading=habits.between("leading", 1.08, 1.5))
    bold = replace(body, is_bold=True)
    return Style(
        paper=_LETTER if sender.has_habit("letter_paper") else _A4,
        margin=habits.between("margin", 22, 68),
        body=body,
        bold=bold,
        key=habits.pick("key pen", (body, body, bold, bold, replace(body, size=size * 0.85))),
        small=replace(body, size=max(size * habits.between("small", 0.68, 0.92), 5.8), leading=1.25),
        accent=habits.pick("accent", _ACCENTS),
        gap=habits.between("gap", 7, 24),
    )
