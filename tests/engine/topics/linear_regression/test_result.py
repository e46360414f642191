from fractions import Fraction

import numpy as np
import pytest
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.linear_regression import TOPIC, algorithm, descent
from mlchalk.engine.topics.linear_regression.result import Result
from tests.exact_algebra import fractions, solve


def state_of(X, y, **settings):
    return TOPIC.state().changed({"points": np.column_stack([X, y]).tolist(), **settings})


def fit(X, y, **settings):
    return Result(state_of(X, y, **settings))


def sample(n, d, seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, d)).round(2)
    return X, (1 + X[:, :3] @ [2, -1, 0.5][:d] + rng.normal(size=n)).round(2)


def exact_ridge(X, y, lam):
    """A vanishing λ gives the least-squares fit with the shortest w."""
    A = fractions(algorithm.with_ones(X))
    penalty = np.diag([0, *[Fraction(lam) or Fraction(1, 10**90)] * X.shape[1]])
    return solve(A.T @ A + penalty, A.T @ fractions(y)).astype(float)


def awkward_tables():
    X, y = sample(12, 3)
    years = np.arange(2001.0, 2013)
    yield "years", years[:, None], y
    yield "years cubed", years[:, None] ** [1, 2, 3], y
    yield "timestamps", np.column_stack([1.7e9 + np.arange(12), X]), y
    yield "repeated", np.column_stack([X, X[:, 0]]), y
    yield "a sum", np.column_stack([X, (X[:, 0] + X[:, 1]).round(2)]), y
    yield "shifted copy", np.column_stack([X, (X[:, 0] + 2000.1).round(2)]), y
    yield "constant", np.column_stack([np.full(12, 0.1), X]), y
    yield "one-hot", np.column_stack([np.eye(3)[np.arange(12) % 3], X]), y
    yield "almost repeated", np.column_stack([X, X[:, 0] + 1e-9 * np.cos(years)]), y
    yield "scales", X * [1e-9, 1, 1e9], y
    yield "scales and a copy", np.column_stack([X * [1e-9, 1, 1e9], X[:, 2] * 1e9]), y
    yield "powers", np.linspace(1, 3, 12)[:, None] ** np.arange(1, 10), y
    yield "wide", *sample(5, 9)
    yield "wide with scales", sample(4, 6)[0] * [1e-6, 1, 1e6, 1, 1e3, 1e-3], y[:4]


AWKWARD = pytest.mark.parametrize(
    "X, y", [pytest.param(X, y, id=name) for name, X, y in awkward_tables()]
)


@pytest.mark.parametrize(
    "penalty, model",
    [("none", LinearRegression()), ("ridge", Ridge(12)), ("lasso", Lasso(12 / 80, tol=1e-13))],
)
def test_each_penalty_agrees_with_scikit_learn(penalty, model):
    X, y = sample(40, 6)
    result = fit(X, y, penalty=penalty, lam=12)
    model.fit(X, y)
    assert result.theta == pytest.approx([model.intercept_, *model.coef_], abs=1e-9)
    assert result.r_squared == pytest.approx(model.score(X, y))
    assert ((result.w == 0) == (model.coef_ == 0)).all()


def test_the_page_of_code_gives_the_same_fits():
    X, y = sample(30, 5)
    A, lam = algorithm.with_ones(X), np.array([0, *[9.0] * 5])
    ridge, lasso = (fit(X, y, penalty=name, lam=9) for name in ("ridge", "lasso"))
    assert algorithm.normal_equations(A, y, lam) == pytest.approx(ridge.theta)
    assert algorithm.lasso_by_coordinates(A, y, lam, 60) == pytest.approx(lasso.theta)
    assert algorithm.objective(A, y, lasso.theta, lam, True) == pytest.approx(lasso.objective)
    assert algorithm.gradient(A, y, ridge.theta, lam, False) == pytest.approx(0, abs=1e-10)


@AWKWARD
@pytest.mark.parametrize("lam", [0, 1e-6, 3])
def test_ill_conditioned_fits_agree_with_fractions(X, y, lam):
    exact = exact_ridge(X, y, lam)
    result = fit(X, y, penalty="ridge" if lam else "none", lam=lam)
    assert result.theta == pytest.approx(exact, rel=1e-7, abs=1e-40)


@AWKWARD
@pytest.mark.parametrize("lam", [1e-7, 0.01, 3])
def test_the_lasso_meets_its_optimality_conditions_in_fractions(X, y, lam):
    theta = fit(X, y, penalty="lasso", lam=lam).theta
    used = np.append(True, theta[1:] != 0)
    A, pulls = fractions(algorithm.with_ones(X)), fractions(np.append(0, lam * np.sign(theta[1:])))
    exact = solve(A[:, used].T @ A[:, used], A[:, used].T @ fractions(y) - pulls[used] / 2)
    assert theta[used] == pytest.approx(exact.astype(float), rel=1e-6, abs=0)
    slopes = 2 * (fractions(y) - A[:, used] @ exact) @ A
    assert np.abs(slopes.astype(float)).max() <= lam * (1 + 1e-6)


