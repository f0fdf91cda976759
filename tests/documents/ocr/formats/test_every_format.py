"""What holds for every format: the same small page is written in each and must read the same."""

import json
import math
from xml.sax.saxutils import escape, quoteattr

import pytest

from wukong_reader.documents.ocr.formats import FORMATS, is_ocr_file, read_ocr
from wukong_reader.errors import InputError
from wukong_reader.page import Page

WIDTH, HEIGHT = 200, 400
COLUMNS = "level page_num block_num par_num line_num word_num left top width height conf text"
# The lower line comes first, to show that the order is kept. Each character is 10 wide, so a split line is exact.
LINES = [[("Total:", [20, 300, 80, 320]), ("9.00", [90, 300, 130, 320])], [("№é", [40, 40, 60, 60])]]


def text_of(line):
    return " ".join(text for text, _ in line)


def box_of(line):
    return [*line[0][1][:2], *line[-1][1][2:]]


def quad(box, x_scale=1, y_scale=1):
    x0, y0, x1, y1 = box
    return [[x * x_scale, y * y_scale] for x, y in ((x0, y0), (x1, y0), (x1, y1), (x0, y1))]


def tsv(lines, width):
    rows = [COLUMNS.split()]
    rows.append([1, 1, 0, 0, 0, 0, 0, 0, width, HEIGHT, -1, ""])
    for number, line in enumerate(lines, 1):
        rows += [[5, 1, 1, 1, number, 1, x0, y0, x1 - x0, y1 - y0, 90, text] for text, (x0, y0, x1, y1) in line]
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def hocr(lines, width):
    def word(text, box):
        return f"<span class='ocrx_word' title='bbox {' '.join(map(str, box))}; x_wconf 9'>{escape(text)}</span>\n"

    body = "".join(f"<span class='ocr_line'>{''.join(word(*item) for item in line)}</span>\n" for line in lines)
    doctype = '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN" "xhtml1-transitional.dtd">'
    title = f'image "a; bbox 1.png"; bbox 0 0 {width} {HEIGHT}'
    return f"{doctype}\n<html><body><div class='ocr_page' title='{title}'>\n{body}</div></body></html>"


def alto(lines, width):
    def word(text, box):
        x0, y0, x1, y1 = box
        return f'<String CONTENT={quoteattr(text)} HPOS="{x0}" VPOS="{y0}" WIDTH="{x1 - x0}" HEIGHT="{y1 - y0}"/>\n'

    body = "".join(f"<TextLine>{''.join(word(*item) for item in line)}</TextLine>" for line in lines)
    page = f'<Page WIDTH="{width}" HEIGHT="{HEIGHT}"><TextBlock>{body}</TextBlock></Page>'
    return f'<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Layout>{page}</Layout></alto>'


def page_xml(lines, width):
    def word(text, box):
        points = " ".join(f"{x},{y}" for x, y in quad(box))
        return f'<Word><Coords points="{points}"/><TextEquiv><Unicode>{escape(text)}</Unicode></TextEquiv></Word>\n'

    body = "".join(f"<TextLine>{''.join(word(*item) for item in line)}</TextLine>" for line in lines)
    return f'<PcGts><Page imageWidth="{width}" imageHeight="{HEIGHT}"><TextRegion>{body}</TextRegion></Page></PcGts>'


def textract(lines, width):
    blocks = [{"BlockType": "PAGE", "Id": "page"}]
    for number, line in enumerate(lines):
        ids = [f"{number}-{index}" for index in range(len(line))]
        blocks.append({"BlockType": "LINE", "Id": number, "Relationships": [{"Type": "CHILD", "Ids": ids}]})
        for id, (text, (x0, y0, x1, y1)) in zip(ids, line, strict=True):
            box = {"Left": x0 / WIDTH, "Top": y0 / HEIGHT, "Width": (x1 - x0) / WIDTH, "Height": (y1 - y0) / HEIGHT}
            blocks.append({"BlockType": "WORD", "Id": id, "Text": text, "Geometry": {"BoundingBox": box}})
    return json.dumps({"Blocks": blocks}, indent=1)


def azure_2(lines, width):
    listed = [{"words": [{"text": text, "boundingBox": sum(quad(box), [])} for text, box in line]} for line in lines]
    page = {"page": 1, "angle": 0.4, "width": width, "height": HEIGHT, "unit": "pixel", "lines": listed}
    return json.dumps({"status": "succeeded", "analyzeResult": {"readResults": [page]}}, indent=1)


def azure_4(lines, width):
    page = {"width": width / 100, "height": HEIGHT / 100, "unit": "inch", "words": [], "lines": []}
    for number, line in enumerate(lines):
        page["lines"].append({"spans": [{"offset": 100 * number, "length": len(line)}]})
        for offset, (text, box) in enumerate(line, 100 * number):
            page["words"].append(
                {"content": text, "polygon": sum(quad(box, 0.01, 0.01), []), "span": {"offset": offset}}
            )
    return json.dumps({"apiVersion": "2024-11-30", "modelId": "prebuilt-read", "pages": [page]}, indent=1)


