"""Three kinds of document, as the lines of their pages, whose values are known."""

import csv
from functools import partial
from random import Random
from typing import NamedTuple

from tests.documents.samples import write_pdf

GOODS = ["bolts", "nuts", "washers", "hinges", "nails", "screws", "rivets", "brackets", "chains", "hooks", "clamps"]
CLAUSE = "the tenant shall keep premises in good repair and landlord may enter upon notice under this lease"
TOWNS = ["Leeds", "Bath", "York", "Derby", "Dover", "Ely", "Hull", "Wells", "Ripon", "Truro", "Luton", "Poole"]
BLANK = ()


class Paper(NamedTuple):
    pages: list
    values: dict


def order(seed, pages=1):
    """Nothing but its number tells it from the sender's other orders."""
    random = Random(f"order {seed}")
    values = {"number": f"A{random.randint(10000, 99999)}", "total": f"{random.randint(100, 999)}.50"}
    sheets = []
    for _ in range(pages):
        rows = [
            f"{random.randint(2, 9)} boxes {goods} {random.randint(10, 99)}.00" for goods in random.sample(GOODS, 5)
        ]
        sheets.append(["Harbour Tools, Quay Lane", f"Order No. {values['number']}", *rows])
    sheets[-1].append(f"Total {values['total']}")
    return Paper(sheets, values)


def lease(seed):
    random = Random(f"lease {seed}")
    town, tenant = random.sample(TOWNS, 2)

    def prose():
        return [" ".join(random.choices(CLAUSE.split(), k=12)) for _ in range(6)]

    first = ["LEASE AGREEMENT", f"Made in 2024 between Upland Estates and {tenant} Stores", *prose()]
    return Paper([first, [*prose(), f"Governed by the courts of {town}", "By: ____________"]], {"court": town})


def recipe():
    steps = ["Whisk three eggs with sugar until pale", "Fold in flour, cocoa and melted butter gently"]
    return Paper([["Chocolate Cake, 2021 edition", *steps, "Bake for forty minutes, then cool on a rack"]], {})


def numbered(paper):
    count = len(paper.pages)
    return Paper([[*page, f"Page {number} of {count}"] for number, page in enumerate(paper.pages, 1)], paper.values)


def _draw(lines, canvas):
    canvas.setFontSize(9)
    for row, line in enumerate(lines):
        canvas.drawString(30, 270 - 22 * row, line)


def write(path, *papers):
    """Join the papers into one PDF. `BLANK` stands for an empty page."""
    pages = [page for paper in papers for page in (paper.pages if paper else [[]])]
    return write_pdf(path, *(partial(_draw, page) for page in pages), invariant=True)


def data_set(folder, papers):
    folder.mkdir()
    with (folder / "values.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, ["file", *papers[0].values])
        table.writeheader()
        for number, paper in enumerate(papers):
            table.writerow({"file": write(folder / f"{number}.pdf", paper).name, **paper.values})
    return folder
