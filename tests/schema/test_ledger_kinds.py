"""Choices, currencies, ids with checksums, names and normal forms."""

from random import Random

import pytest

from tests.extraction.ledger import account, vat_id
from tests.extraction.samples import page_of
from wukong_reader import InputError
from wukong_reader.datasets.lookup_files import load_lookups
from wukong_reader.page import Document, FieldValue
from wukong_reader.schema.kinds import KINDS, kind_of
from wukong_reader.schema.name_list import NameList
from wukong_reader.schema.names import printed_clues
from wukong_reader.schema.origins import signs_of_origin
from wukong_reader.schema.schema import infer_schema, read_schema, schema_yaml
from wukong_reader.settings import FieldSpec, Schema


def inferred(pairs):
    """Each pair is a label, and the text of its document."""
    documents = [
        Document(file=str(index), pages=[page_of((text, 0, 0))], fields={"column": FieldValue(text=label)})
        for index, (label, text) in enumerate(pairs)
    ]
    return infer_schema(documents, Schema(), "the test").fields[0]


@pytest.mark.parametrize(
    ("pairs", "kind"),
    [
        ([("Meals", "soup"), ("Travel", "ticket")], "choice"),
        ([("card", "a line " * 20 + "paid by card"), ("cash", "a line " * 20 + "paid in cash")], "choice"),
        ([("4400", "soup"), ("4650", "ticket")], "choice"),
        ([("Air", "☑ Air ☐ Sea"), ("Sea", "☐ Air ☑ Sea")], "choice"),
        ([("☑", "Paid ☑"), ("☐", "Paid ☐")], "choice"),
        ([("TRUE", "soup"), ("FALSE", "ticket")], "choice"),
        ([("x", "urgent"), (None, "ticket")], "choice"),
        ([("Acme Tools", "ACME TOOLS GMBH"), ("Zenith", "Zenith Ltd")], "text"),
        ([("Deutsche Telekom AG", "Telekom bill"), ("Zenith", "Zenith Ltd")], "text"),
        ([("acme", "ACME"), ("zenith", "Zenith")], "text"),
        ([("K-1001", "Customer K-1001"), ("K-1002", "Customer K-1002")], "text"),
        ([("1", "1 x soup"), ("2", "2 x soup")], "number"),
        ([("EUR", "5 €"), ("usd", "$5")], "currency"),
        ([("DE89 3704 0044 0532 0130 00", ""), ("GB82WEST12345698765432", "")], "iban"),
        ([("DE136695976", ""), ("FR40303265045", "")], "vat_id"),
        ([("DE136695977", ""), ("DE136695978", "")], "choice"),
    ],
)
def test_a_columns_kind_is_inferred(pairs, kind):
    assert inferred(pairs * 6).type == kind


def test_a_tick_and_an_empty_box_differ_and_spell_yes_and_no():
    kind = kind_of(inferred([("Ja", ""), ("nein", ""), ("nein", "")] * 3))

    assert [kind.parse(text, "en_US") for text in ("☑", "☐", "TRUE", "maybe")] == ["Ja", "nein", "Ja", None]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Summe 12,50 €", "EUR"),
        ("Total $12.50", "USD"),
        ("Toronto ON M5V 2T6 HST Total $12.50", "CAD"),
        ("Wan Chai, Hong Kong Total $12.50", "HKD"),
        ("Kvitto Totalt 125,00 kr Moms", "SEK"),
        ("Rechnung Gesamt CHF 12.50 Zürich", "CHF"),
        ("Ukupno 28,00kn Račun Hvala", "HRK"),
        ("合计 ¥12.50 发票", "CNY"),
        ("ALL ITEMS TOP QUALITY Total £3.20", "GBP"),
        ("Tel +48 22 123 45 67 Total 12,50", "PLN"),
    ],
)
def test_a_currency_comes_from_a_code_a_sign_or_the_country(text, code):
    logits = KINDS["currency"].suggestions(text, signs_of_origin(text))

    assert max(logits, key=logits.get) == code


@pytest.mark.parametrize("seed", range(20))
def test_any_one_wrong_digit_fails_the_checksum(seed):
    random = Random(seed)
    for kind, value in ((KINDS["iban"], account(random)), (KINDS["vat_id"], vat_id(random))):
        place = random.randrange(2, len(value))
        wrong = f"{value[:place]}{(int(value[place]) + random.randint(1, 9)) % 10}{value[place + 1 :]}"

        assert kind.parse(f"{value[:4]} {value[4:]}", "en_US") == value
        assert kind.parse(wrong, "de_DE") is None and kind.repair(wrong, "de_DE") == wrong


