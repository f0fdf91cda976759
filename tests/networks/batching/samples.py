"""Small tokenizers of the three kinds in use, and pages to give them."""

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

from wukong_reader.networks.batching.builder import BatchBuilder
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.page import Page, Word
from wukong_reader.settings import DataSettings, ModelSettings

CHARACTERS = [chr(code) for code in range(33, 127)]
BERT = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
ROBERTA = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]


def numbered(tokens):
    return {token: number for number, token in enumerate(tokens)}


def word_piece():
    tokens = [*BERT, *CHARACTERS, *(f"##{character}" for character in CHARACTERS), "total"]
    tokenizer = Tokenizer(models.WordPiece(numbered(tokens), unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.BertNormalizer(), pre_tokenizers.BertPreTokenizer()
    return as_published(tokenizer, BERT, "[CLS]", "[SEP]")


def byte_level():
    tokens = [*ROBERTA, *sorted(pre_tokenizers.ByteLevel.alphabet()), "Ġa"]
    tokenizer = Tokenizer(models.BPE(numbered(tokens), [("Ġ", "a")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    return as_published(tokenizer, ROBERTA, "<s>", "</s>")


def unigram():
    """As in XLM-R, the special tokens are also pieces of the model itself, with the best score."""
    pieces = [*((token, 0.0) for token in ROBERTA), *((token, -5.0) for token in ["▁", "▁a", *CHARACTERS])]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.Nmt(), pre_tokenizers.Metaspace()
    return as_published(tokenizer, ROBERTA, "<s>", "</s>")


def as_published(tokenizer, special, start, end):
    """Published files add special tokens, and some also truncate and pad."""
    tokenizer.add_special_tokens(special)
    tokenizer.post_processor = processors.BertProcessing(*((token, special.index(token)) for token in (end, start)))
    tokenizer.enable_truncation(128)
    tokenizer.enable_padding(length=128)
    return tokenizer


# In each of them the word "a" is one token.
TOKENIZERS = [word_piece, byte_level, unigram]


def builder_for(tokenizer=word_piece, **data):
    model = ModelSettings(name="test", local_geometry=True, word_shape=True)
    return BatchBuilder(Vocabulary(tokenizer()), model, DataSettings(**data))


def page_of(*words, width=1000, height=1000, **others):
    """Each word is (text, box, line)."""
    return Page(others.pop("number", 1), width, height, "px", "test", tuple(Word(*word) for word in words), **others)


def prose(texts, **others):
    """Twenty words a line."""
    places = (divmod(index, 20) for index in range(len(texts)))
    boxes = [((50 * column, 20 * line, 50 * column + 45, 20 * line + 15), line) for line, column in places]
    return page_of(*((text, *place) for text, place in zip(texts, boxes, strict=True)), **others)


def form():
    """Two rows of a key and a value, over a footer."""
    return page_of(
        ("Full", (100, 100, 140, 110), 0),
        ("name:", (145, 100, 200, 110), 0),
        ("ADA", (230, 100, 290, 110), 1),
        ("Total:", (100, 130, 160, 140), 2),
        ("9.00", (240, 130, 280, 140), 3),
        ("thanks.", (110, 400, 180, 420), 4),
        height=500,
    )
