from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from tests.networks.batching.samples import builder_for, page_of
from wukong_reader.networks.tasks.pretrain.masking import Masker
from wukong_reader.settings import PretrainSettings

SIDE, LINES, WORDS = 224, 20, 5
ENCODER_INPUTS = ("token_ids", "mask", "boxes", "lines", "neighbours", "buckets", "image", "has_image")
MAGENTA = [255, 0, 255]


def sheet(scale=1):
    """Twenty lines of five one-token words. Each word is a dark bar on grainy paper, within a taller box."""
    random = np.random.default_rng(0)
    pixels = random.integers(225, 250, (SIDE, SIDE), np.uint8)
    words = []
    for line in range(LINES):
        for column in range(WORDS):
            x, y = 4 + 43 * column, 3 + 11 * line
            pixels[y + 2 : y + 4, x : x + 30] = random.integers(10, 60, (2, 30))
            words.append((chr(97 + (line + column) % 26), (x, y, x + 30, y + 6), line))
    return with_pixels(page_of(*words, width=SIDE, height=SIDE), pixels.repeat(scale, 0).repeat(scale, 1))


def with_pixels(page, pixels):
    return replace(page, load_image=lambda: Image.fromarray(pixels).convert("RGB"))


def pixels_of(page):
    return np.array(page.load_image().convert("L"))


def masker(boxes="line", lengths=(128,), **settings):
    return Masker(builder_for(lengths=lengths, overlap=8, boxes=boxes), PretrainSettings(**settings))


def masked(page, seed=0, **options):
    return masker(**options).masked(page, np.random.default_rng(seed))


def mlm_words(row):
    return row["mlm_places"][row["mlm"] > 0] - 1


def tgm_words(row):
    return np.flatnonzero(row["tgm"]) - 1


def assert_same_input(first, second, names=(*ENCODER_INPUTS, "trc_boxes", "trc_line_of")):
    for name in names:
        np.testing.assert_array_equal(first[name], second[name], name)


@pytest.mark.parametrize("boxes", ["line", "word"])
@pytest.mark.parametrize("seed", range(4))
def test_no_masked_box_reaches_the_model(boxes, seed):
    page = with_pixels(sheet(), np.full((SIDE, SIDE), 255, np.uint8))  # so that a cover shows nowhere
    row = masked(page, seed, boxes=boxes, mrm=0)
    hidden = {*mlm_words(row), *tgm_words(row)}
    moved = [replace(w, box=(9, 1, 200, 222)) if index in hidden else w for index, w in enumerate(page.words)]

    other = masked(replace(page, words=tuple(moved)), seed, boxes=boxes, mrm=0)

    assert_same_input(row, other)
    assert not np.array_equal(row["tgm_cells"], other["tgm_cells"])
    for name in ("boxes", "lines", "neighbours", "buckets"):
        assert not row[name][[index + 1 for index in hidden]].any()
    assert row["boxes"][[index + 1 for index in range(100) if index not in hidden]].all()


def test_masked_words_can_keep_their_boxes_while_tgms_lines_lose_theirs():
    page = sheet()
    row, whole = masked(page, boxes="word", mlm_keeps_boxes=True), masker(boxes="word").unmasked(page)
    kept = mlm_words(row) + 1

    np.testing.assert_array_equal(row["boxes"][kept], whole["boxes"][kept])
    assert row["buckets"][kept].any(axis=1).all() and (row["token_ids"][kept] != whole["token_ids"][kept]).sum() > 5
    assert row["tgm"].any() and not row["boxes"][row["tgm"] > 0].any()
    for x0, y0, x1, y1 in (page.words[index].box for index in mlm_words(row)):
        assert (row["image"][:, y0:y1, x0:x1] == 255).all()


def test_the_mask_of_a_line_does_not_outline_its_covered_words():
    page = with_pixels(sheet(), np.full((SIDE, SIDE), 255, np.uint8))
    row = masked(page, mrm_lines=0.8, mrm_background=1)
    for index in mlm_words(row):
        x0, y0, x1, y1 = page.words[index].box
        assert (row["image"][:, y0:y1, x0:x1] == 255).all()


def test_no_trace_of_a_masked_words_spelling_reaches_the_model():
    page = sheet()
    row = masked(page)
    gone = [index for index in mlm_words(row) if row["token_ids"][index + 1] == builder_for().vocabulary.mask]
    respelt = [replace(word, text=":") if index in gone else word for index, word in enumerate(page.words)]

    assert len(gone) > 5
    assert_same_input(row, masked(replace(page, words=tuple(respelt))))


@pytest.mark.parametrize("scale", [1, 4, 11])
def test_no_pixel_of_a_masked_word_reaches_the_model_through_shrinking(scale):
    page = sheet(scale)
    row, pixels = masked(page), pixels_of(page)
    for index in mlm_words(row):
        x0, y0, x1, y1 = np.multiply(page.words[index].box, scale)
        pixels[y0:y1, x0:x1] = 0

    other = masked(with_pixels(page, pixels))

    assert_same_input(row, other, (*ENCODER_INPUTS, "mrm", "mrm_pixels"))


