from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog

from mlchalk.engine import InputError
from mlchalk.engine.core.arrays import frozen
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading.runs import check_run
from mlchalk.engine.topics.glm import TOPIC, algorithm
from mlchalk.engine.topics.glm.families import FAMILIES

REFERENCES = {
    "gaussian": sm.families.Gaussian,
    "bernoulli": sm.families.Binomial,
    "poisson": sm.families.Poisson,
    "exponential": sm.families.Gamma,
}


def table(X, y):
    return replace(Dataset.of(X), target=frozen(y))


def fitted(family, X, y, **settings):
    state = TOPIC.with_data(TOPIC.start(), table(X, y)).changed({"family": family})
    return TOPIC.result(state.changed(settings))


def drawn(family, n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n, d))
    eta = X @ rng.normal(0, 0.5 / d**0.5, d) + (-3 if family == "exponential" else 0.4)
    mean = FAMILIES[family].mean(eta)
    draws = {"gaussian": rng.normal, "poisson": rng.poisson, "exponential": rng.exponential}
    return X, 1.0 * draws.get(family, lambda p: rng.random(n) < p)(mean)


def with_ones(X):
    return np.column_stack([np.ones(len(X)), X])


@pytest.mark.filterwarnings("ignore:The InversePower")
@pytest.mark.parametrize("d", [3, 40])
@pytest.mark.parametrize("family", FAMILIES)
def test_the_fit_agrees_with_statsmodels_in_any_units(family, d):
    X, y = drawn(family, 400, d)
    params = sm.GLM(y, with_ones(X), family=REFERENCES[family]()).fit(tol=1e-13).params
    wanted = -params if family == "exponential" else params
    result = fitted(family, X, y)
    assert result.unique_maximum and result.theta == pytest.approx(wanted, abs=1e-8)
    assert result.iterates[-1].theta == pytest.approx(wanted, abs=1e-7)
    units = 10.0 ** np.resize([-6, 0, 6], d)
    rescaled = fitted(family, (X + 2000) * units, y)
    assert rescaled.theta[1:] * units == pytest.approx(wanted[1:], abs=1e-7)
    assert max(rescaled.eigenvalues) < 0


@pytest.mark.parametrize("family", FAMILIES)
def test_the_path_and_the_hessian_are_those_of_the_algorithm(family):
    X, y = drawn(family, 60, 3)
    result, f, A = fitted(family, X, y), FAMILIES[family], with_ones(X)
    theta = np.array(result.state.start)
    H = algorithm.hessian(A, f.variance(A @ theta))
    assert result.hessian == pytest.approx(H)
    assert result.eigenvalues == pytest.approx(np.linalg.eigvalsh(H))
    wanted = algorithm.newton_update(A, y, theta, f.a, f.mean, f.variance)
    assert result.iterates[1].theta == pytest.approx(wanted)


def can_rise_for_ever(family, X, y):
    A = with_ones(X)
    signs = 2 * y - 1 if family == "bernoulli" else -1.0 * (y == 0)
    moves = signs[:, None] * A
    held = A * (signs == 0)[:, None]
    found = linprog(-moves.sum(0), -moves, 0 * y, held, 0 * y, bounds=(-1, 1))
    return -found.fun > 1e-7


@pytest.mark.parametrize("family", ["bernoulli", "poisson", "exponential"])
def test_a_maximum_exists_exactly_when_a_linear_program_finds_no_way_up(family):
    rng, reasons = np.random.default_rng(1), set()
    for _ in range(70):
        n, d = rng.integers(2, 14), rng.integers(2, 5)
        X, y = rng.integers(-1, 2, (n, d)), 1.0 * (rng.random(n) < 0.4)
        result = fitted(family, X, y)
        assert result.has_maximum != can_rise_for_ever(family, X, y), (X, y)
        assert (result.fit is not None) == result.has_maximum
        reasons.add(result.no_maximum and result.no_maximum.reason)
    assert len(reasons) >= 3


@pytest.mark.parametrize("family", ["bernoulli", "poisson"])
def test_a_rare_feature_seen_only_with_zeros_leaves_no_maximum(family):
    X, y = drawn(family, 600, 40)
    is_rare = (y == 0) & (np.arange(600) < 12)
    result = fitted(family, np.column_stack([X, is_rare]), y)
    assert result.has_maximum is False
    assert result.supremum == pytest.approx(fitted(family, X[~is_rare], y[~is_rare]).log_likelihood)


