"""Running RapidOCR's detector, direction classifier and recogniser to get word boxes and the page's rotation.

A quad (quadrilateral) is a [4, 2] array of corners, clockwise from the corner where its text starts.
"""

import math
import os
from functools import cache
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
import rapidocr
from PIL import Image
from rapidocr.main import RapidOCRError

from wukong_reader.errors import ModelError
from wukong_reader.geometry import Box
from wukong_reader.ocr.illegible import illegible_lines, measure_line, share_of_ink, widen_to_gaps
from wukong_reader.page import Word
from wukong_reader.spacing import word_spans
from wukong_reader.words.glyphs import Glyph, join_glyphs
from wukong_reader.words.textlines import order_lines

_DETECTED_PIXELS = 3_200_000
_MIN_DETECTED_SIDE = 736
_MAX_CROPPED_PIXELS = 16_000_000
_MIN_SCORE = 0.5
_CONFIDENT_SCORE = 0.9
_MIN_LINE_ASPECT = 1.5
_VOTING_LINES = 12
_PROBED_LINES = 4
_MAX_LETTER_GAP = 0.8


class _RecognisedLine(NamedTuple):
    """A recognised textline. `centres` places each character other than a space along the quad, from 0 to 1."""

    quad: np.ndarray
    text: str
    score: float
    centres: list[float]
    character_scores: list[float]


def recognise(image: Image.Image) -> tuple[list[Word], int, list[Box]]:
    """Return the words, the clockwise turn that makes the image upright, and the areas whose text is illegible.

    Boxes are fractions of the upright image.
    """
    shrink = math.ceil(math.sqrt(image.width * image.height / _MAX_CROPPED_PIXELS))
    pixels = cv2.cvtColor(np.asarray(image.reduce(shrink)), cv2.COLOR_RGB2BGR)
    quads = _detect(pixels)
    rotation = _page_rotation(pixels, quads)
    words, illegible, is_mostly_illegible = _read_page(pixels, quads, rotation)
    if is_mostly_illegible and rotation == 180:  # Nonsense is no evidence that a page is upside down.
        rotation = 0
        words, illegible, _ = _read_page(pixels, quads, rotation)
    return words, rotation, illegible


