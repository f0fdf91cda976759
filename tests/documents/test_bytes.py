"""A file's content given as bytes must read as the file itself does."""

import pickle
import tempfile

import numpy as np
import pytest
from PIL import Image

from tests.documents.ocr.formats import test_every_format as formats
from tests.documents.samples import SCAN_WORDS, scan, texts, write_pdf, write_tsv
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError
from wukong_reader.system import limits

WORDS = [("supplied", (10, 20, 60, 40))]
NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 255, (60, 90), np.uint8))


def total(canvas):
    canvas.drawString(9, 9, "Total")


def images_of(document):
    return [page.load_image and page.load_image().tobytes() for page in document.pages]


def assert_same(path, ocr="never", name=None):
    expected, document = load_document(path, ocr), load_document(path.read_bytes(), ocr, name)
    assert document.file == (name or "<bytes>")
    assert document.pages == expected.pages
    assert images_of(document) == images_of(expected)
    return document


def error_of(source, **options):
    with pytest.raises(InputError) as caught:
        images_of(load_document(source, "never", **options))
    return str(caught.value)


@pytest.fixture
def form(tmp_path):
    scan()[0].save(tmp_path / "form.png")
    return tmp_path / "form.png"


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif", "bmp", "webp", "gif"])
@pytest.mark.parametrize("name", [None, "misnamed.pdf", "misnamed.json"])
def test_every_kind_of_image(tmp_path, suffix, name):
    NOISE.save(path := tmp_path / f"a.{suffix}")
    assert_same(path, name=name)


@pytest.mark.parametrize("options", [{}, {"compression": "tiff_lzw"}, {"big_tiff": True}])
def test_a_tiff_of_several_pages(tmp_path, options):
    NOISE.save(path := tmp_path / "a.tif", save_all=True, append_images=[NOISE.rotate(90, expand=True)], **options)
    assert [page.width for page in assert_same(path).pages] == [90, 60]


@pytest.mark.parametrize("name", [None, "misnamed.png", "misnamed.txt"])
def test_a_born_digital_pdf(tmp_path, name):
    document = assert_same(write_pdf(tmp_path / "a.pdf", total, total), "auto", name)
    assert [texts(page) for page in document.pages] == [["Total"]] * 2


@formats.every_writer
@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-8", "\r")])
def test_every_ocr_format(tmp_path, writer, encoding, newline):
    text_source, suffix = formats.WRITERS[writer]
    (path := tmp_path / f"a{suffix}").write_text(writer(formats.LINES, formats.WIDTH), encoding, newline=newline)
    (page,) = assert_same(path, "auto").pages
    assert (page.text_source, len(page.words)) == (text_source, 3)


def test_an_ocr_file_may_start_like_a_bitmap_and_quote_a_pdf():
    content = formats.label_txt([[("%PDF-1.4", [0, 0, 80, 20])]], formats.WIDTH).replace("scans/", "BMW/").encode()
    assert texts(load_document(content).pages[0]) == ["%PDF-1.4"]


def test_ocr_runs_on_bytes_and_shares_its_cache_with_paths(form, tmp_path, monkeypatch):
    monkeypatch.setenv("WUKONG_CACHE", str(tmp_path / "cache"))
    pages = load_document(form.read_bytes()).pages
    assert texts(pages[0]) == SCAN_WORDS
    monkeypatch.delattr("wukong_reader.documents.ocr.rapid.recognise")
    assert load_document(form).pages == load_document(form.read_bytes()).pages == pages


@pytest.mark.parametrize("wrap", [lambda buffer: buffer, memoryview], ids=["bytearray", "memoryview"])
def test_images_outlive_the_buffer_and_need_no_file(form, tmp_path, monkeypatch, wrap):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    for path in (form, write_pdf(tmp_path / "a.pdf", total)):
        expected, buffer = images_of(load_document(path, "never")), bytearray(path.read_bytes())
        path.unlink()
        document = load_document(wrap(buffer), "never")
        buffer.clear()
        assert images_of(document) == images_of(pickle.loads(pickle.dumps(document))) == expected


def test_the_pages_of_a_pickled_document_share_one_copy_of_the_content(tmp_path):
    content = write_pdf(tmp_path / "a.pdf", *[total] * 20).read_bytes()
    assert pickle.dumps(load_document(content)).count(content) == 1


