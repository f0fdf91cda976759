"""The colour and outline of each label."""

import zlib
from collections import Counter

from wukong_reader.page import Document

# Few people can tell thirty colours apart, so ten are used again with a dashed and then a dotted outline.
COLOURS = ("#1565d8", "#12873f", "#d96500", "#8e3bd0", "#d1242f", "#008b96", "#d12d95", "#7f7a00", "#80502e", "#3d4663")
OUTLINES = ("solid", "dashed", "dotted")
_FIXED = {"question": 0, "answer": 1, "header": 2}


class Legend:
    """Assigns colours by label name, so a label keeps its colour across reports unless another has taken it."""

    def __init__(self) -> None:
        self.colours = COLOURS
        self.fields: Counter[str] = Counter()
        self.regions: Counter[str] = Counter()
        self._slots: dict[str, int] = {}

    def classes(self, label: str) -> str:
        """Return the CSS classes of a label's boxes and swatches."""
        if label not in self._slots:
            self._slots[label] = self._free_slot(label)
        outline, colour = divmod(self._slots[label], len(COLOURS))
        return f"c{colour} {OUTLINES[outline % len(OUTLINES)]}"

    def count(self, document: Document) -> None:
        self.fields.update(entity.label for entity in document.entities)
        self.regions.update(region.label for region in document.regions)

    def _free_slot(self, label: str) -> int:
        size, taken = len(COLOURS), set(self._slots.values())
        # Other labels start their search past the fixed colours, and so take those last.
        spare = size - len(_FIXED)
        first = zlib.crc32(label.encode(errors="replace"))
        preferences = [len(_FIXED) + (first + step) % spare for step in range(spare)] + list(_FIXED.values())
        if label.lower() in _FIXED:
            preferences.insert(0, _FIXED[label.lower()])
        start = len(taken) // size * size
        return next(start + colour for colour in preferences if start + colour not in taken)
