import json
import subprocess
import sys

import pytest
from reportlab.pdfgen.canvas import Canvas

from tests.commands import printed_by, wukong
from tests.report.markup import parse, rows, text
from wukong_reader import InputError
from wukong_reader.workflows.check_data import check_data

NAMES = ["Acme", "Bolton", "Crane", "Dover", "Eagle", "Finch"]


def write_split(folder, names):
    """Each document prints its seller, date, total and one item. None prints its ledger."""
    folder.mkdir()
    values, items = ["file,seller,date,total,ledger"], ["file,what,amount"]
    for number, name in enumerate(names, 1):
        page = Canvas(str(folder / f"{name}.pdf"))
        for line, words in enumerate(
            [f"{name} Trading", f"Date 3/{number + 20}/20", f"Tea {number}.25", "Due $1,880.00"]
        ):
            page.drawString(50, 700 - 30 * line, words)
        page.save()
        total = "77.10" if name == "Bolton" else "1880.00"
        values.append(
            f"{name}.pdf,{name} Trading,{'' if name == 'Acme' else f'2020-03-{number + 20}'},{total},XQ-{number}7"
        )
        items.append(f"{name}.pdf,Tea,{number}.25")
    (folder / "values.csv").write_text("\n".join(values))
    (folder / "items.csv").write_text("\n".join(items))


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("values")
    write_split(folder / "train", NAMES)
    write_split(folder / "test", ["Grove"])
    return folder


def test_values_are_counted_over_all_splits(data):
    checked = json.loads(printed_by("check-data", data, "--json"))
    assert (checked["documents"], checked["splits"]) == (7, {"train": 6, "test": 1})
    assert checked["fields"] == {
        "seller": {"type": "text", "given": 7, "placed": 7, "exact": 7},
        "date": {"type": "date", "given": 6, "placed": 6, "exact": 6},
        "total": {"type": "amount", "given": 7, "placed": 6, "exact": 6},
        "ledger": {"type": "text", "given": 7, "placed": 0, "exact": 0},
        "items.what": {"type": "text", "given": 7, "placed": 7, "exact": 7},
        "items.amount": {"type": "amount", "given": 7, "placed": 7, "exact": 7},
    }
    assert {"file": str(data / "train/Bolton.pdf"), "field": "total", "text": "77.10"} in checked["not_found"]
    assert [warning.partition(",")[0] for warning in checked["warnings"]] == ["ledger: only 0 of 7 values are found"]


def test_the_text_has_the_schema_the_first_values_not_found_and_advice(data):
    done = wukong("check-data", data)
    assert "  date: {type: date}\n" in done.stdout
    assert "total amount 7 6 6" in " ".join(done.stdout.split())
    assert done.stdout.count("ledger: 'XQ-") == 3 and "total: '77.10' in" in done.stdout
    assert "warning: ledger: only 0 of 7" in done.stderr


def test_a_schema_chooses_the_fields_and_the_report_draws_only_documents_with_a_value_not_found(data, tmp_path):
    (tmp_path / "schema.yaml").write_text("fields: {seller: text, total: amount}")
    checked = check_data(data, schema=tmp_path / "schema.yaml", report=tmp_path, settings={"fields.locale": "en_GB"})
    assert list(checked["fields"]) == ["seller", "total"] and "locale: en_GB" in checked["schema"]
    html = parse(tmp_path / "index.html")
    assert [text(title) for title in html.iter("h2")] == [str(data / "train/Bolton.pdf")]
    listed = rows(html.find(".//table[@class='values']"))
    assert listed == [["seller", "Bolton Trading", "", "found"], ["total", "77.10", "", "not found"]]
    assert len(html.findall(".//g[@class='value c1']")) == 1


def test_labels_that_are_not_of_their_type_are_named(data, tmp_path):
    (tmp_path / "schema.yaml").write_text("fields: {seller: date}")
    warnings = check_data(data, schema=tmp_path / "schema.yaml")["warnings"]
    assert any(warning.startswith("seller: 7 value(s) are not of the type date") for warning in warnings)


def test_other_labels_are_counted_for_each_split(tmp_path):
    def line(*labels):
        words = [{"text": label.strip(), "box": [20 * n, 0, 20 * n + 9, 9]} for n, label in enumerate(labels)]
        entities = [{"id": n, "label": label, "page": 1, "words": [n]} for n, label in enumerate(labels)]
        page = {"width": 99, "height": 99, "words": words}
        return (
            json.dumps({"pages": [page], "label": "form", "entities": entities, "links": [{"from": 0, "to": 1}]}) + "\n"
        )

    (tmp_path / "train.jsonl").write_text(line("key", "value") * 5 + line("key", "Value"))
    (tmp_path / "test.jsonl").write_text(line("key", "value"))
    checked = check_data(tmp_path)
    assert checked["labels"] == {
        "entities": {
            "Value": {"train": 1, "test": 0},
            "key": {"train": 6, "test": 1},
            "value": {"train": 5, "test": 1},
        },
        "links": {"key -> Value": {"train": 1, "test": 0}, "key -> value": {"train": 5, "test": 1}},
        "classes": {"form": {"train": 6, "test": 1}},
    }
    assert checked["fields"] == {} and "differ only in case or spaces" in checked["warnings"][0]
    assert "key -> value 5 1" in " ".join(printed_by("check-data", tmp_path).split())


def test_a_folder_with_no_labels_is_refused(tmp_path):
    with pytest.raises(InputError, match="holds no data set"):
        check_data(tmp_path)


def test_it_needs_no_mindspore(data):
    code = "import sys, wukong_reader.workflows.check_data as it; it.check_data(sys.argv[1]); print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code, data], capture_output=True, text=True, check=True)
    assert "mindspore" not in done.stdout.split()


def test_pages_with_warnings_are_counted(tmp_path):
    write_split(tmp_path / "train", NAMES)
    for name in NAMES[1:3]:
        (tmp_path / "train" / f"{name}.json").write_text('{"Blocks": [')
    (said,) = [warning for warning in check_data(tmp_path)["warnings"] if "unreadable_ocr_file" in warning]
    assert said.startswith("2 page(s)") and "Bolton.pdf, page 1: the OCR file Bolton.json was not used" in said
