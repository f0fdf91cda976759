"""What the shipped encoder is told of each word. Its stored weights depend on all of it."""

import numpy as np
import pytest

from tests.extraction.samples import page_of
from wukong_reader.documents.words.whole_words import PIECE_TABLE, word_edges, word_pieces
from wukong_reader.extraction.evidence import word_network
from wukong_reader.networks.batching.local_geometry import BUCKETS
from wukong_reader.schema.word_facts import word_facts
from wukong_reader.synth.business import make_document

SUMS, TAXED, PRODUCTS, DATES = 12, 13, 15, 16


def facts_of(column, *lines):
    page = page_of(*lines)
    return dict(zip((word.text for word in page.words), (word_facts(page)[:, column] - 1).tolist(), strict=True))


def test_a_sum_a_tax_a_product_and_the_order_of_dates_are_marked():
    totals = [("1.000,00", 0, 0), ("19% 190,00", 0, 20), ("1.190,00", 0, 40), ("7,25", 0, 60)]

    assert facts_of(SUMS, *totals) == {"1.000,00": 10, "19%": 0, "190,00": 12, "1.190,00": 9, "7,25": 0}
    assert facts_of(TAXED, *totals) == {"1.000,00": 2, "19%": 0, "190,00": 4, "1.190,00": 1, "7,25": 0}
    assert facts_of(PRODUCTS, ("9 3 $2.50 $7.50", 0, 0)) == {"9": 0, "3": 2, "$2.50": 4, "$7.50": 1}
    assert facts_of(DATES, ("03/02/24 03/01/24 x", 0, 0)) == {"03/02/24": 2, "03/01/24": 4, "x": 0}


def test_pieces_survive_case_accents_and_a_fault_and_edges_count_in_word_heights():
    plain, capitals, faulty, other = map(set, word_pieces(["échéance", "ECHEANCE", "echeanoe", "total"]).tolist())

    assert len(plain & capitals) > len(plain & faulty) > len(plain & other)
    assert word_edges(page_of(("abcde", 100, 50), ("fghij", 150, 75))).tolist() == [[0, 12, 0], [20, 32, 10]]


@pytest.mark.parametrize("seed", range(12))
def test_every_index_is_within_its_table(seed):
    page = make_document(seed).document.pages[0]
    pieces = word_pieces([word.text for word in page.words] + ["\ud800", "9" * 99, "…"])

    assert 1 <= word_facts(page).min() <= word_facts(page).max() < BUCKETS
    assert 0 <= pieces.min() <= pieces.max() < PIECE_TABLE


@pytest.mark.parametrize("count", [1, 100, 510, 511, 920, 921, 1400])
def test_each_word_of_a_long_page_gets_its_own_logits_once(count):
    class Echo:
        def run(self, _, row):
            return [np.repeat(row["edges"][:, :, 2:], 3, -1) * 1.0 + row["edges"][:, :, :1] / 1000]

    network = word_network.WordNetworkEvidence(np.zeros(0))
    network._session = Echo()
    page = page_of(*(("word", 40 * (index % 14), 12 * (index // 14)) for index in range(count)))
    edges = word_edges(page)

    assert network.page_logits(page, 0)[:, 0, 0] == pytest.approx(edges[:, 2] + edges[:, 0] / 1000)
