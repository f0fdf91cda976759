"""Data augmentation: change a training page to look as if another OCR engine or another scan had produced it.

Words keep their text and entities keep their words, so a page's token count never changes.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from wukong_reader.documents.words.reordering import in_reading_order
from wukong_reader.page import Entity, Page, Word
from wukong_reader.settings import AugmentSettings


def augment(
    page: Page, entities: Sequence[Entity], settings: AugmentSettings, random: np.random.Generator
) -> tuple[Page, Sequence[Entity]]:
    if not page.words:
        return page, entities
    if random.random() < settings.reorder:
        page, entities = in_reading_order(page, entities)
    boxes = np.array([word.box for word in page.words], np.float64)
    lines = _redrawn_lines(page.words, settings, random)
    size = np.array([page.width, page.height] * 2)
    if random.random() < settings.jitter:
        boxes = _jittered(boxes, lines, random)
    if random.random() < settings.reframe:
        boxes = _reframed(boxes, size, random)
    boxes = np.sort(np.clip(boxes, 0, size).reshape(-1, 2, 2), axis=1).reshape(-1, 4)
    words = tuple(
        Word(word.text, tuple(box), line) for word, box, line in zip(page.words, boxes.tolist(), lines, strict=True)
    )
    return replace(page, words=words), entities


def shifted(image: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Shift an image [3, S, S] at random by up to a sixteenth of its side, padding it by repeating the edge."""
    side = image.shape[-1]
    down, across = (np.clip(np.arange(side) + step, 0, side - 1) for step in random.integers(-side, side + 1, 2) // 16)
    return image[:, down][:, :, across]


def _redrawn_lines(words: Sequence[Word], settings: AugmentSettings, random: np.random.Generator) -> list[int]:
    """Return a new line number for each word, after splitting some lines and merging others along a row.

    This imitates OCR engines, which differ in the gap at which they break a line.
    """
    split, merge = random.random() < settings.split_lines, random.random() < settings.merge_lines
    if not (split or merge):
        return [word.line for word in words]
    widest_bridge = random.uniform(1, 4)
    lines = [0]
    for before, word in pairwise(words):
        height = max(before.box[3] - before.box[1], 1e-6)
        gap = (word.box[0] - before.box[2]) / height
        if word.line == before.line:
            breaks = split and random.random() < (0.4 if gap > 0.8 or before.text.endswith(":") else 0.03)
        else:
            same_row = before.box[1] < (word.box[1] + word.box[3]) / 2 < before.box[3]
            breaks = not (merge and same_row and -0.5 < gap < widest_bridge)
        lines.append(lines[-1] + breaks)
    return lines


def _jittered(boxes: np.ndarray, lines: list[int], random: np.random.Generator) -> np.ndarray:
    """Return the boxes with noise on every edge.

    Half of the time, words also take their line's height, as they do with engines that detect whole lines.
    """
    if random.random() < 0.5:
        _, line_of = np.unique(lines, return_inverse=True)
        tops, bottoms = np.full(len(boxes), np.inf), np.full(len(boxes), -np.inf)
        np.minimum.at(tops, line_of, boxes[:, 1])
        np.maximum.at(bottoms, line_of, boxes[:, 3])
        boxes = np.column_stack([boxes[:, 0], tops[line_of], boxes[:, 2], bottoms[line_of]])
    height = np.median(boxes[:, 3] - boxes[:, 1])
    margin = random.uniform(-0.05, 0.12) * np.array([-1, -1, 1, 1])
    return boxes + height * (margin + random.normal(0, 0.06, boxes.shape))


def _reframed(boxes: np.ndarray, size: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Return the boxes after a small random scale and shift that changes the margins but keeps them on the page."""
    low, high = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    scale = np.minimum(random.uniform(0.9, 1.1, 2), size[:2] / np.maximum(high - low, 1e-6))
    start = np.clip(low + size[:2] * random.uniform(-0.04, 0.04, 2), 0, size[:2] - (high - low) * scale)
    return (boxes - np.tile(low, 2)) * np.tile(scale, 2) + np.tile(start, 2)
