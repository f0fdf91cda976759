import pytest

from wukong_reader import InputError, SettingsError
from wukong_reader.networks.engine.recipe import (
    flatten,
    model_sizes,
    parse_assignment,
    resolve_profile,
    resolve_recipe,
    resumed_recipe,
    shipped_profiles,
    shipped_recipes,
)
from wukong_reader.networks.tasks import TASKS
from wukong_reader.settings.families import FAMILIES


def test_every_size_is_in_its_familys_readme_and_loads_for_every_task():
    for name, path in model_sizes().items():
        assert f"`{name}`" in (path.parents[1] / "README.md").read_text()
        for task in TASKS:
            assert resolve_recipe(name, task=task).model.name == name


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_has_a_size_that_needs_no_download(family):
    model = resolve_recipe(f"{family}-tiny").model

    assert (model.family, model.text.source, model.image.source) == (family, None, None)


def test_the_adapter_keeps_the_word_table_fixed_in_pre_training_only():
    pretraining, tuning = (resolve_recipe("spatial-roberta-pre", task=task) for task in ("pretrain", "classify"))

    assert (pretraining.train.freeze, list(pretraining.pretrain.weights)) == (("words",), ["mlm"])
    assert (tuning.train.freeze, tuning.model.text.source) == ((), "FacebookAI/roberta-base")


@pytest.mark.parametrize("name", shipped_recipes())
def test_every_recipe_loads(name):
    model = resolve_recipe(None, name).model

    assert model.name in model_sizes()
    if name.startswith(("pretrain", "ablation", "paper")):
        assert not (model.polar_bias or model.local_geometry or model.word_shape)


@pytest.mark.parametrize("name", shipped_profiles())
def test_every_profile_loads(name):
    assert resolve_profile(name).device == ("cpu" if name.startswith("cpu") else "ascend")


def test_a_file_overrides_the_size_and_its_task_and_set_overrides_both(tmp_path):
    config = tmp_path / "我的 recipe.yaml"
    config.write_bytes("\ufefftrain:\r\n  epochs: 7\r\n  learning_rate: 1e-4\r\n  seed: 3\r\n".encode())

    train = resolve_recipe("wukong-small", config, dict([parse_assignment("train.seed = 4")]), "pretrain").train

    assert (train.epochs, train.learning_rate, train.seed) == (7, 1e-4, 4)
    assert (train.freeze, train.new_rate_factor) == ((), 5)


@pytest.mark.parametrize(
    ("assignment", "message"),
    [
        ("train.epoch=3", "unknown setting train.epoch; did you mean train.epochs"),
        ("train.epochs=0", "train.epochs: .*greater than 0"),
        ("train.learning_rate=nan", "train.learning_rate: .*finite"),
        ("data.boxes=cell", "data.boxes: .*'line', 'word' or 'entity'"),
        ("data.lengths=[64]", "overlap must be below 62"),
        ("train.epochs", "expected KEY=VALUE"),
    ],
)
def test_a_wrong_setting_is_named(assignment, message):
    with pytest.raises(SettingsError, match=message):
        resolve_recipe(None, None, dict([parse_assignment(assignment)]))


def test_a_file_can_start_from_a_shipped_recipe(tmp_path):
    (tmp_path / "mine.yaml").write_text("like: pretrain-base\ntrain: {epochs: 2}")

    recipe = resolve_recipe(None, tmp_path / "mine.yaml")

    assert (recipe.model.name, recipe.train.batch_size, recipe.train.epochs) == ("wukong-base", 24, 2)


@pytest.mark.parametrize(
    ("size", "settings", "message"),
    [
        ("resnet", {"pretrain.mlm": 1}, "a resnet model has only mim"),
        ("vit", {"model.adapter": "pre"}, "a vit model has no adapter"),
        ("longformer", {"data.lengths": [300]}, "multiples of 256"),
        ("udoc-text", {"model.region.text": False}, "one of text and vision must be on"),
    ],
)
def test_a_setting_that_a_family_lacks_is_refused(size, settings, message):
    with pytest.raises(SettingsError, match=message):
        resolve_recipe(size, None, settings)


@pytest.mark.parametrize(("text", "message"), [("train: [", "is not valid YAML"), ("- 1", "does not hold settings")])
def test_a_damaged_recipe_is_named(tmp_path, text, message):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(InputError, match=f"recipe.yaml: {message}"):
        resolve_recipe(None, tmp_path / "recipe.yaml")


def test_a_run_of_an_earlier_release_resumes_with_its_own_settings_unless_the_user_wrote_others(tmp_path):
    (config := tmp_path / "mine.yaml").write_text("like: cord\ntrain: {seed: 7}")
    overrides = {"train.warmup": 0.5}
    today = resolve_recipe("wukong-small", config, overrides, "entities")
    stored = flatten(today.model_dump()) | {"train.epochs": 9, "train.seed": 1, "train.warmup": 0.2}

    assert resumed_recipe(today, stored, config, overrides) == today
    del stored["entities.head"]
    resumed = resumed_recipe(today, stored, config, overrides)

    assert (today.entities.head, today.train.epochs) == ("spans", 3)
    assert (resumed.entities.head, resumed.train.epochs) == ("tags", 9)
    assert (resumed.train.seed, resumed.train.warmup, resumed.model) == (7, 0.5, today.model)


def test_a_model_that_is_trained_further_keeps_its_kind_of_head():
    earlier = resolve_recipe("wukong-small", None, {"entities.head": "tags", "train.epochs": 1}, "entities")

    kept, changed = (
        resolve_recipe(earlier.model, None, it, "entities", earlier) for it in ({}, {"entities.head": "spans"})
    )

    assert (kept.entities.head, kept.train.epochs, changed.entities.head) == ("tags", 10, "spans")
