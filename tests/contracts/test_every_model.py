"""What holds for every encoder family with every task."""

from itertools import product

import mindspore as ms
import numpy as np
import pytest

from tests.models import feed_for, model_for
from wukong_reader.encoders import ENCODERS
from wukong_reader.engine.folder import Description, ModelFolder, save_model
from wukong_reader.engine.model import Model
from wukong_reader.engine.step import Trainer
from wukong_reader.tasks import OBJECTIVES

# Each task with all its parts on.
FULLEST = {"entities": {"links.kinds": [["key", "key"]]}, "layout": {"layout.text": True, "layout.encoder_layers": 1}}
KINDS = [kind for kind in product(ENCODERS, OBJECTIVES) if kind != ("bert", "layout")]  # it sees no image


@pytest.fixture(scope="module", params=KINDS, ids="-".join)
def kind(request):
    family, task = request.param
    return {"task": task, "size": f"{family}-tiny", **FULLEST.get(task, {})}


@pytest.fixture(scope="module")
def model(kind, runtime):
    return model_for(runtime=runtime, **kind)


@pytest.fixture(scope="module")
def batch(model):
    return feed_for(model).batches(0)[0]


@pytest.fixture(scope="module")
def gradients_of(model):
    return differentiator(model)


def differentiator(model):
    trainer = Trainer(model, 1)

    def gradients_of(batch):
        sums, _, gradients = trainer.gradients(batch, ms.Tensor([1.0] * len(model.objective.loss_weights)))
        named = zip(trainer.optimiser.parameters, gradients, strict=True)
        return sums.asnumpy(), {weight.name: gradient.asnumpy().copy() for weight, gradient in named}

    return gradients_of


def rows_of(batch):
    return [{name: values[row] for name, values in batch.items() if name != "noise"} for row in range(2)]


def test_every_weight_gets_a_finite_gradient(gradients_of, batch):
    sums, gradients = gradients_of(batch)

    assert (sums > 0).all()
    assert [name for name, gradient in gradients.items() if not np.isfinite(gradient).all()] == []
    assert [name for name, gradient in gradients.items() if not gradient.any()] == []


def test_with_nothing_to_predict_losses_and_gradients_are_zero(gradients_of, batch):
    marks = {"tagged", "classed", "mlm", "trc", "trc_lines", "trc_line_of", "trc_boxes", "mrm", "tgm"}
    marks |= {"link_known", "asked", "region_real", "region_weights"}

    sums, gradients = gradients_of({name: values * (name not in marks) for name, values in batch.items()})

    assert not sums.any() and not any(gradient.any() for gradient in gradients.values())


def test_recompute_changes_no_gradient_with_dropout_on(kind, runtime, gradients_of, batch):
    sums, plain = gradients_of(batch)
    _, recomputed = differentiator(model_for(runtime=runtime, profile={"recompute": True}, **kind))(batch)

    assert not np.allclose(sums, gradients_of(batch | {"noise": batch["noise"][::-1].copy()})[0])
    for name, gradient in plain.items():
        np.testing.assert_allclose(recomputed[name], gradient, atol=1e-5 * max(np.abs(gradient).max(), 1), err_msg=name)


def test_more_padding_changes_no_output(model, batch):
    rows, length = rows_of(batch), batch["mask"].shape[1]
    longer = [
        {name: np.concatenate([v, np.zeros_like(v[:16])]) if v.shape[:1] == (length,) else v for name, v in row.items()}
        for row in rows
    ]

    padded = model.outputs(longer)

    for name, values in model.outputs(rows).items():
        cut = padded[name][:, :length] if values.shape != padded[name].shape else padded[name]
        np.testing.assert_allclose(cut, values, rtol=1e-4, atol=1e-4, err_msg=name)


def test_a_saved_model_gives_the_same_outputs(kind, runtime, model, batch, tmp_path):
    facts = {"ocr": [], "boxes": "line", "starting_weights": []}
    described = Description(task=kind["task"], labels=model.objective.labels, recipe=model.recipe, **facts)
    save_model(tmp_path, described, model.weights(), model.builder.vocabulary)

    loaded = Model.load(ModelFolder(tmp_path), runtime).outputs(rows_of(batch))

    for name, values in model.outputs(rows_of(batch)).items():
        np.testing.assert_array_equal(loaded[name], values)
