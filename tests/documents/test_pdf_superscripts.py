import pytest

from tests.documents.pdf_samples import drawn, said, written


def set_pieces(canvas, pieces, font="Helvetica", size=12, order=1):
    """Draw each (text, scale, rise) after the one before. The rise is in font sizes."""
    x = 40
    placed = []
    for text, scale, rise in pieces:
        placed.append((scale * size, x, 200 + rise * size, text))
        x += canvas.stringWidth(text, font, scale * size)
    for row, (piece_size, *piece) in enumerate(placed[::order]):
        canvas.setFont(font, piece_size)
        canvas.drawString(*piece)
        if order < 0:
            canvas.drawString(40, 100 - 30 * row, "Below")


@pytest.mark.parametrize(("font", "size"), [("Helvetica", 10), ("Times-Roman", 24), ("Courier", 8), ("Vera", 14)])
@pytest.mark.parametrize(("scale", "rise"), [(0.5, 0.36), (0.6, 0.5), (0.75, 0.2), (0.83, 0.33)])
@pytest.mark.parametrize(("order", "rotation"), [(1, 0), (-1, 90)])
def test_raised_cents_are_superscripts_in_their_word(tmp_path, font, size, scale, rise, order, rotation):
    pieces = [("Total £249", 1, 0), ("95", scale, rise)]
    page = drawn(tmp_path, lambda canvas: set_pieces(canvas, pieces, font, size, order), rotation=rotation)
    assert said(page).replace("Below", "").split() == ["Total", "£249⁹⁵"]


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        ([("£780", 1, 0), ("1", 0.6, 0.4), (" net", 1, 0)], "£780¹ net"),
        ([("780.00", 1, 0), ("1,2", 0.6, 0.4)], "780.00¹,²"),
        ([("780 ", 1, 0), ("3)", 0.6, 0.4)], "780³)"),
        ([("12,", 1, 0), ("50", 0.6, 0.3), ("€", 1, 0)], "12,⁵⁰€"),
        ([("40 m", 1, 0), ("2", 0.6, 0.4)], "40 m²"),
        ([("1", 0.6, 0.4), ("20% is tax", 1, 0)], "¹20% is tax"),
        ([("249", 1, 0), (".95", 0.6, 0.3)], "249.95"),
        ([("$", 0.6, 0.3), ("249", 1, 0)], "$249"),
        ([("1", 1, 0), ("st", 0.6, 0.4)], "1st"),
        ([("CO", 1, 0), ("2", 0.6, -0.2)], "CO2"),
        ([("Qty", 1, 0), ("12", 0.6, 0)], "Qty12"),
        ([("Qty ", 1, 0), ("12", 0.7, 0.25)], "Qty 12"),
        ([("249   ", 1, 0), ("12", 0.6, 0.3)], "249 12"),
    ],
)
def test_only_small_raised_digits_are_respelt(tmp_path, pieces, expected):
    assert said(drawn(tmp_path, lambda canvas: set_pieces(canvas, pieces))) == expected


def test_a_text_rise_makes_a_superscript(tmp_path):
    assert said(written(tmp_path, "BT/F 12 Tf 40 200 Td(780)Tj/F 7 Tf 5 Ts(1)Tj ET")) == "780¹"
