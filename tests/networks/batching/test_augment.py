from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from tests.networks.batching.samples import form, page_of, prose
from wukong_reader.networks.batching.augment import augment
from wukong_reader.page import Entity
from wukong_reader.page.geometry import iou
from wukong_reader.settings import AugmentSettings

EVERYTHING = {"split_lines": 1, "merge_lines": 1, "reorder": 1, "jitter": 1, "reframe": 1}


def draws(page, entities=(), **probabilities):
    return [
        augment(page, entities, AugmentSettings(**probabilities), np.random.default_rng(seed)) for seed in range(40)
    ]


def lines(page):
    return tuple(" ".join(word.text for word in words) for _, words in groupby(page.words, lambda word: word.line))


def test_nothing_changes_by_default():
    assert all(page == form() for page, _ in draws(form()))


def test_entities_follow_their_words_into_reading_order():
    backwards = replace(form(), words=form().words[::-1])
    for page, (key,) in draws(backwards, [Entity.from_words(0, "key", backwards, (5, 4))], **EVERYTHING):
        assert [word.text for word in page.words] == [word.text for word in form().words]
        assert key.words == (0, 1)


@pytest.mark.parametrize(
    "given", [prose(["a"] * 45), page_of(("a", (0, 0, 1000, 1000), 0)), page_of(("a", (1000, 5, 1000, 5), 0))]
)
def test_boxes_stay_ordered_and_on_the_page(given):
    for page, _ in draws(given, **EVERYTHING):
        assert len(page.words) == len(given.words)
        assert all(0 <= x0 <= x1 <= 1000 and 0 <= y0 <= y1 <= 1000 for x0, y0, x1, y1 in (w.box for w in page.words))


def test_merging_bridges_narrow_gaps_along_a_row_only():
    assert {lines(page) for page, _ in draws(form(), merge_lines=1)} == {
        ("Full name:", "ADA", "Total:", "9.00", "thanks."),
        ("Full name: ADA", "Total:", "9.00", "thanks."),
    }


def test_splitting_prefers_a_colon():
    row = prose(["Name:", "Ada", "Byron"])
    found = [lines(page) for page, _ in draws(row, split_lines=1)]
    assert 8 <= sum(texts[0] == "Name:" for texts in found) <= 24  # 40% of 40
    assert sum(texts[-1] == "Byron" for texts in found) <= 4  # 3%


def test_jitter_moves_every_box_but_keeps_it_on_its_word():
    for page, _ in draws(form(), jitter=1):
        assert all(0.5 < iou(new.box, old.box) < 1 for new, old in zip(page.words, form().words, strict=True))


def test_reframing_scales_and_shifts_the_page_as_one():
    old = np.array([word.box for word in form().words])
    for page, _ in draws(form(), reframe=1):
        new = np.array([word.box for word in page.words])
        for axis in (0, 1):
            before, after = old[:, axis::2].ravel(), new[:, axis::2].ravel()
            scale, shift = np.polyfit(before, after, 1)
            assert 0.9 <= scale <= 1.1 and scale != pytest.approx(1)
            assert after == pytest.approx(scale * before + shift)
