"""Fitting and reading in memory, with no network."""

import zlib
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

from tests.extraction.samples import SCHEMA, fitted, order, page_of
from wukong_reader import SettingsError
from wukong_reader.extraction import boosting, training_set
from wukong_reader.extraction.boosting import FeatureTable
from wukong_reader.extraction.candidates import Candidates
from wukong_reader.extraction.confidence import platt_scaling
from wukong_reader.extraction.hashing import Substrings, feature
from wukong_reader.extraction.training_set import TrainingSet
from wukong_reader.page import Document, FieldValue
from wukong_reader.workflows.train.fields_fit import report_found


@pytest.fixture(scope="module")
def extractor():
    return fitted([order(seed) for seed in range(24)]).extractor


def plain(result):
    """The values, with a number's decimals left out, as the labels have them."""
    rows = [result.fields, *result.items]
    return [{name: cell.value and cell.value.removesuffix(".00") for name, cell in row.items()} for row in rows]


@pytest.mark.parametrize("seed", range(100, 106))
def test_values_and_rows_are_read_from_inside_words_across_lines_and_on_any_page(extractor, seed):
    gold = order(seed, pages=3)

    result = extractor.read(gold)

    assert plain(result) == [{name: cell.text for name, cell in row.items()} for row in (gold.fields, *gold.items)]
    assert [row["amount"].page for row in result.items] == [1, 1, 2, 2, 3, 3] and result.fields["total"].page == 3
    assert result.fields["number"].box == (58, 30, 88, 40) and result.fields["total"].text.startswith("$")
    assert result.reasons == []


def test_a_total_that_is_not_the_sum_of_its_rows_is_a_reason_for_review(extractor):
    gold = order(7, total_error=10)
    total = int(gold.fields["total"].text)

    (reason,) = extractor.read(gold).reasons

    assert (reason.code, reason.field, reason.page) == ("sum_mismatch", "total", 2)
    assert f"is {total}.00" in reason.message and f"adds up to {total - 10}.00" in reason.message


def test_a_missing_value_is_not_confidently_replaced_by_its_rival(extractor):
    """Every training document has a date, and this one has only the due date."""
    gold = order(3)
    words = tuple(word for word in gold.pages[0].words if word.line != 3)

    date = extractor.read(replace(gold, pages=[replace(gold.pages[0], words=words), gold.pages[1]])).fields["date"]

    assert date.value is None or date.confidence < 0.7


def test_a_garbled_date_is_offered_with_too_little_confidence_to_be_accepted(extractor):
    gold = order(3)
    words = [replace(it, text="3/1O/20") if it.text.startswith("3/") else it for it in gold.pages[0].words]

    date = extractor.read(replace(gold, pages=[replace(gold.pages[0], words=tuple(words)), gold.pages[1]])).fields[
        "date"
    ]

    assert date.confidence <= 0.5 and date.value in (None, "2020-03-10")


@pytest.mark.parametrize("lines", [[], [("—", 5, 5)], [("nothing to see", 5, 5)], [("1e999 " + "9" * 400, 5, 5)]])
def test_a_page_with_nothing_on_it_gives_every_field_with_no_value(extractor, lines):
    result = extractor.read(Document(file="", pages=[page_of(*lines)]))

    assert plain(result) == [dict.fromkeys(["number", "date", "buyer", "total"])]


def test_none_is_confident_only_for_a_field_that_the_labels_often_leave_empty(extractor):
    result = extractor.read(Document(file="", pages=[page_of(("nothing to see", 5, 5))]))

    assert [name for name, it in result.fields.items() if it.confidence > 0.5] == ["buyer"]
    assert result.items == [] and result.more_items.confidence <= 0.5


def test_a_documents_cross_fitted_result_does_not_know_its_label():
    """Each label here is one of six random words, so only a model that has seen it can find it."""
    random = np.random.default_rng(0)
    documents = []
    for index in range(30):
        words = ["".join(random.choice(list("bcdfghjklm"), 7)) for _ in range(6)]
        page = page_of(*((word, 40, 30 * row) for row, word in enumerate(words)))
        label = words[random.integers(6)]
        documents.append(Document(file=str(index), pages=[page], fields={"buyer": FieldValue(label, label)}))

    extractor, results, _ = fitted(documents)

    def favourite(document):
        candidates = Candidates(document, extractor.slots)
        return candidates.value(2, extractor.sources["linear"].score(candidates, {}).logits[2].argmax()).text

    assert np.mean([favourite(it) == it.fields["buyer"].text for it in documents]) > 0.9
    assert (
        np.mean(
            [
                it.fields["buyer"].text == found.fields["buyer"].text
                for it, found in zip(documents, results, strict=True)
            ]
        )
        < 0.4
    )
    assert np.mean([found.fields["buyer"].confidence for found in results]) < 0.4


