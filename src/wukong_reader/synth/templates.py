"""Templates: the look that a run of pages shares, and which looks are kept for the test split."""

from dataclasses import dataclass
from itertools import product
from random import Random

FONTS = ("Helvetica", "Times", "Courier", "Vera")
PLACEMENTS = ("beside", "aligned", "below", "cells")
MASTHEADS = ("left", "centre", "right", "band")
VARIANTS = 4

_PAPERS = ((612, 792), (595, 842))
_ACCENTS = ("#000000", "#333333", "#1f3a5f", "#1d5c4d", "#7a2e2e", "#4b3b78", "#8a4b12")


@dataclass(frozen=True)
class Style:
    """A template's look. Sizes are in points, `leading` is in font sizes, and `gap` is the lines between blocks."""

    paper: tuple[int, int]
    margin: int
    size: float
    leading: float
    gap: float
    accent: str
    columns: int
    colon: bool
    bold_keys: bool
    capital_keys: bool
    capital_titles: bool
    rules: str
    bullet: str


@dataclass(frozen=True)
class Template:
    kind: str
    font: str
    placement: str
    masthead: str
    variant: int

    @property
    def name(self) -> str:
        return f"{self.kind}/{self.font}/{self.placement}/{self.masthead}/{self.variant}"

    def style(self) -> Style:
        random = Random(f"style {self.name}")
        return Style(
            paper=random.choice(_PAPERS),
            margin=random.randrange(44, 76),
            size=random.choice((10.5, 11.5, 12, 13)) + {"Times": 1, "Helvetica": 0}.get(self.font, -1),
            leading=random.uniform(1.3, 1.55),
            gap=random.uniform(1, 2.2),
            accent=random.choice(_ACCENTS),
            columns=random.choice((1, 2, 2, 3)),
            colon=random.random() < (0.9 if self.placement == "beside" else 0.55),
            bold_keys=random.random() < 0.7,
            capital_keys=random.random() < 0.25,
            capital_titles=random.random() < 0.5,
            rules=random.choice(("grid", "rows", "head", "stripes")),
            bullet=random.choice(("•", "-", "{}.", "({})")),
        )


def templates(kind: str, split: str) -> list[Template]:
    """Return the templates that a split may use.

    The test split gets a quarter of the combinations of font, placement and masthead, and the others the rest.
    The quarter is a Latin square, so training still sees every pair of choices. It does not depend on the seed,
    so sets made with different seeds can be mixed without leaking.
    """
    return [
        Template(kind, font, placement, masthead, variant)
        for (i, font), (j, placement), (k, masthead) in product(*map(enumerate, (FONTS, PLACEMENTS, MASTHEADS)))
        if ((i + j + k) % 4 == 0) == (split == "test")
        for variant in range(VARIANTS)
    ]