def test_an_id_with_no_prefix_is_checked_as_its_documents_countrys():
    kind = KINDS["vat_id"]

    assert kind.parse("526-000-12-46", "pl_PL") == "5260001246"
    assert kind.parse("526-000-12-46", "en_US") is None
    assert kind.parse("CHE-107.787.577", "en_US") == "CHE107787577"
    assert KINDS["iban"].repair("DE89 37O4 OO44 0532 0130 00", "de_DE") == "DE89370400440532013000"


NAMES = ["Müller & Sohn GmbH", "Acme Inc.", "Acme Ltd", "Store 24", "Noels Ballroom", "Maier Bau GmbH", "Twin", "Twin"]


@pytest.mark.parametrize(
    ("printed", "clued", "row"),
    [
        ("MUELLER UND SOHN", [], 0),
        ("Muller + Sohn G.m.b.H.", [], 0),
        ("Müller & Sohn AG", [], None),
        ("ACME, INCORPORATED", [], 1),
        ("Acme", [], None),
        ("Acme", [2], 2),
        ("STORE 24", [], 3),
        ("Store 25", [3], None),
        ("Noe1s Ba11room", [], 4),
        ("Meier Bau GmbH", [], None),
        ("Meier Bau GmbH", [5], 5),
        ("Twin", [], None),
        ("Twin", [7], 7),
        ("Zenith", [0], None),
    ],
)
def test_a_name_matches_one_row_or_none(printed, clued, row):
    assert NameList(NAMES, cells={"number": list("abcdefgh")}).match(printed, clued) == row


def test_clues_are_sound_ids_and_the_senders_own_domains():
    text = "IBAN DE89 3704 0044 0532 0130 00 BIC X VAT DE 136695976 DE136695977 www.shop.acme.co.uk me@gmail.com"

    assert printed_clues(text) == {"DE89370400440532013000", "DE136695976", "acme"}


def lookup(path):
    return load_lookups(Schema(fields=(FieldSpec(name="supplier", lookup=str(path)),)))["supplier"]


@pytest.mark.parametrize(
    "content",
    [
        "Acme, Inc.\nMüller AG\nZenith Tools",
        'supplier\n"Acme, Inc."\nMüller AG\n\nZenith Tools\n',
        "No;Firm;Town\r\n1;Acme, Inc.;Bonn\r\n2;Müller AG;Bonn\r\n3;Zenith Tools;Bonn\r\n4;;",
        'sep=,\nid,Name\n1,"Acme, Inc."\n2,Müller AG\n3,Zenith Tools',
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_lookup_file_is_read_as_people_save_it(tmp_path, content, encoding):
    (tmp_path / "list.csv").write_bytes(content.encode(encoding))

    assert list(lookup(tmp_path / "list.csv").names) == ["Acme, Inc.", "Müller AG", "Zenith Tools"]


def test_a_lookup_files_further_columns_are_clues_and_an_empty_one_is_refused(tmp_path):
    (tmp_path / "list.csv").write_text("name,vat,web\nAcme,DE 136 695 976,\nZenith,,https://www.zenith.de/shop")
    (tmp_path / "empty.csv").write_text("name,vat\n")

    assert lookup(tmp_path / "list.csv").clues == {"DE136695976": [0], "zenith": [1]}
    with pytest.raises(InputError, match="empty.csv: has no names for supplier"):
        lookup(tmp_path / "empty.csv")


FIRMS = ["Alder", "Birch", "Cedar", "Hazel", "Larch", "Maple"]


@pytest.mark.parametrize(
    ("pairs", "printed", "keyed"),
    [
        ([(f"{name} Inc.", f"by {name.upper()}, INC., a firm") for name in FIRMS], "ACME, INC.", "Acme Inc."),
        ([(f"{name} Ltd.", f"by {name} Limited and") for name in FIRMS], "Acme Limited", "Acme Ltd."),
        (
            [("2 years", "for two (2) years"), ("3 years", "for three years"), ("1 year", "a one-year term")],
            "eighteen (18) month",
            "18 months",
        ),
        ([(f"RE{number}", f"No. RE {number}") for number in range(100, 106)], "RE 7", "RE7"),
        ([(name, f"by {name} and") for name in FIRMS], "ACME, INC.", "ACME, INC."),
    ],
)
def test_a_habit_is_learned_from_the_labels_and_survives_the_schemas_file(tmp_path, pairs, printed, keyed):
    spec = inferred(pairs)
    (tmp_path / "schema.yaml").write_text(schema_yaml(Schema(fields=(spec,))))

    assert kind_of(spec).as_keyed(printed) == keyed
    assert read_schema(tmp_path / "schema.yaml").fields[0].keyed == spec.keyed


def test_a_semicolon_parts_values_unless_the_documents_print_it():
    assert inferred([(f"{name}; Zenith", f"between {name} and Zenith") for name in FIRMS]).several
    assert not inferred([(f"{name} Road; Leeds", f"at {name} Road; Leeds") for name in FIRMS]).several
