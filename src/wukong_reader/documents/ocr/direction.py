"""Finding which way a page or a line lies, by trial readings. Text that is upside down scores far lower."""

import numpy as np

from wukong_reader.documents.ocr.quads import aspect_ratio, turned
from wukong_reader.documents.ocr.recogniser import CONFIDENT_SCORE, RecognisedLine, Recogniser

_MIN_LINE_ASPECT = 1.5
_PROBED_LINES, _PROBED_ASPECT = 4, 8
_MIN_LEGIBILITY = 2


class TrialReader:
    """Reads the lines of one image quickly. It keeps its readings, so a line that was a trial is not read again."""

    def __init__(self, recogniser: Recogniser, pixels: np.ndarray) -> None:
        self.recogniser, self.pixels = recogniser, pixels
        self._readings: dict[bytes, RecognisedLine] = {}

    def page_rotation(self, quads: list[np.ndarray]) -> int:
        """Return the clockwise turn that makes the page upright.

        The shape of the lines gives the axis. If a few of them do not read well as they lie, they are read the other
        way up too, and the more legible way wins.
        """
        across = [quad for quad in quads if aspect_ratio(quad) >= _MIN_LINE_ASPECT]
        down = [turned(quad, 90) for quad in quads if _is_tall(quad)]
        axis, lines = (90, down) if sum(map(aspect_ratio, down)) > sum(map(aspect_ratio, across)) else (0, across)
        lines = sorted(lines, key=lambda quad: abs(aspect_ratio(quad) - _PROBED_ASPECT))[:_PROBED_LINES]
        readings = [self._read(quad) for quad in lines]
        if sum(map(_is_surely_upright, readings)) > _PROBED_LINES / 2:
            return axis
        forward = sum(map(_legibility, readings))
        backward = sum(_legibility(self._read(turned(quad, 180))) for quad in lines)
        if max(forward, backward) < _MIN_LEGIBILITY:  # Nothing is legible either way, as in a photo or ruled lines.
            return 0
        return axis + 180 if backward > forward else axis

    def read_any_way_up(self, quad: np.ndarray) -> RecognisedLine:
        """Read a line, and try other turns only if it is tall or scores low.

        Stamps and margin notes may lie another way than the page.
        """
        best = self._read(quad)
        for degrees in (270, 90) if _is_tall(quad) else (180,) if best.score < CONFIDENT_SCORE else ():
            other = self._read(turned(quad, degrees))
            if _legibility(other) > _legibility(best) + 1:
                best = other
        return best

    def _read(self, quad: np.ndarray) -> RecognisedLine:
        key = quad.tobytes()
        if key not in self._readings:
            self._readings[key] = self.recogniser.read_quickly(self.pixels, quad)
        return self._readings[key]


def _is_tall(quad: np.ndarray) -> bool:
    return aspect_ratio(quad) <= 1 / _MIN_LINE_ASPECT


def _is_surely_upright(line: RecognisedLine) -> bool:
    """A number proves nothing, since 0, 6, 8 and 9 are digits either way up."""
    return line.score >= CONFIDENT_SCORE and sum(map(str.isalpha, line.text)) >= 4


def _legibility(line: RecognisedLine) -> float:
    return len(line.centres) * line.score**4
