"""Rows for a model that reads by line, against plain loops."""

from itertools import groupby

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.networks.batching.samples import form, page_of, word_piece
from wukong_reader.networks.batching.builder import BatchBuilder
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.settings import DataSettings

LENGTH = 17
MODEL, VOCABULARY = resolve_recipe("udoc-tiny").model, Vocabulary(word_piece())
BUILDER = BatchBuilder(VOCABULARY, MODEL, DataSettings(lengths=[LENGTH], overlap=4))


@given(st.lists(st.tuples(st.sampled_from(["a", "a", "bc", "defg"]), st.integers(0, 3)), min_size=1, max_size=30))
def test_every_run_of_a_line_is_a_sentence_that_counts_its_own_places(words):
    page = page_of(
        *((text, (30 * at, 20 * line, 30 * at + 25, 20 * line + 9), line) for at, (text, line) in enumerate(words))
    )
    runs = [[text for text, _ in run] for _, run in groupby(words, lambda word: word[1])]
    sentences = [[VOCABULARY.start, *VOCABULARY.encode(run)[0], VOCABULARY.end] for run in runs]
    owners = [number for number, sentence in enumerate(sentences) for _ in sentence]

    tokenised = BUILDER.tokenise(page)

    ids = tokenised.tokens["token_ids"]
    assert ids.tolist() == [token for sentence in sentences for token in sentence]
    assert ids[tokenised.starts_word].tolist() == [VOCABULARY.encode([text])[0][0] for text, _ in words]
    for window in tokenised.windows:
        row = BUILDER.row(tokenised, window, None, LENGTH)
        sizes = [len(list(run)) for _, run in groupby(owners[window.seen.start : window.seen.stop])]
        rest = [0] * (LENGTH - 1 - sum(sizes))
        assert row["places"].tolist() == [0, *(place for size in sizes for place in range(size)), *rest]
        assert row["region_of"].tolist() == [0, *np.repeat(range(1, len(sizes) + 1), sizes), *rest]
        assert row["region_token"][row["region_mask"] > 0].tolist() == np.cumsum([1, *sizes[:-1]]).tolist()


def test_a_regions_box_spans_its_words():
    assert BUILDER.tokenise(form()).tokens["boxes"][0].tolist() == [100, 200, 200, 220]
