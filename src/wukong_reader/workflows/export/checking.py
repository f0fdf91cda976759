"""Whether an export gives its source's outputs."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from wukong_reader.datasets import jsonl
from wukong_reader.errors import ModelError
from wukong_reader.networks.engine.reading import ReadingModel
from wukong_reader.page import Document, Page
from wukong_reader.settings import DataSettings
from wukong_reader.synth import write_dataset

PAGES = 4
QUESTION = "What is the date?"
# These limit each output's root mean square difference, as a share of the source's own root mean square.
MAX_DIFFERENCE, MAX_INT8_DIFFERENCE = 1e-3, 0.25


def sample_pages(documents: Sequence[Document], settings: DataSettings) -> list[Page]:
    """Return upright pages: a synthetic one, the user's own or more synthetic ones, and one that fills a row."""
    with TemporaryDirectory() as folder:
        write_dataset(Path(folder), PAGES + 2, 0)
        drawn = [_in_memory(it.load().pages[0]) for it in jsonl.listing(Path(folder), "train")]
    own = [document.pages[0].upright() for document in islice(documents, PAGES)]
    words = drawn[0].words * (settings.window // len(drawn[0].words) + 1)
    return [drawn[0], *(own or drawn[1:]), replace(drawn[0], words=words)]


def _in_memory(page: Page) -> Page:
    image = page.load_image() if page.load_image else None
    return replace(page, load_image=(lambda: image) if image else None)


def check_agreement(
    source: ReadingModel, exported: ReadingModel, pages: Sequence[Page], int8: bool, name: object
) -> float:
    """Refuse an export whose outputs differ too much from the source's, and return the largest difference."""
    squares: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(2))
    question = QUESTION if source.decoder.takes_questions else None
    for page in pages:
        image = source.builder.image(page)
        wanted, found = (model.run(page, image, question).rows for model in (source, exported))
        for wanted_row, found_row in zip(wanted, found, strict=True):
            for output, values in found_row.items():
                exact = wanted_row[output][: len(values)].astype(np.float64)  # Either may have more padding.
                squares[output] += np.square(values[: len(exact)] - exact).sum(), np.square(exact).sum()
    differences = {output: float(np.sqrt(error / (size + 1e-12))) for output, (error, size) in squares.items()}
    limit = MAX_INT8_DIFFERENCE if int8 else MAX_DIFFERENCE
    for output, difference in differences.items():
        if not difference <= limit:
            raise ModelError(f"{name}: is not exported, as its {output} would differ by {difference:.2g}, over {limit}")
    return max(differences.values())
