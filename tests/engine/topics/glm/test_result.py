from decimal import Decimal, localcontext
from math import factorial

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.optimize import linprog

from mlchalk.engine import InputError, solve, topics
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading import checking
from mlchalk.engine.topics.glm.families import FAMILIES
from mlchalk.engine.topics.glm.samples import SAMPLES, SHAPES
from mlchalk.engine.topics.glm.state import State

seeds = st.integers(0, 10**6)
every_family = pytest.mark.parametrize("family", FAMILIES)
LOG_DENSITIES = {
    "gaussian": lambda y, eta: stats.norm.logpdf(y, eta),
    "bernoulli": lambda y, eta: stats.bernoulli.logpmf(y, 1 / (1 + np.exp(-eta))),
    "poisson": lambda y, eta: stats.poisson.logpmf(y, np.exp(eta)),
    "exponential": lambda y, eta: stats.expon.logpdf(y, scale=-1 / eta),
}


def drawn(family, seed, count=60):
    return SHAPES[FAMILIES[family].title](count, 0, seed)


def fitted(family, x, y, **settings):
    return solve("glm", family=family, points=Dataset.of_values(x, y), **settings)


@every_family
@pytest.mark.filterwarnings("ignore:The InversePower link")
@given(seed=seeds)
def test_the_fit_agrees_with_statsmodels(family, seed):
    x, y = drawn(family, seed).xy.T
    y = y + 0.01 * (family == "exponential")
    # The gamma family's canonical link is 1/μ, which is −η.
    reference, sign = {
        "gaussian": (sm.families.Gaussian, 1),
        "bernoulli": (sm.families.Binomial, 1),
        "poisson": (sm.families.Poisson, 1),
        "exponential": (sm.families.Gamma, -1),
    }[family]
    result = fitted(family, x, y)
    # statsmodels does not damp its steps, so from afar it can leave that family's domain.
    start = -0.8 * result.theta if family == "exponential" else None
    theta = sign * sm.GLM(y, sm.add_constant(x), reference()).fit(start, tol=1e-13).params
    assert result.theta == pytest.approx(theta, abs=1e-7)
    log_p = LOG_DENSITIES[family](y, theta[0] + theta[1] * x)
    assert result.log_likelihood == pytest.approx(log_p.sum())
    assert result.iterates[-1].theta == pytest.approx(theta, abs=1e-7)


@every_family
@pytest.mark.parametrize(("shift", "scale"), [(2000, 1), (2**36, 1), (0, 1e-9), (3e11, 1e11)])
def test_badly_scaled_x_gives_the_same_model(family, shift, scale):
    x, y = drawn(family, 5).xy.T
    x = (x * 64).round() / 64
    plain, moved = fitted(family, x, y), fitted(family, shift + scale * x, y)
    intercept, slope = plain.theta
    expected = (intercept - slope * shift / scale, slope / scale)
    assert moved.theta == pytest.approx(expected, rel=1e-10, abs=0)
    assert moved.log_likelihood == pytest.approx(plain.log_likelihood, rel=1e-12)
    determinants = [np.prod(result.fit.eigenvalues) for result in (plain, moved)]
    assert determinants[1] == pytest.approx(determinants[0] * scale**2, rel=1e-9, abs=0)


@pytest.mark.parametrize(
    "model", [*({"family": name} for name in FAMILIES), {"a": "eta^2/2 + 2 cos(eta)"}]
)
@given(seed=seeds)
def test_derivatives_agree_with_differences(model, seed):
    rng = np.random.default_rng(seed)
    theta, steps = np.array([rng.uniform(-2, -1), rng.uniform(-0.3, 0.3)]), 1e-5 * np.eye(2)
    result = solve("glm", **model, start=theta)
    pairs = [[result.likelihood.at(theta + sign * h) for sign in (1, -1)] for h in steps]
    slopes = [(ahead.value - behind.value) / 2e-5 for ahead, behind in pairs]
    bends = np.array([(ahead.gradient - behind.gradient) / 2e-5 for ahead, behind in pairs])
    assert result.gradient == pytest.approx(slopes, abs=1e-5)
    assert result.hessian == pytest.approx(bends, abs=1e-5)
    assert result.eigenvalues == pytest.approx(np.linalg.eigvalsh(result.hessian))
    assert result.first_iterate == pytest.approx(theta - np.linalg.solve(bends, slopes), rel=1e-4)