def test_a_name_finds_no_sidecar(form, monkeypatch):
    write_tsv(form.with_suffix(".tsv"), WORDS)
    monkeypatch.chdir(form.parent)
    for name in (str(form), form.name, str(form.parent)):
        assert load_document(form.read_bytes(), "never", name).pages[0].words == ()


def test_ocr_may_name_a_file_or_a_folder(form):
    supplied = write_tsv(form.with_suffix(".tsv"), WORDS)
    assert texts(assert_same(form, supplied).pages[0]) == ["supplied"]
    assert texts(assert_same(form, form.parent, "uploads/form.png").pages[0]) == ["supplied"]
    with pytest.raises(InputError, match="^other.png: .*no OCR file with the stem 'other'"):
        load_document(form.read_bytes(), form.parent, "other.png")


def test_the_name_picks_the_entry_of_a_file_that_lists_many_images(form):
    entry = formats.label_txt([WORDS], formats.WIDTH)
    (labels := form.with_name("Label.txt")).write_text(entry)
    assert texts(load_document(form.read_bytes(), labels).pages[0]) == ["supplied"]
    labels.write_text(f"{entry}scans/b.png\t[]\n")
    assert texts(load_document(form.read_bytes(), labels, "a.png").pages[0]) == ["supplied"]
    with pytest.raises(InputError, match="has no entry for <bytes>"):
        load_document(form.read_bytes(), labels)


def test_with_a_path_the_name_only_replaces_the_file(form):
    write_tsv(form.with_suffix(".tsv"), WORDS)
    document = load_document(form, name="other.pdf")
    assert (document.file, texts(document.pages[0])) == ("other.pdf", ["supplied"])


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", None, "<bytes>: the file is empty"),
        (bytearray(), "in/a.pdf", "in/a.pdf: the file is empty"),
        (
            b"PK\x03\x04",
            None,
            "<bytes>: is not an image in a known format (PNG, JPEG, TIFF, BMP, WEBP, GIF, HEIF), a PDF",
        ),
        (b"junk", "a.png", "a.png: is damaged, or is not an image"),
        (b"<html>Not found</html>", "a.pdf", "a.pdf: the PDF is cut off, or is not a PDF"),
        (b"{}", "a.json", "a.json: is in none of the known OCR formats"),
    ],
)
def test_empty_and_unknown_content(content, name, message):
    assert error_of(content, name=name).startswith(message)


@pytest.fixture
def samples(tmp_path):
    NOISE.save(tmp_path / "a.png")
    NOISE.save(tmp_path / "b.jpg")
    NOISE.save(tmp_path / "c.tif", save_all=True, append_images=[NOISE])
    write_pdf(tmp_path / "d.pdf", total, total)
    (tmp_path / "e.json").write_text(formats.textract(formats.LINES, formats.WIDTH))
    return tmp_path


def assert_same_error(path, cause):
    message = error_of(path.read_bytes())
    assert message == error_of(path).replace(str(path), "<bytes>")
    assert cause in message


@pytest.mark.parametrize("name", ["a.png", "b.jpg", "c.tif", "d.pdf", "e.json"])
def test_truncated_content(samples, name):
    path = samples / name
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    assert_same_error(path, "cut off")


def test_an_encrypted_pdf(tmp_path):
    assert_same_error(write_pdf(tmp_path / "a.pdf", total, encrypt="secret"), "password-protected")


@pytest.mark.parametrize(
    ("name", "limit"),
    [
        ("a.png", "MAX_FILE_BYTES"),
        ("a.png", "MAX_PIXELS"),
        ("c.tif", "MAX_PAGES"),
        ("d.pdf", "MAX_PAGES"),
        ("e.json", "MAX_PAGE_WORDS"),
    ],
)
def test_limits(samples, monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 1)
    assert_same_error(samples / name, "limit of 1")


def test_ocr_content_has_the_lower_size_limit():
    content = b'{"rec_texts": ['.ljust(limits.MAX_OCR_FILE_BYTES + 1)
    assert error_of(content).endswith(f"over the limit of {limits.MAX_OCR_FILE_BYTES:,}")
