"""A page as a pre-training row: what each objective hides, and what it must give back."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from wukong_reader.batching.builder import Arrays, BatchBuilder, TokenisedPage, place_in_row
from wukong_reader.batching.windows import Window
from wukong_reader.page import Page
from wukong_reader.settings import PretrainSettings

COVER = 255  # white, over a masked word
MASK = np.array([[255], [0], [255]], np.uint8)  # magenta, for the pixels of MRM: any grey could pass for a stroke
MIM_PATCH = 32  # pixels, as in SimMIM: a whole number of every backbone's cells


@dataclass(frozen=True)
class _Sheet:
    """A window of a page. Boxes are in 0..1."""

    page: Page
    tokenised: TokenisedPage
    window: Window
    boxes: np.ndarray  # [W, 4]
    line_of: np.ndarray  # [W]
    seen: np.ndarray  # [W]: whether the word has a token in the window

    def lines(self, words: np.ndarray) -> list[int]:
        """The textlines of the chosen words [W], in reading order."""
        return list(dict.fromkeys(self.line_of[words].tolist()))

    def line_box(self, line: int, words: np.ndarray) -> np.ndarray:
        boxes = self.boxes[words & (self.line_of == line)]
        return np.concatenate([boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)])

    def in_row(self, by_word: np.ndarray, length: int) -> np.ndarray:
        return place_in_row(by_word[self.tokenised.word_of], self.window, length)


class Masker:
    """A row is the builder's, at the longest length, with the targets of the objectives that are on:

    mlm [P], mlm_places [P], mlm_tokens [P]; trc [], trc_lines [K], trc_boxes [K, 4], trc_line_of [L];
    mrm [S, S], mrm_pixels [3, S, S]; tgm [L], tgm_cells [L]; mim [S, S], mim_pixels [3, S, S]; mfm [R].
    The array with a loss's name is 1 at each of its terms.
    """

    def __init__(self, builder: BatchBuilder, settings: PretrainSettings) -> None:
        self.builder, self.settings = builder, settings
        self.length = max(builder.data.lengths)
        self.places = math.ceil(settings.mlm_tokens * builder.data.window)

    def masked(self, page: Page, random: np.random.Generator) -> Arrays:
        """One window of an upright page, chosen by chance, under all masks."""
        settings, sheet = self.settings, self._sheet(page, random)
        word_of, seen = sheet.tokenised.word_of, np.array(sheet.window.seen, int)
        # TGM chooses first and MLM keeps off its lines. The other way round, MLM would leave it only short ones.
        lines = random.permutation(sheet.lines(sheet.seen))
        tgm_count = _share(len(lines), settings.tgm_lines, random) if settings.tgm else 0
        mrm_count = _share(len(lines), settings.mrm_lines, random) if settings.mrm else 0
        unplaced = np.isin(sheet.line_of, lines[:tgm_count])
        mlm_count = _share(len(seen), settings.mlm_tokens, random) if settings.mlm else 0
        tokens = np.sort(random.permutation(seen[~unplaced[word_of[seen]]])[:mlm_count])
        covered = np.isin(np.arange(len(page.words)), word_of[tokens])

        shown = sheet.seen & ~covered & ~unplaced
        row = self._row(sheet, hidden=covered | unplaced, regions=shown)
        if settings.mlm:
            self._mask_tokens(row, tokens - sheet.window.seen.start + 1, random)
        if row["has_image"]:
            cover = _cover(row["image"], sheet.boxes[covered])
            mrm_lines = sheet.lines(shown & np.isin(sheet.line_of, lines[tgm_count : tgm_count + mrm_count]))
            if mrm_lines:
                self._mask_regions(row, [sheet.line_box(line, shown) for line in mrm_lines], cover, random)
        if settings.tgm:
            centres = (sheet.boxes[:, :2] + sheet.boxes[:, 2:]) / 2
            x, y = np.clip(centres * settings.tgm_grid, 0, settings.tgm_grid - 1).astype(np.int32).T
            row["tgm"] = sheet.in_row(unplaced.astype(np.float32), self.length)
            row["tgm_cells"] = sheet.in_row((y * settings.tgm_grid + x) * unplaced, self.length)
        if settings.mim and row["has_image"]:
            self._mask_patches(row, random)
        if settings.mfm:
            regions = int(row["region_mask"].sum())
            row["mfm"][random.permutation(regions)[: _share(regions, settings.mfm_lines, random)]] = 1
        return row

    def unmasked(self, page: Page, text_boxes: bool = True) -> Arrays:
        """The first window with nothing masked, to see how lines align. Without `text_boxes` no word has a place."""
        sheet = self._sheet(page, None)
        return self._row(sheet, hidden=np.full(len(page.words), not text_boxes), regions=sheet.seen)

    def _sheet(self, page: Page, random: np.random.Generator | None) -> _Sheet:
        tokenised = self.builder.tokenise(page, hidden=np.ones(len(page.words), bool))
        window = tokenised.windows[random.integers(len(tokenised.windows)) if random else 0]
        boxes = np.array([word.box for word in page.words]).reshape(-1, 4) / ([page.width, page.height] * 2)
        seen = np.isin(np.arange(len(page.words)), tokenised.word_of[window.seen.start : window.seen.stop])
        return _Sheet(page, tokenised, window, boxes, np.array([word.line for word in page.words], int), seen)

    def _row(self, sheet: _Sheet, hidden: np.ndarray, regions: np.ndarray) -> Arrays:
        """With TRC's targets, whose boxes span only the words in `regions` [W], and the others' empty."""
        settings, picture = self.settings, self.builder.image(sheet.page)
        row = self.builder.row(self.builder.tokenise(sheet.page, hidden), sheet.window, picture, self.length)
        if settings.mlm:
            places = np.zeros(self.places, np.int32)
            row |= {"mlm": places.astype(np.float32), "mlm_places": places, "mlm_tokens": places.copy()}
        if settings.trc:
            lines = sheet.lines(regions)[: settings.trc_lines] if picture is not None else []
            boxes, numbers = np.zeros((settings.trc_lines, 4), np.float32), np.zeros(len(regions), np.int32)
            for index, line in enumerate(lines):
                boxes[index], numbers[sheet.line_of == line] = sheet.line_box(line, regions), index + 1
            row["trc"] = np.array(bool(lines), np.float32)
            row["trc_lines"] = (np.arange(settings.trc_lines) < len(lines)).astype(np.float32)
            row |= {"trc_boxes": boxes, "trc_line_of": sheet.in_row(numbers, self.length)}
        for name in settings.weights.keys() & {"mrm", "mim"}:
            row |= {name: np.zeros_like(row["image"][0]), f"{name}_pixels": np.zeros_like(row["image"])}
        if settings.mfm:
            row["mfm"] = np.zeros_like(row["region_mask"])
        if settings.tgm:
            row |= {"tgm": np.zeros(self.length, np.float32), "tgm_cells": np.zeros(self.length, np.int32)}
        return row

    def _mask_tokens(self, row: Arrays, places: np.ndarray, random: np.random.Generator) -> None:
        """As in BERT: 80% become the mask token, 10% any ordinary token, and 10% stay."""
        vocabulary, count = self.builder.vocabulary, len(places)
        original = row["token_ids"][places]
        row["mlm"][:count], row["mlm_places"][:count], row["mlm_tokens"][:count] = 1, places, original
        chance, others = random.random(count), random.integers(len(vocabulary), size=count)
        others[np.isin(others, vocabulary.special)] = vocabulary.mask
        row["token_ids"][places] = np.select([chance < 0.8, chance < 0.9], [vocabulary.mask, others], original)

    def _mask_regions(
        self, row: Arrays, boxes: list[np.ndarray], cover: np.ndarray, random: np.random.Generator
    ) -> None:
        """All of a line's strokes, and some of its background so that the mask does not spell out the strokes."""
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
        """Patches of one colour all have one embedding, which serves as the mask token."""
        side = len(row["mim"]) // MIM_PATCH
        chosen = random.permutation(side * side) < _share(side * side, self.settings.mim_patches, random)
        _paint(row, "mim", chosen.reshape(side, side).repeat(MIM_PATCH, 0).repeat(MIM_PATCH, 1))


def _paint(row: Arrays, loss: str, masked: np.ndarray) -> None:
    """The pixels `masked` [S, S] leave the image and become the loss's targets."""
    row[loss][masked], row[f"{loss}_pixels"][:, masked] = 1, row["image"][:, masked]
    row["image"][:, masked] = MASK


def _share(count: int, share: float, random: np.random.Generator) -> int:
    """Rounded by chance, so that a short page gets its share on average."""
    return int(count * share + random.random())


def _cover(image: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Paints over the boxes, and one pixel more, into which shrinking the page has blurred them. Returns [S, S]."""
    cover = np.zeros(image.shape[1:], bool)
    for box in boxes:
        cover[_pixels(box, len(cover), margin=1)] = True
    image[:, cover] = COVER
    return cover


def _pixels(box: np.ndarray, side: int, margin: int = 0) -> tuple[slice, slice]:
    x0, y0 = np.maximum(np.floor(box[:2] * side).astype(int) - margin, 0)
    x1, y1 = np.ceil(box[2:] * side).astype(int) + margin
    return slice(y0, y1), slice(x0, x1)
