import pytest

from tests.documents.pdf_samples import drawn, only_page, said, written
from tests.documents.samples import write_pdf

FONTS = [("Helvetica", 12), ("Times-Roman", 8), ("Courier", 10), ("Vera", 16)]
ADDRESS = ["Deliver to:", "Ada Byron Lovelace", "12 Mill Hill Lane", "Little Marlow", "Bill 1100.00", "Thank you"]


def address(canvas, x=40, y=250):
    for row, line in enumerate(ADDRESS):
        canvas.drawString(x, y - 18 * row, line)


def letter_by_letter(canvas, x, y, text, spacing=0):
    for character in text:
        if character != " ":
            canvas.drawString(x, y, character)
        x += canvas.stringWidth(character) + spacing


@pytest.mark.parametrize(("font", "size"), FONTS)
@pytest.mark.parametrize("offsets", [[(0, 0)], [(0.4, 0)], [(1, -1)], [(0.3, 0), (0, 0.3), (0.3, 0.3)]])
def test_text_that_is_drawn_again_is_read_once(tmp_path, font, size, offsets):
    def draw(canvas):
        canvas.setFont(font, size)
        for across, up in [(0, 0), *offsets]:
            address(canvas, 40 + across, 250 + up)

    assert said(drawn(tmp_path, draw)) == " ".join(ADDRESS)


@pytest.mark.parametrize(("font", "size"), FONTS)
@pytest.mark.parametrize(
    ("spacing", "is_declared"), [(-0.06, True), (0.2, True), (0.9, True), (0.25, False), (0.5, False)]
)
def test_spaced_letters_make_words(tmp_path, font, size, spacing, is_declared):
    def draw(canvas):
        canvas.setFont(font, size)
        for y, line in (250, "INVOICE NO 58213"), (200, "Bill of 742.60"):
            if is_declared:
                canvas.drawString(10, y, line, charSpace=spacing * size)
            else:
                letter_by_letter(canvas, 10, y, line, spacing * size)

    assert said(drawn(tmp_path, draw, size=(500, 300))) == "INVOICE NO 58213 Bill of 742.60"


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("[(1)-900(2)-900(1)-900(4)]TJ", "1 2 1 4"),
        ("(1 2 1 4)Tj", "1 2 1 4"),
        ("20 Tc(1214)Tj", "1 2 1 4"),
        ("[(Rows)-330(a)-330(b)-330(c)-330(and)]TJ", "Rows a b c and"),
        ("[(x)-280(+)-280(y)-280(=)-280(z)]TJ", "x + y = z"),
        ("[(T)-400(O)-400(T)-330(A)-400(L)-1100(D)-400(U)-400(E)]TJ", "TOTAL DUE"),
        ("(of)Tj 10 0 Td( )Tj 0.6 0 Td(account)Tj", "of account"),
        ("-2.5 Tw(Balance of account)Tj", "Balance of account"),
        ("(Inv)Tj 16 0 Td(oice)Tj", "Invoice"),
    ],
)
def test_gaps_are_read_as_printed(tmp_path, shown, expected):
    assert said(written(tmp_path, f"BT/F 12 Tf 40 200 Td {shown} ET")) == expected


@pytest.mark.parametrize(("font", "size"), FONTS)
@pytest.mark.parametrize(("padding", "thickness", "rotation"), [(0, 0.5, 0), (0.4, 0.1, 90), (0.8, 1, 0)])
def test_a_rule_parts_cells_but_not_a_word_that_runs_over_it(tmp_path, font, size, padding, thickness, rotation):
    def draw(canvas):
        canvas.setFont(font, size)
        canvas.setLineWidth(thickness)
        canvas.grid([50, 150, 250], [175, 195, 215])
        canvas.drawRightString(150 - padding, 200, "310.00")
        canvas.drawString(150 + padding, 200, "7")
        canvas.drawString(150 - canvas.stringWidth("Over"), 180, "Overflow")

    assert said(drawn(tmp_path, draw, rotation=rotation, size=(595, 842))) == "310.00 7 Overflow"


@pytest.mark.parametrize(("font", "size"), [FONTS[0], FONTS[1], FONTS[3]])
@pytest.mark.parametrize("is_drawn_last", [False, True])
def test_loose_accents_join_their_letters(tmp_path, font, size, is_drawn_last):
    def draw(canvas):
        canvas.setFont(font, size)
        x, pieces = 40, []
        for letter, accent in zip("Emile a Muller ca sao l`a", "´     `  ¨     ¸   ˜     ", strict=True):
            width = canvas.stringWidth(letter)
            lift = 0.22 * size * letter.isupper()
            pieces += [
                (True, x + (width - canvas.stringWidth(accent)) / 2, 200 + lift, accent),
                (False, x, 200, letter),
            ]
            x += width
        for _, *piece in sorted(pieces, key=lambda piece: piece[0] and is_drawn_last):
            if piece[2] != " ":
                canvas.drawString(*piece)

    assert said(drawn(tmp_path, draw)) == "Émile à Müller ça são l`a"


@pytest.mark.parametrize("is_on_top", [False, True])
@pytest.mark.parametrize(
    ("angle", "size", "colour", "alpha"),
    [(45, 30, "#dddddd", 1), (-20, 12, "red", 0.4), (12, 20, "grey", 1), (0, 28, "#cccccc", 1), (0, 24, "red", 0.8)]
    + [(0, 60, "black", 0.1), (90, 26, "#dddddd", 1), (0, 14, "#dddddd", 1)],
)
def test_a_watermark_follows_the_lines_that_it_crosses(tmp_path, angle, size, colour, alpha, is_on_top):
    def watermark(canvas):
        canvas.saveState()
        canvas.translate(60, 160 if angle > 0 else 208)
        canvas.rotate(angle)
        canvas.setFont("Helvetica-Bold", size)
        canvas.setFillColor(colour, alpha)
        canvas.drawString(0, 0, "NOT VALID")
        canvas.restoreState()

    def draw(canvas):
        for part in (address, watermark) if is_on_top else (watermark, address):
            part(canvas)

    page = drawn(tmp_path, draw, size=(400, 400))
    assert said(page) == " ".join([*ADDRESS, "NOT VALID"])
    assert page.words[-1].line == page.words[-2].line > page.words[-3].line


def test_a_large_pale_heading_keeps_its_place(tmp_path):
    def draw(canvas):
        address(canvas, y=230)
        canvas.setFont("Helvetica", 30)
        canvas.setFillColor("#bbbbbb")
        canvas.drawString(40, 250, "INVOICE")

    assert said(drawn(tmp_path, draw)) == " ".join(["INVOICE", *ADDRESS])


def test_a_tilted_page_is_no_watermark(tmp_path):
    def draw(canvas):
        canvas.rotate(4)
        address(canvas, y=230)

    assert said(drawn(tmp_path, draw)) == " ".join(ADDRESS)


def test_boxes_do_not_depend_on_the_file_before(tmp_path):
    def read(width):
        font = f"/Subtype/TrueType/BaseFont/Gone/FirstChar 110/Widths[{width}]/FontDescriptor<</Flags 32>>"
        return written(tmp_path, "BT/F 12 Tf 40 200 Td(nnn)Tj ET", font=font).words

    boxes = [(read(before), read(400))[1] for before in (300, 900)]
    assert boxes[0] == boxes[1]


def test_thousands_of_characters_in_one_place_are_read_once(tmp_path):
    def draw(canvas):
        for _ in range(300):
            address(canvas)

    assert said(only_page(write_pdf(tmp_path / "a.pdf", draw))) == " ".join(ADDRESS)
