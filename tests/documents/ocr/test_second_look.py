"""What the recogniser leaves out is found in the ink. Most tests state its reading, so that they need no OCR."""

import pytest
from PIL import Image, ImageDraw

from tests.documents.ocr.test_builtin import recognised
from tests.documents.ocr.test_illegible import FONT, drawn
from tests.documents.pdf_samples import drawn as drawn_pdf
from tests.documents.pdf_samples import paste, said
from wukong_reader.documents.ocr.cache import Recognised
from wukong_reader.documents.ocr.second_look import look_again
from wukong_reader.page import Word

SIZE = 520, 170


def fractions(box):
    return tuple(side / size for side, size in zip(box, SIZE * 2, strict=True))


def placed(line, part, row=0, read=None, indent=0):
    """The word that OCR gives for a part of a drawn line."""
    left = 20 + indent + FONT.getlength(line[: line.index(part)])
    return Word(read or part, fractions((left, 17 + 50 * row, left + FONT.getlength(part), 54 + 50 * row)), row)


def checked(image, words, illegible=(), rotation=0):
    return look_again(image.rotate(rotation, expand=True), Recognised(words, rotation, illegible))


@pytest.mark.parametrize(
    ("line", "part", "read", "is_doubtful"),
    [
        ("Țăranu", "ăranu", "ăranu", True),
        ("Țăranu", "Țăranu", "Tăranu", True),
        ("Ďurová", "Ďurová", "Durová", True),
        ("Việt", "Việt", "Vit", True),
        ("₹ 250.00", "250.00", "250.00", True),
        ("₺45.00", "₺45.00", "$45.00", True),
        ("$45.00", "$45.00", "$45.00", False),
        ("Țăranu", "Țăranu", "Țăranu", False),
        ("Müjdeci,", "Müjdeci,", "Müjdeci,", False),
    ],
)
@pytest.mark.parametrize("rotation", [0, 90])
def test_a_word_must_account_for_its_ink(line, part, read, is_doubtful, rotation):
    result = checked(drawn([line, "", ""]), [placed(line, part, read=read)], rotation=rotation)
    assert len(result.doubtful) == is_doubtful
    assert all(box[0] * SIZE[0] < 25 for box in result.doubtful)


@pytest.mark.parametrize(("label", "is_doubtful"), [("Due", True), ("共", False)])
def test_an_ideograph_before_a_number_is_a_sign_only_on_a_latin_page(label, is_doubtful):
    words = [Word(text, (0.2 * at, 0, 0.2 * at + 0.1, 0.2), 0) for at, text in enumerate([label, "天", "4,860.00"])]
    assert bool(checked(Image.new("RGB", SIZE, "white"), words).doubtful) == is_doubtful


def form(mark, side=22):
    image = drawn(["     Card", "     Cash", ""])
    draw = ImageDraw.Draw(image)
    for top in (24, 74, 124):  # The last box has no label.
        draw.rectangle((20, top, 20 + side, top + side), outline="black", width=2)
    for stroke in mark:
        draw.line([(20 + x * side, 74 + y * side) for x, y in stroke], "black", 2)
    return image


TICK = [[(0.2, 0.5), (0.45, 0.8), (0.85, 0.15)]]
LONG_TICK = [[(0.2, 0.4), (0.45, 0.8), (1.25, -0.35)]]
CROSS = [[(0, 0), (1, 1)], [(0, 1), (1, 0)]]


@pytest.mark.parametrize("mark", [TICK, LONG_TICK, CROSS])
@pytest.mark.parametrize(("side", "tilt"), [(16, 0), (22, 0), (28, 2), (22, -3)])
def test_ticks_are_read_in_place_of_their_look_alikes(mark, side, tilt):
    image = form(mark, side).rotate(tilt, Image.BICUBIC, center=(30, 60), fillcolor="white")
    words = [
        Word("口", fractions((18, 17, 22 + side, 54)), 0),
        placed("     Card", "Card"),
        placed("     Cash", "Cash", 1),
    ]
    assert [word.text for word in checked(image, words).words] == ["☐", "Card", "☑", "Cash"]


def test_letters_and_a_tables_cells_are_no_ticks():
    image = drawn(["O D 0 Total", "", ""])
    for left in range(20, 140, 24):
        ImageDraw.Draw(image).rectangle((left, 74, left + 24, 98), outline="black", width=2)
    words = [*(placed("O D 0 Total", part) for part in ("O", "D", "0", "Total")), placed("Sum", "Sum", 1, indent=140)]
    assert checked(image, words).words == words


def test_a_square_digit_stays_a_digit():
    words = [Word("8", fractions((18, 67, 46, 104)), 1), placed("     Cash", "Cash", 1)]
    assert checked(form([[(0, 0.5), (1, 0.5)]]), words).words == words


@pytest.mark.parametrize(
    ("line", "words", "areas"),
    [
        ("*" * 30, [], 0),
        ("############4702", ["****4702"], 0),
        ("XXXXXXXXXXXX 12.50", ["12.50"], 0),
        ("1000000000", [], 1),
        ("Договор поставки", [], 1),
    ],
)
def test_a_run_of_symbols_is_no_unread_text(line, words, areas):
    result = checked(drawn([line, "", ""]), [], [placed(line, line).box])
    assert ([word.text for word in result.words], len(result.illegible)) == (words, areas)


def test_distant_illegible_lines_get_a_box_each():
    result = checked(drawn(["Договор", "", "поставки"]), [], [(0, 0, 1, 1)])
    assert len(result.illegible) == 2 and all(box[3] - box[1] < 0.2 for box in result.illegible)


@pytest.mark.slow
def test_the_real_ocr_loses_no_letter_or_tick_in_silence():
    page = recognised(drawn(["Ștefan Țăranu", "Ďurová Trade"]))
    assert said(page) == "Ștefan Țăranu Ďurová Trade" or "!doubtful_letters" in said(page)
    assert said(recognised(form(TICK).crop((0, 0, 520, 115)))) == "☐ Card ☑ Cash"


@pytest.mark.slow
def test_ticks_are_added_to_a_scans_ocr_layer(tmp_path):
    def draw(canvas):
        paste(canvas, form(TICK), 0, 200)
        text = canvas.beginText(30.5, 262.5)
        text.setFont("Vera", 13, leading=25)
        text.setTextRenderMode(3)
        text.textLines("Card\nCash")
        canvas.drawText(text)

    page = drawn_pdf(tmp_path, draw)
    assert (said(page), page.text_source) == ("☐ Card ☑ Cash", "pdf")
