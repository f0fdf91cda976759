"""What holds for every encoder family with every task."""

from contextlib import nullcontext
from itertools import product

import mindspore as ms
import numpy as np
import pytest

from tests.models import eagerly, feed_for, model_for, saved
from wukong_reader.networks.batching.sentences import with_regions
from wukong_reader.networks.encoders import ENCODERS
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.model import Model
from wukong_reader.networks.engine.step import Trainer
from wukong_reader.networks.tasks import TASKS, task_class
from wukong_reader.networks.tasks.base import Decoder
from wukong_reader.settings.families import FAMILIES

# Each task with all its parts on.
FULLEST = {"entities": {"links.kinds": [["key", "key"]], "entities.head": "spans", "entities.weight": 2}}
FULLEST["layout"] = {"layout.text": True, "layout.encoder_layers": 1}
FULLEST["fields"] = {
    "fields.fields": [{"name": "key"}],
    "fields.tables": [{"name": "items", "columns": [{"name": "cell"}]}],
    "fields.windows": 2,
}
FULLEST["detect"] = {"detect.vos": 0.1, "detect.vos_start": 0}
EVERY_PAIR = [pair for pair in product(ENCODERS, TASKS) if task_class(pair[1]).suits(FAMILIES[pair[0]])]
# A pair takes most of a minute to compile, so only the sweep does. These run eagerly in every tier.
SOME_PAIRS = [
    ("wukong", "entities"),
    ("wukong", "fields"),
    ("wukong", "layout"),
    ("wukong", "pretrain"),
    ("bert", "classify"),
    ("longformer", "qa"),
    ("layoutlmv3", "classify"),
    ("udoc", "regions"),
    ("resnet", "detect"),
    ("swin", "classify"),
    ("vit", "pretrain"),
]


def pytest_generate_tests(metafunc):
    """The sweep gives every pair every check. Outside it, the first pair gets them all and the others the main two."""
    if "kind" not in metafunc.fixturenames:
        return
    main = (test_every_weight_gets_a_finite_gradient, test_more_padding_changes_no_output)
    eager, marks = (SOME_PAIRS, ()) if metafunc.function in main else (SOME_PAIRS[:1], pytest.mark.slow)
    cases = [pytest.param((*pair, nullcontext), id="-".join(pair), marks=pytest.mark.sweep) for pair in EVERY_PAIR]
    cases += [pytest.param((*pair, eagerly), id="-".join([*pair, "eager"]), marks=marks) for pair in eager]
    metafunc.parametrize("kind", cases, indirect=True, scope="module")


def test_no_family_or_task_is_left_out():
    assert [set(names) for names in zip(*SOME_PAIRS, strict=True)] == [set(ENCODERS), set(TASKS)]


@pytest.fixture(scope="module")
def kind(request, runtime):
    family, task, mode = request.param
    with mode():
        no_fusion = {"layout.text": False} if not FAMILIES[family].fuses_grid else {}
        yield {"task": task, "size": f"{family}-tiny", **FULLEST.get(task, {}), **no_fusion}


@pytest.fixture(scope="module")
def model(kind, runtime):
    return model_for(runtime=runtime, **kind)


@pytest.fixture(scope="module")
def batch(model):
    outliers = {"outliers": np.ones((1, model.recipe.detect.width), "f"), "outlier_real": np.ones(1, "f")}
    return feed_for(model).batches(0)[0] | (outliers if model.objective.train_hook() else {})


@pytest.fixture(scope="module")
def gradients_of(model):
    return differentiator(model)


def differentiator(model):
    trainer = Trainer(model, 1)

    def gradients_of(batch):
        sums, _, gradients, _ = trainer.gradients(batch, ms.Tensor([1.0] * len(model.objective.loss_weights)))
        named = zip(trainer.optimiser.parameters, gradients, strict=True)
        return sums.asnumpy(), {weight.name: gradient.asnumpy().copy() for weight, gradient in named}

    return gradients_of


