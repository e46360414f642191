from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import DotProduct
from sklearn.linear_model import Ridge

from mlchalk.engine import solve, topics
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading import checking
from mlchalk.engine.numerics.decimal_algebra import Inverse

TOPIC = topics.load("bayesian-regression")
RNG = np.random.default_rng(0)
AWKWARD_X = {
    "unit": RNG.uniform(-2, 2, 40).round(3),
    "milliseconds": RNG.uniform(2, 58, 133).round(1),
    "years": np.arange(1990.0, 2021),
    "timestamps": 1.7e9 + 60 * np.arange(20.0),
    "microns": RNG.uniform(0, 1e-5, 20).round(9),
    "three years": np.array([1999.0, 2000, 2003]),
    "five points": np.array([-1.5, -0.25, 0.5, 0.75, 2]),
    "repeats": np.repeat([1.0, 2, 5], 7),
    "an outlier": np.append(np.linspace(0, 1, 21).round(2), 1e4),
}


def fit(x, y, **settings):
    return solve(TOPIC.name, points=Dataset.of_values(x, y), **settings)


def noisy(x):
    return np.random.default_rng(1).normal(0, 30, len(x)).round(1)


def rational(values):
    return np.array([Fraction(str(value)) for value in values])


def design(x, degree):
    return np.array([[value**k for k in range(degree + 1)] for value in rational(x)])


def solved(A, B):
    """Gauss-Jordan elimination in exact fractions."""
    rows = np.column_stack([A, B])
    for k in range(len(A)):
        pivot = rows[k] / rows[k, k]
        rows -= np.outer(rows[:, k], pivot)
        rows[k] = pivot
    return rows[:, len(A) :].T


def close(values, share=1e-13):
    return pytest.approx(np.array(values, dtype=float), rel=share, abs=0)


@pytest.mark.parametrize("name", AWKWARD_X)
def test_degree_twelve_agrees_with_exact_fractions(name):
    x, y = AWKWARD_X[name], noisy(AWKWARD_X[name])
    probe = float(f"{np.median(x) + 0.3 * np.diff(np.unique(x)).min():.12g}")
    X, features = design(x, 12), design([probe], 12)[0]
    A = X.T @ X + np.diag([Fraction(1, 50)] * 13)
    theta, direction = solved(A, np.column_stack([X.T @ rational(y), features]))
    variance = Fraction(1, 25) * (1 + features @ direction)
    result = fit(x, y, degree=12, sigma2=0.04, tau2=2, probe=probe)
    assert result.theta_map == close(theta)
    assert result.predictive_mean == close(theta @ features)
    assert result.predictive_variance == close(variance)
    low, high = result.posterior.band(np.array([probe]))
    assert (high - low) / 4 == close([float(variance) ** 0.5], 1e-5)
    assert result.posterior.curve(np.array([probe])) == close([theta @ features], 1e-5)
    assert result.theta_least_squares == close(least_squares(x, y), 1e-9)


def least_squares(x, y):
    distinct = np.unique(x)
    if len(distinct) > 12:
        X = design(x, 12)
        return solved(X.T @ X, X.T @ rational(y))[0]
    X, means = design(distinct, 12), [rational(y[x == each]).mean() for each in distinct]
    return X.T @ solved(X @ X.T, np.array(means))[0]


@given(st.integers(0, 10**6), st.integers(0, 5), st.integers(1, 150))
def test_agrees_with_ridge_and_with_a_gaussian_process(seed, degree, count):
    rng = np.random.default_rng(seed)
    x, y, (sigma2, tau2) = rng.uniform(-2, 2, count), rng.normal(size=count), rng.uniform(0.1, 3, 2)
    result = fit(x, y, degree=degree, sigma2=sigma2, tau2=tau2, probe=0.7)
    X, probe = (np.vander(at, degree + 1, increasing=True) for at in (x, [0.7]))
    assert result.theta_map == pytest.approx(
        Ridge(sigma2 / tau2, fit_intercept=False).fit(X, y).coef_, abs=1e-8
    )
    process = GaussianProcessRegressor(tau2 * DotProduct(0, "fixed"), alpha=sigma2, optimizer=None)
    mean, deviation = process.fit(X, y).predict(probe, return_std=True)
    assert result.predictive_mean == pytest.approx(mean.item(), abs=1e-7)
    assert result.predictive_variance == pytest.approx(deviation.item() ** 2 + sigma2)


def test_a_coefficient_that_is_exactly_zero_is_reported_as_zero():
    x = np.array([0.1, 0.7, 1.3, 2, 3.1, 4])
    result = fit(x, (2 * x + 1).round(1), degree=4)
    assert result.theta_least_squares.tolist() == [1, 2, 0, 0, 0]


def test_with_no_points_the_posterior_is_the_prior():
    result = fit([], [], degree=2, sigma2=0.5, tau2=3, probe=2)
    assert result.theta_map.tolist() == [0, 0, 0]
    assert result.predictive_variance == pytest.approx(0.5 + 3 * (1 + 4 + 16))
    assert result.plane.likelihood is None


@pytest.mark.parametrize("count", [1, 64, 65, 130])
def test_each_step_of_play_is_the_fit_to_the_points_so_far(count):
    x, y = AWKWARD_X["milliseconds"], noisy(AWKWARD_X["milliseconds"])
    step, alone = fit(x, y, degree=3).at_step(count), fit(x[:count], y[:count], degree=3)
    assert step.posterior.theta == close(alone.theta_map)
    assert step.predictive_mean == alone.predictive_mean