def test_no_masked_stroke_reaches_the_model():
    page = sheet()
    row, pixels = masked(page), pixels_of(page)
    strokes = (row["mrm"] > 0) & (pixels < 128)
    pixels[strokes] = 70 - pixels[strokes]

    other = masked(with_pixels(page, pixels))

    assert_same_input(row, other)
    assert (row["image"][:, row["mrm"] > 0].T == MAGENTA).all()
    np.testing.assert_array_equal(other["mrm_pixels"][0][strokes], pixels[strokes])
    assert strokes.sum() > 100


def test_mrm_masks_all_strokes_and_some_background_of_its_share_of_lines():
    page = sheet()
    row, strokes = masked(page, mlm=0, tgm=0), pixels_of(page) < 128
    boxes = [np.s_[3 + 11 * line : 9 + 11 * line, 4:206] for line in range(LINES)]
    chosen = [box for box in boxes if row["mrm"][box].any()]

    assert len(chosen) == 3
    assert all(row["mrm"][box][strokes[box]].all() for box in chosen)
    assert np.mean([row["mrm"][box][~strokes[box]].mean() for box in chosen]) == pytest.approx(0.15, abs=0.03)
    assert row["mrm"].sum() == sum(row["mrm"][box].sum() for box in chosen)


def test_mlm_takes_15_percent_of_tokens_as_80_10_10():
    page, vocabulary = replace(sheet(), load_image=None), builder_for().vocabulary
    true_ids, _ = vocabulary.encode([word.text for word in page.words])
    rows, draw = [], masker()
    for seed in range(150):
        rows.append(row := draw.masked(page, np.random.default_rng(seed)))
        np.testing.assert_array_equal(row["mlm_tokens"][:15], true_ids[mlm_words(row)])
        np.testing.assert_array_equal(
            np.delete(row["token_ids"][1:101], mlm_words(row)), np.delete(true_ids, mlm_words(row))
        )
    shown = np.concatenate([row["token_ids"][row["mlm_places"][:15]] for row in rows])
    wanted = np.concatenate([row["mlm_tokens"][:15] for row in rows])

    assert np.mean(shown == vocabulary.mask) == pytest.approx(0.8, abs=0.03)
    assert np.mean(shown == wanted) == pytest.approx(0.1, abs=0.02)
    assert set(shown) & set(vocabulary.special) == {vocabulary.mask}


@pytest.mark.parametrize("seed", range(5))
def test_tgm_takes_whole_lines_that_the_others_left_alone(seed):
    page = sheet()
    row = masked(page, seed)
    words = tgm_words(row)

    assert len(words) == 3 * WORDS and len(set(words // WORDS)) == 3
    assert not set(words // WORDS) & set(mlm_words(row) // WORDS)
    for index in words:
        x0, y0, x1, y1 = page.words[index].box
        assert row["tgm_cells"][index + 1] == (y0 + y1) // 64 * 7 + (x0 + x1) // 64  # cells are 32 pixels
        np.testing.assert_array_equal(row["image"][0, y0:y1, x0:x1], pixels_of(page)[y0:y1, x0:x1])


def test_trc_pairs_the_first_lines_tokens_with_their_boxes():
    row = masker(trc_lines=4).unmasked(sheet())

    np.testing.assert_allclose(row["trc_boxes"] * SIDE, [[4, 3 + 11 * k, 206, 9 + 11 * k] for k in range(4)], atol=1e-4)
    assert row["trc_line_of"].tolist() == [0, *np.repeat([1, 2, 3, 4], WORDS), *[0] * 107]


def test_without_text_boxes_no_word_has_a_place_but_the_regions_stay():
    placed, unplaced = (masker().unmasked(sheet(), text_boxes) for text_boxes in (True, False))

    assert not any(unplaced[name][:101].any() for name in ("boxes", "lines", "neighbours", "buckets"))
    assert_same_input(placed, unplaced, ("token_ids", "image", "trc_boxes", "trc_line_of"))


def test_a_long_page_shows_each_of_its_windows_in_time():
    seen = set()
    for seed in range(30):
        row = masked(sheet(), seed, lengths=(32,))
        assert row["mask"].sum() == 32 and 4 <= row["mlm"].sum() <= 5
        seen |= set(np.rint(row["trc_boxes"][row["trc_lines"] > 0, 1] * SIDE))
    assert len(seen) == LINES


def test_an_objective_that_is_off_masks_nothing():
    page = sheet()
    row = masked(page, mlm=0, mrm=0, tgm=0)

    assert_same_input(row, masker().unmasked(page))
    assert not [name for name in row if name.startswith(("mlm", "mrm", "tgm"))]


def test_pages_without_an_image_or_words_have_no_terms_for_what_they_lack():
    text_only, blank = masked(replace(sheet(), load_image=None)), masked(replace(sheet(), words=()))

    assert [int(text_only[name].sum()) for name in ("mlm", "trc", "mrm", "tgm")] == [15, 0, 0, 15]
    assert [int(blank[name].sum()) for name in ("mlm", "trc", "mrm", "tgm")] == [0, 0, 0, 0]
    assert {name: values.shape for name, values in text_only.items()} == {n: v.shape for n, v in blank.items()}
