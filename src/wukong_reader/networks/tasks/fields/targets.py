"""What the encoder learns from: the places of a document's labels, in the few windows that matter.

The places travel as entities, so that they follow their words through augmentation. An entity's `confidence` is the
linear model's, and one labelled `RIVAL` is a wrong place that the linear model liked.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from wukong_reader.extraction.evidence import Scores
from wukong_reader.extraction.evidence.encoder import END, INSIDE, START
from wukong_reader.extraction.labels import Labels
from wukong_reader.metrics.probabilities import softmax
from wukong_reader.networks.batching.builder import Arrays, place_in_row
from wukong_reader.networks.batching.examples import PageWindow
from wukong_reader.page import Document, Entity
from wukong_reader.settings import Schema

RIVAL, RIVALS = "", 3
MAIN_PLACE = 0.25  # A place with less of its label's probability may be a coincidence, so its words are not tagged.


def with_places(document: Document, labels: Labels, linear: Scores, names: Sequence[str]) -> Document:
    """Return the document with its labels' places as entities, and without the labels that were not found."""
    candidates = linear.candidates
    places: list[tuple[str, int, float]] = []
    for slot, right in labels.fields.items():
        spans = candidates.sets[slot].spans
        logits = linear.logits[slot]
        if len(right):
            shares = np.exp(logits[right] - logits[right].max())
            places += [(names[slot], span, share) for span, share in zip(spans[right], shares, strict=True)]
        liked = softmax(np.append(logits, 0))[:-1]
        rivals = [member for member in np.argsort(-liked)[:RIVALS] if member not in right]
        places += [(RIVAL, spans[member], liked[member] / 2) for member in rivals]
    for table in labels.tables.values():
        places += [(names[slot], span, 1.0) for row in table.spans for slot, span in row.items()]
    entities: list[Entity] = []
    for name, span, share in places:
        place = candidates.spans.place(span)
        entities.append(Entity.from_words(len(entities), name, document.pages[place.page - 1], place.words, share))
    fields = {names[slot]: document.fields[names[slot]] for slot in labels.fields}
    tables = {name: table.rows for name, table in labels.tables.items() if table.anchors is not None}
    return replace(document, entities=entities, links=(), fields=fields, tables=tables)


def best_windows(windows: Sequence[PageWindow], count: int, random: np.random.Generator) -> list[int]:
    """Choose windows one by one, each for the labels and rivals that it adds, with some luck for the others."""
    names = sorted({entity.label for window in windows for entity in window.document.entities})
    worth = np.zeros((len(windows), len(names)))
    for row, (document, tokenised, window) in enumerate(windows):
        seen = set(tokenised.word_of[window.seen.start : window.seen.stop].tolist())
        for entity in (entity for entity in document.entities if seen.issuperset(entity.words)):
            column = names.index(entity.label)
            worth[row, column] = max(worth[row, column], entity.confidence or 0)
    luck, covered = random.gumbel(0, 0.2, len(windows)), np.zeros(len(names))
    chosen: list[int] = []
    for _ in range(count):
        gains = np.maximum(worth - covered, 0).sum(1) + luck
        gains[chosen] = -np.inf
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, worth[chosen[-1]])
    return chosen


def window_targets(document: Document, windows: Sequence[PageWindow], schema: Schema, length: int) -> list[Arrays]:
    """Return each window's `span_targets` and `tagged` [L, 3 * slots], `choices` [L] and `competing` [3 * slots].

    A field's start and end are `competing` in a softmax. All else is `tagged` word by word.
    """
    names = schema.slot_names
    fields = len(schema.fields)
    is_labelled = [field.name in document.fields for field in schema.fields]
    is_labelled += [table.name in document.tables for table in schema.tables for _ in table.columns]
    known = np.array(is_labelled)
    competing = np.zeros((len(names), 3), np.float32)
    competing[:fields, [START, END]] = known[:fields, None]
    rows = []
    for page, tokenised, window in windows:
        targets = np.zeros((len(page.pages[0].words), len(names), 3), np.float32)
        tagged = np.broadcast_to(known[:, None] * (1 - competing), targets.shape).astype(np.float32)
        for entity in (entity for entity in page.entities if entity.label != RIVAL):
            slot, words = names.index(entity.label), list(entity.words)
            targets[words[0], slot, START] = targets[words[-1], slot, END] = targets[words, slot, INSIDE] = 1
            tagged[words, slot, INSIDE] *= (entity.confidence or 0) >= MAIN_PLACE
        first = tokenised.starts_word.astype(np.float32)
        row = {
            name: place_in_row(values.reshape(len(values), -1)[tokenised.word_of] * first[:, None], window, length)
            for name, values in (("span_targets", targets), ("tagged", tagged))
        }
        rows.append(row | {"choices": place_in_row(first, window, length), "competing": 0 * competing.ravel()})
    absent = competing.ravel() * (sum(row["span_targets"].sum(0) for row in rows) == 0)
    rows[0]["span_targets"][0], rows[0]["choices"][0], rows[0]["competing"] = absent, 1, competing.ravel()
    return rows
