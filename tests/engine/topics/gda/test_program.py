"""A student's program for three classes and four features, with a switch for each bug."""

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_text
from mlchalk.engine.topics.gda import TOPIC

RNG = np.random.default_rng(2)
CLASSES = RNG.permutation(np.repeat([0, 1, 2], [70, 30, 20]))
FEATURES = RNG.normal(size=(120, 4)) * (1 + CLASSES[:, None] / 2) + 0.6 * np.eye(4)[CLASSES]
POINTS = Dataset(FEATURES, CLASSES, tuple("abcd"), classes=("p", "q", "r")).held_out(0.25, 0)


def student(bug=None, codes=(0, 1, 2)):
    X, y, X_test = POINTS.X[::-1], np.array(codes)[POINTS.target[::-1]], POINTS.test.X
    if bug == "labels":
        y = np.roll(y, 1)
    kinds = np.unique(y)
    priors = np.array([1 / 3 if bug == "prior" else np.mean(y == c) for c in kinds])
    mus = np.array([X[y == c].sum(0) / (len(y) if bug == "means" else sum(y == c)) for c in kinds])
    covs = np.array(
        [
            (X[y == c] - mu).T @ (X[y == c] - mu) / (sum(y == c) - (bug == "covariances"))
            for c, mu in zip(kinds, mus, strict=True)
        ]
    )
    fits = [multivariate_normal(*fit) for fit in zip(mus, covs, strict=True)]
    scores = np.column_stack([fit.logpdf(X_test) for fit in fits])
    scores += 0 if bug == "predictions" else np.log(priors)
    y_pred = kinds[scores.argmax(axis=1)]
    names = "X", "y", "X_test", "priors", "mus", "covs", "scores", "y_pred"
    return dict(zip(names, (X, y, X_test, priors, mus, covs, scores, y_pred), strict=True))


def judged(variables, **settings):
    return check_run(TOPIC, TOPIC.state().changed({"points": POINTS, **settings}), variables)


def assert_all_right(report):
    assert {each.finding.status for each in report.stages} == {"right"}, as_text(report)


@pytest.mark.parametrize("codes", [(0, 1, 2), (1, 2, 3), (2, 0, 1)])
@pytest.mark.parametrize("bug", [None, "labels", "prior", "means", "covariances", "predictions"])
def test_a_bug_is_found_in_its_own_stage_however_the_classes_are_numbered(bug, codes):
    report = judged(student(bug, codes))
    assert report.wrong_stages == ([bug] if bug else []), as_text(report)
    if bug is None:
        assert_all_right(report)


def test_arrays_may_be_transposed_apart_or_in_single_precision():
    run = student()
    columns = {"X": run["X"].T, "mus": run["mus"].T, "covs": np.moveaxis(run["covs"], 0, -1)}
    assert_all_right(judged(run | columns | {"scores": softmax(run["scores"], axis=1).T}))
    assert_all_right(judged({name: np.float32(value) for name, value in run.items()}))
    apart = {f"mu_{c}": mu for c, mu in enumerate(run.pop("mus"))}
    assert_all_right(judged(run | apart | {"covs": dict(enumerate(run["covs"]))}))


def test_without_the_data_a_difference_may_be_one_of_order():
    run = student(codes=(2, 0, 1))
    assert judged({name: run[name] for name in ("priors", "mus", "covs")}).verdict == "correct"
    assert judged({"y_pred": student()["y_pred"][::-1]}).verdict == "undecided"


def test_scikit_learns_shared_covariance_is_right_or_is_named():
    X, y = POINTS.X, POINTS.target
    fit = LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    run = {"X": X, "y": y, "pi": fit.priors_, "means": fit.means_, "Sigma": fit.covariance_}
    run["proba"] = fit.predict_proba(X)
    assert_all_right(judged(run, shared_covariance=True))
    report = judged(run)
    assert report.wrong_stages == ["covariances"] and "pooled" in as_text(report)