@pytest.mark.parametrize("shape", [(30, 3), (5, 12)])
def test_on_a_ridge_the_fit_is_the_shortest_and_any_other_is_right(shape):
    X, y = drawn("gaussian", *shape)
    X = np.column_stack([X, 3 * X[:, 0] - X[:, 1] + 2])
    result = fitted("gaussian", X, y, probe=X[0])
    assert result.unique_maximum is False and max(result.eigenvalues) == 0
    assert result.theta == pytest.approx(np.linalg.pinv(with_ones(X)) @ y)
    assert result.probe_mean == pytest.approx(with_ones(X)[0] @ result.theta)
    assert fitted("gaussian", X, y, probe=X[0] + 1).probe_mean is None
    assert "ridge of maxima" in TOPIC.sentence(result, Focus.on(result))
    other = result.theta + result.likelihood.ridge[0]
    for theta, status in ((other, "right"), (1.1 * other, "wrong")):
        assert statuses(result, X=X, y=y, theta=theta)["fit"] == status


def test_the_test_set_is_scored_at_the_fit_to_the_rest():
    result = fitted("bernoulli", *drawn("bernoulli", 200, 3), hold_out=0.3)
    train, test = result.state.points, result.state.points.test
    model = sm.GLM(train.y, with_ones(train.X), family=sm.families.Binomial()).fit()
    p = model.predict(with_ones(test.X))
    assert result.test_mse == pytest.approx(np.mean((p - test.y) ** 2))
    assert result.test_errors == ((p > 0.5) != test.y).sum()
    assert result.test_log_likelihood == pytest.approx(np.log(np.abs(1 - test.y - p)).sum())


def test_the_slice_that_is_drawn_follows_the_log_likelihood():
    result = fitted("poisson", *drawn("poisson", 2000, 4), shown=[2])
    offsets = np.linspace(-0.1, 0.1, 5)
    loss = result.surface.loss(result.theta[0] + offsets, result.theta[2] + offsets)
    steps = [[np.array([a, 0, b, 0, 0]) for a in offsets[::2]] for b in offsets[::2]]
    values = np.array([[result.likelihood.at(result.theta + h).value for h in r] for r in steps])
    assert loss - loss[1, 1] == pytest.approx(values[1, 1] - values, rel=1e-3)


def test_a_start_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="give 4 numbers"):
        TOPIC.start("three-features").changed({"start": (1, 2)})


def statuses(result, **run):
    report = check_run(TOPIC, result.state, run, None)
    return {each.name: each.finding.status for each in report.stages}


def program(X, y, bug, ones_first):
    A = with_ones(X) if ones_first else np.column_stack([X, np.ones(len(X))])
    thetas, ll = [np.zeros(A.shape[1])], []
    for _ in range(2 if bug == "stops" else 8):
        mu = np.exp(A @ thetas[-1])
        H = -(A.T * (1 if bug == "weights" else mu)) @ A
        ll.append(y @ np.log(mu) - mu.sum() * (2 if bug == "ll" else 1))
        thetas.append(thetas[-1] - np.linalg.solve(H, A.T @ (y - mu)))
    return {"A": A, "counts": y, "history": np.array(thetas).T, "ll": np.array(ll)}


@pytest.mark.parametrize("ones_first", [True, False])
@pytest.mark.parametrize(
    ("bug", "wrong"),
    [("", []), ("weights", ["update"]), ("stops", ["fit"]), ("ll", ["log_likelihood"])],
)
def test_a_program_is_judged_stage_by_stage(bug, wrong, ones_first):
    X, y = drawn("poisson", 80, 5)
    found = statuses(fitted("poisson", X, y), **program(X, y, bug, ones_first))
    assert [name for name, status in found.items() if status == "wrong"] == wrong
    assert bug or set(found.values()) == {"right"}


def test_an_intercept_kept_apart_from_its_coefficients_is_joined_to_them():
    X, y = drawn("poisson", 80, 5)
    result = fitted("poisson", X, y)
    for b, status in ((result.theta[0], "right"), (result.theta[0] + 0.1, "wrong")):
        assert statuses(result, X=X, y=y, intercept=b, coef=result.theta[1:])["fit"] == status
