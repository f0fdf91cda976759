"""Masking for pre-training: turns a page into a row with each objective's masked inputs and targets."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from wukong_reader.networks.batching.builder import Arrays, BatchBuilder, TokenisedPage, place_in_row
from wukong_reader.networks.batching.windows import Window
from wukong_reader.page import Page
from wukong_reader.settings import PretrainSettings

COVER = 255  # white, over a masked word
MASK = np.array([[255], [0], [255]], np.uint8)  # magenta, for the pixels of MRM: any grey could pass for a stroke
MIM_PATCH = 32  # pixels, as in SimMIM; it is a multiple of every backbone's stride


@dataclass(frozen=True)
class _PageWindow:
    """One token window of a page, with the boxes and lines of all the page's words. Boxes are in 0..1."""

    page: Page
    tokenised: TokenisedPage
    window: Window
    boxes: np.ndarray  # [W, 4]
    line_of: np.ndarray  # [W]
    seen: np.ndarray  # [W]: whether the word has a token in the window

    def lines(self, words: np.ndarray) -> list[int]:
        """Return the textlines of the words in the mask `words` [W], in reading order."""
        return list(dict.fromkeys(self.line_of[words].tolist()))

    def line_box(self, line: int, words: np.ndarray) -> np.ndarray:
        boxes = self.boxes[words & (self.line_of == line)]
        return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])

    def in_row(self, by_word: np.ndarray, length: int) -> np.ndarray:
        return place_in_row(by_word[self.tokenised.word_of], self.window, length)


