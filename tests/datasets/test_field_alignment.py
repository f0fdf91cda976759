from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.networks.batching.samples import page_of, prose
from tests.tables import with_items
from wukong_reader.datasets.field_alignment import with_value_entities
from wukong_reader.page import Document, Entity, FieldValue
from wukong_reader.settings import FieldSpec, Schema

words = st.lists(st.text("AB19", min_size=1, max_size=5), min_size=1, max_size=8)


def receipt(*rows):
    places = [(text, column, line) for line, row in enumerate(rows) for column, text in enumerate(row.split())]
    return page_of(*((text, (90 * x, 20 * y, 90 * x + 80, 20 * y + 15), y) for text, x, y in places))


def keyed(labels):
    return {name: FieldValue(text=text) for name, text in labels.items()}


def labelled(*pages, items=None, **fields):
    numbered = [replace(page, number=number) for number, page in enumerate(pages, 1)]
    return Document(
        file="a.pdf", pages=numbered, fields=keyed(fields), tables=with_items(items and [keyed(row) for row in items])
    )


def places(document):
    return {it.label: (it.text, document.pages[it.page - 1].words[it.words[0]].line) for it in document.entities}


def aligned(page, **fields):
    return places(with_value_entities([labelled(page, **fields)], Schema(locale="en_GB"))[0])


def as_text(page, fields):
    schema = Schema(locale="en_US", fields=tuple(FieldSpec(name=name, type="text") for name in fields))
    return with_value_entities([labelled(page, **fields)], schema)[0].entities


@given(words, words, words)
def test_a_value_that_is_on_the_page_is_found(before, value, after):
    (entity,) = as_text(prose([*before, *value, *after]), {"name": " ".join(value)})
    assert "".join(value) in entity.text.replace(" ", "")


@given(words, st.dictionaries(st.sampled_from("abcd"), words.map(" ".join)))
def test_fields_share_no_word_and_come_in_reading_order(texts, fields):
    entities = as_text(prose(texts), fields | {"whole": " ".join(texts), "part": texts[0]})
    taken = [index for entity in entities for index in entity.words]
    assert taken and taken == sorted(set(taken))
    assert [entity.id for entity in entities] == list(range(len(entities)))


def test_misread_and_respaced_text_is_found_across_lines():
    page = receipt("ACME TRADlNG", "NO.12, JALAN DEDAP,", "81100 JOHOR", "TEL 07-123")
    assert aligned(page, company="ACME TRADING", address="NO. 12, JALAN DEDAP 81100 JOHOR", date="1/2/18") == {
        "company": ("ACME TRADlNG", 0),
        "address": ("NO.12, JALAN DEDAP, 81100 JOHOR", 1),
    }


def test_a_keyed_in_value_is_found_as_it_is_printed_on_any_page():
    document = labelled(
        receipt("Dear customer"), receipt("25 Dec 2018", "Due $1,880.50"), day="2018-12-25", sum="1880.5", no=None
    )
    (found,) = with_value_entities([document])
    assert [(it.label, it.text, it.page) for it in found.entities] == [
        ("day", "25 Dec 2018", 2),
        ("sum", "$1,880.50", 2),
    ]
    assert found.fields == document.fields


@pytest.mark.parametrize(("value", "near"), [("25/12/2018", "26/12/2018"), ("9.00", "19.00"), ("109.00", "109.50")])
def test_a_number_with_a_wrong_digit_is_not_the_value(value, near):
    assert aligned(receipt(f"TOTAL {near}"), total=value) == {}


@pytest.mark.parametrize("meant", ["TOTAL", "CASH", "Zwischensumme"])
def test_other_documents_tell_which_place_of_a_repeated_value_is_meant(meant):
    random, keys, documents, lines = Random(0), ["TEA", "Zwischensumme", "TOTAL", "CASH"], [], []
    for number in range(20):
        value = f"{10 + number}.50"
        random.shuffle(keys)
        # The value is always printed more than once, and only one key goes with it every time.
        beside = {meant, *random.sample([key for key in keys if key != meant], random.randint(1, 3))}
        documents.append(
            labelled(receipt(*(f"{key} {value if key in beside else '7.25'}" for key in keys)), total=value)
        )
        lines.append(keys.index(meant))
    assert [places(document)["total"][1] for document in with_value_entities(documents)] == lines


def test_a_longer_field_keeps_its_words():
    page = receipt("LOT 5, SUNWAY MALL, JALAN PUTRA", "SUNWAY MALL")
    found = aligned(page, company="SUNWAY MALL,", address="LOT 5, SUNWAY MALL, JALAN PUTRA")
    assert found["company"] == ("SUNWAY MALL", 1)


def test_cells_become_entities_and_a_field_leaves_them_their_words():
    document = labelled(
        receipt("Green tea 9.50", "Due 9.50"), items=[{"name": "Green tea", "cost": "9.50"}], due="9.50"
    )
    assert places(with_value_entities([document])[0]) == {
        "items.name": ("Green tea", 0),
        "items.cost": ("9.50", 0),
        "due": ("9.50", 1),
    }


def test_a_set_with_entities_of_its_own_or_no_values_is_unchanged():
    plain = labelled(page := receipt("Due 9.50"), due="9.50")
    documents = [plain, plain.with_entities([Entity.from_words(0, "key", page, [0])])]
    assert with_value_entities(documents) == documents
    assert with_value_entities([labelled(page)]) == [labelled(page)]
    assert with_value_entities([]) == []
