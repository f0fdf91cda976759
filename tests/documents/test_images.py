import pickle
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from wukong_reader.documents.images import image_loader, image_pages, image_size
from wukong_reader.errors import InputError
from wukong_reader.system import limits

GREY = np.kron(np.array([[0, 50, 100], [150, 200, 255]], np.uint8), np.ones((16, 16), np.uint8))
# How a camera stores the displayed image under each orientation tag (TIFF 6.0, tag 274).
STORED = {
    1: GREY,
    2: GREY[:, ::-1],
    3: GREY[::-1, ::-1],
    4: GREY[::-1],
    5: GREY.T,
    6: GREY.T[::-1],
    7: GREY.T[::-1, ::-1],
    8: GREY.T[:, ::-1],
}


def assert_shows(path, grey):
    image = image_loader(path)()
    assert image.mode == "RGB"
    assert image.size == image_size(path) == grey.shape[::-1]
    np.testing.assert_allclose(np.asarray(image), np.dstack([grey] * 3), atol=3)


@pytest.mark.parametrize("orientation", STORED)
@pytest.mark.parametrize(
    ("suffix", "options"), [("jpg", {}), ("png", {}), ("tif", {}), ("tif", {"compression": "tiff_lzw"})]
)
def test_orientation_tags_are_honoured(tmp_path, suffix, options, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(STORED[orientation]).save(tmp_path / f"a.{suffix}", exif=exif, **options)
    assert_shows(tmp_path / f"a.{suffix}", GREY)


@pytest.mark.parametrize(
    ("name", "image", "shown"),
    [
        ("bilevel.tif", Image.fromarray(GREY > 120), (GREY > 120) * 255),
        ("deep.png", Image.fromarray(GREY.astype(np.uint16) * 257), GREY),
        ("big-endian.tif", Image.fromarray((GREY.astype(np.uint16) * 257).astype(">u2")), GREY),
        ("twelve-bit.tif", Image.fromarray(GREY.astype(np.uint16) * 16), GREY),
        ("float.tif", Image.fromarray(GREY.astype(np.float32) / 255), GREY),
        ("palette.png", Image.fromarray(GREY).convert("RGB").quantize(8), GREY),
        ("ink.png", Image.fromarray(np.dstack([0 * GREY] * 3 + [255 - GREY])), GREY),
        ("grey-ink.png", Image.fromarray(np.dstack([0 * GREY, 255 - GREY])), GREY),
        ("print.jpg", Image.fromarray(GREY).convert("CMYK"), GREY),
        ("print.tif", Image.fromarray(GREY).convert("CMYK"), GREY),
    ],
)
def test_every_kind_of_pixel_shows_as_in_a_viewer(tmp_path, name, image, shown):
    image.save(tmp_path / name)
    assert_shows(tmp_path / name, shown)


def test_a_transparent_palette_entry_is_paper(tmp_path):
    Image.fromarray(GREY).convert("P").save(tmp_path / "a.png", transparency=0)
    assert_shows(tmp_path / "a.png", np.where(GREY == 0, 255, GREY))


def test_tiff_pages_keep_their_sizes_and_survive_pickling(tmp_path):
    first, *others = (Image.new("L", (10 * n, 20), 40 * n) for n in (1, 2, 3))
    first.save(tmp_path / "a.tif", save_all=True, append_images=others)
    pages = pickle.loads(pickle.dumps(image_pages(tmp_path / "a.tif")))
    assert [(page.number, page.width, page.load_image().getpixel((0, 0))[0]) for page in pages] == [
        (1, 10, 40),
        (2, 20, 80),
        (3, 30, 120),
    ]


def test_too_many_tiff_pages_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PAGES", 2)
    Image.new("L", (4, 4)).save(tmp_path / "a.tif", save_all=True, append_images=[Image.new("L", (4, 4))] * 2)
    with pytest.raises(InputError, match="more pages than the limit of 2"):
        image_pages(tmp_path / "a.tif")


@pytest.mark.parametrize("suffix", ["png", "jpg", "tif"])
def test_a_cut_off_image_is_an_error_when_it_is_decoded(tmp_path, suffix):
    path = tmp_path / f"a.{suffix}"
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (99, 99), np.uint8)).save(path)
    path.write_bytes(path.read_bytes()[:2000])
    load = image_loader(path)
    with pytest.raises(InputError, match=rf"a\.{suffix}: .*damaged"):
        load()


@pytest.mark.parametrize("side", [11_000, 100_000])
def test_a_giant_image_is_refused_from_its_header(tmp_path, side):
    path = tmp_path / "a.png"
    Image.new("L", (1, 1)).save(path)
    data = path.read_bytes()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    path.write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    for attempt in (image_loader(path), lambda: image_size(path)):
        with pytest.raises(InputError, match="limit of 120,000,000"):
            attempt()
