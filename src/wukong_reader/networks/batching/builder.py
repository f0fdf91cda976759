"""The one builder of encoder inputs, for training and for reading."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from PIL import Image

from wukong_reader.documents.words.page_layout import NO_LINE, PageLayout
from wukong_reader.documents.words.tilt import straightened
from wukong_reader.documents.words.whole_words import word_edges, word_pieces
from wukong_reader.networks.batching.local_geometry import geometry_buckets, shape_buckets
from wukong_reader.networks.batching.sentences import as_sentences, line_runs, region_places, with_regions
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.batching.windows import Window, cut_windows
from wukong_reader.page import Page
from wukong_reader.schema.word_facts import word_facts
from wukong_reader.settings import DataSettings, ModelSettings
from wukong_reader.system import heartbeat

Arrays = dict[str, np.ndarray]

GRID = 7  # The image is pooled to GRID x GRID tokens.
IMAGE_TOKENS = GRID * GRID
# These inputs grow with the row.
PER_TOKEN = ("token_ids", "mask", "boxes", "lines", "neighbours", "buckets", "pieces", "edges")
NOISE_RANGE = 4096  # A training row gives each token a number below this, which picks its dropout masks.


@dataclass(frozen=True)
class TokenisedPage:
    """Whole-page arrays over T tokens, from which windows are cut."""

    tokens: Arrays  # each [T, ...]
    word_of: np.ndarray  # [T]
    starts_word: np.ndarray  # [T]
    windows: list[Window]
    first_token: np.ndarray  # [W]. With `data.tokenise=lines`, adjacent words may share one.
    prefix: Sequence[int] = ()  # These token ids, such as a question's, come before the page's in every row.
    offsets: np.ndarray | None = None  # [T]: where in its word each token starts, for a task that `skims`.

    def words_of(self, tokens: np.ndarray) -> np.ndarray:
        """Return the mask [W] of the words that some tokens belong to."""
        return np.isin(self.word_of[self.first_token], self.word_of[tokens])

    def by_word(self, rows: Sequence[np.ndarray]) -> np.ndarray:
        """Join the windows' outputs [L, ...] into [W, ...]: each word's first token, from the window that owns it."""
        owned = [
            row[window.first + window.owned.start - window.seen.start :][: len(window.owned)]
            for row, window in zip(rows, self.windows, strict=True)
        ]
        return np.concatenate(owned)[self.first_token]


class BatchBuilder:
    """A row of length L holds the start token, any prefix, a window's tokens, the end token and padding.

    token_ids [L], mask [L], boxes [L, 4] in 0..1000, lines [L] from 1, neighbours [L, 4] as line numbers or 0,
    buckets [L, F], image [3, S, S] in bytes, has_image []. With whole words and the gap bias, it has pieces [L, P] and
    edges [L, 3]. `sentences` says what a model that reads by line gets too.
    """

    def __init__(self, vocabulary: Vocabulary, model: ModelSettings, data: DataSettings) -> None:
        self.vocabulary, self.model, self.data = vocabulary, model, data

    def windows(self, tokens: int, prefix: Sequence[int] = ()) -> list[Window]:
        size = self.data.window - len(prefix)
        return cut_windows(tokens, size, self.data.overlap * size // self.data.window, 1 + len(prefix))

    def length_for(self, window: Window) -> int:
        return min(length for length in self.data.lengths if length > window.end)

    def encode(self, page: Page) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the token ids [T], the index of each token's word [T], and which tokens are a word's first [T]."""
        texts, lines = [word.text for word in page.words], [word.line for word in page.words]
        if self.model.whole_words:  # Its pieces stand for a word, and its one token only holds its place.
            return (
                np.full(len(texts), self.vocabulary.unknown, np.int32),
                np.arange(len(texts)),
                np.ones(len(texts), bool),
            )
        by_words = self.data.tokenise == "words"
        token_ids, word_of = self.vocabulary.encode(texts) if by_words else self.vocabulary.encode_lines(texts, lines)
        if not self.model.traits.by_line:
            return token_ids, word_of, np.diff(word_of, prepend=-1) != 0
        region_of = line_runs(np.array(lines, int))
        return as_sentences(token_ids, word_of, region_of, self.vocabulary.start, self.vocabulary.end)

    def tokenise(self, page: Page, hidden: np.ndarray | None = None) -> TokenisedPage:
        """Tokenise an upright page. Words that are `hidden` [W] keep their tokens, and have zeros for all else.

        The other words are placed as if the hidden ones were not there, or their lines and gaps would give them away.
        """
        token_ids, word_of, starts_word = self.encode(page)
        shown = np.arange(len(page.words)) if hidden is None else np.flatnonzero(~hidden)
        tokens, heads = {"token_ids": token_ids}, word_of[starts_word]
        for name, values in self._places(replace(page, words=tuple(page.words[index] for index in shown))).items():
            by_word = np.zeros((len(page.words), *values.shape[1:]), np.int32)
            by_word[shown] = values
            if name == "boxes" and len(heads) < len(page.words):  # A shared token gets the box around its words.
                by_word[heads, :2] = np.minimum.reduceat(by_word[:, :2], heads)
                by_word[heads, 2:] = np.maximum.reduceat(by_word[:, 2:], heads)
            tokens[name] = by_word[word_of]
        if "buckets" in tokens and not self.model.traits.by_line:
            # Only a word's first token gets them, which also tells the model where words begin.
            tokens["buckets"] *= starts_word[:, None]
        first_token = np.flatnonzero(starts_word).repeat(np.diff(heads, append=len(page.words)))
        return TokenisedPage(tokens, word_of, starts_word, self.windows(len(token_ids)), first_token)

    def _places(self, page: Page) -> Arrays:
        """Return what the model knows of each word besides its tokens, each [W, ...]."""
        layout = PageLayout.of(page)
        boxes = layout.word_boxes if self.data.boxes == "word" else layout.line_boxes[layout.line_of]
        places = {
            "boxes": layout.on_grid(boxes),
            "lines": layout.line_of - NO_LINE,
            "neighbours": layout.neighbours[layout.line_of] - NO_LINE,
        }
        if self.model.traits.by_line:
            places |= region_places(layout, line_runs(layout.line_of))
        buckets = [geometry_buckets(layout)] if self.model.local_geometry else []
        buckets += [shape_buckets([word.text for word in page.words], layout)] if self.model.word_shape else []
        level = straightened(page) if self.model.word_facts or self.model.gap_bias else page
        buckets += [word_facts(level)] if self.model.word_facts else []
        if self.model.gap_bias:
            places["edges"] = word_edges(level)
        if self.model.whole_words:
            places["pieces"] = word_pieces([word.text for word in page.words])
        return places | ({"buckets": np.hstack(buckets)} if buckets else {})

    def image(self, page: Page) -> np.ndarray | None:
        """Return the page's image, [3, S, S] in bytes, or None if it has none or the model sees none."""
        if page.load_image is None or not self.model.sees_image:
            return None
        side = self.model.image.size
        image = page.load_image().resize((side, side), Image.Resampling.BILINEAR, reducing_gap=3)
        return np.ascontiguousarray(np.asarray(image).transpose(2, 0, 1))

    def row(self, page: TokenisedPage, window: Window, image: np.ndarray | None, length: int) -> Arrays:
        heartbeat.beat()
        row = {name: place_in_row(values, window, length) for name, values in page.tokens.items()}
        end = window.end
        row["token_ids"][: window.first] = [self.vocabulary.start, *page.prefix]
        row["token_ids"][end] = self.vocabulary.end
        row["token_ids"][end + 1 :] = self.vocabulary.padding
        row["boxes"][end] = self.model.traits.end_box
        if self.model.traits.by_line:
            row = with_regions(row, length)
        row["mask"] = (np.arange(length) <= end).astype(np.float32)
        if self.model.text_only:
            return row
        side = self.model.image.size
        return row | {
            "image": np.zeros((3, side, side), np.uint8) if image is None else image,
            "has_image": np.array(image is not None, np.float32),
        }


def place_in_row(values: np.ndarray, window: Window, length: int) -> np.ndarray:
    """Put per-token values [T, ...] at their places in a row [length, ...], with zeros elsewhere."""
    row = np.zeros((length, *values.shape[1:]), values.dtype)
    row[window.first : window.end] = values[window.seen.start : window.seen.stop]
    return row


def stack_rows(rows: Sequence[Arrays]) -> Arrays:
    return {name: np.stack([row[name] for row in rows]) for name in rows[0]}
