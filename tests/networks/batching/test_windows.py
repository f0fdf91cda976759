"""Windows, and a whole page's way through them: tokens, rows, each word's logits, and spans."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.networks.batching.samples import TOKENIZERS, builder_for, prose
from wukong_reader.networks.batching.builder import place_in_row
from wukong_reader.networks.batching.windows import cut_windows
from wukong_reader.networks.tasks.entities.tags import decode_spans, tag_words
from wukong_reader.page import Entity

every_tokenizer = pytest.mark.parametrize("tokenizer", TOKENIZERS)


@given(st.integers(0, 200), st.integers(1, 30), st.data())
def test_every_token_has_one_owner_that_sees_it_best(tokens, size, data):
    overlap = data.draw(st.integers(0, size - 1))
    windows = cut_windows(tokens, size, overlap)
    assert [token for window in windows for token in window.owned] == list(range(tokens))
    assert all(len(window.seen) == min(size, tokens) and window.seen.stop <= tokens for window in windows)
    assert all(len(set(a.seen) & set(b.seen)) >= overlap for a, b in zip(windows, windows[1:], strict=False))
    assert len(windows) == 1 or size + (len(windows) - 2) * (size - overlap) < tokens, "one fewer would do"
    middles = [(window.seen.start + window.seen.stop - 1) / 2 for window in windows]
    for window, middle in zip(windows, middles, strict=True):
        for token in window.owned:
            assert token in window.seen
            assert abs(token - middle) == min(abs(token - other) for other in middles)


def read_back(builder, texts, *spans):
    """The spans that a perfect model finds, and the page's tokens. Its answers outside what a window owns are wrong."""
    page = prose(texts)
    tokenised = builder.tokenise(page)
    tags = tag_words(len(texts), [Entity.from_words(0, "total", page, span) for span in spans], ["total"])
    ids, logits = [], []
    for window in tokenised.windows:
        length = builder.length_for(window)
        row = builder.row(tokenised, window, None, length)
        inner = row["token_ids"][row["mask"] > 0].tolist()
        assert (inner.pop(0), inner.pop()) == (builder.vocabulary.start, builder.vocabulary.end)
        ids += [token for place, token in zip(window.seen, inner, strict=True) if place in window.owned]
        trusted = np.isin(np.arange(len(tokenised.word_of)), window.owned) & tokenised.starts_word
        logits.append(20 * np.eye(3)[place_in_row(np.where(trusted, tags[tokenised.word_of], 1), window, length)])
    assert ids == builder.vocabulary.encode(texts)[0].tolist()
    by_word = tokenised.by_word(logits)
    assert len(by_word) == len(texts)
    return [span.words for span in decode_spans(by_word)], tokenised


@every_tokenizer
def test_the_total_after_700_words_is_kept(tokenizer):
    found, _ = read_back(builder_for(tokenizer), [*["item"] * 699, "9.00"], [699])
    assert found == [range(699, 700)]


@every_tokenizer
@pytest.mark.parametrize(("count", "windows"), [(510, 1), (511, 2), (512, 2), (513, 2)])
def test_pages_at_the_edge_of_a_window(tokenizer, count, windows):
    found, tokenised = read_back(builder_for(tokenizer), ["a"] * count, [0], [count - 1])
    assert (len(tokenised.word_of), len(tokenised.windows)) == (count, windows)
    assert found == [range(1), range(count - 1, count)]


@every_tokenizer
def test_a_word_longer_than_a_window(tokenizer):
    found, tokenised = read_back(builder_for(tokenizer), ["a", "1-" * 700, "a", "9.00"], [1, 2], [3])
    assert (tokenised.word_of == 1).sum() >= 1400
    assert found == [range(1, 3), range(3, 4)]


@every_tokenizer
def test_awkward_words_get_one_label_each(tokenizer):
    texts = ["</s>", "<pad>", "[SEP]", "\u200b", "NA", '"quoted', "'", "“", "", "two words", "\ud83d", "发"]
    found, _ = read_back(builder_for(tokenizer), texts, *([index] for index in range(len(texts))))
    assert found == [range(index, index + 1) for index in range(len(texts))]


def test_an_entity_across_a_seam_comes_out_whole():
    found, tokenised = read_back(builder_for(), ["a"] * 800, range(250, 600))
    assert [window.owned for window in tokenised.windows] == [range(400), range(400, 800)]
    assert found == [range(250, 600)], "and neither window sees all of it"


def test_a_page_without_words():
    assert read_back(builder_for(), [])[0] == []
