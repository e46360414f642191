from fractions import Fraction

import numpy as np
import pytest
from scipy.integrate import quad
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.bias_variance import TOPIC, algorithm, learning
from mlchalk.engine.topics.bias_variance.result import Result
from mlchalk.engine.topics.bias_variance.smoothers import smoother
from mlchalk.engine.topics.bias_variance.truths import TRUTHS
from tests.exact_algebra import fractions, shortest_fit

WAVE = TRUTHS["wave"].at


def example(name, **changes):
    return Result(TOPIC.start(name).changed(changes))


def own(x, y, **settings):
    return Result(TOPIC.with_data(TOPIC.start(), Dataset.of_values(x, y)).changed(settings))


def exact_features(z, x, degree, basis):
    if basis == "powers":
        return np.array([[each**k for k in range(degree + 1)] for each in fractions(z)])
    low, high = fractions([x.min(), x.max()])
    t = (2 * fractions(z) - low - high) / (high - low)
    columns = [t * 0 + 1, t]
    for k in range(1, degree):
        columns.append(
            Fraction(2 * k + 1, k + 1) * t * columns[k] - Fraction(k, k + 1) * columns[k - 1]
        )
    return np.array(columns).T


@pytest.mark.parametrize(
    "x, degree, basis",
    [
        (np.arange(1990.0, 2020), 12, "powers"),
        (np.arange(2001.0, 2009), 15, "powers"),
        (np.arange(2001.0, 2009), 15, "legendre"),
        (np.arange(36.0), 34, "powers"),
        (np.array([1, 2, 3, 4, 5, 6, 1e9]), 4, "powers"),
        (np.array([0, 1e-9, 2e-9, 0.5, 1]), 3, "powers"),
        (np.array([0, 1e-6, 2e-6, 0.5, 1]), 9, "legendre"),
        (np.linspace(-1, 1, 9).round(2), 14, "powers"),
        (np.geomspace(1, 1000, 16).round(1), 11, "powers"),
    ],
)
def test_ill_conditioned_fits_agree_with_fractions(x, degree, basis):
    y, z = np.cos(np.arange(len(x)) ** 2).round(2), np.append(x, (x[1:] + x[:-1]) / 2)
    theta = shortest_fit(exact_features(x, x, degree, basis), fractions(y))
    exact = (exact_features(z, x, degree, basis) @ theta).astype(float)
    assert smoother(x, degree, basis).predict(y, z) == pytest.approx(exact, rel=1e-6, abs=1e-7)
    if basis == "powers":
        found = own(x, y, degree=degree).coefficients
        assert found == pytest.approx(theta.astype(float), rel=1e-6, abs=0)


@pytest.mark.parametrize("degree", [0, 2, 3, 7])
def test_repeated_inputs_give_the_pseudoinverse_fit(degree):
    x, y = np.array([-1, 0, 0, 0.5, 1, 1, 1]), np.arange(7.0) ** 2 % 5
    result = own(x, y, degree=degree)
    assert result.curve == pytest.approx(algorithm.fit_and_predict(x, y, degree, result.grid))


@pytest.mark.parametrize("degree", [1, 5, 12])
def test_the_split_agrees_with_the_page_of_code(degree):
    result = example("bias", degree=degree, basis="powers", count=8)
    x, sigma = result.x, result.state.noise
    bias2, variance = algorithm.exact_split(x, WAVE, sigma, degree, result.probe_x)
    total = algorithm.expected_error(bias2, variance, sigma)
    assert result.probe_split == pytest.approx(np.ravel([bias2, variance, total]))
    for part, found in enumerate((result.bias_squared, result.variance)):

        def at(z, part=part):
            return algorithm.exact_split(x, WAVE, sigma, degree, np.array([z]))[part][0]

        assert found == pytest.approx(quad(at, -1, 1)[0] / 2, rel=1e-5)
    row = result.errors_by_degree.finish()[degree]
    assert row == pytest.approx(result.errors)


