import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize
from sklearn.svm import SVC

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Cancelled, Monitor
from mlchalk.engine.data import generators
from mlchalk.engine.data.wide_blobs import wide_blobs
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual import decomposition, exchange, solver
from mlchalk.engine.numerics.svm_dual.solver import solve

KERNELS = [Kernel(), Kernel("quadratic"), Kernel("polynomial"), Kernel("gaussian", sigma=0.7)]


def moons(count, seed=1):
    points = generators.moons(count, 0.3, seed)
    return points.xy, points.y


def assert_optimal(fit, *, tolerance=1e-6):
    """Check the KKT conditions, from α and the Gram matrix alone."""
    alpha, y = fit.alpha, fit.y
    margins = y * (fit.kernel.gram(fit.X) @ (alpha * y) + fit.b)
    assert fit.exact
    assert 0 <= alpha.min() <= alpha.max() <= fit.C
    assert abs(alpha @ y) <= 1e-9 * alpha.sum()
    assert (margins[alpha < fit.C] >= 1 - tolerance).all()
    assert (margins[alpha > 0] <= 1 + tolerance).all()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [0.05, 10])
def test_the_fit_and_its_support_match_libsvm(kernel, C):
    X, y = moons(120)
    fit = solve(kernel, X, y, C)
    reference = SVC(C=C, kernel="precomputed", tol=1e-9).fit(kernel.gram(X), y)
    assert fit.scores == pytest.approx(reference.decision_function(kernel.gram(X)), abs=2e-3)
    assert set(np.flatnonzero(fit.alpha)) == set(reference.support_)
    assert fit.score(X) == pytest.approx(fit.scores)


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_dual_matches_a_general_optimiser(kernel):
    X, y = moons(30)
    Q = np.outer(y, y) * kernel.gram(X)
    reference = minimize(
        lambda a: (a @ Q @ a / 2 - a.sum(), Q @ a - 1),
        np.zeros(30),
        jac=True,
        bounds=[(0, 2)] * 30,
        constraints={"type": "eq", "fun": lambda a: a @ y},
        tol=1e-12,
        options={"maxiter": 1000},
    )
    assert solve(kernel, X, y, 2).dual == pytest.approx(-reference.fun)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("C", [1e-6, 1000, 1e6])
def test_it_is_exact_at_any_cost(kernel, C):
    assert_optimal(solve(kernel, *moons(400), C), tolerance=1e-5)


@settings(max_examples=120, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(-2, 2), st.integers(-2, 2)), min_size=2, max_size=16),
    st.sampled_from(KERNELS),
    st.sampled_from([0.01, 0.5, 1, 1000]),
)
def test_lattice_points_with_all_their_ties_give_clean_multipliers(rows, kernel, C):
    X, y = np.array(rows, dtype=float), np.resize([1.0, -1, -1], len(rows))
    fit = solve(kernel, X, y, C)
    assert_optimal(fit)
    room = np.minimum(fit.alpha, C - fit.alpha)
    assert (room[fit.free] > 1e-11 * fit.alpha.max()).all()


def test_with_no_free_vector_b_is_the_middle_of_its_interval():
    fit = solve(Kernel(), np.array([(0.0, 0), (2, 0)]), np.array([-1.0, 1]), 0.01)
    assert fit.bound.all()
    assert (*fit.w, fit.b) == pytest.approx((0.02, 0, -0.02))


def test_points_with_the_same_features_share_their_multiplier():
    X, y = np.array([(1.0, 1), (-1, -1), (1, -1), (-1, 1)]), np.array([1.0, 1, -1, -1])
    fit = solve(Kernel("quadratic"), X, y, 100)
    assert fit.alpha == pytest.approx([1 / 8] * 4)
    assert (fit.w[0], fit.w[1], fit.b) == (0, 0, 0)


@pytest.mark.parametrize("kernel", [Kernel("quadratic"), Kernel("polynomial", 2)])
def test_two_close_points_far_from_the_origin_are_separated(kernel):
    X, y = np.array([(1.0, 99999), (2, 99999)]), np.array([1.0, -1])
    fit = solve(kernel, X, y, 1)
    assert fit.exact
    assert fit.score(X) == pytest.approx(y)


@pytest.mark.parametrize("kernel", KERNELS[:2])
def test_features_in_unlike_units_are_solved_exactly(kernel):
    X, y = moons(200)
    assert solve(kernel, X * (400, 0.01) + (900, 0.1), y, 10).exact


