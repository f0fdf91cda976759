"""`wukong pages`, as a process."""

import json
import subprocess
import sys

import pytest

from tests.documents.samples import scan, write_pdf, write_tsv


def wukong(folder, *arguments):
    command = [sys.executable, "-m", "wukong_reader", "pages", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    return done.returncode, [json.loads(line) for line in done.stdout.splitlines()], done.stderr.splitlines()


def total(canvas):
    canvas.drawString(60, 200, "Total 9.00")


def words(line):
    return [[word["text"] for word in page["words"]] for page in line["pages"]]


@pytest.fixture
def scans(tmp_path):
    (folder := tmp_path / "我的 scans").mkdir()
    scan()[0].save(folder / "a.PNG")
    write_tsv(folder / "a.tsv", [("发票", (-3, 10, 50, 30))])
    write_pdf(folder / "z.pdf", total, lambda canvas: None, total)
    (folder / ".DS_Store").write_bytes(b"\0")
    return folder


def test_a_line_a_file_with_warnings_apart(scans):
    code, (image, pdf), errors = wukong(scans.parent, scans.name)
    page = {"number": 1, "width": 480, "height": 200, "unit": "px", "text_source": "tesseract-tsv", "rotation": 0}
    word = {"text": "发票", "box": [0, 10, 50, 30], "line": 0}
    assert image == {"schema": 1, "file": "我的 scans/a.PNG", "pages": [page | {"words": [word], "warnings": []}]}
    assert words(pdf) == [["Total", "9.00"], [], ["Total", "9.00"]]
    assert pdf["pages"][1]["empty_reason"] == "the page is blank"
    assert (code, errors) == (0, ["warning: 我的 scans/a.tsv: page 1: ordered or clamped 1 of 1 boxes"])


def test_bad_files_cost_one_line_each_even_on_a_late_page(scans):
    def overfull(canvas):
        canvas.setFont("Helvetica", 1)
        for row in range(251):
            canvas.drawString(5, 5 + row, "ab " * 200)

    write_pdf(scans / "late.pdf", *[total] * 39, overfull)
    write_pdf(scans / "locked.pdf", total, encrypt="secret")
    write_pdf(scans / "long.pdf", *[total] * 40)
    (scans / "short.pdf").write_bytes((scans / "z.pdf").read_bytes()[:900])
    files = ["late.pdf", "locked.pdf", "long.pdf", "short.pdf", "absent.png", "z.pdf"]
    code, lines, errors = wukong(scans, *files, "--report", "report")
    assert (code, [line["file"] for line in lines]) == (1, files)
    failed = [line for line in lines if set(line) == {"schema", "file", "error"}]
    causes = ["page 40 has 50,200 words", "password-protected", "cut off", "no such file"]
    assert all(cause in line["error"] for cause, line in zip(causes, failed, strict=True))
    assert [line for line in errors if line.startswith("error")] == [f"error: {line['error']}" for line in failed]
    assert errors[-1] == "4 of 6 files failed"
    assert words(lines[2]) == [["Total", "9.00"]] * 40
    report = (scans / "report" / "index.html").read_text(encoding="utf-8")
    assert report.count("<title>9.00</title>") == 42
    assert all(cause in report for cause in causes)


def test_one_ocr_file_for_many_pages_is_wrong_usage(scans):
    code, lines, errors = wukong(scans, ".", "--ocr", "a.tsv")
    assert (code, lines) == (2, [])
    assert errors == ["error: --ocr a.tsv: is one file's OCR, but 2 files are given; name a folder"]
