import json

import pytest

from wukong_reader import SettingsError
from wukong_reader.datasets.json_fields import read_fields
from wukong_reader.schema.schema_file import read_schema


def read(tmp_path, content):
    (tmp_path / "schema.json").write_text(json.dumps(content, indent="\t"), encoding="utf-8-sig")
    return read_schema(tmp_path / "schema.json")


def test_objects_arrays_and_enums_become_names_tables_and_choices(tmp_path):
    line = {"properties": {"price": {"type": ["number", "null"]}, "parts": {"items": {"properties": {"id": {}}}}}}
    properties = {
        "seller": {"$ref": "#/$defs/party"},
        "issued": {"anyOf": [{"type": "null"}, {"type": "string", "format": "date"}]},
        "paid": {"type": "boolean"},
        "terms": {"enum": ["net 30", "cash", None]},
        "tags": {"type": "array", "items": {"type": "string"}},
        "lines": {"type": "array", "items": line},
    }

    schema = read(
        tmp_path, {"properties": properties, "$defs": {"party": {"properties": {"name": {"type": "string"}}}}}
    )

    assert [(name, spec.type, spec.of, spec.several) for name, spec in schema.slots] == [
        ("seller.name", "text", (), False),
        ("issued", "date", (), False),
        ("paid", "choice", ("true", "false"), False),
        ("terms", "choice", ("net 30", "cash"), False),
        ("tags", "text", (), True),
        ("lines.price", "number", (), False),
        ("lines.parts.id", "text", (), False),
    ]
    assert schema.table_names == ["lines", "lines.parts"] and "type" not in schema.fields[0].model_fields_set


def test_labels_in_json_have_the_same_names():
    fields, _ = read_fields("the test", {"seller": {"name": "Acme"}, "paid": True, "tags": ["a", "b"]})

    assert {name: label.text for name, label in fields.items()} == {
        "seller.name": "Acme",
        "paid": "true",
        "tags": "a; b",
    }


@pytest.mark.parametrize(
    ("member", "cause"),
    [
        ({"$ref": "#"}, "refers to itself"),
        ({"$ref": "other.json"}, "only references within"),
        ({"$ref": "#/x"}, "lacks"),
    ],
)
def test_a_reference_that_cannot_be_followed_is_refused(tmp_path, member, cause):
    with pytest.raises(SettingsError, match=f"schema.json: .*{cause}"):
        read(tmp_path, {"properties": {"a": member}})


def test_docubenchs_schemas_name_all_their_labels(real_data):
    for path in sorted((real_data / "docubench/schemas").glob("*.json")):
        schema = read_schema(path)
        labels = json.loads((real_data / "docubench/labels" / path.name).read_bytes())

        assert {name.partition(".")[0] for name in schema.slot_names} >= set(labels), path.name
