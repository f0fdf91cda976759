import pytest

from tests.documents.pdf_samples import drawn, only_page, said, written
from tests.documents.samples import write_pdf


def labels(canvas):
    canvas.drawString(66, 201, "Paid")
    canvas.drawString(186, 201, "Unpaid")


@pytest.mark.parametrize("style", ["check", "cross", "circle"])
@pytest.mark.parametrize("is_radio", [False, True])
def test_form_fields(tmp_path, style, is_radio):
    def draw(canvas):
        labels(canvas)
        for x, is_on in (44, False), (164, True):
            place = {"x": x, "y": 197, "size": 16, "buttonStyle": style}
            if is_radio:
                canvas.acroForm.radio(name="state", value=f"at{x}", selected=is_on, **place)
            else:
                canvas.acroForm.checkbox(name=f"at{x}", checked=is_on, **place)
        canvas.acroForm.checkbox(name="secret", x=44, y=100, checked=True, annotationFlags="hidden")

    assert said(only_page(write_pdf(tmp_path / "a.pdf", draw))) == "☐ Paid ☑ Unpaid"


def test_a_field_is_read_on_a_page_with_no_other_text(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", lambda canvas: canvas.acroForm.checkbox(name="a", x=44, y=99, checked=True))
    assert said(only_page(path)) == "☑"


def rectangle(canvas, x, side):
    canvas.rect(x, 200, side, side)


def rounded(canvas, x, side):
    canvas.roundRect(x, 200, side, side, side / 7)


def four_lines(canvas, x, side):
    canvas.grid([x, x + side], [200, 200 + side])


def cross(canvas, x, side):
    canvas.lines([(x, 200, x + side, 200 + side), (x, 200 + side, x + side, 200)])


def tick(canvas, x, side):
    canvas.lines([(x + 0.2 * side, 200 + side / 2, x + side / 2, 202), (x + side / 2, 202, x + 0.8 * side, 199 + side)])


def long_tick(canvas, x, side):
    canvas.lines([(x, 200 + side / 2, x + side / 2, 202), (x + side / 2, 202, x + 1.2 * side, 200 + 1.5 * side)])


def typed(canvas, x, side, font="Helvetica", mark="X"):
    canvas.saveState()
    canvas.setFont(font, side)
    canvas.drawCentredString(x + side / 2, 200 + 0.15 * side, mark)
    canvas.restoreState()


def dingbat(canvas, x, side):
    typed(canvas, x, side, "ZapfDingbats", "✔")


@pytest.mark.parametrize(("side", "rotation"), [(8, 0), (14, 90)])
@pytest.mark.parametrize(
    ("box", "mark"),
    [(rectangle, cross), (rectangle, long_tick), (rectangle, typed), (rounded, tick), (four_lines, dingbat)],
)
def test_drawn_boxes(tmp_path, box, mark, side, rotation):
    def draw(canvas):
        labels(canvas)
        box(canvas, 60 - side, side)
        box(canvas, 180 - side, side)
        mark(canvas, 60 - side, side)

    assert said(drawn(tmp_path, draw, rotation=rotation, size=(595, 842))) == "☑ Paid ☐ Unpaid"


def test_other_squares_are_no_ticks(tmp_path):
    def draw(canvas):
        labels(canvas)
        canvas.rect(48, 200, 10, 10, fill=1)
        canvas.rect(300, 50, 12, 12)
        for column in range(6):
            canvas.rect(215 + 14 * column, 240, 14, 14)
        canvas.drawString(180, 243, "Code")
        canvas.rect(40, 140, 14, 14)
        canvas.drawString(44, 143, "7     Days")
        canvas.setFillColor("orange")
        canvas.rect(168, 200, 10, 10, fill=1)

    assert said(drawn(tmp_path, draw)) == "Code Paid Unpaid 7 Days"


@pytest.mark.parametrize(
    ("font", "ticked", "empty"),
    [
        ("/Subtype/Type1/BaseFont/ZapfDingbats", "4", "o"),
        ("/Subtype/TrueType/BaseFont/Wingdings/FontDescriptor<</Flags 4>>", "\xfe", "\xa8"),
        ("/Subtype/TrueType/BaseFont/Wingdings-Regular/Encoding/WinAnsiEncoding", "x", "o"),
        ("/Subtype/TrueType/BaseFont/Wingdings2/FontDescriptor<</Flags 4>>", "R", "\xa3"),
    ],
)
def test_symbol_fonts(tmp_path, font, ticked, empty):
    content = f"BT/F 12 Tf 40 200 Td({ticked})Tj/H 12 Tf(Paid)Tj/F 12 Tf 90 0 Td({empty})Tj/H 12 Tf( Unpaid)Tj ET"
    assert said(written(tmp_path, content, font=font)) == "☑ Paid ☐ Unpaid"


def test_a_cross_typed_over_an_empty_box(tmp_path):
    content = "BT/F 12 Tf 40 200 Td(o)Tj/H 9 Tf 1.5 1 Td(X)Tj 20 0 Td(Paid)Tj ET"
    assert said(written(tmp_path, content, font="/Subtype/Type1/BaseFont/ZapfDingbats")) == "☑ Paid"
