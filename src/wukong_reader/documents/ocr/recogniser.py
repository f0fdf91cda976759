"""Reading one textline with PP-OCR's recogniser, either quickly or at the network's full size."""

import math
import re
from typing import NamedTuple

import cv2
import numpy as np

from wukong_reader.documents.ocr.graph import allow_any_height
from wukong_reader.documents.ocr.networks import RECOGNISER, as_input, load_model, open_session
from wukong_reader.documents.ocr.quads import aspect_ratio, crop

CONFIDENT_SCORE = 0.9
_FULL_HEIGHT, _QUICK_HEIGHT = 48, 32
# A quick reading leaves out this share of the quad's height above and below, which is the detector's margin.
_QUICK_TRIM = 0.13
# It is also this much narrower. In less room, letters run together.
_QUICK_WIDTH = 0.85
_MIN_ASPECT = 1.5
# The network gives one step of output for this many columns of pixels.
_STEP = 8
# It writes a character a little late, so the middle of the character is near the start of its step.
_CENTRE_IN_STEP = 0.2
_MIN_SPACE_PROBABILITY = 0.04
_INSIDE_NUMBER = re.compile(r"\d[.,:]?\d$|\d[.,]$")


class RecognisedLine(NamedTuple):
    """A recognised textline. `centres` places each character other than a space along the quad, from 0 to 1."""

    quad: np.ndarray
    text: str
    score: float
    centres: list[float]
    character_scores: list[float]


class Recogniser:
    """Each call runs on the calling thread alone, so a line's text depends on no other line and no thread count."""

    def __init__(self) -> None:
        model = load_model(RECOGNISER)
        allow_any_height(model)
        characters = next(entry.value for entry in model.metadata_props if entry.key == "character")
        self._characters = ["", *characters.splitlines(), " "]
        self._session = open_session(model, threads=1)

    def read(self, pixels: np.ndarray, quad: np.ndarray) -> RecognisedLine:
        return self._read(crop(pixels, quad), quad, _FULL_HEIGHT, _FULL_HEIGHT * aspect_ratio(quad))

    def read_quickly(self, pixels: np.ndarray, quad: np.ndarray) -> RecognisedLine:
        """Read the line from little more than half as many pixels, which is enough for clear print."""
        trimmed = crop(pixels, quad + (quad[::-1] - quad) * _QUICK_TRIM)
        return self._read(trimmed, quad, _QUICK_HEIGHT, _QUICK_WIDTH * _FULL_HEIGHT * aspect_ratio(quad))

    def _read(self, line: np.ndarray, quad: np.ndarray, height: int, length: float) -> RecognisedLine:
        width = max(math.ceil(length), 1)
        padded = np.zeros((1, 3, height, math.ceil(max(width, _MIN_ASPECT * height) / _STEP) * _STEP), np.float32)
        padded[..., :width] = as_input(cv2.resize(line, (width, height)))
        (probabilities,) = self._session.run(None, {"x": padded})[0]
        return decode(probabilities, self._characters, quad, width / _STEP)


def decode(probabilities: np.ndarray, characters: list[str], quad: np.ndarray, length: float) -> RecognisedLine:
    """Decode CTC's [steps, classes] greedily. The first class is the blank, and the last is the space.

    The line fills `length` steps, and the rest are padding. A narrow space often loses to the blank at every step of
    its gap, so its probability is summed over the gap. A number is never split in this way, as that changes its value.
    """
    # There are 18,710 classes, so a step that is plainly blank is not searched.
    best = np.array([0 if row[0] > 0.5 else row.argmax() for row in probabilities])
    steps = np.flatnonzero((best != 0) & (np.diff(best, prepend=0) != 0))
    found = [(step, characters[best[step]], float(probabilities[step, best[step]])) for step in steps.tolist()]
    for end in (0, -1):  # The stub of a form's blank line, which the quad cuts off, looks a little like an underscore.
        while found and found[end][1] == "_" and found[end][2] < CONFIDENT_SCORE:
            del found[end]
    text, centres, character_scores, previous = "", [], [], 0
    for step, character, score in found:
        if not character.isspace():
            is_gap = probabilities[previous + 1 : step, -1].sum() > _MIN_SPACE_PROBABILITY
            if is_gap and text[-1:].strip() and not _INSIDE_NUMBER.search(text[-2:] + character):
                text += " "
                character_scores.append(score)
            centres.append((step + _CENTRE_IN_STEP) / length)
        text, previous = text + character, step
        character_scores.append(score)
    mean_score = sum(score for _, _, score in found) / max(len(found), 1)
    return RecognisedLine(quad, text, mean_score, centres, character_scores)
