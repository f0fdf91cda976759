"""What is particular to one format, or to one version of it."""

import json

import pytest

from wukong_reader.documents.load import load_document
from wukong_reader.documents.ocr.formats import read_ocr
from wukong_reader.errors import InputError
from wukong_reader.page import Page

FRAME = Page(1, 200, 400, "px", "none", ())
HEADER = "level\tpage_num\tblock_num\tpar_num\tline_num\tword_num\tleft\ttop\twidth\theight\tconf\ttext\n"


def boxes(page):
    return [(word.text, word.box) for word in page.words]


def lines(page):
    return [(word.text, word.line) for word in page.words]


def quad(x0, y0, x1, y1):
    return [[x0, y0], [x1, y0], [x1, y1], [x0, y1]]


def test_tsv_keeps_a_blank_page_and_tells_blocks_apart(read):
    rows = [
        "1 1 0 0 0 0 0 0 50 60 -1",
        "1 2 0 0 0 0 0 0 70 80 -1",
        "5 2 1 1 1 1 1 2 3 4 9 a",
        "5 2 2 1 1 1 1 9 3 4 9 b",
    ]
    blank, second = read(HEADER + "\n".join(rows).replace(" ", "\t") + "\n5\t2\t3\t1\t1\t1\t0\t0\t9\t9\t95\t \n")
    assert (blank.words, second.number, second.width, lines(second)) == ((), 2, 70, [("a", 0), ("b", 1)])


@pytest.mark.parametrize("row", ["5 1 1", "5 1 1 1 1 1 1 2 3 4 9 two cells", "x 1 1 1 1 1 1 2 3 4 9 a"])
def test_tsv_names_a_broken_row(read, row):
    with pytest.raises(InputError, match="line 2 is not a row"):
        read(HEADER + row.replace(" ", "\t"))


def hocr(body):
    return f"<html><meta charset=utf-8><body><div class=ocr_page title='bbox 0 0 200 400'><p>{body}</div>"


def test_hocr_lines_without_words_are_split(read):
    (page,) = read(hocr("<span class='ocr_line' title='bbox 10 20 60 30'>ab&nbsp;<b>c&eacute;</b></span><br>"))
    assert boxes(page) == [("ab", (10, 20, 30, 30)), ("cé", (40, 20, 60, 30))]


def test_hocr_headers_character_boxes_and_alternatives(read):
    characters = "<span class='ocrx_cinfo'>N</span>\n <span class='ocrx_cinfo'>o</span>"
    rejected = "<span class='ocrx_cinfo' id='lstm_choices_1'><span class='ocrx_cinfo' id='choice_1'>0</span></span>"
    word = f"<span class='ocrx_word' title='bbox 1 2 3 4'>{characters}{rejected}</span>"
    (page,) = read(hocr(f"<span class='ocr_header' title='textangle 90'>{word}{word}</span>"))
    assert (lines(page), page.rotation) == ([("No", 0), ("No", 0)], 90)


def test_hocr_words_without_lines_get_lines_and_order(read):
    given = {"last": "10 90 50 100", "two": "55 10 85 20", "one": "20 10 50 20"}
    (page,) = read(
        hocr("".join(f"<span class='ocrx_word' title='bbox {box}'>{text}</span>" for text, box in given.items()))
    )
    assert lines(page) == [("one", 0), ("two", 0), ("last", 1)]


def alto(unit, side, line):
    line = f'<TextLine HPOS="0" VPOS="0" WIDTH="50" HEIGHT="9">{line}</TextLine>'
    page = f'<Page WIDTH="{side}" HEIGHT="{side}">{line}</Page>'
    return f"<alto><Description><MeasurementUnit>{unit}</MeasurementUnit></Description>{page}</alto>"


@pytest.mark.parametrize(("unit", "inch"), [("mm10", 254), ("inch1200", 1200)])
def test_alto_lengths_become_points(read, unit, inch):
    word = f'<String CONTENT="in" HPOS="{inch}" VPOS="0" WIDTH="{inch}" HEIGHT="{inch / 2}"/><HYP CONTENT="-"/>'
    (page,) = read(alto(unit, 10 * inch, word))
    assert (page.width, page.unit, boxes(page)) == (pytest.approx(720), "pt", [("in-", (72, 0, 144, 36))])


@pytest.mark.parametrize(
    "line",
    [
        '<String CONTENT="ab"/><SP/><String CONTENT="cd"/>',
        '<String CONTENT="ab cd" HPOS="0" VPOS="0" WIDTH="50" HEIGHT="9"/>',
    ],
)
def test_alto_lines_without_word_boxes_are_split(read, line):
    assert boxes(read(alto("pixel", 99, line))[0]) == [("ab", (0, 0, 20, 9)), ("cd", (30, 0, 50, 9))]


