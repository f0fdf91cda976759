"""Whole networks in Ascend's forms, run on a CPU. Other tests hold the CPU's forms to PyTorch and to plain loops."""

from contextlib import nullcontext
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from mindspore import Tensor

from tests.contracts.test_every_model import FULLEST, differentiator
from tests.models import eagerly, feed_for, model_for
from wukong_reader.networks.encoders.resnet import SHAPES, Shape
from wukong_reader.networks.layers.ascend_forms import ExactProduct, TwoForms


def small_resnext():
    """Make the paper's backbone narrow, with one block a stage."""
    return patch.dict(SHAPES, resnext101_32x8d=Shape((1, 1, 1, 1), bottleneck=True, groups=8, stem=2, inner=16))


@pytest.mark.parametrize(
    "mode", [pytest.param(eagerly, marks=pytest.mark.slow), pytest.param(nullcontext, marks=pytest.mark.sweep)]
)
def test_losses_and_gradients_are_those_of_the_cpus_forms(runtime, mode):
    settings, results = FULLEST["layout"] | {"model.image.backbone": "resnext101_32x8d"}, []
    with mode(), small_resnext():
        for device in ("CPU", "Ascend"):
            model = model_for("layout", replace(runtime, device=device), **settings)
            results.append(differentiator(model)(feed_for(model).batches(0)[0]))
    (sums, gradients), (ascend_sums, ascend_gradients) = results

    switched = {type(cell) for _, cell in model.network.cells_and_names() if getattr(cell, "ascend_form", False)}
    assert switched == set(TwoForms.__subclasses__())
    np.testing.assert_allclose(ascend_sums, sums, rtol=1e-5)
    for name, gradient in gradients.items():
        tolerance = 1e-4 * max(np.abs(gradient).max(), 1e-2)
        np.testing.assert_allclose(ascend_gradients[name], gradient, atol=tolerance, err_msg=name)


@pytest.mark.parametrize("ascend_form", [False, True])
@pytest.mark.parametrize("transposed", [False, True])
def test_an_exact_product_is_numpys(runtime, transposed, ascend_form):
    terms, weights = (np.random.default_rng(0).normal(size=shape).astype("f") for shape in ((7, 5), (5, 3)))
    cell = ExactProduct(transposed)
    cell.ascend_form = ascend_form
    found = cell(Tensor(terms.T.copy() if transposed else terms), Tensor(weights))
    np.testing.assert_allclose(found.asnumpy(), terms @ weights, atol=1e-5)
