"""The papers' class head, against PyTorch's and transformers'."""

import numpy as np
import pytest
import torch
from mindspore import Tensor
from transformers import RobertaConfig
from transformers.models.roberta.modeling_roberta import RobertaClassificationHead

from tests.models import eagerly
from wukong_reader.networks.encoders.weights import fill
from wukong_reader.networks.engine.recipe import resolve_recipe
from wukong_reader.networks.tasks.classify.task import Classify

BATCH = {"class": Tensor(np.array([2, 0, 1], np.int32)), "classed": Tensor(np.array([1, 1, 0], np.float32))}


def head_of(size, tensors, **settings):
    recipe = resolve_recipe(size, None, {"classify.head": "plain", "model.text.hidden_size": 12} | settings, "classify")
    head = Classify(recipe, list("abc")).head()
    fill(head, {name: tensor.numpy() for name, tensor in tensors.items()}, "the reference")
    return head


def assert_same(head, pooled, features, logits):
    with eagerly():
        encoding = {"pooled": Tensor(pooled.numpy())}
        found, loss = head(encoding, BATCH), head.losses(encoding, BATCH)
    np.testing.assert_allclose(found["features"].asnumpy(), features, atol=1e-5)
    np.testing.assert_allclose(found["class_logits"].asnumpy(), logits, atol=1e-5)
    expected = torch.nn.functional.cross_entropy(logits[:2], torch.tensor([2, 0]), reduction="sum")
    assert loss.asnumpy().item() == pytest.approx(expected.item(), rel=1e-4)


@torch.no_grad()
@pytest.mark.parametrize(("size", "width"), [("wukong-tiny", 36), ("bert", 12)])
def test_one_linear_layer_reads_all_pooled_features_as_they_are(runtime, size, width):
    torch.manual_seed(0)
    layer, pooled = torch.nn.Linear(width, 3), 5 * torch.randn(3, width)

    assert_same(head_of(size, layer.state_dict(prefix="classifier.")), pooled, pooled, layer(pooled))


@torch.no_grad()
def test_robertas_classifier_has_two_layers_and_a_tanh(runtime):
    torch.manual_seed(0)
    theirs, pooled = RobertaClassificationHead(RobertaConfig(hidden_size=12, num_labels=3)).eval(), torch.randn(3, 12)
    tensors = theirs.dense.state_dict(prefix="hidden.") | theirs.out_proj.state_dict(prefix="classifier.")

    assert_same(head_of("roberta", tensors), pooled, theirs.dense(pooled).tanh(), theirs(pooled[:, None]))
