"""What the Wukong-Reader paper's recipes resolve to, against the paper's own statements."""

import pytest

from wukong_reader.networks.engine.recipe import flatten, resolve_recipe, shipped_recipes

# Section 4.1. The model has none of our additions, and the data is not augmented.
EVERYWHERE = {
    **dict.fromkeys(("model.polar_bias", "model.local_geometry", "model.word_shape"), False),
    "model.relative_bias": True,
    "model.text.text_layers": 6,
    "model.image.backbone": "resnext101_32x8d",
    "train.freeze": (),
    "train.new_rate_factor": 1,
    "train.bias_rate_factor": 1,
}
PRETRAINING = {"data.boxes": "word", "data.lengths": (512,), "model.image.size": 224, "pretrain.trc_lines": 64}
PRETRAINING |= {"train.epochs": 10, "train.batch_size": 24, "train.warmup": 0.1, "train.weight_decay": 0.01}
PRETRAINING |= dict.fromkeys(
    ("pretrain.mlm_tokens", "pretrain.mrm_lines", "pretrain.mrm_background", "pretrain.tgm_lines"), 0.15
)
WEIGHTS = {"mlm": 1, "trc": 0.2, "mrm": 1, "tgm": 1}
TAGS_ALONE = {"entities.head": "tags", "entities.weight": 1, "links.weight": 0}
CELLS, ALL_PAGES = {"data.boxes": "entity"}, {"data.validation": 0}
CHINESE = {"model.text.source": "FacebookAI/xlm-roberta-base", "data.tokenise": "lines"}
FINE_TUNING = {
    "paper-funsd": ("entities", TAGS_ALONE | CELLS | ALL_PAGES),
    "paper-cord": ("entities", TAGS_ALONE | CELLS),
    "paper-sroie": ("entities", TAGS_ALONE | ALL_PAGES | {"data.boxes": "line"}),
    "paper-ephoie": ("entities", TAGS_ALONE | ALL_PAGES | CHINESE),
    "paper-xfund": ("entities", TAGS_ALONE | CELLS | ALL_PAGES | CHINESE),
    "paper-xfund-links": ("entities", CELLS | ALL_PAGES | CHINESE | {"links.geometry": False, "links.weight": 1}),
    "paper-docvqa": ("qa", {"data.boxes": "word", "data.order": "columns", "qa.match": False, "qa.abstain": False}),
    "paper-rvl-cdip": (
        "classify",
        {"data.boxes": "word", "classify.head": "plain", "train.epochs": 10, "train.batch_size": 24}
        | {"train.learning_rate": 5e-5, "train.warmup": 0.1, "train.weight_decay": 0.01},
    ),
    "paper-publaynet": (
        "layout",
        {"data.boxes": "word", "layout.proposals": False, "train.epochs": 10, "train.batch_size": 32 // 8}
        | {"train.learning_rate": 4e-4, "train.weight_decay": 4e-4},
    ),
}


def resolved(name, task, expected):
    recipe = resolve_recipe(None, name, task=task)
    values, expected = flatten(recipe.model_dump()), EVERYWHERE | expected
    assert {key: values[key] for key in expected} == expected
    assert not any(recipe.data.augment.model_dump().values()) and max(recipe.data.lengths) == 512
    return recipe


def test_no_recipe_is_left_out():
    own = {name for name, path in shipped_recipes().items() if path.parent.name == "wukong"}

    assert {name for name in own if name.startswith("paper-")} == set(FINE_TUNING)


@pytest.mark.parametrize("name", FINE_TUNING)
def test_fine_tuning(name):
    resolved(name, *FINE_TUNING[name])


@pytest.mark.parametrize("size", ["base", "large", "base-zh", "large-zh"])
def test_pre_training(size):
    own = {"model.name": f"wukong-{size}", "train.learning_rate": 1e-4}
    own["data.tokenise"] = "lines" if size.endswith("zh") else "words"

    assert resolved(f"pretrain-{size}", "pretrain", PRETRAINING | own).pretrain.weights == WEIGHTS


@pytest.mark.parametrize("losses", ["mlm", "mlm-mrm", "mlm-mrm-trc", "mlm-mrm-trc-tgm"])
def test_an_ablation_has_the_losses_in_its_name(losses):
    own = {"model.name": "wukong-large", "train.learning_rate": 1e-5 if losses == "mlm" else 1e-4}

    recipe = resolved(f"ablation-{losses}", "pretrain", PRETRAINING | own)

    assert recipe.pretrain.weights == {name: WEIGHTS[name] for name in losses.split("-")}