def test_labels_that_are_not_in_their_documents_get_a_warning_or_stop_the_run(caplog):
    orders = [order(seed) for seed in range(5)]
    wrong = {"number": FieldValue("XYZZY", "XYZZY")}

    report_found(TrainingSet([replace(it, fields=it.fields | wrong) for it in orders], np.arange(5), SCHEMA))

    assert "number: 5 of its 5 values were not found in their documents. `wukong check-data`" in caplog.text
    with pytest.raises(SettingsError, match="none of its 5 values is printed in its document"):
        report_found(TrainingSet([replace(it, fields=wrong, tables={}) for it in orders], np.arange(5), SCHEMA))


def test_the_trees_learn_a_rule_that_no_linear_score_gives_and_leave_room_for_none_of_these():
    def lists(count):
        features = [np.hstack([np.zeros((3, 1)), random.normal(size=(3, 2))]).astype("f") for _ in range(count)]
        return [FeatureTable(("score.joint", "a", "b"), it) for it in features], [
            (it[:, -2] > 0.8) & (np.abs(it[:, -1]) < 1) for it in features
        ]

    random = np.random.default_rng(0)
    booster, (features, right) = boosting.fit_booster(*lists(600), seed=0), lists(200)

    found = booster.probabilities(features)

    assert np.mean([p[r].sum() for p, r in zip(found, right, strict=True) if r.any()]) > 0.7
    assert np.mean([p.sum() for p, r in zip(found, right, strict=True) if not r.any()]) < 0.2


def test_platt_scaling_recovers_the_slope_and_shift_that_made_the_outcomes():
    random = np.random.default_rng(0)
    logits = random.normal(0, 3, 20_000)

    scaling = platt_scaling(expit(logits), random.random(20_000) < expit(0.5 * logits - 1))

    assert scaling == pytest.approx([0.5, -1], abs=0.05)


@given(st.text("ab é中", min_size=1, max_size=9))
def test_two_substrings_hash_alike_exactly_if_their_kept_characters_are_the_same(text):
    begin, end = np.triu_indices(len(text) + 1)

    hashes = Substrings(text, np.array([it != " " for it in text])).hashes(begin, end).tolist()

    kept = [text[first:last].replace(" ", "") for first, last in zip(begin, end, strict=True)]
    assert len(set(hashes)) == len(set(kept)) == len(set(zip(hashes, kept, strict=True)))


def test_a_features_index_is_the_same_in_plain_integers():
    code = (zlib.crc32(b"key") ^ 12345) * 0x9E3779B97F4A7C15 % 2**64

    assert feature("key", np.array([12345])).tolist() == [(code ^ code >> 29) % 2**19]


def test_the_trees_find_their_features_by_name_and_take_an_absent_one_for_zero():
    random = np.random.default_rng(0)
    values = random.normal(size=(200, 2, 3)).astype("f")
    booster = boosting.fit_booster(
        [FeatureTable(("score.joint", "a", "b"), it) for it in values], values[..., 1] > 1, 0
    )
    joint, a, b = values[0].T

    def found(**columns):
        return booster.probabilities([FeatureTable(tuple(columns), np.column_stack([*columns.values()]))])[0].tolist()

    usual = found(**{"score.joint": joint, "a": a, "b": b})
    assert found(**{"new": 9 * b, "b": b, "a": a, "score.joint": joint}) == usual
    assert found(**{"score.joint": joint, "b": b}) == found(**{"score.joint": joint, "a": 0 * a, "b": b})
    assert found(**{"score.joint": joint, "a": 0 * a + 2, "b": b}) != usual


def test_the_model_is_the_same_on_two_cores_and_with_no_candidates_kept(monkeypatch):
    documents = [order(seed, pages=1) for seed in range(8)]
    alone = fitted(documents)
    monkeypatch.setattr(training_set, "MIN_WORDS_TO_SPREAD", 0)
    monkeypatch.setattr(training_set, "KEPT_WORDS", 100)

    spread = fitted(documents, workers=2)

    assert spread.results == alone.results
    assert spread.extractor.read(order(99)) == alone.extractor.read(order(99))
