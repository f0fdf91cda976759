"""Where a file is cut, with no model to help."""

import pytest
from PIL import Image, ImageDraw

from tests.pipeline.papers import BLANK, Paper, lease, numbered, order, recipe, write
from wukong_reader.documents.blank_pages import is_blank
from wukong_reader.documents.load import load_document
from wukong_reader.page import Page
from wukong_reader.pipeline.splitting import split
from wukong_reader.pipeline.splitting.page_numbers import printed_number

ANNEX = ["Annex B", "Inventory Statement", *recipe().pages[0]]


@pytest.mark.parametrize(
    ("papers", "expected"),
    [
        ([order(1, 2), order(2), order(3, 3)], [[1, 2], [3], [4, 5, 6]]),
        ([lease(1), order(1), lease(2)], [[1, 2], [3], [4, 5]]),
        ([numbered(recipe()), numbered(recipe())], [[1], [2]]),
        ([numbered(Paper([*order(1).pages, *recipe().pages], {}))], [[1, 2]]),
        ([BLANK, recipe(), BLANK, recipe(), BLANK], [[2], [4]]),
        ([Paper([order(1).pages[0], [], order(1).pages[0], []], {}), order(2), BLANK], [[1, 3], [5]]),
        ([Paper([["LEASE AGREEMENT", "2024"], *lease(1).pages, ANNEX], {}), lease(2)], [[1, 2, 3, 4], [5, 6]]),
        ([BLANK, BLANK], [[1, 2]]),
    ],
    ids=[
        "own number",
        "kind",
        "numbered first",
        "numbered on",
        "separators",
        "blank backs",
        "cover and annex",
        "only blanks",
    ],
)
def test_a_file_is_cut_into_its_documents(tmp_path, papers, expected):
    parts = split(load_document(write(tmp_path / "batch.pdf", *papers)), [])

    assert [part.numbers for part in parts] == expected


@pytest.mark.parametrize(
    ("foot", "expected"),
    [
        (["Printed 2024", "Page 2 of 3"], (2, 3, False)),
        (["Seite 1", "von 2"], (1, 2, False)),
        (["Pág. 4/12"], (4, 12, False)),
        (["第 2 页 共 5 页"], (2, 5, False)),
        (["Lease - Page 7"], (7, None, False)),
        (["Acme Ltd", "1 / 2"], (1, 2, False)),
        (["- 3 -"], (3, None, True)),
        (["Continued on page 2"], None),
        (["Bolts", "3", "9.00"], None),
        (["12/05"], None),
        (["Homepage 2"], None),
    ],
)
def test_page_numbers_are_told_from_other_numbers(foot, expected):
    assert printed_number([["Heading"], ["Text"], foot]) == expected


def test_a_scanned_sheet_is_blank_despite_dust_and_holes_but_not_with_a_drawing():
    image = Image.new("RGB", (800, 1100), (225, 225, 215))
    page = Page(1, 800, 1100, "px", "rapidocr", (), load_image=lambda: image)
    draw = ImageDraw.Draw(image)
    draw.ellipse((10, 400, 40, 430), "black")
    draw.ellipse((300, 300, 304, 304), "black")
    draw.rectangle((200, 600, 600, 700), (200, 200, 195))
    assert is_blank(page)

    draw.line((200, 900, 300, 850, 400, 900), "black", 4)
    assert not is_blank(page)
