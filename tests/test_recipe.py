import pytest

from wukong_reader import InputError, SettingsError
from wukong_reader.recipe import (
    model_sizes,
    parse_assignment,
    resolve_profile,
    resolve_recipe,
    shipped_profiles,
    shipped_recipes,
)


def test_every_size_in_the_manual_is_shipped_and_loads_for_every_task():
    sizes = {
        f"wukong-{size}" for size in ("tiny", "small", "warm", "base", "large", "base-zh", "large-zh", "multilingual")
    }
    sizes |= {"bert", "bert-tiny", "roberta", "layoutlm", "spatial-roberta-pre", "spatial-roberta-post"}

    assert set(model_sizes()) == sizes
    for task in ("entities", "classify", "layout", "qa", "pretrain"):
        assert {resolve_recipe(name, task=task).model.name for name in sizes} == sizes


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


@pytest.mark.parametrize("size", ["base", "large", "base-zh", "large-zh"])
def test_pre_training_has_the_papers_schedule(size):
    recipe = resolve_recipe(None, f"pretrain-{size}", task="pretrain")
    train = recipe.train

    assert recipe.model.name == f"wukong-{size}"
    assert (train.batch_size, train.learning_rate, train.warmup, train.weight_decay) == (24, 1e-4, 0.1, 0.01)
    assert (train.epochs, recipe.data.lengths, recipe.pretrain.trc_lines) == (10, (512,), 64)


@pytest.mark.parametrize("losses", ["mlm", "mlm-mrm", "mlm-mrm-trc", "mlm-mrm-trc-tgm"])
def test_an_ablation_has_the_losses_in_its_name(losses):
    assert set(resolve_recipe(None, f"ablation-{losses}").pretrain.weights) == set(losses.split("-"))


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


@pytest.mark.parametrize(("text", "message"), [("train: [", "is not valid YAML"), ("- 1", "does not hold settings")])
def test_a_damaged_recipe_is_named(tmp_path, text, message):
    (tmp_path / "recipe.yaml").write_text(text)
    with pytest.raises(InputError, match=f"recipe.yaml: {message}"):
        resolve_recipe(None, tmp_path / "recipe.yaml")