def rows_of(batch):
    return [
        {name: values[row] for name, values in batch.items() if not name.startswith(("noise", "outlier"))}
        for row in range(2)
    ]


def test_every_weight_gets_a_finite_gradient(model, gradients_of, batch):
    sums, gradients = gradients_of(batch)
    # In Longformer's last layer, global attention serves only the start token, which a head on words does not read.
    reads_start = model.objective.page_level or model.objective.takes_questions or model.objective.name == "fields"
    unused = [
        name for name in gradients if name.startswith("encoder.layers.1.") and "_global." in name and not reads_start
    ]

    assert (sums > 0).all()
    assert [name for name, gradient in gradients.items() if not np.isfinite(gradient).all()] == []
    assert [name for name, gradient in gradients.items() if not gradient.any()] == unused


def test_with_nothing_to_predict_losses_and_gradients_are_zero(gradients_of, batch):
    marks = {"tagged", "classed", "mlm", "trc", "trc_lines", "trc_line_of", "trc_boxes", "mrm", "tgm"}
    marks |= {"link_known", "asked", "region_real", "region_weights", "mim", "mfm", "outlier_real"}
    marks |= {"anchor_weights", "object_anchor_weights", "object_real", "proposal_weights", "competing"}

    sums, gradients = gradients_of({name: values * (name not in marks) for name, values in batch.items()})

    assert not sums.any() and not any(gradient.any() for gradient in gradients.values())


def test_dropout_follows_the_noise_where_there_is_text(model, gradients_of, batch):
    sums, others = (gradients_of(batch | {"noise": batch["noise"][::order].copy()})[0] for order in (1, -1))

    assert np.allclose(sums, others) != (model.recipe.model.traits.reads_text and not model.network.image_only)


def test_recompute_changes_no_gradient_with_dropout_on(kind, runtime, gradients_of, batch):
    _, plain = gradients_of(batch)
    _, recomputed = differentiator(model_for(runtime=runtime, profile={"recompute": True}, **kind))(batch)

    for name, gradient in plain.items():
        np.testing.assert_allclose(recomputed[name], gradient, atol=1e-5 * max(np.abs(gradient).max(), 1), err_msg=name)


def test_more_padding_changes_no_output(model, batch):
    rows, length = rows_of(batch), batch["mask"].shape[1]
    longer = [
        {name: np.concatenate([v, np.zeros_like(v[:16])]) if v.shape[:1] == (length,) else v for name, v in row.items()}
        for row in rows
    ]

    if model.recipe.model.traits.by_line:
        longer = [with_regions(row, length + 16) for row in longer]
        for row in (row for row in longer if "mfm" in row):
            row["mfm"] = np.pad(row["mfm"], (0, len(row["region_mask"]) - len(row["mfm"])))

    padded = model.outputs(longer)

    for name, values in model.outputs(rows).items():
        cut = padded[name][:, :length] if values.shape != padded[name].shape else padded[name]
        np.testing.assert_allclose(cut, values, rtol=1e-4, atol=1e-4, err_msg=name)


def test_a_rows_outputs_do_not_depend_on_the_rest_of_its_batch(model, batch, monkeypatch):
    if not isinstance(model.objective, Decoder):
        pytest.skip("pre-training scores a batch as a whole")
    monkeypatch.setattr(Model, "rows_a_batch", 2)
    first, second = rows_of(batch)

    (alone,), (_, beside_another) = model.read_rows([second]), model.read_rows([first, second])

    for name, values in alone.items():
        np.testing.assert_allclose(beside_another[name], values, rtol=1e-4, atol=1e-5, err_msg=name)


def test_a_saved_model_gives_the_same_outputs(runtime, model, batch, tmp_path):
    loaded = Model.load(ModelFolder(saved(model, tmp_path)), runtime).outputs(rows_of(batch))

    for name, values in model.outputs(rows_of(batch)).items():
        np.testing.assert_array_equal(loaded[name], values)