class Masker:
    """Builds pre-training rows: the builder's row at the longest length, plus the targets of each active objective.

    The targets are mlm [P], mlm_places [P], mlm_tokens [P]; trc [], trc_lines [K], trc_boxes [K, 4], trc_line_of [L];
    mrm [S, S], mrm_pixels [3, S, S]; tgm [L], tgm_cells [L]; mim [S, S], mim_pixels [3, S, S]; and mfm [R]. The array
    named after a loss is its mask, with 1 at each element that the loss counts.
    """

    def __init__(self, builder: BatchBuilder, settings: PretrainSettings) -> None:
        self.builder, self.settings = builder, settings
        self.length = max(builder.data.lengths)
        self.places = math.ceil(settings.mlm_tokens * builder.data.window)

    def masked(self, page: Page, random: np.random.Generator) -> Arrays:
        """Return the row for one randomly chosen window of an upright page, with all masks applied."""
        settings, view = self.settings, self._page_window(page, random)
        word_of, seen = view.tokenised.word_of, np.array(view.window.seen, int)
        # TGM chooses first and MLM keeps off its lines. The other way round, MLM would leave it only short ones.
        lines = random.permutation(view.lines(view.seen))
        tgm_count = _stochastic_round(len(lines), settings.tgm_lines, random) if settings.tgm else 0
        mrm_count = _stochastic_round(len(lines), settings.mrm_lines, random) if settings.mrm else 0
        unplaced = np.isin(view.line_of, lines[:tgm_count])
        mlm_count = _stochastic_round(len(seen), settings.mlm_tokens, random) if settings.mlm else 0
        tokens = np.sort(random.permutation(seen[~unplaced[word_of[seen]]])[:mlm_count])
        covered = view.tokenised.words_of(tokens)

        hidden = unplaced if settings.mlm_keeps_boxes else covered | unplaced
        shown = view.seen & ~hidden
        row = self._row(view, hidden, regions=shown)
        if settings.mlm:
            self._mask_tokens(row, tokens - view.window.seen.start + 1, random)
        if row["has_image"]:
            cover = _cover(row["image"], view.boxes[covered])
            mrm_lines = view.lines(shown & np.isin(view.line_of, lines[tgm_count : tgm_count + mrm_count]))
            if mrm_lines:
                self._mask_regions(row, [view.line_box(line, shown) for line in mrm_lines], cover, random)
        if settings.tgm:
            centres = (view.boxes[:, :2] + view.boxes[:, 2:]) / 2
            x, y = np.clip(centres * settings.tgm_grid, 0, settings.tgm_grid - 1).astype(np.int32).T
            row["tgm"] = view.in_row(unplaced.astype(np.float32), self.length)
            row["tgm_cells"] = view.in_row((y * settings.tgm_grid + x) * unplaced, self.length)
        if settings.mim and row["has_image"]:
            self._mask_patches(row, random)
        if settings.mfm:
            regions = int(row["region_mask"].sum())
            row["mfm"][random.permutation(regions)[: _stochastic_round(regions, settings.mfm_lines, random)]] = 1
        return row

    def unmasked(self, page: Page, text_boxes: bool = True) -> Arrays:
        """Return the row for the first window with nothing masked, for measuring how well lines align.

        With `text_boxes` off, every word's box is hidden.
        """
        view = self._page_window(page, None)
        return self._row(view, hidden=np.full(len(page.words), not text_boxes), regions=view.seen)

    def _page_window(self, page: Page, random: np.random.Generator | None) -> _PageWindow:
        tokenised = self.builder.tokenise(page, hidden=np.ones(len(page.words), bool))
        window = tokenised.windows[random.integers(len(tokenised.windows)) if random else 0]
        boxes = np.array([word.box for word in page.words]).reshape(-1, 4) / ([page.width, page.height] * 2)
        seen = tokenised.words_of(np.array(window.seen, int))
        return _PageWindow(page, tokenised, window, boxes, np.array([word.line for word in page.words], int), seen)

    def _row(self, view: _PageWindow, hidden: np.ndarray, regions: np.ndarray) -> Arrays:
        """Return a row with TRC's targets filled in, and the other objectives' targets zeroed.

        TRC's boxes span only the words in the mask `regions` [W].
        """
        settings, image = self.settings, self.builder.image(view.page)
        row = self.builder.row(self.builder.tokenise(view.page, hidden), view.window, image, self.length)
        if settings.mlm:
            places = np.zeros(self.places, np.int32)
            row |= {"mlm": places.astype(np.float32), "mlm_places": places, "mlm_tokens": places.copy()}
        if settings.trc:
            lines = view.lines(regions)[: settings.trc_lines] if image is not None else []
            boxes, numbers = np.zeros((settings.trc_lines, 4), np.float32), np.zeros(len(regions), np.int32)
            for index, line in enumerate(lines):
                boxes[index], numbers[view.line_of == line] = view.line_box(line, regions), index + 1
            row["trc"] = np.array(bool(lines), np.float32)
            row["trc_lines"] = (np.arange(settings.trc_lines) < len(lines)).astype(np.float32)
            row |= {"trc_boxes": boxes, "trc_line_of": view.in_row(numbers, self.length)}
        for name in settings.weights.keys() & {"mrm", "mim"}:
            row |= {name: np.zeros_like(row["image"][0]), f"{name}_pixels": np.zeros_like(row["image"])}
        if settings.mfm:
            row["mfm"] = np.zeros_like(row["region_mask"])
        if settings.tgm:
            row |= {"tgm": np.zeros(self.length, np.float32), "tgm_cells": np.zeros(self.length, np.int32)}
        return row

    def _mask_tokens(self, row: Arrays, places: np.ndarray, random: np.random.Generator) -> None:
        """Mask tokens as BERT does: 80% become the mask token, 10% a random ordinary token, and 10% stay."""
        vocabulary, count = self.builder.vocabulary, len(places)
        original = row["token_ids"][places]
        row["mlm"][:count], row["mlm_places"][:count], row["mlm_tokens"][:count] = 1, places, original
        draws, others = random.random(count), random.integers(len(vocabulary), size=count)
        others[np.isin(others, vocabulary.special)] = vocabulary.mask
        row["token_ids"][places] = np.select([draws < 0.8, draws < 0.9], [vocabulary.mask, others], original)

    def _mask_regions(
        self, row: Arrays, boxes: list[np.ndarray], cover: np.ndarray, random: np.random.Generator
    ) -> None:
        """Mask all of each line's strokes, and some of its background so that the mask does not reveal the strokes."""
        image = row["image"]
        grey = image.mean(axis=0).astype(np.uint8)
        background = random.random(grey.shape) < self.settings.mrm_background
        masked = np.zeros(grey.shape, bool)
        for box in boxes:
            area = _pixels(box, len(grey))
            if (levels := grey[area][~cover[area]]).size:
                threshold, _ = cv2.threshold(levels, 0, 255, cv2.THRESH_OTSU)
                masked[area] |= (grey[area] <= threshold) | background[area]
        _paint(row, "mrm", masked & ~cover)

    def _mask_patches(self, row: Arrays, random: np.random.Generator) -> None:
        """Mask random patches. They are painted one colour, whose embedding serves as the mask token."""
        side = len(row["mim"]) // MIM_PATCH
        chosen = random.permutation(side * side) < _stochastic_round(side * side, self.settings.mim_patches, random)
        _paint(row, "mim", chosen.reshape(side, side).repeat(MIM_PATCH, 0).repeat(MIM_PATCH, 1))


def _paint(row: Arrays, loss: str, masked: np.ndarray) -> None:
    """Copy the pixels in `masked` [S, S] to the loss's targets, and paint over them in the image."""
    row[loss][masked], row[f"{loss}_pixels"][:, masked] = 1, row["image"][:, masked]
    row["image"][:, masked] = MASK


def _stochastic_round(count: int, share: float, random: np.random.Generator) -> int:
    """Return `count * share`, rounded up or down at random so that a short page gets its share on average."""
    return int(count * share + random.random())


def _cover(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Paint the boxes white, and return the mask [S, S] of what was painted.

    It includes a margin of one pixel, into which shrinking the page has blurred the words.
    """
    cover = np.zeros(image.shape[1:], bool)
    for box in boxes:
        cover[_pixels(box, len(cover), margin=1)] = True
    image[:, cover] = COVER
    return cover


def _pixels(box: np.ndarray, side: int, margin: int = 0) -> tuple[slice, slice]:
    x0, y0 = np.maximum(np.floor(box[:2] * side).astype(int) - margin, 0)
    x1, y1 = np.ceil(box[2:] * side).astype(int) + margin
    return slice(y0, y1), slice(x0, x1)