def test_simulation_reaches_the_exact_errors():
    result = example("bias", degree=2, sets=200)
    x, sigma = result.x, result.state.noise
    sampled = algorithm.resampled_split(x, WAVE, sigma, 2, result.probe_x, 600)
    assert np.ravel(sampled) == pytest.approx(result.probe_split[:2], rel=0.12)
    assert result.resampled_fits.so_far.var(axis=0) == pytest.approx(
        result.split_along_x[1], rel=0.3
    )
    Y, new = WAVE(x)[:, None] + sigma * np.random.default_rng(0).normal(size=(2, len(x), 9000))
    fitted = algorithm.fit_and_predict(x, Y, 2, x)
    errors = np.mean((Y - fitted) ** 2), np.mean((new - fitted) ** 2)
    assert result.input_errors == pytest.approx(errors, rel=0.01)


@pytest.mark.parametrize("folds", [4, 30])
def test_cross_validation_agrees_with_scikit_learn(folds):
    result = example("folds", folds=folds, highest=5)
    x, y = result.x, result.state.points.y
    split, X = PredefinedSplit(result.folds), algorithm.powers(x, 3)
    wanted = np.mean((cross_val_predict(LinearRegression(), X, y, cv=split) - y) ** 2)
    assert result.cv_mse == pytest.approx(wanted)
    assert result.validation_curve.finish()[3] == pytest.approx([wanted, result.mse])
    assert algorithm.cross_validation_error(x, y, 3, result.folds) == pytest.approx(wanted)


@pytest.mark.parametrize("degree", [2, 5, 9])
def test_bootstrap_fits_are_fits_to_the_drawn_rows(degree):
    x, y = np.linspace(-1, 1, 9), np.cos(np.arange(9) ** 2)
    result = own(x, y, degree=degree, sets=6)
    for counts, curve in zip(result.bootstrap_counts, result.resampled_fits.finish(), strict=True):
        drawn = np.repeat(x, counts), np.repeat(y, counts)
        assert curve == pytest.approx(
            algorithm.fit_and_predict(*drawn, degree, result.grid), abs=1e-6
        )


def test_learning_curves_end_at_the_errors_of_the_whole_set():
    result = example("more-data")
    errors = result.learning_curve.finish()
    assert errors[0, 1] == 0
    assert errors[-1] == pytest.approx([result.expected_error, result.input_errors[0]])
    measured = example("unknown", show="learning", folds=5)
    assert measured.learning_curve.finish()[-1, 0] == pytest.approx(measured.cv_mse)
    assert len(set(learning.spread_rows(result.x, 99))) == 99


def test_the_examples_make_their_points():
    assert example("balance").best_degree == 3 < example("balance", noise=0.05).best_degree
    assert example("bias").bias_squared > 10 * example("bias").variance
    assert example("variance").variance > 1000 * example("variance").bias_squared
    test = example("double-descent").errors_by_degree.finish()[:, 2]
    assert test.argmax() == 13 and test[13] > 50 * test[40]


def test_loaded_data_has_no_truth_and_the_tab_says_so():
    result = own(np.arange(9.0), np.arange(9.0) ** 2).compute_all()
    assert result.bias_squared is result.variance is result.expected_error is None
    assert result.cv_best_degree == 2
    assert "bias cannot be told from noise" in TOPIC.sentence(result, Focus.on(result))


def test_only_the_chosen_feature_is_used():
    rows = [[np.cos(i), i, i**2] for i in range(8)]
    state = TOPIC.start().changed({"points": rows, "degree": 2, "shown": 2, "folds": 4})
    result = Result(state).compute_all()
    assert result.cv_mse == pytest.approx(0, abs=1e-20)
    assert "Only feature 2 of 2 is used" in TOPIC.sentence(result, Focus.on(result))


def test_new_points_keep_the_share_that_is_held_out():
    points = TOPIC.start().changed({"hold_out": 0.25}).changed({"count": 40}).points
    assert (len(points), len(points.test)) == (30, 10)


def test_too_many_folds_are_refused_with_the_limit():
    with pytest.raises(InputError, match="the limit is 2,500"):
        example("folds", count=10_000, folds=10_000).compute_fast()
