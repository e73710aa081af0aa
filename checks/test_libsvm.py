"""Every form of our SVM against LIBSVM on the same kernel: the same objective and the same verdicts."""

import numpy as np
import pytest
from labelled import draw
from libsvm_peer import FusedKernel, features, forms, scores, standardised, summary
from sklearn.metrics.pairwise import pairwise_kernels, rbf_kernel
from sklearn.svm import SVC, OneClassSVM

pytestmark = pytest.mark.usefixtures("shared")

# In units of the margin. Both solvers stop short of the optimum, which is flat for a linear kernel.
SCORE_TOLERANCE = 0.03


def dual_objective(svm, support_kernel):
    a = svm.dual_coef_[0]
    return (0 if isinstance(svm, OneClassSVM) else np.abs(a).sum()) - a @ support_kernel @ a / 2


def assert_same(model, objective, table, expected):
    assert summary(model)["converged"]
    assert summary(model)["objective"] == pytest.approx(objective, rel=1e-4)
    found = scores(table, model)
    assert np.mean((found > 0) == (expected > 0)) >= 0.999
    assert np.abs(found - expected).max() < SCORE_TOLERANCE


@pytest.mark.parametrize(
    ("assembly", "fusion", "cost", "positives"),
    [("hg38", "mean", 1, 1500), ("hg38", "gmkl", 4, 700), ("dm6", "gmkl", 16, 1500)],
)
def test_pirpred_agrees_with_libsvm(pirnakit, tmp_path, assembly, fusion, cost, positives):
    table, unseen, model = tmp_path / "training.tsv", tmp_path / "unseen.tsv", tmp_path / "model"
    labels = draw(assembly, table, positives=positives, negatives=1500).label
    draw(assembly, unseen, positives=2500, negatives=2500, seed=2)
    options = ["--fusion", fusion, "--cost", cost, "--no-calibration", "--assembly", assembly]
    strength = ["--strength", 0.1] if fusion == "gmkl" else []
    pirnakit("train", table, "--method", "pirpred", *options, *strength, "-o", model)

    training, rows = (
        features(path, "--set", "pirpred", "--assembly", assembly, "--training", table)
        for path in (table, unseen)
    )
    kernel = FusedKernel(summary(model)["kernels"])
    matrix = kernel.matrix(training)
    svm = SVC(kernel="precomputed", C=cost, class_weight="balanced").fit(matrix, labels)
    objective = dual_objective(svm, matrix[np.ix_(svm.support_, svm.support_)])
    assert_same(model, objective, unseen, kernel.decide(svm, training, rows))


def test_the_peers_kernel_is_the_weighted_sum_of_gaussians():
    rows = np.random.default_rng(1).normal(size=(50, 5))
    kernel = FusedKernel(
        [{"width": 2, "gamma": 0.5, "weight": 0.25}, {"width": 3, "gamma": 2, "weight": 0.75}]
    )
    expected = 0.25 * rbf_kernel(rows[:, :2], gamma=0.5) + 0.75 * rbf_kernel(rows[:, 2:], gamma=2)
    assert kernel.matrix(rows) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("form", forms())
def test_each_form_agrees_with_libsvm_on_the_48_features(pirnakit, tmp_path, form):
    table, unseen, model = tmp_path / "training.tsv", tmp_path / "unseen.tsv", tmp_path / "model"
    options, svm = forms()[form]
    labels = draw("hg38", table, positives=1200, negatives=0 if form == "one-class" else 1200).label
    draw("hg38", unseen, positives=2500, negatives=2500, seed=2)
    pirnakit("train", table, "--method", "seyeddokht", *options, "-o", model)

    training, rows = (features(path, "--set", "seyeddokht") for path in (table, unseen))
    svm.fit(standardised(training, training), labels)
    kernel = pairwise_kernels(
        svm.support_vectors_, metric=svm.kernel, filter_params=True, gamma=svm.gamma, coef0=0
    )
    assert_same(
        model, dual_objective(svm, kernel), unseen, svm.decision_function(standardised(rows, training))
    )