def google(lines, width):
    words = []
    for line in lines:
        for text, box in line:
            vertices = [{"x": x, "y": y} for x, y in quad(box)]
            words.append({"boundingBox": {"vertices": vertices}, "symbols": [{"text": symbol} for symbol in text]})
        words[-1]["symbols"][-1]["property"] = {"detectedBreak": {"type": "EOL_SURE_SPACE"}}
    page = {"width": width, "height": HEIGHT, "blocks": [{"paragraphs": [{"words": words}]}]}
    return json.dumps({"responses": [{"fullTextAnnotation": {"pages": [page]}}]}, indent=1)


def paddle_2(lines, width):
    return json.dumps([[[quad(box_of(line)), [text_of(line), 0.9]] for line in lines]], indent=1)


def paddle_3(lines, width):
    return json.dumps({"rec_texts": list(map(text_of, lines)), "rec_polys": [quad(box_of(line)) for line in lines]})


def label_txt(lines, width):
    items = [{"transcription": text_of(line), "points": quad(box_of(line))} for line in lines]
    return f"scans/a.png\t{json.dumps(items, ensure_ascii=False)}\n"


def wukong(lines, width):
    words = [{"text": text, "box": box, "line": number} for number, line in enumerate(lines) for text, box in line]
    page = {"width": width, "height": HEIGHT, "unit": "px", "text_source": "pdf", "rotation": 0, "words": words}
    return json.dumps({"schema": 1, "file": "a.png", "pages": [page]}, indent=1)


WRITERS = {
    wukong: ("wukong", ".json"),
    tsv: ("tesseract-tsv", ".tsv"),
    hocr: ("hocr", ".hocr"),
    alto: ("alto", ".xml"),
    page_xml: ("page-xml", ".xml"),
    textract: ("textract", ".json"),
    azure_2: ("azure", ".json"),
    azure_4: ("azure", ".json"),
    google: ("google-vision", ".json"),
    paddle_2: ("paddleocr", ".json"),
    paddle_3: ("paddleocr", ".json"),
    label_txt: ("ppocrlabel", ".txt"),
}
SIZED = [tsv, hocr, alto, page_xml, azure_2, azure_4, google, wukong]
every_writer = pytest.mark.parametrize("writer", WRITERS)


def frame(width=WIDTH, height=HEIGHT, unit="px", number=1):
    return Page(number, width, height, unit, "none", (), load_image=print)


@pytest.fixture
def write(tmp_path):
    def write(writer, lines=LINES, width=WIDTH):
        path = tmp_path / f"a{WRITERS[writer][1]}"
        path.write_text(writer(lines, width), encoding="utf-8")
        return path

    return write


def words_of(page):
    return [(word.text, list(word.box), word.line) for word in page.words]


EXPECTED = [("Total:", [20, 300, 80, 320], 0), ("9.00", [90, 300, 130, 320], 0), ("№é", [40, 40, 60, 60], 1)]


def test_every_format_has_a_writer():
    assert {name for name, _ in WRITERS.values()} == set(FORMATS)


@every_writer
def test_words_lines_and_order_are_kept(write, writer, caplog):
    path = write(writer)
    (page,) = read_ocr(path, [frame()], "a.png")
    assert is_ocr_file(path)
    assert words_of(page) == EXPECTED
    assert (page.text_source, page.rotation, page.load_image) == (WRITERS[writer][0], 0, print)
    assert not caplog.records


@pytest.mark.parametrize("writer", [*SIZED, textract])
def test_boxes_take_the_size_and_unit_of_the_document(write, writer):
    (page,) = read_ocr(write(writer), [frame(100, 200, "pt")])
    assert (page.width, page.height, page.unit, page.words[0].box) == (100, 200, "pt", (10, 150, 40, 160))


@pytest.mark.parametrize(
    ("writer", "size", "box"),
    [
        (tsv, (200, 400, "px"), (20, 300, 80, 320)),
        (azure_4, (144, 288, "pt"), (14.4, 216, 57.6, 230.4)),
        (textract, (1000, 1000, "px"), (100, 750, 400, 800)),
        (paddle_2, (130, 320, "px"), (20, 300, 80, 320)),
    ],
)
def test_a_file_alone_gives_its_own_size(write, writer, size, box):
    (page,) = read_ocr(write(writer))
    assert ((page.width, page.height, page.unit), page.words[0].box, page.load_image) == (size, box, None)


@every_writer
def test_a_file_saved_on_windows_reads_the_same(tmp_path, writer):
    path = tmp_path / f"扫描 1{WRITERS[writer][1].upper()}"
    path.write_text(writer(LINES, WIDTH), encoding="utf-8-sig", newline="\r\n")
    assert is_ocr_file(path)
    assert words_of(read_ocr(path, [frame()])[0]) == EXPECTED


@pytest.mark.parametrize("writer", [textract, azure_2, google, alto, wukong])
def test_utf16_as_powershell_redirects_it(write, writer):
    path = write(writer)
    path.write_text(path.read_text(encoding="utf-8"), encoding="utf-16")
    assert words_of(read_ocr(path, [frame()])[0]) == EXPECTED


