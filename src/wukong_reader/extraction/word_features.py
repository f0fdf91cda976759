"""What a word and its surroundings look like: the words beside, above and below it, its shape and its place."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from wukong_reader.documents.words.page_layout import ABOVE, BELOW, LEFT, NO_LINE, RIGHT, PageLayout
from wukong_reader.extraction.hashing import bucket, feature, hashed

GAPS = (0.3, 0.8, 1.5, 3, 6, 12, 25, 1e6)  # in word heights
NO_WORD = -1  # Every array that is indexed by a neighbour has a last entry for "there is none".
STEM = 6  # letters
_SENTENCE_BAGS = {
    "just before": range(-4, 0),
    "well before": range(-20, -4),
    "just after": range(1, 5),
    "well after": range(5, 13),
}


def shape(text: str) -> str:
    """Return the text with 0 for each digit, X for each capital and x for each other letter."""
    return text.translate({ord(character): _character_shape(character) for character in set(text)})


def _character_shape(character: str) -> str:
    if character.isdigit():
        return "0"
    if character.isupper():
        return "X"
    return "x" if character.isalpha() else character


@lru_cache(1 << 16)
def _forms(text: str) -> tuple[str, ...]:
    """The start and the end of a word stand for it where OCR has misread the rest."""
    plain = re.sub(r"\d", "0", re.sub(r"\W", "", text.casefold())) or text
    return plain, plain[:3], plain[-3:], shape(text), re.sub(r"(.)\1+", r"\1", shape(text))


@lru_cache(1 << 16)
def _is_worded(text: str) -> bool:
    """Say whether the text is a word, and not a figure or a mark."""
    if not text.isascii() and text.isalpha():
        return True
    return sum(map(str.isalpha, text)) >= min(2, len(text.encode()) / 3 + 1)


@lru_cache(1 << 16)
def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


class PageWords:
    """A page's W words, with pointers [W + 1] to their neighbours."""

    def __init__(self, texts: Sequence[str], layout: PageLayout) -> None:
        self.texts, self.layout, count = texts, layout, len(texts)
        forms = zip(*map(_forms, [*texts, ""]), strict=True)
        self.plain, self.prefix, self.suffix, self.shape, self.outline = map(hashed, forms)
        self.worded = np.array([*map(_is_worded, texts), True])
        line, index = layout.line_of, np.arange(count)
        self.line_first, self.line_last = np.full((2, len(layout.line_boxes) + 1), NO_WORD)
        self.line_first[line[::-1]], self.line_last[line] = index[::-1], index
        self.opens, self.closes = self.line_first[line] == index, self.line_last[line] == index
        self.left = _pointer(np.where(self.opens, self.line_last[layout.neighbours[line, LEFT]], index - 1))
        self.right = _pointer(np.where(self.closes, self.line_first[layout.neighbours[line, RIGHT]], index + 1))
        self.above, self.below = (_pointer(self._nearest_in(layout.neighbours[line, side])) for side in (ABOVE, BELOW))
        self.before, self.after = _pointer(index - 1), _pointer(np.where(index + 1 < count, index + 1, NO_WORD))
        self.within = _pointer(np.where(self.closes, NO_WORD, index + 1))

    def _nearest_in(self, lines: np.ndarray) -> np.ndarray:
        """Return, for each word, the word of the given line that lies most nearly over or under it."""
        middle = self.layout.word_boxes[:, ::2].mean(1) / self.layout.size[0]
        order = np.argsort(self.layout.line_of + middle / 2, kind="stable")
        ends = (self.layout.line_of + self.layout.word_boxes[:, 2] / self.layout.size[0] / 2)[order]
        found = order[np.searchsorted(ends, lines + middle / 2).clip(max=len(order) - 1)]
        return np.where(
            lines == NO_LINE, NO_WORD, np.where(self.layout.line_of[found] == lines, found, self.line_last[lines])
        )

    def skipping(self, pointer: np.ndarray) -> np.ndarray:
        """Return the pointer that passes over figures and punctuation, to the next real word."""
        for _ in range(6):
            pointer = np.where(self.worded[pointer], pointer, pointer[pointer])
        return pointer


