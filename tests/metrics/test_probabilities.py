import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special

from wukong_reader.metrics import probabilities


@pytest.mark.parametrize("name", ["softmax", "log_softmax", "logsumexp"])
@given(st.sampled_from([(2,), (7,), (0, 3), (4, 5)]), st.sampled_from([0.1, 10, 1e4]), st.integers(0, 99))
def test_the_same_as_scipy_with_huge_and_masked_logits(name, shape, size, seed):
    logits = np.random.default_rng(seed).normal(size=shape) * size
    logits[..., 0] = -np.inf if seed % 2 else 0

    found = getattr(probabilities, name)(logits)

    np.testing.assert_allclose(found, getattr(special, name)(logits, axis=-1), rtol=1e-12, atol=1e-12)


@pytest.mark.filterwarnings("error")
def test_the_sigmoid_does_not_overflow():
    logits = np.array([-np.inf, -1e4, -40, -1, 0, 3, 1e4, np.inf])

    np.testing.assert_allclose(probabilities.sigmoid(logits), special.expit(logits), rtol=1e-12)


def test_the_logit_is_scipys():
    shares = np.array([1e-6, 0.2, 0.5, 0.6, 1 - 1e-6])

    np.testing.assert_allclose(probabilities.logit(shares), special.logit(shares), rtol=1e-12)