def test_samples_have_the_posterior_covariance_and_draw_their_own_curves():
    posterior = solve(TOPIC.name, "ridge").posterior
    z, x = np.random.default_rng(0).standard_normal((40_000, 6)), np.array([-1, 0.3])
    thetas, X = posterior.sampled_thetas(z), np.vander(posterior.x, 6, increasing=True)
    Sigma = np.linalg.inv(X.T @ X / 0.05 + np.eye(6) / 0.2)
    assert posterior.covariance == pytest.approx(Sigma)
    assert np.cov(thetas.T) == pytest.approx(Sigma, abs=0.03 * Sigma.max())
    assert posterior.sampled_curves(z[:5], x) == pytest.approx(
        thetas[:5] @ np.vander(x, 6, increasing=True).T
    )


@pytest.mark.parametrize(("degree", "pair"), [(1, (0, 1)), (4, (3, 1))])
def test_the_likelihood_drawn_averages_the_other_coefficients_over_their_prior(degree, pair):
    result = solve(TOPIC.name, "ridge", degree=degree, pair=pair)
    x, y = result.state.points.xy.T
    X = np.vander(x, degree + 1, increasing=True)
    shown, others = X[:, list(pair)], np.delete(X, pair, axis=1)
    weighted = np.linalg.solve(0.05 * np.eye(len(x)) + 0.2 * others @ others.T, shown).T
    centre, axes, deviations = result.plane.likelihood
    assert axes.T / deviations**2 @ axes == pytest.approx(weighted @ shown)
    assert centre == pytest.approx(np.linalg.solve(weighted @ shown, weighted @ y))


def test_one_point_leaves_a_strip_of_equally_likely_lines():
    likelihood = fit([2], [3], degree=1, sigma2=0.25).plane.likelihood
    assert likelihood.centre @ (1, 2) == pytest.approx(3)
    assert likelihood.deviations == pytest.approx([np.inf, 0.5 / 5**0.5])


@pytest.mark.parametrize(("name", "degree"), [("unit", 5), ("unit", 12), ("years", 6)])
def test_the_path_is_the_map_estimate_at_each_ratio(name, degree):
    x, y = AWKWARD_X[name], noisy(AWKWARD_X[name])
    ratios, thetas = fit(x, y, degree=degree, show="path").path
    for ratio, theta in zip(ratios[::8], thetas[::8], strict=True):
        wanted = fit(x, y, degree=degree, sigma2=ratio, tau2=1).theta_map
        assert theta == pytest.approx(wanted, abs=1e-4 * np.abs(wanted).max())


@pytest.mark.parametrize("x", [[1e12, -1e12, 3], [0, 1e-300, 1], [5e-324, 0], [7.0]])
@pytest.mark.parametrize("variances", [(1e-30, 1e30), (1e30, 1e-30)])
def test_the_ends_of_every_range_can_be_computed_and_described(x, variances):
    sigma2, tau2 = variances
    result = fit(x, np.arange(len(x)), degree=20, sigma2=sigma2, tau2=tau2, probe=1e12, show="fit")
    assert not np.isnan([*result.theta_map, result.predictive_variance]).any()
    assert "undefined" not in TOPIC.sentence(result, Focus.on(result))
    assert TOPIC.tables(result, Focus.on(result)) and TOPIC.working(result, Focus.on(result))


@pytest.mark.parametrize(
    ("answer", "causes"),
    [
        ("23/26 31/26", []),
        ("44/41 58/41", ["ratio-upside-down"]),
        ("23/12 3/4", ["intercept-not-penalised"]),
        ("7/6 3/2", ["prior-left-out"]),
    ],
)
def test_answers_worked_on_paper_are_traced(answer, causes):
    found = checking.check(TOPIC, TOPIC.start("by-hand"), "theta_map", answer)
    assert (found.verdict, found.causes) == ("explained" if causes else "correct", causes)


@pytest.mark.parametrize(
    ("answer", "is_right"),
    [("0.6 1.2", True), ("3 0", True), ("-1 2", True), ("1 2", False), ("0.6 1.3", False)],
)
def test_any_least_squares_solution_is_right(answer, is_right):
    state = TOPIC.start("by-hand").changed({"points": Dataset.of_values([2], [3])})
    found = checking.check(TOPIC, state, "theta_least_squares", answer)
    assert (found.verdict == "correct") == is_right
    assert checking.check(TOPIC, state, "theta_map", answer).verdict != "correct"


@pytest.mark.parametrize("form", [".3g", ".6g", ".3f"])
def test_the_shortest_least_squares_solution_is_right_when_rounded(form):
    result = solve(TOPIC.name, "few-points")
    typed = " ".join(format(entry, form) for entry in result.theta_least_squares)
    assert checking.check(TOPIC, result.state, "theta_least_squares", typed).verdict == "correct"


def test_a_step_that_has_been_computed_is_read_without_solving(monkeypatch):
    result = TOPIC.result(TOPIC.start("one-at-a-time")).compute_fast()
    assert not result.is_step_ready(3)
    result.compute_step(3)
    later = TOPIC.result(result.state.changed({"tau2": 2}), result)
    assert result.is_step_ready(3) and not later.is_step_ready(3)
    monkeypatch.setattr(Inverse, "__init__", None)
    monkeypatch.setattr(Inverse, "bilinear", None)
    assert result.at_step(3).rows_used == TOPIC.working(result, Focus(3))["m"] == 3
    assert TOPIC.tables(result, Focus(3)) and "predicts" in TOPIC.sentence(result, Focus(3))
