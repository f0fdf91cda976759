"""The generator of business documents."""

from collections import Counter
from decimal import Decimal
from itertools import combinations
from random import Random

import pytest
from stdnum import iban
from stdnum.eu import vat

from wukong_reader.documents.pdf.pages import pdf_pages
from wukong_reader.errors import SettingsError
from wukong_reader.page.geometry import overlap
from wukong_reader.synth.business import FIELDS, LANGUAGES, ROLES, make_document
from wukong_reader.synth.business.content.identifiers import make_iban
from wukong_reader.synth.business.content.languages import countries, wording


@pytest.fixture(scope="module")
def made():
    return [make_document(seed) for seed in range(120)]


def values_of(generated):
    return {name: field.value for name, field in generated.document.fields.items()}


def test_a_seed_gives_the_same_document(made):
    assert make_document(3) == made[3]
    assert make_document(3).pdf() == made[3].pdf()


def test_a_sender_keeps_its_name_and_changes_its_contents():
    first = make_document(1, sender=5)
    second = make_document(2, sender=5)
    assert first.ledger_name == second.ledger_name
    assert values_of(first) != values_of(second)


def test_an_unknown_language_is_refused():
    with pytest.raises(SettingsError, match="languages"):
        make_document(0, languages=["xx"])


def test_net_and_tax_give_the_total_but_for_rounding(made):
    invoices = [values_of(generated) for generated in made if generated.kind != "receipt"]
    complete = [values for values in invoices if values["net"] and values["tax"]]
    gaps = [abs(Decimal(values["net"]) + Decimal(values["tax"]) - Decimal(values["total"])) for values in complete]
    assert max(gaps) <= Decimal("0.5")
    assert gaps.count(0) > 0.8 * len(gaps)


def test_checksums_hold(made):
    ibans = [values["iban"] for values in map(values_of, made) if values["iban"]]
    vat_ids = [
        values["vat_id"] for values in map(values_of, made) if (values["vat_id"] or "")[:2] in ("DE", "FR", "NL")
    ]
    assert ibans and all(map(iban.is_valid, ibans))
    assert vat_ids and all(map(vat.is_valid, vat_ids))


def test_each_label_is_printed_at_the_words_of_its_role(made):
    for generated in made:
        pages = zip(generated.document.pages, generated.roles, strict=True)
        words = [(word.text, role) for page, roles in pages for word, role in zip(page.words, roles, strict=True)]
        assert {role for _, role in words} <= set(ROLES)
        for name in set(FIELDS) - {"currency"}:
            value = values_of(generated)[name]
            printed = "".join(text for text, role in words if role == name)
            assert bool(value) == bool(printed), name
            if value and "date" not in name and generated.document.pages[0].text_source == "pdf":
                wanted = Counter(filter(str.isalnum, value.removesuffix(".00").casefold()))
                assert wanted <= Counter(printed.casefold()), name


def test_words_stay_on_the_page_and_apart(made):
    for sheet in (sheet for generated in made[:40] for sheet in generated.sheets):
        boxes = [word.box for word in sheet.words]
        assert all(0 <= box[0] < box[2] <= sheet.width and 0 <= box[1] < box[3] <= sheet.height for box in boxes)
        assert all(overlap(*pair) < 0.01 for pair in combinations(boxes, 2) if abs(pair[0][1] - pair[1][1]) < 30)


@pytest.mark.parametrize("language", ["en", "pl", "zh"])
def test_a_pdf_reads_back(language, tmp_path):
    generated = make_document(1, languages=[language], kinds=["invoice"])
    path = tmp_path / "invoice.pdf"
    path.write_bytes(generated.pdf())
    read = "".join(word.text for word in pdf_pages(path)[0].page.words)
    printed = "".join(word.text for word in generated.sheets[0].words)
    assert Counter(filter(str.isalnum, read)) == Counter(filter(str.isalnum, printed))


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_every_list(language):
    # A trade's own lists, such as `hotel.total`, are optional.
    assert {name for name in wording("en") if "." not in name} <= set(wording(language))


def test_each_cell_is_printed_in_its_row_and_the_amounts_follow_from_the_prices(made):
    exact = []
    for generated in made:
        pages = zip(generated.roles, generated.rows, strict=True)
        printed = {cell for roles, rows in pages for cell in zip(rows, roles, strict=True)}
        for index, item in enumerate(generated.document.items):
            for column, cell in item.items():
                assert bool(cell.value) == ((index, f"items.{column}") in printed)
            if item["quantity"].value and item["unit_price"].value:
                product = abs(Decimal(item["quantity"].value) * Decimal(item["unit_price"].value))
                amount = abs(Decimal(item["amount"].value))
                assert amount <= product + Decimal("0.005")
                exact.append(amount >= product - Decimal("0.005"))
    # The other rows have a discount.
    assert sum(exact) > 0.8 * len(exact)


def test_every_country_makes_valid_ibans():
    for country in countries():
        for pattern in country.lists["iban_accounts"]:
            assert iban.is_valid(make_iban(country.code, pattern, Random(0))), country.code
