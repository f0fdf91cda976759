"""Reading the characters of a PDF page's text layer into one array."""

import ctypes
import unicodedata
from collections.abc import Sequence
from contextlib import closing
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from wukong_reader.documents.box_arrays import centred_in
from wukong_reader.documents.pdf.objects import by_address, fetch, on_page
from wukong_reader.documents.words.glyphs import count_words
from wukong_reader.system import limits

UNREADABLE = "\ufffd"
CHARACTER = np.dtype(
    [
        ("text", "U3"),  # It has room for two accents.
        ("box", float, 4),  # This spans the character's advance and its font's height.
        ("ink", float, 4),  # This fits the glyph itself.
        ("size", float),
        ("angle", float),  # This is in degrees, anticlockwise.
        ("owner", np.uint64),  # This is the address of its text object.
        ("font", np.uint64),
        ("is_guessed", bool),  # PDFium adds a space wherever it guesses that a word ends.
        ("is_cut_off", bool),  # It is not seen, but ends a word that mostly is.
        ("contrast", float),  # This is how far drawing it changes the page, from 0 to 255.
    ],
    align=True,
)


def read_upright(file: object, number: int, page: pdfium.PdfPage) -> np.ndarray:
    """Set the page's /Rotate so that most of its characters are upright, and return them.

    PDFium's order of characters and its guesses at spaces depend on /Rotate.
    """
    page.set_rotation(0)
    with closing(page.get_textpage()) as layer:
        limits.check_count(file, f"page {number}", layer.count_chars(), "characters", limits.MAX_PAGE_CHARACTERS)
        # The word count is estimated first, since the words themselves take far longer.
        limits.check_count(file, f"page {number}", count_words(layer.get_text_range()), "words", limits.MAX_PAGE_WORDS)
        characters = _read(page, layer)
    turns = np.round(characters["angle"][characters["text"] != " "] / 90).astype(int) % 4
    if rotation := 90 * int(np.bincount(turns, minlength=1).argmax()):
        page.set_rotation(rotation)
        return read_characters(page)
    return characters


def read_characters(page: pdfium.PdfPage) -> np.ndarray:
    """Return the spaces, and the characters inside the crop box, in PDFium's order."""
    with closing(page.get_textpage()) as layer:
        return _read(page, layer)


def _read(page: pdfium.PdfPage, layer: pdfium.PdfTextPage) -> np.ndarray:
    count, handle = max(layer.count_chars(), 0), ctypes.cast(layer.raw, ctypes.c_void_p).value or 0

    def each(function: Any) -> list[Any]:
        return [value or 0 for value in map(by_address(function), repeat(handle), range(count))]

    def numbers(function: Any, width: int, dtype: type, indices: Sequence[int] = range(count)) -> np.ndarray:
        return fetch(function, len(indices), width, dtype, repeat(handle), indices)

    characters: np.ndarray = np.zeros(count, CHARACTER)
    characters["text"] = _texts(layer, each(raw.FPDFText_GetUnicode), each(raw.FPDFText_HasUnicodeMapError))
    spaces = np.flatnonzero(characters["text"] == " ").tolist()
    characters["is_guessed"][spaces] = [*map(by_address(raw.FPDFText_IsGenerated), repeat(handle), spaces)]
    characters["owner"] = each(raw.FPDFText_GetTextObject)
    characters["box"] = on_page(page, numbers(raw.FPDFText_GetLooseCharBox, 4, np.float32))
    characters["ink"] = on_page(page, numbers(raw.FPDFText_GetCharBox, 4, np.float64)[:, [0, 2, 1, 3]])
    # The font, size and matrix belong to the text object, but a guessed space has none of its own.
    is_first = np.diff(characters["owner"] * ~characters["is_guessed"], prepend=np.uint64(1)) != 0
    firsts, runs = np.flatnonzero(is_first).tolist(), is_first.cumsum() - 1
    fonts = map(by_address(raw.FPDFTextObj_GetFont), characters["owner"][firsts].tolist())
    characters["font"] = np.array([font or 0 for font in fonts], np.uint64)[runs]
    a, b, c, d, _, _ = numbers(raw.FPDFText_GetMatrix, 6, np.float32, firsts)[runs].T
    sizes = np.nan_to_num([*map(by_address(raw.FPDFText_GetFontSize), repeat(handle), firsts)])[runs]
    characters["angle"] = (np.degrees(np.arctan2(b, a)) + 180 * (sizes < 0) - page.get_rotation()) % 360
    # A Type 3 font may have any scale, so its stated size is held to that of its boxes.
    extent = (characters["box"][:, 2:] - characters["box"][:, :2]).max(axis=1)
    characters["size"] = (abs(sizes) * np.hypot(c, d)).clip(extent / 3, 4 * extent).clip(0.01)
    is_inside = centred_in(characters["box"], np.array([0, 0, *page.get_size()]))
    return characters.compress((characters["text"] != "") & (is_inside | (characters["text"] == " ")))


def font_name(font: int) -> str:
    name = ctypes.create_string_buffer(256)
    by_address(raw.FPDFFont_GetBaseFontName)(font, name, len(name))
    return name.value.decode(errors="replace")


def is_unreadable(character: str) -> bool:
    """Return whether a character has no meaning in Unicode, because its font does not map it."""
    return character == UNREADABLE or unicodedata.category(character) == "Co"


def _texts(layer: pdfium.PdfTextPage, codes: list[int], map_errors: list[int]) -> np.ndarray:
    """Return each character's text, which is empty for those that are to be left out."""
    numbers = np.array(codes, np.uint32)
    is_plain = (numbers >= 0x20) & (numbers < 0x7F) & (np.array(map_errors, int) != 1)
    texts = np.where(is_plain, numbers, np.uint32(0)).view("U1")
    for index in np.flatnonzero(~is_plain).tolist():
        code = codes[index]
        if 0xD800 <= code < 0xDC00:  # Characters beyond 16 bits come as a surrogate pair.
            continue
        if code in (0x0A, 0x0D) and raw.FPDFText_IsGenerated(layer, index):
            continue  # Line breaks are left to the boxes: PDFium also puts them around superscripts.
        if 0xDC00 <= code < 0xE000 and index and 0xD800 <= codes[index - 1] < 0xDC00:
            code = 0x10000 + (codes[index - 1] - 0xD800 << 10) + code - 0xDC00
        texts[index] = _text(layer, index, chr(code) if code <= 0x10FFFF else UNREADABLE, map_errors[index] == 1)
    return texts


def _text(layer: pdfium.PdfTextPage, index: int, character: str, is_unmapped: bool) -> str:
    if character == "\xad" or (character in "\x02\ufffe" and raw.FPDFText_IsHyphen(layer, index)):
        return "-"
    if character in " \t\r\n":
        return " "
    if is_unmapped:
        font = by_address(raw.FPDFTextObj_GetFont)(by_address(raw.FPDFText_GetTextObject)(layer.raw, index))
        # Symbol fonts keep their codes in this private range, where their ticks can be looked up.
        return chr(0xF000 + ord(character)) if ord(character) < 256 and "dings" in font_name(font) else UNREADABLE
    if unicodedata.category(character) in ("Cc", "Cs"):
        return UNREADABLE
    return " " if character.isspace() else character