def test_page_xml_follows_its_reading_order_and_main_readings(read):
    def text(value, index=0):
        return f'<TextEquiv index="{index}"><Unicode>{value}</Unicode></TextEquiv>'

    coords = '<Coords><Point x="0" y="0"/><Point x="10" y="0"/><Point x="10" y="20"/><Point x="0" y="20"/></Coords>'
    (page,) = read(f"""<pc:PcGts xmlns:pc="urn:any"><Page imageWidth="50" imageHeight="50">
        <ReadingOrder><OrderedGroup>
          <RegionRefIndexed index="10" regionRef="block"/>
          <OrderedGroupIndexed index="9"><RegionRefIndexed index="0" regionRef="table"/></OrderedGroupIndexed>
        </OrderedGroup></ReadingOrder>
        <TextRegion id="unlisted"><TextLine>{coords}{text("wrong", 2)}{text("last", 1)}</TextLine>
          {text("last")}</TextRegion>
        <TextRegion id="block">{coords}{text("upper&#10;lower")}</TextRegion>
        <TableRegion id="table"><TextRegion><TextLine>{coords}{text("cell")}</TextLine></TextRegion></TableRegion>
        </Page></pc:PcGts>""")
    whole = (0, 0, 10, 20)
    assert boxes(page) == [("cell", whole), ("upper", (0, 0, 10, 10)), ("lower", (0, 10, 10, 20)), ("last", whole)]


def textract_line(text, points=((0.1, 0.1), (0.2, 0.1), (0.2, 0.2), (0.1, 0.2)), **more):
    return {"BlockType": "LINE", "Text": text, "Geometry": {"Polygon": [{"X": x, "Y": y} for x, y in points]}} | more


def test_textract_job_in_parts(read):
    first = {"JobStatus": "SUCCEEDED", "NextToken": "t", "Blocks": [textract_line("one", Page=1)]}
    second = {"JobStatus": "SUCCEEDED", "Blocks": [{"BlockType": "PAGE", "Page": 2}, textract_line("three", Page=3)]}
    assert [lines(page) for page in read([first, second])] == [[("one", 0)], [], [("three", 0)]]
    with pytest.raises(InputError, match="only a part"):
        read(first)


def test_textract_expense_on_a_page_that_reads_downwards(read):
    line = textract_line("ab cd", [(0.5, 0.25), (0.5, 0.5), (0.4, 0.5), (0.4, 0.25)])
    (page,) = read({"ExpenseDocuments": [{"Blocks": [line]}]}, [FRAME])
    assert (page.rotation, boxes(page)) == (270, [("ab", (80, 100, 100, 140)), ("cd", (80, 160, 100, 200))])


def test_azure_sdk_spelling_angle_and_word_outside_any_line(read):
    polygon = [{"x": x, "y": y} for x, y in quad(1, 2, 3, 4)]
    words = [
        {"content": text, "polygon": polygon, "span": {"offset": at}} for text, at in (("a", 0), ("b", 2), ("c", 4))
    ]
    page = {"width": 9, "height": 9, "angle": -89.2, "words": words, "lines": [{"spans": [{"offset": 0, "length": 3}]}]}
    (result,) = read({"api_version": "2023-07-31", "model_id": "prebuilt-read", "pages": [page]})
    assert (result.rotation, lines(result), result.words[0].box) == (90, [("a", 0), ("b", 0), ("c", 1)], (1, 2, 3, 4))


