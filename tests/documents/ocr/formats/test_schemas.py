"""What the vendors' schemas allow beyond plain words and lines."""

from dataclasses import replace

import pytest

from tests.documents.ocr.formats.test_dialects import FRAME, boxes, hocr, lines, quad, textract_line
from wukong_reader.errors import InputError
from wukong_reader.page.geometry import turn

# A page of 400 x 400, whose check boxes are listed last and in no order.
FORM = [
    [("Paid", (30, 10, 70, 20)), ("Unpaid", (100, 10, 160, 20))],
    [("X", (11, 51, 19, 59))],
    [("End", (9, 90, 40, 99))],
]
MARKS = [(False, (85, 10, 95, 20)), (True, (10, 50, 20, 60)), (False, (300, 10, 310, 20)), (True, (15, 10, 25, 20))]


def turned(box, rotation):
    """The corners in the text's own order, on a page that needs this turn."""
    return [turn((x, y, x, y), -rotation, 400, 400)[:2] for x, y in quad(*box)]


def textract_form(rotation):
    def geometry(box):
        return {"Polygon": [{"X": x / 400, "Y": y / 400} for x, y in turned(box, rotation)]}

    blocks = []
    for line in FORM:
        blocks.append({"BlockType": "LINE", "Relationships": [{"Type": "CHILD", "Ids": [text for text, _ in line]}]})
        blocks += [{"BlockType": "WORD", "Id": text, "Text": text, "Geometry": geometry(box)} for text, box in line]
    for ticked, box in MARKS:
        status = "SELECTED" if ticked else "NOT_SELECTED"
        blocks.append({"BlockType": "SELECTION_ELEMENT", "SelectionStatus": status, "Geometry": geometry(box)})
    return {"Blocks": blocks}


def azure_form(rotation):
    key = "boundingBox"
    listed = [{"words": [{"text": text, key: turned(box, rotation)} for text, box in line]} for line in FORM]
    marks = [{"state": "selected" if ticked else "unselected", key: turned(box, rotation)} for ticked, box in MARKS]
    page = {"width": 400, "height": 400, "angle": -rotation, "lines": listed, "selectionMarks": marks}
    return {"analyzeResult": {"readResults": [page]}}


@pytest.mark.parametrize("form", [textract_form, azure_form])
@pytest.mark.parametrize("rotation", [0, 90])
def test_selection_marks_are_words_at_their_places(read, form, rotation):
    (page,) = read(form(rotation), [replace(FRAME, width=400)])
    assert lines(page) == [("☑", 0), ("Paid", 0), ("☐", 0), ("Unpaid", 0), ("☐", 1), ("☑", 2), ("End", 3)]
    assert page.upright().words[0].box == (15, 10, 25, 20)


def messages(page):
    return [(warning.code, warning.message.rpartition(": ")[2]) for warning in page.warnings]


def test_textract_warns_of_the_pages_that_a_job_could_not_read(read):
    job = {"JobStatus": "PARTIAL_SUCCESS", "Warnings": [{"ErrorCode": "PAGE_TOO_FULL", "Pages": [2]}]}
    pages = read([job | {"Blocks": [textract_line("a", Page=1)]}, job | {"Blocks": [textract_line("c", Page=3)]}])
    assert [messages(page) for page in pages] == [[], [("ocr_incomplete", "PAGE_TOO_FULL")], []]
    assert lines(pages[2]) == [("c", 0)]


@pytest.mark.parametrize("key", ["warnings", "errors"])
def test_azure_passes_on_its_warnings(read, key):
    result = {"pages": [{"width": 9, "height": 9}], key: [{"code": "Cut", "message": "Only a part was read."}]}
    assert messages(read({"analyzeResult": result})[0]) == [("ocr_incomplete", "Only a part was read.")]


def test_azure_pages_without_geometry_are_refused(read):
    with pytest.raises(InputError, match="no size or boxes.*analyse a PDF"):
        read({"analyzeResult": {"pages": [{"pageNumber": 1, "words": [{"content": "a", "span": {"offset": 0}}]}]}})


