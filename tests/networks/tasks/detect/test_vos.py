import mindspore as ms
import numpy as np
import pytest
import torch
from scipy.stats import ks_2samp, multivariate_normal

from wukong_reader.networks.tasks.detect.vos import UncertaintyLoss, VirtualOutliers, least_likely
from wukong_reader.settings import DetectSettings


def test_outliers_are_distributed_as_the_least_likely_of_real_draws():
    random = np.random.default_rng(0)
    mixing = random.normal(size=(3, 3))
    classes = [random.normal(size=(count, 3)) @ mixing + shift for count, shift in ((200, 5), (30, -2))]
    shared = sum(np.cov(rows.T, bias=True) * len(rows) for rows in classes) / 230 + 1e-4 * np.eye(3)

    ours = np.array([least_likely(classes, 100, random) for _ in range(600)])

    for label, rows in enumerate(classes):
        gaussian = multivariate_normal(rows.mean(0), shared, seed=label)
        draws = gaussian.rvs((600, 100))
        plain = draws[np.arange(600), gaussian.logpdf(draws).argmin(1)]
        assert ks_2samp(gaussian.logpdf(ours[:, label]), gaussian.logpdf(plain)).pvalue > 0.001
        assert all(ks_2samp(ours[:, label, axis], plain[:, axis]).pvalue > 0.001 for axis in range(3))


def test_each_class_keeps_its_latest_features_and_a_rare_one_stops_nothing():
    hook = VirtualOutliers(DetectSettings(width=2, vos_features=3, vos_start=0.5), classes=3)
    hook.record(np.array([[[n, -n, 0] for n in range(1, 6)] + [[50, 50, 2], [9, 9, 3], [np.nan, 0, 1]]]))

    early, late = (hook.inputs(progress, np.random.default_rng(0)) for progress in (0.49, 0.5))

    assert sorted(hook.memory["features"][0, :, 0]) == [3, 4, 5]
    assert (early["outlier_real"].tolist(), late["outlier_real"].tolist()) == ([0, 0, 0], [1, 0, 1])
    assert 2 < np.linalg.norm(late["outliers"][2] - 50) < 10


def test_the_loss_is_logistic_regression_on_the_energy(runtime):
    random, loss = np.random.default_rng(0), UncertaintyLoss()
    logits, virtual = random.normal(0, 3, (2, 4, 3)), random.normal(0, 3, (3, 3))
    found, real = random.random((2, 4)) < 0.5, np.array([True, False, True])
    familiar, strange = torch.tensor(logits[found]).logsumexp(1), torch.tensor(virtual[real]).logsumexp(1)
    expected = -(familiar.sigmoid().log().mean() + (1 - strange.sigmoid()).log().mean()) / 2

    def ours(real):
        return float(loss(*(ms.Tensor(np.float32(values)) for values in (logits, found, virtual, real))))

    assert (ours(real), ours(np.zeros(3))) == pytest.approx((float(expected), 0), abs=1e-5)
