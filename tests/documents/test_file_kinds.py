"""A file is read by its content, whatever it is called."""

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.documents.samples import texts, write_pdf, write_tsv
from tests.documents.test_images import GREY, STORED, assert_shows
from wukong_reader.documents.discovery import find_files
from wukong_reader.documents.load import load_document
from wukong_reader.errors import InputError

WRONG_NAMES = ["a.pdf", "b.png", "c.json", "d.txt", "e.dat", "f"]


def write_heic(path, *greys, **options):
    heif = pillow_heif.HeifFile()
    for grey in greys:
        heif.add_from_pillow(Image.fromarray(grey).convert("RGB"))
    heif.save(path, quality=-1, **options)


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "HEIC", "PDF"])
def test_a_page_is_found_and_read_under_any_name(tmp_path, kind):
    path = tmp_path / "page"
    if kind == "PDF":
        write_pdf(path, lambda canvas: None, size=(48, 32))
    elif kind == "HEIC":
        write_heic(path, GREY)
    else:
        Image.fromarray(GREY).save(path, kind)
    (folder := tmp_path / "in").mkdir()
    for name in WRONG_NAMES:
        (folder / name).write_bytes(path.read_bytes())
    write_tsv(folder / "e.tsv", [("beside", (1, 1, 9, 9))], (48, 32))
    (folder / "notes.txt").write_text("BMW and GIF8 start no image")
    found = list(find_files([folder]))
    assert [path.name for path in found] == WRONG_NAMES
    pages = [load_document(path, "never").pages[0] for path in found]
    assert {(page.width, page.height, page.warnings) for page in pages} == {(48, 32, ())}
    assert texts(pages[4]) == ["beside"]


@pytest.mark.parametrize("orientation", STORED)
def test_a_heic_photo_is_turned_once(tmp_path, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    write_heic(tmp_path / "a.heic", np.ascontiguousarray(STORED[orientation]), exif=exif.tobytes())
    assert_shows(tmp_path / "a.heic", GREY)


def test_the_page_of_a_heic_burst_is_its_primary_image(tmp_path):
    write_heic(tmp_path / "a.HEIC", 255 - GREY.T.copy(), GREY, primary_index=1)
    assert_shows(tmp_path / "a.HEIC", GREY)
    assert [page.width for page in load_document(tmp_path / "a.HEIC", "never").pages] == [48]


def test_a_heic_photo_that_is_cut_off_is_named(tmp_path):
    write_heic(path := tmp_path / "a.heic", GREY)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="a.heic: .*damaged"):
        load_document(path, "never").pages[0].load_image()