def test_an_inexact_fit_is_reported_and_overflow_is_refused():
    X, y = moons(200)
    assert not solve(Kernel("polynomial", 6), X * (1e4, 0.1) + (3e4, 0), y, 1e5).exact
    with pytest.raises(InputError, match="standardise"):
        solve(Kernel("polynomial", 10), X * 1e11, y, 1)


@pytest.mark.parametrize("count", [60, 500])
def test_a_warm_start_gives_the_same_digits(count):
    (X, y), kernel, warm = moons(count), KERNELS[3], None
    moved, flipped = X + 0.1 * (np.arange(count) == 5)[:, None], np.append(-y[0], y[1:])
    for problem in [
        (X[:-2], y[:-2], 1),
        (X, y, 1),
        (X, y, 1.1),
        (moved, y, 1.1),
        (moved, flipped, 1.1),
        (X, y, 900),
        (X[:9], y[:9], 2),
    ]:
        warm, cold = solve(kernel, *problem, warm=warm), solve(kernel, *problem)
        assert np.array_equal(warm.alpha, cold.alpha)
        assert warm.b == cold.b


@pytest.mark.parametrize("entering", [20, 250])  # the first 20 cells hold only one class
def test_a_narrow_gaussian_with_many_free_points_is_finished_by_bands(entering, monkeypatch):
    for name in ("_ROUGH_ENTERING", "_ENTERING"):
        monkeypatch.setattr(exchange, name, entering)
    for name in ("MAX_DENSE", "_MAX_LOW_RANK_WORK"):
        monkeypatch.setattr(solver, name, 0)
    monkeypatch.setattr(solver, "_MAX_CELLS_A_POINT", 1)
    monkeypatch.setattr(exchange, "_MAX_FREE", 50)
    monkeypatch.delattr(solver, "_solve_surely")
    fit = solve(Kernel("gaussian", sigma=0.08), *moons(900), 5)
    assert fit.free.sum() > 300
    assert_optimal(fit, tolerance=1e-4)


def test_dense_rounds_finish_what_bands_began_if_few_points_are_free(monkeypatch):
    kernel, points = Kernel("gaussian", sigma=0.12), moons(700)
    wanted = solve(kernel, *points, 5)
    for name in ("MAX_DENSE", "_MAX_LOW_RANK_WORK"):
        monkeypatch.setattr(solver, name, 0)
    monkeypatch.setattr(solver, "_MAX_CELLS_A_POINT", 1)
    monkeypatch.setattr(exchange, "_MAX_FREE", wanted.free.sum() + 30)
    monkeypatch.setattr(exchange, "_ENTERING", 40)
    monkeypatch.delattr(solver, "_solve_surely")
    fit = solve(kernel, *points, 5)
    assert fit.gap < 1e-12
    assert fit.scores == pytest.approx(wanted.scores, abs=1e-4)


@pytest.mark.parametrize("C", [1e-6, 0.01, 1])
@pytest.mark.parametrize("copies", [1, 2])
def test_the_rounded_hinge_finds_the_same_w_as_the_dual(C, copies, monkeypatch):
    points = wide_blobs(200, 20, 0, distance=2)
    X, y = points.X.repeat(copies, axis=0), points.y.repeat(copies)
    with monkeypatch.context() as patch:
        if copies == 1:  # equal free points are left to the dual
            patch.delattr(solver, "_solve")
        fit = solver.solve_without_bias(X, y, C)
    monkeypatch.setattr(solver, "_ROUNDED_FEATURES", ())
    assert fit.exact
    assert fit.w == pytest.approx(solver.solve_without_bias(X, y, C).w, rel=1e-7)


def test_a_narrow_gaussian_is_solved_by_decomposition():
    fit = solve(Kernel("gaussian", sigma=0.08), *moons(700), 5)
    assert_optimal(fit, tolerance=1e-5)


def test_running_out_of_work_is_reported(monkeypatch):
    monkeypatch.setattr(decomposition, "_MAX_WORK", 1)
    fit = solve(Kernel("gaussian", sigma=0.08), *moons(700), 5)
    assert not fit.exact
    assert fit.dual < fit.primal


def test_twenty_thousand_points_with_many_repeats():
    X, y = moons(20_000)
    assert solve(KERNELS[2], X, y, 1000).exact
    assert solve(KERNELS[3], X.round(1), y, 10).exact


def test_it_can_be_cancelled():
    with Monitor(cancelled=True).watching(), pytest.raises(Cancelled):
        solve(Kernel(), *moons(50), 1)