def test_google_hyphens_breaks_before_a_word_and_a_failed_page(read):
    def word(text, **found):
        symbols = [{"text": text, "property": {"detectedBreak": found}}]
        return {"boundingBox": {"vertices": [{"x": x, "y": y} for x, y in quad(1, 2, 3, 4)]}, "symbols": symbols}

    words = [word("a", type="HYPHEN"), word("b"), {}, word("c", type="LINE_BREAK", isPrefix=True), word("d")]
    page = {"width": 9, "height": 9, "blocks": [{"paragraphs": [{"words": words}]}]}
    done = {"context": {"pageNumber": 1}, "fullTextAnnotation": {"pages": [page]}}
    first, second = read({"responses": [done, {"context": {"pageNumber": 2}, "error": {"message": "Timed out."}}]})
    assert lines(first) == [("a-", 0), ("b", 1), ("c", 2), ("d", 2)]
    assert (messages(first), messages(second)) == ([], [("ocr_incomplete", "Timed out.")])


def test_hocr_polygons_page_numbers_and_inline_markup(read):
    choice = "<span class='alternatives'>\n <ins class='alt'>e</ins>\n <del class='alt'>c</del>\n</span>"
    word = f"<span class='ocrx_word' title='poly 1 2 9 2 5 8'><img class='ocr_dropcap' alt='R'>{choice}&shy;</span>"
    (page,) = read(
        hocr(f"<span class='ocr_line'>{word}</span><span class='ocr_pageno' title='bbox 1 20 3 24'>7</span>")
    )
    assert boxes(page) == [("Re-", (1, 2, 9, 8)), ("7", (1, 20, 3, 24))]


def test_hocr_paragraphs_without_lines(read):
    (page,) = read(hocr("<div class='ocr_par' title='bbox 0 0 10 20'>up\ndown</div>"))
    assert boxes(page) == [("up", (0, 0, 10, 10)), ("down", (0, 10, 10, 20))]


def alto(order="", page='WIDTH="99" HEIGHT="99"', following=None):
    blocks = "".join(
        f'<TextBlock ID="{name}" {f"IDNEXT={following[name]!r}" if name in (following or ()) else ""}>'
        f'<TextLine ID="line-{name}"><String ID="word-{name}" CONTENT="{name}" HPOS="1" VPOS="1" WIDTH="8" HEIGHT="8"/>'
        "</TextLine></TextBlock>"
        for name in "abc"
    )
    return f"<alto>{order}<Layout><Page {page}><PrintSpace>{blocks}</PrintSpace></Page></Layout></alto>"


def ordered(*references):
    members = "".join(f'<ElementRef REF="{reference}"/>' for reference in references)
    return f"<ReadingOrder><OrderedGroup>{members}</OrderedGroup></ReadingOrder>"


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (alto(ordered("c b")), "cba"),
        (alto(ordered("line-b", "word-c", "a"), following={"c": "b"}), "bca"),
        (alto(following={"c": "a", "a": "b"}), "cab"),
        (alto(following={"a": "b", "b": "a"}), "cab"),
    ],
    ids=["blocks", "lines and words", "chain", "loop"],
)
def test_alto_reading_order(read, content, expected):
    assert "".join(word.text for word in read(content)[0].words) == expected


def test_alto_page_with_a_rotation_and_half_a_size(read):
    (page,) = read(alto(page='WIDTH="200" ROTATION="90"'), [FRAME])
    assert (page.rotation, page.words[0].box) == (90, (1, 1, 9, 9))


def test_page_xml_text_on_glyphs_or_only_some_words_in_a_turned_region(read):
    def part(tag, text="", inner=""):
        reading = f"<TextEquiv><Unicode>{text}</Unicode></TextEquiv>" if text else ""
        return f'<{tag}><Coords points="0,0 9,0 9,40 0,40"/>{inner}{reading}</{tag}>'

    spelled = part("TextLine", inner=part("Word", inner=part("Glyph", "N") + part("Glyph", "o")))
    partial = part("TextLine", "Total 9", part("Word", "Total") + part("Word"))
    region = f'<TextRegion orientation="2" readingOrientation="90">{spelled}{partial}</TextRegion>'
    (page,) = read(f'<PcGts><Page imageWidth="50" imageHeight="50">{region}</Page></PcGts>')
    assert (page.rotation, lines(page)) == (90, [("No", 0), ("Total", 1), ("9", 1)])


def test_paddle_pages_go_by_their_index(read):
    results = [{"page_index": at, "rec_texts": [str(at)], "rec_boxes": [[1, 2, 3, 4]]} for at in (0, 10, 2)]
    assert [page.words[0].text for page in read(results)] == ["0", "2", "10"]