def word_features(texts: Sequence[str], layout: PageLayout, page: int, pages: int, issuer: int) -> np.ndarray:
    """Return the hashed features [W, F] of the words of the page with index `page`."""
    words, issuers = PageWords(texts, layout), np.full(len(texts), issuer)
    habits = [
        feature("issuer's key", words.plain[words.skipping(words.left)[:-1]], issuers),
        feature("issuer's word", words.plain[:-1], issuers),
    ]
    return np.stack([*_own(words), *_context(words), *_spelling(words), *_place(words, page, pages), *habits], 1)


def sentence_features(texts: Sequence[str]) -> np.ndarray:
    """Return further features [W, F] for running text, in which what matters is a word's sentence and not its place."""
    stems = hashed([*(_forms(text)[0][:STEM] for text in texts), ""])
    index = np.arange(len(texts))

    def at(offset: int) -> np.ndarray:
        return stems[np.where((index + offset >= 0) & (index + offset < len(texts)), index + offset, NO_WORD)]

    return np.stack([feature(name, at(offset)) for name, offsets in _SENTENCE_BAGS.items() for offset in offsets], 1)


def letterhead(texts: Sequence[str]) -> int:
    """Hash a document's first words. They often name its issuer, whose habits can then be learned apart."""
    first = islice((text.casefold() for text in texts if len(text) > 2 and text.isalpha()), 3)
    return int(hashed([" ".join(first)])[0])


def _own(words: PageWords) -> list[np.ndarray]:
    own = {name: getattr(words, name)[:-1] for name in ("plain", "prefix", "suffix", "shape", "outline")}
    line, edges = words.layout.line_of, 2 * words.opens + words.closes
    line_text, line_outline = (np.bincount(line, own[name] % 65521).astype(int)[line] for name in ("plain", "outline"))
    return [
        *(feature(name, values) for name, values in own.items()),
        feature("text", hashed(words.texts)),
        feature("edges", edges, own["outline"]),
        feature("line length", bucket(np.bincount(line)[line], (2, 3, 4, 6, 9, 13)), edges),
        feature("line", line_text),
        feature("line outline", line_outline),
        feature("line start", words.plain[words.line_first[line]]),
        feature("line end", words.plain[words.line_last[line]]),
    ]


def _context(words: PageWords) -> list[np.ndarray]:
    """Near words count by position. Those further off count as a bag, under one name."""
    found, line = [], words.layout.line_of
    for name in ("left", "right", "above", "below", "before", "after"):
        first, second = _follow(getattr(words, name), 2)
        found += [feature(name, words.plain[first]), feature(f"{name} outline", words.outline[first])]
        found += [feature(f"{name} pair", words.plain[first], words.plain[second])]
    left, above = words.skipping(words.left), words.skipping(words.above)
    lines = np.append(line, NO_LINE)
    before, after = words.skipping(words.before), words.skipping(words.after)
    bags = {
        "left": _follow(left, 4),
        "right": _follow(words.skipping(words.right), 2),
        "heading": [above[:-1], *_follow(words.within, 2, words.line_first[lines[above[:-1]]], True)],
        "earlier": _follow(before, 5, words.line_first[line])[1:],
        "later": _follow(after, 4, words.line_last[line]),
        "key above": _follow(left, 2, words.above[:-1]),
        "key below": _follow(left, 2, words.below[:-1]),
    }
    for name, members in bags.items():
        found += [feature(f"{name} bag", words.plain[member]) for member in members]
    for name in ("left", "heading"):
        found += [feature(f"{name} prefix", words.prefix[member]) for member in bags[name][:3]]
        found += [feature(f"{name} suffix", words.suffix[member]) for member in bags[name][:3]]
    nearest, next_nearest, third = (words.plain[member] for member in bags["left"][:3])
    return found + [
        feature("key", nearest),
        feature("key pair", nearest, next_nearest),
        feature("key triple", nearest, next_nearest, third),
        feature("key and heading", nearest, words.plain[above[:-1]]),
        feature("joins left", words.outline[words.left[:-1]], words.shape[:-1], words.opens),
        feature("joins right", words.outline[:-1], words.shape[words.right[:-1]], words.closes),
        feature("key and outline", nearest, words.outline[:-1]),
    ]


