import pytest
from tokenizers import Tokenizer, models

from tests.networks.batching.samples import ROBERTA, TOKENIZERS, byte_level, unigram, word_piece
from wukong_reader.errors import ModelError
from wukong_reader.networks.batching.vocabulary import Vocabulary, read_tokenizer


def pieces(vocabulary, *words):
    ids, word_of = vocabulary.encode(words)
    return [[vocabulary.tokenizer.id_to_token(id) for id in ids[word_of == index]] for index in range(len(words))]


@pytest.mark.parametrize(
    ("tokenizer", "expected"),
    [
        (word_piece, [["n", "##a"], ['"', "a"], ["<", "/", "s", ">"], ["[UNK]"]]),
        (byte_level, [["Ġ", "N", "A"], ["Ġ", '"', "a"], ["Ġ", "<", "/", "s", ">"], ["Ġ", "â", "Ģ", "ĭ"]]),
        (unigram, [["▁", "N", "A"], ["▁", '"', "a"], ["▁", "<unk>"], ["▁", "▁"]]),
    ],
)
def test_words_are_plain_text(tokenizer, expected):
    assert pieces(Vocabulary(tokenizer()), "NA", '"a', "</s>", "\u200b") == expected


@pytest.mark.parametrize("tokenizer", TOKENIZERS)
def test_no_word_spells_a_special_token_even_after_saving(tokenizer, tmp_path):
    Vocabulary(tokenizer()).tokenizer.save(str(tmp_path / "tokenizer.json"))
    vocabulary = Vocabulary(read_tokenizer(tmp_path / "tokenizer.json"))
    roles = [vocabulary.start, vocabulary.end, vocabulary.padding, vocabulary.mask]
    names = [vocabulary.tokenizer.id_to_token(id) for id in roles]
    assert names in (["[CLS]", "[SEP]", "[PAD]", "[MASK]"], ["<s>", "</s>", "<pad>", "<mask>"])
    assert not set(vocabulary.encode([*names, *(f"a{name}a" for name in names)])[0]) & set(roles)


def test_a_trained_vocabulary_learns_common_words_the_same_way_each_time():
    words = ["Total", "TOTAL", "total:", "date", "date", "tax", "\ud83d"]
    first, second = (Vocabulary.trained_on(words, 100) for _ in range(2))
    assert pieces(first, "Total:", "date", "z") == [["total", ":"], ["date"], ["[UNK]"]]
    assert first.tokenizer.to_str() == second.tokenizer.to_str()
    assert len(Vocabulary.trained_on(words, 16)) == 16


def test_unusable_tokenizers(tmp_path):
    with pytest.raises(ValueError, match="special tokens"):
        Vocabulary(Tokenizer(models.BPE()))
    (tmp_path / "tokenizer.json").write_text("{")
    with pytest.raises(ModelError, match=r"tokenizer\.json: is not a tokenizer"):
        read_tokenizer(tmp_path / "tokenizer.json")


def test_a_chinese_character_is_one_token_with_no_space_before_it():
    tokenizer = unigram()
    tokenizer.model = models.Unigram([*((token, 0.0) for token in ROBERTA), ("▁", -5.0), ("民", -5.0), ("b", -5.0)], 3)

    assert pieces(Vocabulary(tokenizer), "民", "b") == [["民"], ["▁", "b"]]
