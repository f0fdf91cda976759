import pytest

from wukong_reader.errors import WukongError
from wukong_reader.networks.encoders.detectron2_weights import _read_config
from wukong_reader.networks.engine.recipe import resolve_profile, resolve_recipe
from wukong_reader.schema.schema_file import read_schema


def read_recipe(path):
    return resolve_recipe("wukong-tiny", path)


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (read_recipe, "train:\n  epochs: 1\ntrain:\n  seed: 2", "the key train is given twice, on lines 1 and 3"),
        (read_recipe, "train:\n  epochs: 1\ntrain.epochs: 2", "sets train.epochs twice"),
        (resolve_profile, "threads: 1\n'threads': 2", "the key threads is given twice"),
        (read_schema, "fields:\n  total: {type: amount}\n  total: {type: text}", "the key total is given twice"),
        (_read_config, "MODEL: {}\nMODEL: {}", "the key MODEL is given twice"),
    ],
)
def test_a_repeated_key_is_an_error(tmp_path, read, text, cause):
    (tmp_path / "a.yaml").write_text(text)
    with pytest.raises(WukongError, match=f"a.yaml: .*{cause}"):
        read(tmp_path / "a.yaml")


def test_a_key_may_override_a_merged_one(tmp_path):
    (tmp_path / "a.yaml").write_text("layout: &shared {width: 64}\ndetect: {<<: *shared, width: 32}")

    recipe = read_recipe(tmp_path / "a.yaml")

    assert (recipe.layout.width, recipe.detect.width) == (64, 32)