def test_azure_image_analysis(read):
    word = {"text": "a", "boundingPolygon": [{"x": x, "y": y} for x, y in quad(1, 2, 3, 4)]}
    (page,) = read({"metadata": {"width": 8, "height": 9}, "readResult": {"blocks": [{"lines": [{"words": [word]}]}]}})
    assert (page.width, boxes(page)) == (8, [("a", (1, 2, 3, 4))])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"status": "running", "lastUpdatedDateTime": ""}, "status is 'running'"),
        ({"analyzeResult": {"readResults": [{"width": 1, "height": 1}]}}, "includeTextDetails"),
        ({"responses": [{"error": {"code": 3, "message": "Bad image data."}}]}, "Bad image data"),
        ({"JobStatus": "FAILED", "StatusMessage": "Unsupported"}, "FAILED Unsupported"),
        ({"rec_texts": ["a"], "rec_polys": []}, "1 texts and 0 boxes"),
    ],
)
def test_a_result_that_holds_no_reading_says_why(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_google_pdf_pages_with_omitted_zeros_and_numbered_breaks(read):
    box = {"normalized_vertices": [{}, {"x": 0.5}, {"x": 0.5, "y": 0.25}, {"y": 0.25}]}
    words = [
        {"bounding_box": box, "symbols": [{"text": text, "property": {"detected_break": {"type_": kind}}}]}
        for text, kind in (("a", 1), ("b", 3), ("c", 5))
    ]
    page = {"width": 600, "height": 800, "blocks": [{"paragraphs": [{"words": words}]}]}
    responses = [
        {"context": {"page_number": 2}, "full_text_annotation": {"pages": [page]}},
        {"context": {"page_number": 1}},
    ]
    blank, second = read({"responses": [{"responses": responses}]})
    assert (blank.words, second.unit, second.words[0].box) == ((), "pt", (0, 0, 300, 200))
    assert lines(second) == [("a", 0), ("b", 0), ("c", 1)]


def test_google_text_annotations_alone(read):
    def word(text, *box):
        return {"description": text, "boundingPoly": {"vertices": [{"x": x, "y": y} for x, y in quad(*box)]}}

    given = [
        word("all", 0, 0, 99, 99),
        word("one", 0, 0, 30, 10),
        word("two", 35, 0, 65, 10),
        word("end", 0, 50, 30, 60),
    ]
    assert lines(read({"textAnnotations": given}, [FRAME])[0]) == [("one", 0), ("two", 0), ("end", 1)]


def test_a_tilted_line_is_split_along_its_slope_and_counted(read, caplog):
    (page,) = read([[[[0, 0], [100, 50], [100, 60], [0, 10]], ["ab cd", 0.9]]], [FRAME])
    assert boxes(page) == [("ab", (0, 0, 40, 30)), ("cd", (60, 30, 100, 60))]
    assert "1 tilted" in caplog.text


def test_paddle_2_pages_and_server_reply(read):
    assert [lines(page) for page in read([None, [[quad(1, 2, 3, 4), ["a", 1]]]])] == [[], [("a", 0)]]
    reply = {"msg": "", "results": [[{"text": "a", "text_region": quad(1, 2, 3, 4)}]]}
    assert boxes(read(reply)[0]) == [("a", (1, 2, 3, 4))]


def test_paddle_3_boxes_are_turned_back_to_the_page_as_shown(read):
    result = {"doc_preprocessor_res": {"angle": 90}, "rec_texts": ["a"], "rec_boxes": [[10, 20, 60, 30]]}
    (page,) = read({"res": result}, [FRAME])
    # An anticlockwise turn brought the page's top right corner to the top left.
    assert (page.rotation, boxes(page)) == (270, [("a", (170, 10, 180, 60))])
    assert page.upright().words[0].box == (10, 20, 60, 30)


def test_paddle_pixels_fit_a_pdf_only_when_paddle_rendered_it(read):
    result, pdf = {"rec_texts": ["a"], "rec_polys": [quad(10, 20, 60, 30)]}, [Page(1, 612, 792, "pt", "none", ())]
    assert boxes(read(result | {"input_path": "a.pdf"}, pdf)[0]) == [("a", (5, 10, 30, 15))]
    with pytest.raises(InputError, match="states no page size"):
        read(result | {"input_path": "a.png"}, pdf)


def test_pixels_of_a_larger_image_are_refused(read):
    with pytest.raises(InputError, match="2 of 2 boxes lie outside"):
        read({"rec_texts": ["a", "b"], "rec_polys": [quad(300, 0, 400, 9), quad(0, 500, 9, 600)]}, [FRAME])


def test_label_txt_gives_the_entry_of_the_image(read):
    names = {"x/1.png": "first", "x\\2.png": "second", "y/1.png": "third", "x/4.png": "###"}
    listing = "x/0.png\t[]\n" + "".join(
        f"{name}\t{json.dumps([{'transcription': text, 'points': quad(1, 2, 3, 4)}])}\n" for name, text in names.items()
    )
    assert lines(read(listing, [FRAME], "2.png")[0]) == [("second", 0)]
    assert lines(read(listing, [FRAME], "/scans/y/1.png")[0]) == [("third", 0)]
    assert lines(read(listing, [FRAME], "4.png")[0]) == []
    for name, cause in (("1.png", "several entries"), ("3.png", "no entry for 3.png"), (None, "lists 5 images")):
        with pytest.raises(InputError, match=cause):
            read(listing, [FRAME], name)


def test_the_four_outputs_of_one_tesseract_run_agree(real_data):
    folder = real_data / "ocr/tesseract"
    tsv, hocr, alto, page = (read_ocr(folder / f"form.{kind}")[0] for kind in ("tsv", "hocr", "alto.xml", "page.xml"))
    assert tsv.words == hocr.words == alto.words
    assert lines(page) == lines(tsv)
    assert boxes(tsv)[1] == ("AIT.", (104, 88, 127, 98))


@pytest.mark.parametrize(("name", "text"), [("azure/invoice-v2", "Statement"), ("textract/invoice", "INV-3337")])
def test_real_ocr_lands_on_the_text_layer(real_data, tmp_path, name, text):
    pdf = real_data / f"ocr/{name}.pdf"
    (tmp_path / "alone.pdf").write_bytes(pdf.read_bytes())
    pages = (load_document(path, "never").pages[0] for path in (pdf, tmp_path / "alone.pdf"))
    supplied, printed = (next(word.box for word in page.words if word.text == text) for page in pages)
    assert supplied[::2] == pytest.approx(printed[::2], abs=3)
    assert printed[1] < (supplied[1] + supplied[3]) / 2 < printed[3]