@pytest.mark.parametrize("seed", range(25))
def test_the_lasso_and_its_path_survive_ties(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-1, 2, (rng.integers(2, 9), rng.integers(1, 12))).astype(float)
    y = rng.integers(-2, 3, len(X))
    path = fit(X, y, penalty="lasso").lasso_path.finish()
    for index in range(20, len(path.lams), 17):
        lam = path.lams[index]
        for w in (path.weights[:, index], fit(X, y, penalty="lasso", lam=lam).w):
            residuals = y - X @ w
            slopes = 2 * (residuals - residuals.mean()) @ X
            assert np.abs(slopes).max() <= lam * (1 + 1e-5) + 1e-11
            assert slopes @ w == pytest.approx(lam * np.abs(w).sum(), rel=1e-5, abs=1e-11)


def test_the_lasso_is_exactly_zero_from_the_largest_pull_on():
    X, y = np.array([[0.1], [0.2], [0.6]]), [0.3, 0.1, 0.8]
    assert fit(X, y, penalty="lasso").lam_max == pytest.approx(0.34)
    assert fit(X, y, penalty="lasso", lam=0.34).w[0] == 0
    assert fit(X, y, penalty="lasso", lam=0.3399999).w[0] > 0


def test_the_ridge_path_passes_through_the_fits():
    X, y = sample(8, 12)
    path = fit(X, y).ridge_path.finish()
    for index in (30, 60, 90):
        assert path.weights[:, index] == pytest.approx(Ridge(path.lams[index]).fit(X, y).coef_)


@pytest.mark.parametrize("penalty", ["ridge", "lasso"])
def test_the_drawn_contour_touches_the_shape_without_entering_it(penalty):
    result = fit(*sample(30, 4), penalty=penalty, lam=20, show="path", pair=(1, 3))
    _, bowl = result.weight_planes[penalty]
    outline, order = bowl.ellipses(bowl.origin, np.ones(1))[:, 0], 1 + (penalty == "ridge")
    nearest = np.linalg.norm(outline, order, axis=0).min() / np.linalg.norm(bowl.origin, order)
    assert 1 - 1e-9 <= nearest < 1.01


@pytest.mark.parametrize(
    "penalty, answer, verdict",
    [
        ("none", "3.000 -1.000", "correct"),
        ("none", "3.000 1.000", "unexplained"),
        ("lasso", "0.5000 1.000", "correct"),
        ("lasso", "2.500 -1.000", "unexplained"),
    ],
)
def test_any_minimiser_is_a_right_answer(penalty, answer, verdict):
    state = state_of([[-1, -1], [0, 0], [1, 1]], [-2, 0, 2], penalty=penalty, lam=2)
    assert check(TOPIC, state, "w", answer).verdict == verdict


@pytest.mark.parametrize("seed", [None, 3])
@pytest.mark.parametrize("n, epochs", [(1, 3), (7, 4), (53, 5)])
def test_products_of_updates_give_the_steps_of_the_loop(n, epochs, seed):
    result = fit(*sample(n, 2), penalty="ridge", lam=2)
    run = result.design, result.state.points.y, np.ones(3), result.rule(), epochs, seed
    *_, (_, looped) = descent.by_updates(*run)
    assert descent.by_products(*run).thetas == pytest.approx(looped.thetas)


def test_stochastic_descent_is_the_textbook_loop():
    X, y = sample(9, 1)
    b = w = 0
    for x, target in [*zip(X[:, 0], y, strict=True)] * 3:
        residual = target - b - w * x
        b, w = b + 0.02 * residual, w + 0.02 * residual * x - 0.01 * 4 * np.sign(w) / 9
    assert fit(X, y, penalty="lasso", lam=4, epochs=3).stochastic_theta == pytest.approx([b, w])


def test_batch_descent_converges_just_below_the_limit_and_not_above():
    X, y = sample(10, 2)
    common = {"penalty": "ridge", "show": "descent", "epochs": 600}
    limit = fit(X, y, **common).eta_limit
    below, above = (fit(X, y, eta=share * limit, **common) for share in (0.98, 1.02))
    assert below.batch_theta == pytest.approx(below.theta)
    assert np.abs(above.batch_theta).max() > 1e6


def test_overflow_is_a_finding():
    result = fit(*sample(10, 2), show="descent", eta=1e6, epochs=50).compute_all()
    assert result.batch_theta is None and result.stochastic_theta is None
    assert TOPIC.sentence(result, Focus.on(result)).count("has overflowed") == 2


def test_too_many_epochs_are_refused_with_the_limit():
    with pytest.raises(InputError, match="the limit is 8,000"):
        fit(*sample(2500, 1), show="descent", epochs=10_000).compute_fast()


def test_the_examples_make_their_points():
    def result(name, **changes):
        return Result(TOPIC.start(name).changed(changes))

    assert result("diverges").eta_limit < TOPIC.start("diverges").eta
    assert result("disc-and-diamond").w[0] == 0 < result("disc-and-diamond").w[1]
    assert np.flatnonzero(result("sparse").w).tolist() == [0, 1, 4]
    assert result("collinear").w[0] == pytest.approx(result("collinear").w[1])
    plain = result("wide", penalty="none")
    assert plain.mse == 0 and plain.test_mse > 3 * result("wide").test_mse
