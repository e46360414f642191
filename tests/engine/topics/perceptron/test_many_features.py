from fractions import Fraction

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.linear_model import Perceptron

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.wide_blobs import wide_blobs
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.output.run_report import as_text
from mlchalk.engine.topics.perceptron import TOPIC, algorithm


def solved(points, **settings):
    return TOPIC.result(TOPIC.with_data(TOPIC.state(), points).changed(settings))


@pytest.mark.parametrize("d", [1, 3, 200])
def test_the_plain_perceptron_and_its_errors_match_scikit_learn(d):
    result = solved(wide_blobs(300, d, 1, 2), hold_out=0.3)
    points = result.points
    model = Perceptron(fit_intercept=False, shuffle=False, max_iter=5, tol=None)
    assert result.w == pytest.approx(model.fit(points.X, points.y).coef_[0])
    assert result.test_errors == (model.predict(points.test.X) != points.test.y).sum()


@pytest.mark.parametrize("kernel", ["linear", "quadratic", "polynomial"])
@pytest.mark.parametrize("unit", [Fraction(1), Fraction(1, 10), Fraction(1, 3)])
def test_ties_are_judged_as_in_fractions(kernel, unit):
    rng = np.random.default_rng(2)
    whole, y = rng.integers(-1, 3, (270, 4)), rng.choice([-1, 1], 270)
    dot = whole @ whole.T  # each K is a positive multiple of one of these
    K = {"linear": dot, "quadratic": dot**2, "polynomial": (dot + unit.denominator**2) ** 3}[kernel]
    counts = algorithm.kernel_perceptron(K, y, 2)
    result = solved(Dataset.of(whole / unit.denominator, y), kernel=kernel, passes=2)
    assert np.array_equal(result.run.counts(540), counts)
    assert result.training_errors == ((K @ (counts * y) > 0) != (y > 0)).sum()


def test_a_gaussian_that_underflows_acts_as_the_nearest_mistake_does():
    data = wide_blobs(300, 40, 1, 2)
    squares, counts = cdist(data.X, data.X, "sqeuclidean"), np.zeros(300)
    for i in list(range(300)) * 2:
        nearest = np.where(counts, squares[i], np.inf).argmin()
        counts[i] += not counts.any() or data.y[nearest] != data.y[i]
    result = solved(data, kernel="gaussian", sigma=0.01, passes=2)
    assert np.array_equal(result.run.counts(600), counts)
    nearest = np.where(counts, squares, np.inf).argmin(axis=1)
    assert result.training_errors == (data.y[nearest] != data.y).sum()


def test_a_wide_gaussian_follows_the_algorithm():
    data = wide_blobs(300, 40, 1, 2)
    K = np.exp(-cdist(data.X, data.X, "sqeuclidean") / 64)
    result = solved(data, kernel="gaussian", sigma=8, passes=3)
    assert np.array_equal(result.run.counts(900), algorithm.kernel_perceptron(K, data.y, 3))
    assert solved(data, kernel="polynomial").w is None


@pytest.mark.parametrize("rate", [1, 0.5])
def test_a_program_on_many_features_is_judged_in_few_words(rate):
    data, w, ws = wide_blobs(50, 30, 1, 2), np.zeros(30), []
    for x, label in list(zip(data.X, data.y, strict=True)) * 5:
        w = w + rate * label * x * (label * (w @ x) <= 0)
        ws.append(w)
    report = check_run(TOPIC, solved(data).state, {"X": data.X, "y": data.y, "ws": ws, "w": w})
    assert report.wrong_stages == ([] if rate == 1 else ["updates"])
    assert len(as_text(report)) < 1500
