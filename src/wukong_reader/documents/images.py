"""Decoding image files as a viewer shows them: turned by their orientation tag, in RGB, on white."""

import itertools
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import pi_heif
from PIL import ExifTags, Image, UnidentifiedImageError

from wukong_reader.documents.words.assemble import assemble_page
from wukong_reader.errors import InputError
from wukong_reader.page import Page
from wukong_reader.system import limits
from wukong_reader.system.memory_file import File, open_binary

IMAGE_SUFFIXES = frozenset(
    {".png", ".jpg", ".jpeg", ".jfif", ".tif", ".tiff", ".bmp", ".webp", ".gif", ".heic", ".heif", ".hif"}
)
# The formats are listed because Pillow would otherwise try every format it knows, and one of them runs Ghostscript.
IMAGE_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF", "HEIF")
_TRANSPOSE_BY_ORIENTATION = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

# The plugin turns a HEIC photo as it decodes it, and resets the orientation tag so that it is not turned twice.
pi_heif.register_heif_opener()


def image_loader(file: str | File, frame: int = 0) -> Callable[[], Image.Image]:
    """Return a picklable function that decodes the image when it is called."""
    return partial(_decode, file, frame)


def image_size(file: str | File, frame: int = 0) -> tuple[int, int]:
    """Return the displayed width and height, reading only the header."""
    with _opened(file, frame) as image:
        return _displayed_size(file, image)


def image_pages(file: str | File) -> list[Page]:
    """Return the file's pages, without words. Only a TIFF has several: other formats' extra frames are not pages."""
    sizes: dict[int, tuple[int, int]] = {}
    with _opened(file) as image:
        for frame in itertools.count() if image.format == "TIFF" else [0]:
            if frame:
                try:
                    image.seek(frame)
                except EOFError:
                    break
                if _is_thumbnail(image):
                    continue
            sizes[frame] = _displayed_size(file, image)
            if len(sizes) > limits.MAX_PAGES:
                raise InputError(file, f"the file has more pages than the limit of {limits.MAX_PAGES:,}")
    return [
        assemble_page(
            file, (), number=number, width=w, height=h, text_source="none", load_image=image_loader(file, frame)
        )
        for number, (frame, (w, h)) in enumerate(sizes.items(), 1)
    ]


@contextmanager
def _opened(file: str | File, frame: int = 0) -> Iterator[Image.Image]:
    """Open a page. The first is the image that the file opens at, which in HEIC need not be the first one stored."""
    limits.check_file_size(file, limits.MAX_FILE_BYTES)
    try:
        # Pillow warns of odd metadata, and of sizes that are within our own limit.
        with (
            warnings.catch_warnings(action="ignore"),
            open_binary(file) as stream,
            Image.open(stream, formats=IMAGE_FORMATS) as image,
        ):
            if frame:
                image.seek(frame)
            yield image
    except InputError:
        raise
    except Image.DecompressionBombError as error:
        raise InputError(file, f"the image has more pixels than the limit of {limits.MAX_PIXELS:,}") from error
    except UnidentifiedImageError as error:
        known = ", ".join(IMAGE_FORMATS)
        raise InputError(file, f"is damaged, or is not an image in a known format ({known})") from error
    except PermissionError as error:
        raise InputError(file, f"cannot be read: {error.strerror}") from error
    except MemoryError as error:
        raise InputError(file, "there is not enough memory to decode the image") from error
    except Exception as error:  # Pillow's decoders signal damage with a dozen unrelated types.
        raise InputError(file, f"the image is damaged or cut off ({error})") from error


def _is_thumbnail(image: Image.Image) -> bool:
    return bool(image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1)


def _orientation(image: Image.Image) -> int:
    if image.format == "TIFF":  # Pillow turns these itself.
        return 1
    # This calls the base class's method, because PNG's override decodes the whole image in search of a tag.
    return Image.Image.getexif(image).get(ExifTags.Base.Orientation, 1)


def _displayed_size(file: str | File, image: Image.Image) -> tuple[int, int]:
    limits.check_pixels(file, "the image", *image.size)
    return (image.height, image.width) if _orientation(image) in (5, 6, 7, 8) else image.size


def _decode(file: str | File, frame: int) -> Image.Image:
    with _opened(file, frame) as image:
        limits.check_pixels(file, "the image", *image.size)
        turn = _TRANSPOSE_BY_ORIENTATION.get(_orientation(image))
        shown = _to_rgb(image)
    shown.info.clear()  # A saved copy must not carry the tag and be turned again.
    return shown if turn is None else shown.transpose(turn)


def _to_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _to_eight_bit(image).convert("RGB")
    if not image.has_transparency_data:
        return image.convert("RGB")
    rgba = image if image.mode == "RGBA" else image.convert("RGBA")
    background = Image.new("RGB", image.size, "white")
    background.paste(rgba, mask=rgba)
    return background


def _to_eight_bit(image: Image.Image) -> Image.Image:
    """Scale high-bit-depth grey to 8 bits, since Pillow would clip it to white.

    The white level follows the brightest pixel, because scanners often fill only 10 or 12 of the 16 bits.
    """
    values = image.convert("F")
    brightest = values.getextrema()[1]
    assert not isinstance(brightest, tuple)
    white = next((2**bits - 1 for bits in (1, 8, 10, 12, 14, 16) if brightest < 2**bits), brightest)
    return values.point(lambda value: value * (255 / white) + 0.5).convert("L")
