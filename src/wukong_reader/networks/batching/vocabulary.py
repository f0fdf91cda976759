"""Tokenisation. Every token names its word, so labels follow word indices and never character offsets."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers

from wukong_reader.errors import ModelError
from wukong_reader.page.spacing import UNSPACED

# start, end, padding, unknown, mask
SPECIAL_TOKENS = (("[CLS]", "[SEP]", "[PAD]", "[UNK]", "[MASK]"), ("<s>", "</s>", "<pad>", "<unk>", "<mask>"))
SENTENCEPIECE_SPACE = "▁"


class Vocabulary:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" on a page is text
        self.tokenizer = tokenizer
        families = ([tokenizer.token_to_id(token) for token in family] for family in SPECIAL_TOKENS)
        self.special: list[int] = next((ids for ids in families if None not in ids), [])
        if not self.special:
            raise ValueError("the tokenizer has neither BERT's nor RoBERTa's special tokens")
        self.start, self.end, self.padding, self.unknown, self.mask = self.special
        self._word_ids = lru_cache(maxsize=1 << 16)(self._tokenise)
        self._word_offsets = lru_cache(maxsize=1 << 16)(self._offsets_in)

    def __len__(self) -> int:
        return self.tokenizer.get_vocab_size()

    @classmethod
    def trained_on(cls, words: Iterable[str], size: int) -> "Vocabulary":
        tokenizer = Tokenizer(models.BPE(unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=True)
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        trainer = trainers.BpeTrainer(
            vocab_size=size, min_frequency=2, special_tokens=list(SPECIAL_TOKENS[0]), show_progress=False
        )
        tokenizer.train_from_iterator(map(_encodable, words), trainer)
        return cls(tokenizer)

    def encode(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the token ids [T] and the index of each token's word [T]. Every word has at least one token."""
        pieces = [self._word_ids(word) for word in words]
        ids = np.array([token for piece in pieces for token in piece], np.int32)
        return ids, np.repeat(np.arange(len(words)), np.array([len(piece) for piece in pieces], int))

    def offsets(self, words: Sequence[str]) -> np.ndarray:
        """Return where in its word each token of `encode` starts, [T]."""
        return np.array([start for word in words for start in self._word_offsets(word)], int)

    def encode_text(self, text: str) -> list[int]:
        """Return the ids of a text that opens a row, and so has no space before it."""
        ids = self.tokenizer.encode(_encodable(text), add_special_tokens=False).ids
        return [self.unknown if token in self.special else token for token in ids]

    @property
    def between_texts(self) -> list[int]:
        """The ids that part a pair of texts: one end token for BERT, and two for RoBERTa."""
        return [self.end] * (2 if self.tokenizer.id_to_token(self.end) == SPECIAL_TOKENS[1][1] else 1)

    def encode_lines(self, words: Sequence[str], lines: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
        """Like `encode`, but a line's adjacent Chinese or Japanese characters are tokenised as running text.

        A token that spans several words gets the index of the first, and the others have no token of their own.
        """

        def run_of(index: int) -> tuple[bool, int]:
            return (True, lines[index]) if UNSPACED.fullmatch(words[index]) else (False, index)

        ids: list[int] = []
        word_of: list[int] = []
        for (unspaced, _), members in groupby(range(len(words)), run_of):
            run = list(members)
            text = "".join(words[index] for index in run)
            pieces = self._pieces(text) if unspaced else [(token, 0) for token in self._word_ids(text)]
            ids += [token for token, _ in pieces]
            word_of += [run[start if place else 0] for place, (_, start) in enumerate(pieces)]
        return np.array(ids, np.int32), np.array(word_of, int)

    def _tokenise(self, word: str) -> list[int]:
        return [token for token, _ in self._pieces(word)]

    def _offsets_in(self, word: str) -> list[int]:
        space = 0 if UNSPACED.match(word) else 1
        return [max(start - space, 0) if place else 0 for place, (_, start) in enumerate(self._pieces(word))]

    def _pieces(self, word: str) -> list[tuple[int, int]]:
        """Return each token's id, and the offset of its first character."""
        # Each word gets the form that it has in running text: with a space before it, or in Chinese with none.
        unspaced = UNSPACED.match(word)
        pieces = self.tokenizer.encode(("" if unspaced else " ") + _encodable(word), add_special_tokens=False)
        first = 1 if unspaced and pieces.tokens[:1] == [SENTENCEPIECE_SPACE] else 0
        ids = [self.unknown if token in self.special else token for token in pieces.ids]
        starts = [start for start, _ in pieces.offsets]
        return list(zip(ids, starts, strict=True))[first:] or [(self.unknown, 0)]


def read_tokenizer(path: Path) -> Tokenizer:
    try:
        return Tokenizer.from_file(str(path))
    except Exception as error:  # the library raises nothing narrower
        raise ModelError(f"{path}: is not a tokenizer: {error}") from error


def _encodable(word: str) -> str:
    """Replace lone surrogates, which JSON can hold but the tokenizer refuses."""
    return word.encode(errors="replace").decode()