def _spelling(words: PageWords) -> list[np.ndarray]:
    """Return the letter triples of the key to the left and of the heading above, which survive OCR's faults."""
    letters = np.array([*map(_letters, words.texts), ""], object)
    left, above = _follow(words.skipping(words.left), 3), words.skipping(words.above)[:-1]
    sources = {"key": (left[::-1], 10), "heading": ([words.left[above], above, words.within[above]], 8)}
    found = []
    for name, (members, count) in sources.items():
        texts = letters[members[0]] + letters[members[1]] + letters[members[2]]
        triples = np.array([_triples(text[-count - 2 :], count) for text in texts])
        found += [feature(f"{name} letters", column) for column in triples.T]
    return found


@lru_cache(1 << 14)
def _triples(text: str, count: int) -> np.ndarray:
    return hashed(text[start : start + 3] if start + 3 <= len(text) else f"#{start}" for start in range(count))


def _place(words: PageWords, page: int, pages: int) -> list[np.ndarray]:
    layout = words.layout
    boxes, line = layout.word_boxes, layout.line_of
    low, high = boxes[:, :2].min(0), boxes[:, 2:].max(0)
    x0, y0, x1, _ = ((boxes - np.tile(low, 2)) / np.tile(np.maximum(high - low, 1e-6), 2)).T
    heights = boxes[:, 3] - boxes[:, 1]
    usual = max(float(np.median(heights)), 1e-6)
    gaps = bucket(layout.gaps[line] / usual, GAPS)
    which = np.full(len(line), min(page, 2) * 2 + (page == pages - 1))
    aligned = [
        (neighbour != NO_WORD) * (1 + (np.abs(boxes[neighbour] - boxes)[:, ::2] < usual / 2) @ np.array([1, 2]))
        for neighbour in (words.above[:-1], words.below[:-1])
    ]
    return [
        feature("page", which),
        feature("x0", (x0 * 10).astype(int)),
        feature("x1", (x1 * 10).astype(int)),
        feature("y", (y0 * 12).astype(int), which // 2),
        feature("cell", (x0 * 4).astype(int), (y0 * 6).astype(int), which // 2),
        feature("spot", (x0 * 30).astype(int), (y0 * 30).astype(int), which // 2),
        feature("line number", bucket(line, (1, 2, 3, 4, 5, 6, 8, 11, 15, 22, 32, 50)), which // 2),
        feature("height", bucket(heights / usual, (0.7, 0.9, 1.1, 1.3, 1.7))),
        feature("gap left", gaps[:, LEFT], words.opens),
        feature("gap right", gaps[:, RIGHT], words.closes),
        feature("gap above", gaps[:, ABOVE]),
        feature("gap below", gaps[:, BELOW]),
        feature("aligned above", aligned[0], words.outline[words.above[:-1]] == words.outline[:-1]),
        feature("aligned below", aligned[1], words.outline[words.below[:-1]] == words.outline[:-1]),
        feature("aligned", *aligned, words.worded[words.above[:-1]], words.worded[words.below[:-1]]),
    ]


def _pointer(targets: np.ndarray) -> np.ndarray:
    return np.append(targets, NO_WORD)


def _follow(pointer: np.ndarray, steps: int, start: np.ndarray | None = None, own: bool = False) -> list[np.ndarray]:
    """Return the words [W] that each of some steps reaches, from each word or from `start`, which may be the first."""
    reached = [np.arange(len(pointer) - 1) if start is None else start]
    for _ in range(steps):
        reached.append(pointer[reached[-1]])
    return reached[:-1] if own else reached[1:]
