import pytest
from hypothesis import given
from hypothesis import strategies as st

from wukong_reader.page.spacing import join_words, word_spans


def words_of(text):
    return [text[start:end] for start, end in word_spans(text)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("民族汉", "民 族 汉"),
        ("2020年5月", "2020 年 5 月"),
        ("编号:A12", "编 号 : A12"),
        ("金额(元):1,200.50", "金 额 ( 元 ): 1,200.50"),
        ("时间：12:30", "时 间 ： 12:30"),
        ("（甲）", "（ 甲 ）"),
        ("［１２］号", "［ １２ ］ 号"),
        ("在华住址Address in China", "在 华 住 址 Address in China"),
        ("か\u3099きｶﾞ", "か\u3099 き ｶﾞ"),
        ("Total : 9.00 (net)", "Total : 9.00 (net)"),
        ("성명 홍길동 民國은 2020년", "성명 홍길동 民國은 2020년"),
        ("", ""),
    ],
)
def test_text_comes_apart_and_together_again(text, words):
    assert words_of(text) == words.split()
    assert join_words(words.split()) == text


@pytest.mark.parametrize("text", ["5 . 在 华", "A ) 号", "１ ２ ３", "￥ 100"])
def test_pieces_that_a_source_gives_apart_are_joined_too(text):
    assert join_words(text.split()) == text.replace(" ", "")


@given(st.text("民族（：:()-_.A1１", max_size=12))
def test_chinese_gains_no_space_and_loses_no_character(text):
    assert join_words(words_of(text)) == text
