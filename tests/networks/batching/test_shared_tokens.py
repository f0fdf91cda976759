"""`data.tokenise=lines`: Chinese is tokenised as running text, so a token may span several characters."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest
from tokenizers import Tokenizer, models

from tests.networks.batching.samples import ROBERTA, builder_for, page_of, unigram
from wukong_reader import SettingsError, train
from wukong_reader.networks.batching.vocabulary import Vocabulary
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.base import PageOutputs
from wukong_reader.networks.tasks.entities.task import Entities
from wukong_reader.networks.tasks.pretrain.masking import Masker
from wukong_reader.page import Document
from wukong_reader.settings import PretrainSettings

TEXTS, LINES = [*"姓名张", "7", *"姓名"], [0, 0, 0, 0, 1, 2]
PAGE = page_of(
    *((text, (10 * at, at, 10 * at + 9, 20), line) for at, (text, line) in enumerate(zip(TEXTS, LINES, strict=True)))
)


def chinese():
    tokenizer, pieces = unigram(), ["▁", "姓名", *"姓名张7"]
    tokenizer.model = models.Unigram([*((token, 0.0) for token in ROBERTA), *((it, -5.0) for it in pieces)], 3)
    return tokenizer


builder_with = partial(builder_for, chinese, tokenise="lines", boxes="word")


def test_a_token_spans_characters_of_one_line_and_gets_the_box_around_them():
    builder = builder_with()

    page = builder.tokenise(PAGE)

    assert [builder.vocabulary.tokenizer.id_to_token(it) for it in page.tokens["token_ids"]] == ["姓名", *"张▁7姓名"]
    assert page.first_token.tolist() == [0, 0, 1, 2, 4, 5]
    assert page.tokens["boxes"][:2].tolist() == [[0, 0, 19, 20], [20, 2, 29, 20]]


def test_an_entity_gets_all_the_characters_of_its_tokens():
    task, page = Entities(resolve_recipe("wukong-tiny", task="entities"), ["key"]), builder_with().tokenise(PAGE)
    logits = 9 * np.eye(3)[[0, 1, 1, 2, 0, 0, 1]]

    found = task.decode(Document(file="a", pages=[PAGE]), [PageOutputs(page, [{"tag_logits": logits}])])

    assert [tuple(entity.words) for entity in found.entities] == [(0, 1), (2, 3), (5,)]


def test_masking_a_token_hides_all_its_characters():
    settings = PretrainSettings(trc=0, mrm=0, tgm=0, mlm_tokens=0.2)
    page, masker = replace(PAGE, words=PAGE.words[:3]), Masker(builder_with(lengths=(16,), overlap=0), settings)

    rows = [masker.masked(page, np.random.default_rng(seed)) for seed in range(40)]

    masked_first = [row for row in rows if row["mlm"].any() and row["mlm_places"][0] == 1]
    assert masked_first and all(row["boxes"][1:3].tolist() == [[0] * 4, [20, 2, 29, 20]] for row in masked_first)


def test_a_task_that_needs_a_token_for_each_word_refuses_it(tmp_path):
    with pytest.raises(SettingsError, match="qa with wukong-tiny needs a token for each word"):
        train("qa", data=tmp_path, out=tmp_path / "out", model="wukong-tiny", settings={"data.tokenise": "lines"})


@pytest.mark.hub
def test_the_tokens_are_those_of_xlm_roberta():
    tokenizer, text = Tokenizer.from_pretrained("FacebookAI/xlm-roberta-base"), "申请人的联系电话和家庭住址"
    expected = tokenizer.encode(text, add_special_tokens=False)

    ids, word_of = Vocabulary(tokenizer).encode_lines(list(text), [0] * len(text))

    spelt = [token for token in expected.tokens if token != "▁"]
    assert [tokenizer.id_to_token(it) for it in ids] == spelt and len(spelt) < len(text)
    assert [text[start] for start in word_of] == [token.lstrip("▁")[0] for token in spelt]