@every_family
def test_the_distribution_has_the_mean_and_variance_that_a_gives(family):
    result = solve("glm", family=family)
    y, p = result.distribution(result.fit)
    assert np.log(p) == pytest.approx(LOG_DENSITIES[family](y, result.fit.eta_at(result.probe)))
    assert np.average(y, weights=p) == pytest.approx(result.probe_mean, rel=0.1)
    assert np.cov(y, aweights=p, bias=True) == pytest.approx(result.probe_variance, rel=0.1)


@every_family
def test_typing_a_familys_formula_gives_its_fit(family):
    built_in = solve("glm", family=family)
    state = built_in.state
    typed = solve("glm", family="typed", a=state.a, points=state.points, start=state.start)
    assert typed.theta == pytest.approx(built_in.theta)
    assert (typed.concave, typed.has_maximum) == (None, None)


def can_rise_for_ever(family, x, y):
    """By linear programming: is there a direction that helps some point and harms none?"""
    X = np.column_stack([np.ones(len(x)), x])
    likes = 2 * y - 1 if family == "bernoulli" else -1.0 * (y == 0)
    gains = likes[:, None] * X
    best = linprog(-gains.sum(0), -gains, 0 * y, (likes == 0)[:, None] * X, 0 * y, bounds=(-1, 1))
    return best.fun < -1e-9


@pytest.mark.parametrize("family", ["bernoulli", "poisson", "exponential"])
def test_the_existence_of_a_maximum_agrees_with_linear_programming(family):
    rng, reasons = np.random.default_rng(0), set()
    for count in rng.integers(1, 7, 120):
        x, y = rng.integers(-1, 3, count), rng.integers(0, 2, count)
        result = fitted(family, x, y)
        assert result.has_maximum == (not can_rise_for_ever(family, x, y)), (x, y)
        assert (result.theta is not None) == result.has_maximum
        if result.no_maximum and family != "exponential":
            assert result.iterates[-1].value == pytest.approx(result.supremum, abs=0.05)
            assert result.iterates[-1].value < result.supremum
        reasons.add(result.no_maximum and result.no_maximum.reason)
    assert len(reasons) == (4 if family == "bernoulli" else 3)


@pytest.mark.parametrize("overlap", [1e-3, 1e-9, 1e-40])
def test_the_least_overlap_restores_the_maximum(overlap):
    slope = fitted("bernoulli", [-1, -overlap, overlap, 1], [0, 1, 0, 1]).theta[1]
    pull = overlap / (1 + np.exp(-slope * overlap))
    assert 1 / (1 + np.exp(slope)) == pytest.approx(pull, rel=1e-9, abs=0)


@every_family
def test_a_ridge_has_maxima_but_no_unique_one(family):
    result = fitted(family, [3] * 4, [0, 1, 1, 1], probe=3)
    assert (result.has_maximum, result.unique_maximum) == (True, False)
    assert result.probe_mean == pytest.approx(0.75)
    assert result.theta[1] == pytest.approx(3 * result.theta[0])
    assert result.eigenvalues[1] == 0
    along = result.likelihood.at(result.theta + np.array([-3, 1]))
    assert along.value == pytest.approx(result.log_likelihood)
    assert fitted(family, [3] * 4, [0, 1, 1, 1], probe=2).probe_mean is None


