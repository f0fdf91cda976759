"""The built-in OCR engine: from an image to its words and rotation, with the networks that RapidOCR ships."""

import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from itertools import groupby, islice

import cv2
import numpy as np
from PIL import Image

from wukong_reader.documents.ocr.detector import Detector, choose_scale
from wukong_reader.documents.ocr.direction import TrialReader
from wukong_reader.documents.ocr.illegible import LineInk, illegible_lines, measure_line, share_of_ink, widen_to_gaps
from wukong_reader.documents.ocr.line_words import words_of_line
from wukong_reader.documents.ocr.networks import thread_count
from wukong_reader.documents.ocr.quads import aspect_ratio, bounds, crop, stretch
from wukong_reader.documents.ocr.recogniser import CONFIDENT_SCORE, RecognisedLine, Recogniser
from wukong_reader.documents.words.reading_order import order_lines
from wukong_reader.page import Word
from wukong_reader.page.geometry import Box
from wukong_reader.page.spacing import word_spans

_MAX_CROPPED_PIXELS = 16_000_000
_MIN_SCORE = 0.5
# A long line's mean score hides one doubtful character.
_MIN_QUICK_CHARACTER_SCORE = 0.55


def recognise(image: Image.Image) -> tuple[list[Word], int, list[Box]]:
    """Return the words, the clockwise turn that makes the image upright, and the areas whose text is illegible.

    Boxes are fractions of the upright image.
    """
    detector, recogniser = _networks()
    shrink = math.ceil(math.sqrt(image.width * image.height / _MAX_CROPPED_PIXELS))
    pixels = cv2.cvtColor(np.asarray(image.reduce(shrink)), cv2.COLOR_RGB2BGR)
    scale = choose_scale(pixels)
    quads = detector.detect(pixels, scale)
    reader = TrialReader(recogniser, pixels)
    if rotation := reader.page_rotation(quads):
        upright = np.ascontiguousarray(np.rot90(pixels, -rotation // 90))
        upright_quads = detector.detect(upright, scale)
        words, illegible, is_mostly_illegible = _read_page(TrialReader(recogniser, upright), upright_quads)
        if not (is_mostly_illegible and rotation == 180):  # Nonsense is no evidence that a page is upside down.
            return words, rotation, illegible
    words, illegible, _ = _read_page(reader, quads)
    return words, 0, illegible


@cache
def _networks() -> tuple[Detector, Recogniser]:
    cv2.setNumThreads(thread_count())
    return Detector(thread_count()), Recogniser()


def _read_page(reader: TrialReader, quads: list[np.ndarray]) -> tuple[list[Word], list[Box], bool]:
    """Return an upright page's words and illegible areas, and whether those hold most of its ink."""
    size = np.array(reader.pixels.shape[1::-1])
    # A line is too small to share among threads, so each thread takes whole lines.
    with ThreadPoolExecutor(thread_count()) as pool:
        measured = list(pool.map(partial(_read_line, reader), quads))
    read, ink = [line for line, _ in measured], [line_ink for _, line_ink in measured]
    suspect = illegible_lines(ink)
    is_mostly_illegible = share_of_ink(ink, suspect) > 0.5
    # On such a page, the lines that seem legible are look-alikes too.
    for at in range(len(read)) if is_mostly_illegible else suspect:
        read[at] = _without_guesses(reader.recogniser, reader.pixels, read[at])
    lines = [line for line in read if line.score >= _MIN_SCORE and line.centres]
    words = [
        Word(text, bounds(np.clip(quad / size, 0, 1)), number)
        for number, index in enumerate(order_lines(_deskewed_boxes(lines), [line.text.strip() for line in lines]))
        for text, quad in words_of_line(lines[index])
    ]
    downwards = sorted(range(len(read)), key=lambda at: read[at].quad[:, 1].min())
    runs = [list(run) for is_suspect, run in groupby(downwards, suspect.__contains__) if is_suspect]
    areas = [bounds(np.clip(np.concatenate([read[at].quad for at in run]) / size, 0, 1)) for run in runs]
    return words, areas, is_mostly_illegible


def _read_line(reader: TrialReader, quad: np.ndarray) -> tuple[RecognisedLine, LineInk]:
    """Read a line quickly. If that leaves a doubt, read it at full size, so that haste never makes it illegible."""
    line = reader.read_any_way_up(quad)
    strip = crop(reader.pixels, line.quad)
    ink = measure_line(strip, line.text, line.score, line.centres)
    scores = (score for it, score in zip(line.text, line.character_scores, strict=True) if not it.isspace())
    is_doubtful = line.score < CONFIDENT_SCORE or min(scores, default=1) < _MIN_QUICK_CHARACTER_SCORE
    if is_doubtful or ink.skipped or ink.guessed:
        line = reader.recogniser.read(reader.pixels, line.quad)
        ink = measure_line(strip, line.text, line.score, line.centres)
    return line, ink


def _without_guesses(recogniser: Recogniser, pixels: np.ndarray, line: RecognisedLine) -> RecognisedLine:
    """Keep only the words that the recogniser is sure of.

    Beside unknown letters it drops digits too, so each number is read again on its own.
    """
    strip, centres = crop(pixels, line.quad), iter(line.centres)
    kept: dict[tuple[float, float], tuple[str, list[float]]] = {}
    for start, end in word_spans(line.text):
        text, places = line.text[start:end], list(islice(centres, end - start))
        left, right, score = places[0], places[-1], min(line.character_scores[start:end])
        if any(map(str.isdigit, text)) and not any(map(str.isalpha, text)):
            left, right = widen_to_gaps(strip, left, right)
            alone = recogniser.read(pixels, stretch(line.quad, left, right))
            text, places, score = alone.text, [left + (right - left) * at for at in alone.centres], alone.score
        if score >= CONFIDENT_SCORE:
            kept[left, right] = text, places
    text = " ".join(text for text, _ in kept.values())
    return line._replace(text=text, centres=[at for _, places in kept.values() for at in places])


def _deskewed_boxes(lines: list[RecognisedLine]) -> list[Box]:
    """Return the lines' boxes with the skew of the scan removed, so that rows stay horizontal."""
    runs = [line.quad[1] - line.quad[0] for line in lines if aspect_ratio(line.quad) > 5]
    skews = [math.atan2(down, across) for across, down in runs if across > abs(down)]
    skew = float(np.median(skews)) if skews else 0.0
    deskew = np.array([[math.cos(skew), -math.sin(skew)], [math.sin(skew), math.cos(skew)]])
    return [bounds(line.quad @ deskew) for line in lines]
