"""Reading a data set's documents in batches, shared among the ranks, so that each document counts once."""

from collections.abc import Callable, Iterator, Sequence
from itertools import tee
from typing import NamedTuple, TypeVar

from wukong_reader.datasets.skipped import Skipped
from wukong_reader.networks.engine.predictor import Predictor, ReadPages
from wukong_reader.page import Document
from wukong_reader.system.progress import tracked

Kept = TypeVar("Kept")


class Read(NamedTuple):
    """The document at `place`, the form in which it was `shown` to the model, and the model's outputs."""

    place: int
    document: Document
    shown: Document
    pages: ReadPages


def read_shared(
    model: Predictor,
    documents: Sequence[Document],
    skipped: Skipped,
    title: str,
    keep: Callable[[Read], Kept],
    show: Callable[[Document], Document | None] = lambda document: document,
) -> dict[int, Kept]:
    """Return what `keep` makes of each document that could be read, by its index, in order.

    `show` gives a document as the model is to see it, or None to leave it out. All ranks must call this together, and
    all get the whole answer, so what is kept should be small.
    """

    def own() -> Iterator[tuple[int, Document, Document]]:
        for index in tracked(model.ranks.share(len(documents)), title):
            shown = None
            with skipped.on_error():
                shown = show(document := documents[index])
            if shown:
                yield index, document, shown

    waiting, ahead = tee(own())
    kept: dict[int, Kept] = {}
    for (index, document, shown), read in zip(waiting, model.read_many(it[2] for it in ahead), strict=True):
        with skipped.on_error():
            kept[index] = keep(Read(index, document, shown, read()))
    skipped.share(model.ranks)
    kept = {index: value for part in model.ranks.gathered(kept) for index, value in part.items()}
    return dict(sorted(kept.items()))