def test_large_values_of_y_keep_their_digits():
    residuals = np.array([1, -1, -1, 1])
    gaussian = fitted("gaussian", range(4), 1e11 + residuals)
    assert gaussian.log_likelihood == pytest.approx(stats.norm.logpdf(residuals).sum())
    with localcontext(prec=50):
        exact = (
            20_000 * Decimal(20_000).ln() - 20_000 - Decimal(factorial(20_000) // 10**77000).ln()
        )
        exact -= 77_000 * Decimal(10).ln()
    assert fitted("poisson", [0], [20_000]).log_likelihood == pytest.approx(float(exact), rel=1e-13)


@every_family
@given(start=st.tuples(st.floats(-40, 40), st.floats(-40, 40)))
def test_the_fit_ignores_the_start_and_no_step_goes_down(family, start):
    result = solve("glm", family=family, start=start)
    assert result.theta.tolist() == solve("glm", family=family).theta.tolist()
    values = np.array([iterate.value for iterate in result.iterates])
    assert (np.diff(values) >= -1e-9).all()


def test_the_exponential_path_is_damped_to_stay_feasible():
    result = solve("glm", "exponential")
    assert min(result.ascent.step_sizes) < 1
    assert all(iterate.eta.max() < 0 for iterate in result.iterates)
    assert solve("glm", "exponential", start=(1, 0)).hessian is None


def test_a_negative_second_derivative_breaks_concavity_and_leaves_two_maxima():
    left, right = (solve("glm", "not-concave", start=(side, 0)) for side in (-0.5, 0.5))
    assert left.concave is False
    assert left.eigenvalues[1] > 0
    assert left.theta[0] < -1.5 < 1.5 < right.theta[0]


@pytest.mark.parametrize("labels", [[0, 0, 1, 1], [1, 1, 1, 1]])
def test_a_typed_plateau_is_not_called_a_maximum(labels):
    result = fitted("typed", [-2, -1, 1, 2], labels, a="log(1 + exp(eta))", start=(0, 0))
    assert result.theta is None


@pytest.mark.parametrize(
    ("family", "y"),
    [("bernoulli", -1), ("poisson", 2.0000001), ("poisson", -3), ("exponential", -2)],
)
def test_a_y_outside_the_support_is_named(family, y):
    with pytest.raises(InputError, match=f"Point 2 has y = {y} at x = 5".replace("-", "−")):
        fitted(family, [4, 5, 6], [1, y, 0])


def test_changing_family_replaces_only_untouched_sample_data():
    assert State().changed({"family": "bernoulli"}).points == SAMPLES["bernoulli"].points
    edited = State().changed({"points": State().points.moved(0, (0, 2))})
    assert edited.changed({"family": "bernoulli"}).points == edited.points
    assert edited.changed({"a": "eta^4"}).family == "typed"
    with pytest.raises(InputError, match="set family to typed"):
        edited.changed({"family": "poisson", "a": "eta^4"})


@every_family
@pytest.mark.parametrize(("count", "tolerance"), [(40, 1e-10), (5000, 1e-5)])
def test_the_contours_follow_the_log_likelihood(family, count, tolerance):
    result = solve("glm", family=family, points=drawn(family, 2, count))
    theta0, theta1 = np.linspace(-3, -1.5, 5), np.linspace(-0.5, 0.5, 5)
    true = np.array(
        [[result.likelihood.at((a, b)).value for a in theta0[::2]] for b in theta1[::2]]
    )
    assert np.ptp(true + result.surface.loss(theta0, theta1)) < tolerance * np.ptp(true)


def test_the_red_zone_is_where_an_eigenvalue_is_positive():
    result, axis = solve("glm", "not-concave"), np.linspace(-2.1, 2.1, 21)
    at = result.likelihood.at
    true = [[at((a, b)).eigenvalues[1] > 0 for a in axis[::2]] for b in axis[::2]]
    assert (result.surface.upward_curvature(axis, axis) > 0).tolist() == true


def test_two_slips_together_are_traced():
    topic = topics.load("glm")
    state = topic.start("poisson")
    X = sm.add_constant(state.points.x)
    typed = " ".join(f"{entry:.6f}" for entry in (-X.T @ X / len(X)).ravel())
    found = checking.check(topic, state, "hessian", typed)
    assert found.causes == ["mean-for-sum", "weights-left-out"]


@pytest.mark.parametrize(
    ("example", "output", "right", "wrong"),
    [
        ("gaussian", "eigenvalues", ["-40.12 -30.00", "-30.00 -40.12"], ["30.00 40.12"]),
        ("ridge", "theta", ["1 1", "2 0", "-0.5 2.5"], ["2 1", "0.50 1.40"]),
        ("ridge", "first_iterate", ["1.7 0.3", "0 2"], ["0 1"]),
        ("gaussian", "theta", ["0.975 1.406"], ["1.406 0.975", "0.970 2.406"]),
        ("not-concave", "negative_at", ["0", "0.5", "-0.99"], ["1", "-1.5"]),
    ],
)
def test_equally_right_answers_are_accepted(example, output, right, wrong):
    topic = topics.load("glm")
    for typed in right + wrong:
        found = checking.check(topic, topic.start(example), output, typed)
        assert (found.verdict == "correct") == (typed in right), typed


def test_a_hessian_that_is_right_only_in_its_first_entry_points_to_the_factors_of_x():
    topic = topics.load("glm")
    for typed, is_said in (("-30 -0.07 -0.07 -0.07", True), ("-31 -0.07 -0.07 -40.12", False)):
        found = checking.check(topic, topic.start("gaussian"), "hessian", typed)
        assert ("factor of x" in found.message) == is_said
