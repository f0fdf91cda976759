"""Telling an empty sheet from a page that has no words but shows something, such as a photograph."""

import numpy as np

from wukong_reader.errors import InputError
from wukong_reader.page import Page

EDGE = 0.06  # Shadows and punched holes lie within this share of a side.
INK_CONTRAST = 60  # of 255. Print that shows through from the other side is fainter.
MAX_INK = 0.0005  # A signature covers more of a page than this, and dust less.


def is_blank(page: Page) -> bool:
    if page.words or page.warnings:
        return False
    if page.load_image is None:
        return True
    try:
        grey = np.asarray(page.load_image().convert("L"))
    except InputError:
        return False
    top, left = (int(EDGE * side) for side in grey.shape)
    inner = grey[top : len(grey) - top, left : grey.shape[1] - left]
    paper = np.median(inner)
    return bool(paper > 2 * INK_CONTRAST and np.mean(inner < paper - INK_CONTRAST) <= MAX_INK)