def _read_page(pixels: np.ndarray, quads: list[np.ndarray], rotation: int) -> tuple[list[Word], list[Box], bool]:
    """Return the turned page's words and illegible areas, and whether those hold most of its ink."""
    if rotation:
        pixels = np.ascontiguousarray(np.rot90(pixels, -rotation // 90))
        quads = _detect(pixels)
    size = np.array(pixels.shape[1::-1])
    read = _recognise_lines(pixels, quads)
    ink = [measure_line(_crop(pixels, line.quad), line.text, line.score, line.centres) for line in read]
    suspect = illegible_lines(ink)
    is_mostly_illegible = share_of_ink(ink, suspect) > 0.5
    # On such a page, the lines that seem legible are look-alikes too.
    for at in range(len(read)) if is_mostly_illegible else suspect:
        read[at] = _without_guesses(pixels, read[at])
    lines = [line for line in read if line.score >= _MIN_SCORE and line.centres]
    words = [
        Word(text, _bounds(np.clip(quad / size, 0, 1)), number)
        for number, index in enumerate(order_lines(_deskewed_boxes(lines), [line.text.strip() for line in lines]))
        for text, quad in _words(lines[index])
    ]
    downwards = sorted(range(len(read)), key=lambda at: read[at].quad[:, 1].min())
    runs = [list(run) for is_suspect, run in groupby(downwards, suspect.__contains__) if is_suspect]
    areas = [_bounds(np.clip(np.concatenate([read[at].quad for at in run]) / size, 0, 1)) for run in runs]
    return words, areas, is_mostly_illegible


def _without_guesses(pixels: np.ndarray, line: _RecognisedLine) -> _RecognisedLine:
    """Keep only the words that the recogniser is sure of.

    Beside unknown letters it drops digits too, so each number is read again on its own.
    """
    crop, centres = _crop(pixels, line.quad), iter(line.centres)
    kept: dict[tuple[float, float], tuple[str, list[float]]] = {}
    for start, end in word_spans(line.text):
        text, places = line.text[start:end], list(islice(centres, end - start))
        left, right, score = places[0], places[-1], min(line.character_scores[start:end])
        if any(map(str.isdigit, text)) and not any(map(str.isalpha, text)):
            left, right = widen_to_gaps(crop, left, right)
            alone = _recognise_line(pixels, _stretch(line.quad, left, right))
            text, places, score = alone.text, [left + (right - left) * at for at in alone.centres], alone.score
        if score >= _CONFIDENT_SCORE:
            kept[left, right] = text, places
    text = " ".join(text for text, _ in kept.values())
    return line._replace(text=text, centres=[at for _, places in kept.values() for at in places])


def _stretch(quad: np.ndarray, start: float, end: float) -> np.ndarray:
    """Return the part of a line's quad between two fractions of its length."""
    return quad[[0, 0, 3, 3]] + (quad[[1, 1, 2, 2]] - quad[[0, 0, 3, 3]]) * np.array([[start], [end], [end], [start]])


@cache
def _engine() -> Any:
    settings: dict[str, Any] = {
        "Global.log_level": "critical",
        "Global.return_word_box": True,
        "Global.use_vertical_padding": False,
        "Det.limit_side_len": 32,  # Scaling is done here: the engine's own enlarges a thin strip without bound.
        "Det.max_candidates": 5000,
        # One line a batch with little padding is faster on a CPU, and no line's text depends on another's width.
        "Rec.rec_batch_num": 1,
        "Rec.rec_img_shape": [3, 48, 96],
    }
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdecimal():  # ONNX Runtime ignores it, and takes every core
        settings["EngineConfig.onnxruntime.intra_op_num_threads"] = int(threads)
    # Given a path, the engine downloads nothing.
    for part in ("Det", "Cls", "Rec"):
        models = sorted((Path(rapidocr.__file__).parent / "models").glob(f"*_{part.lower()}_*.onnx"))
        if not models:
            raise ModelError("the rapidocr package lacks its models; reinstall it")
        settings[f"{part}.model_path"] = str(next((path for path in models if "v6" in path.name), models[-1]))
    return rapidocr.RapidOCR(params=settings)


def _detect(pixels: np.ndarray) -> list[np.ndarray]:
    height, width = pixels.shape[:2]
    scale = min(max(_MIN_DETECTED_SIDE / min(width, height), 1), 3, math.sqrt(_DETECTED_PIXELS / (width * height)))
    size = [max(round(side * scale / 32), 1) * 32 for side in (width, height)]
    scaled = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA if scale < 0.7 else cv2.INTER_LINEAR)
    try:
        quads = _engine().detect_and_crop(scaled, {})[1].boxes
    except RapidOCRError:  # The engine raises this when it finds no text.
        return []
    return list(quads * np.array([width, height]) / size)


def _sides(quad: np.ndarray) -> tuple[float, float]:
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def _aspect_ratio(quad: np.ndarray) -> float:
    length, height = _sides(quad)
    return length / max(height, 1e-6)


def _turned(quad: np.ndarray, degrees: int) -> np.ndarray:
    """Reorder the quad's corners for text that needs this clockwise turn to be upright."""
    return np.roll(quad, degrees // 90, axis=0)


def _crop(pixels: np.ndarray, quad: np.ndarray) -> np.ndarray:
    width, height = (max(round(side), 1) for side in _sides(quad))
    corners = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
    warp = cv2.getPerspectiveTransform(quad.astype(np.float32), corners)
    return cv2.warpPerspective(pixels, warp, (width, height), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


def _recognise_line(pixels: np.ndarray, quad: np.ndarray) -> _RecognisedLine:
    result = _engine().recognize_txt([_crop(pixels, quad)])
    steps = result.word_results[0]
    centres = [(step + 0.5) / steps.line_txt_len for word in steps.word_cols for step in word]
    return _RecognisedLine(quad, result.txts[0], result.scores[0], centres, steps.confs)


def _legibility(reading: _RecognisedLine) -> float:
    return len(reading.centres) * reading.score**4


def _page_rotation(pixels: np.ndarray, quads: list[np.ndarray]) -> int:
    """Return the clockwise turn that makes the page upright.

    The shape of the lines gives the axis. If they are horizontal and the direction classifier is sure, the page is
    upright. Otherwise a few lines are recognised both ways up, and the more legible way wins.
    """
    across = [quad for quad in quads if _aspect_ratio(quad) >= _MIN_LINE_ASPECT]
    down = [_turned(quad, 90) for quad in quads if _aspect_ratio(quad) <= 1 / _MIN_LINE_ASPECT]
    axis, lines = (90, down) if sum(map(_aspect_ratio, down)) > sum(map(_aspect_ratio, across)) else (0, across)
    if not lines:
        return 0
    lines = sorted(lines, key=lambda quad: abs(_aspect_ratio(quad) - 8))[:_VOTING_LINES]
    votes = _engine().cls_and_rotate([_crop(pixels, quad) for quad in lines])[1].cls_res
    if not axis and sum(label == "0" for label, _ in votes) > 0.8 * _VOTING_LINES:
        return 0
    forward, backward = (
        sum(_legibility(_recognise_line(pixels, _turned(quad, degrees))) for quad in lines[:_PROBED_LINES])
        for degrees in (0, 180)
    )
    if max(forward, backward) < 2:  # Nothing is legible either way, as in a photo or ruled lines.
        return 0
    return axis + 180 if backward > forward else axis


def _recognise_lines(pixels: np.ndarray, quads: list[np.ndarray]) -> list[_RecognisedLine]:
    """Recognise each line, and try other turns only for lines that are tall or score low.

    Stamps and margin notes may lie another way than the page.
    """
    readings = []
    for quad in quads:
        best = _recognise_line(pixels, quad)
        is_tall = _aspect_ratio(quad) <= 1 / _MIN_LINE_ASPECT
        for degrees in (270, 90) if is_tall else (180,) if best.score < _CONFIDENT_SCORE else ():
            other = _recognise_line(pixels, _turned(quad, degrees))
            if _legibility(other) > _legibility(best) + 1:
                best = other
        readings.append(best)
    return readings


def _words(line: _RecognisedLine) -> list[tuple[str, np.ndarray]]:
    """Split a line into words, each with its quad.

    A character reaches halfway to its neighbours, but not over a gap.
    """
    length, height = _sides(line.quad)
    centres = np.array(line.centres) * length
    steps = np.diff(centres)
    pitch = min(float(np.median(steps)), height) if len(steps) else height
    reach = np.minimum(np.concatenate([[np.inf], steps, [np.inf]]) / 2, 0.7 * pitch)
    spans = zip(np.clip(centres - reach[:-1], 0, length), np.clip(centres + reach[1:], 0, length), strict=True)
    glyphs = []
    for character in line.text:
        start, end = (0, 0) if character.isspace() else next(spans)
        glyphs.append(Glyph(character, (start, 0, end, height)))
    return [
        (text, _stretch(line.quad, box[0] / length, box[2] / length))
        for text, box in join_glyphs(glyphs, _MAX_LETTER_GAP)
    ]


def _deskewed_boxes(lines: list[_RecognisedLine]) -> list[Box]:
    """Return the lines' boxes with the skew of the scan removed, so that rows stay horizontal."""
    runs = [line.quad[1] - line.quad[0] for line in lines if _aspect_ratio(line.quad) > 5]
    skews = [math.atan2(down, across) for across, down in runs if across > abs(down)]
    skew = float(np.median(skews)) if skews else 0.0
    deskew = np.array([[math.cos(skew), -math.sin(skew)], [math.sin(skew), math.cos(skew)]])
    return [_bounds(line.quad @ deskew) for line in lines]


def _bounds(points: np.ndarray) -> Box:
    (x0, y0), (x1, y1) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return x0, y0, x1, y1