@every_writer
def test_odd_words_are_plain_text(write, writer):
    texts = ['"quoted', "NA", "</s>", "<pad>", "\u200b", "null", "007", "a&b", "'"]
    lines = [[(text, [10, 20 * row, 50, 20 * row + 10])] for row, text in enumerate(texts)]
    assert [word.text for word in read_ocr(write(writer, lines), [frame()])[0].words] == texts


@every_writer
def test_nan_names_the_file_and_the_word(write, writer):
    with pytest.raises(InputError, match=r"a\.\w+: page 1: the word 'Total' has a coordinate that is not a number"):
        read_ocr(write(writer, [[("Total", [20, 30, math.nan, 40])]]), [frame()])


@pytest.mark.parametrize("writer", SIZED)
def test_width_zero_names_the_file_and_the_word(write, writer):
    with pytest.raises(InputError, match=r"a\.\w+: page 1 measures 0 x .*'Total:'"):
        read_ocr(write(writer, width=0))


@pytest.mark.parametrize("writer", [*SIZED, textract])
def test_faulty_boxes_are_mended_and_counted(write, writer, caplog):
    lines = [[("back", [57, 307, 73, 283])], [("off", [-3, 10, 50, 30])], [("fine", [0, 0, 200, 400])]]
    (page,) = read_ocr(write(writer, lines), [frame()])
    assert [word.box for word in page.words] == [(57, 283, 73, 307), (0, 10, 50, 30), (0, 0, 200, 400)]
    assert "2 of 3 boxes" in caplog.text


@every_writer
def test_a_different_page_count_is_refused(write, writer):
    with pytest.raises(InputError, match=r"holds 1 page\(s\) of OCR, but the document has 2"):
        read_ocr(write(writer), [frame(), frame(number=2)])


@pytest.mark.parametrize("writer", SIZED)
@pytest.mark.parametrize(("shown", "cause"), [(frame(400, 200), "sideways"), (frame(300, 400), "another image")])
def test_a_different_shape_is_refused(write, writer, shown, cause):
    with pytest.raises(InputError, match=cause):
        read_ocr(write(writer), [shown])


def test_ocr_that_ignored_the_orientation_tag_is_turned(write, caplog):
    upwards = [[(text, [20, 350 - 50 * at, 30, 390 - 50 * at]) for at, text in enumerate(("one", "two", "six", "ten"))]]
    (page,) = read_ocr(write(tsv, upwards), [frame(800, 400)])
    assert (page.rotation, words_of(page)[1]) == (0, ("two", [120, 40, 200, 60], 0))
    assert "read sideways" in caplog.text


@pytest.mark.parametrize("writer", [*SIZED, textract, paddle_2, paddle_3])
def test_a_blank_page_says_why_it_is_empty(write, writer):
    (page,) = read_ocr(write(writer, []), [frame()])
    assert page.words == ()
    assert "no words" in page.empty_reason


@every_writer
def test_a_file_cut_anywhere_is_refused_in_one_line(write, writer):
    path = write(writer)
    whole = path.read_bytes().removesuffix(b"</body></html>").rstrip()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        is_ocr_file(path)
        try:
            read_ocr(path, [frame()])
        except InputError as error:
            assert str(error).startswith(f"{path}: ") and "\n" not in str(error)
        else:
            assert writer is tsv  # its rows stand alone, so a cut between two cannot be seen


@pytest.mark.parametrize("writer", [alto, page_xml, hocr])
@pytest.mark.parametrize("definition", ['"text"', 'SYSTEM "other.txt"'])
def test_entities_are_never_resolved(write, writer, definition):
    path = write(writer)
    path.write_text(f"<!DOCTYPE a [<!ENTITY e {definition}>]>" + writer(LINES, WIDTH).replace("9.00", "&e;"), "utf-8")
    with pytest.raises(InputError, match="entities"):
        read_ocr(path)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("funsd.json", '{"form": [{"text": "\\"BlockType\\": \\"WORD\\"", "box": [1, 2, 3, 4], "words": []}]}'),
        ("ours.json", '{"schema": 1, "pages": [{"words": []}]}'),
        ("survey.json", '{"responses": [{"answer": 1}], "status": "succeeded"}'),
        ("numbers.json", "[[1, 2], [3, 4], [5, 6], [7, 8]]"),
        ("list.json", "[]"),
        ("voc.xml", "<annotation><object/></annotation>"),
        ("page.html", "<html><p class='x'>ocr_page</p></html>"),
        ("sroie.txt", "1,2,3,4,5,6,7,8,TOTAL"),
        ("table.tsv", "a\tb\n1\t2"),
        ("empty.json", ""),
    ],
)
def test_other_files_are_not_ocr(tmp_path, name, content):
    (tmp_path / name).write_text(content)
    assert not is_ocr_file(tmp_path / name)
    with pytest.raises(InputError, match="none of the known OCR formats|empty"):
        read_ocr(tmp_path / name)


def test_what_cannot_be_opened_is_not_ocr(tmp_path):
    (tmp_path / "folder.json").mkdir()
    assert not any(is_ocr_file(tmp_path / name) for name in ("folder.json", "absent.json", "x" * 999 + ".json"))
