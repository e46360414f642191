"""The kernels and their solvers, on points that are not in the plane."""

import numpy as np
import pytest
from scipy.optimize import linprog, nnls
from scipy.spatial.distance import cdist
from sklearn.preprocessing import PolynomialFeatures
from sklearn.svm import SVC

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.data.plane import Plane
from mlchalk.engine.data.wide_blobs import wide_blobs
from mlchalk.engine.numerics.hard_margin.solver import hard_margin
from mlchalk.engine.numerics.hard_margin.sparse import nearest_by_sparse_ascent
from mlchalk.engine.numerics.kernel_slice import sliced
from mlchalk.engine.numerics.kernel_text import term_names
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.point_sets import equal_rows
from mlchalk.engine.numerics.svm_dual import solver

NAMES = ["linear", "quadratic", "polynomial", "gaussian"]


def kernel_and_gram(name, X, Z):
    dot, d = X @ Z.T, X.shape[1]
    gaussian = np.exp(-cdist(X, Z, "sqeuclidean") / d)
    K = {"linear": dot, "quadratic": dot**2, "polynomial": (dot + 0.5) ** 3, "gaussian": gaussian}
    return Kernel(name, 3, 0.5, d**0.5), K[name]


def assert_kkt(fit, K, tolerance=1e-6):
    margins = fit.y * (K @ (fit.alpha * fit.y) + fit.b)
    assert fit.exact and abs(fit.alpha @ fit.y) <= 1e-9 * fit.alpha.sum()
    assert (margins[fit.alpha < fit.C] >= 1 - tolerance).all()
    assert (margins[fit.alpha > 0] <= 1 + tolerance).all()


def test_the_order_of_the_terms_is_as_stated():
    assert " ".join(term_names(Kernel("quadratic"), 3)) == "x₃² x₂² x₁² √2·x₂x₃ √2·x₁x₃ √2·x₁x₂"
    cubic, X = Kernel("polynomial"), np.random.default_rng(0).normal(size=(5, 4))
    bare = cubic.features(X) / np.sqrt(cubic.coefficients(4))
    assert bare == pytest.approx(PolynomialFeatures(3).fit_transform(X))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("d", [1, 3, 12, 70])
def test_every_route_to_a_score_agrees_on_a_slice(name, d):
    rng = np.random.default_rng(d)
    X, c, xs, ys = rng.normal(size=(250, d)), rng.normal(size=250), *rng.normal(size=(2, 6))
    kernel, K = kernel_and_gram(name, X, X)
    assert np.allclose(kernel.gram(X), K) and np.allclose(kernel.weighted_sum(c, X, X), c @ K)
    plane = Plane(Dataset.of(X), (d - 1, 0)[:d], tuple(rng.normal(size=d)))
    expected = plane.on_grid(lambda Z: c @ kernel_and_gram(name, X, Z)[1] + 2, xs, ys)
    assert np.allclose(sliced(plane, kernel, X, c, b=2)(xs, ys), expected)
    if kernel.is_listed(d):
        w = kernel.feature_sum(c, X)
        assert len(w) == kernel.term_count(d)
        assert np.allclose(sliced(plane, kernel, X, c, w, 2)(xs, ys), expected)


def test_distances_keep_their_digits_in_clusters_that_are_far_apart():
    X = np.random.default_rng(0).normal(size=(40, 9)) + 1e9 * (np.arange(40) % 2)[:, None]
    assert Kernel("gaussian", sigma=3).gram(X) == pytest.approx(
        kernel_and_gram("gaussian", X, X)[1], abs=1e-13
    )


def test_equal_rows_are_grouped_whatever_the_sign_of_a_zero():
    X = np.array([[0.0, 1, 2, 3, 4], [5, 1, 2, 3, 4], [-0.0, 1, 2, 3, 4]])
    kept, group = equal_rows(X)
    assert len(kept) == 2 and np.array_equal(X[kept][group], X)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize(("n", "d"), [(60, 1), (200, 8), (500, 14), (120, 300)])
def test_the_svm_matches_libsvm(name, n, d):
    data = wide_blobs(n, d, 1, distance=2)
    kernel, K = kernel_and_gram(name, data.X, data.X)
    fit = solver.solve(kernel, data.X, data.y, 0.05)
    assert_kkt(fit, K)
    reference = SVC(C=0.05, kernel="precomputed", tol=1e-6).fit(K, data.y)
    beta, support = reference.dual_coef_[0], reference.support_
    dual = np.abs(beta).sum() - beta @ K[np.ix_(support, support)] @ beta / 2
    assert fit.dual == pytest.approx(dual, rel=1e-5)
    assert (fit.w is not None) == kernel.is_listed(d)
    assert np.allclose(fit.score(data.X), fit.scores)


def test_many_features_in_unlike_units_are_solved_exactly():
    data = wide_blobs(300, 120, 2, distance=1)
    assert solver.solve(Kernel(), data.X * np.geomspace(1e-3, 1e5, 120) + 900, data.y, 10).exact


@pytest.mark.parametrize(
    ("data", "sigma"), [(wide_blobs(3000, 10, 1), 3), (moons(3000, 0.25, 1), 0.2)]
)
def test_more_points_than_fit_in_one_gram_matrix(data, sigma, monkeypatch):
    monkeypatch.setattr(solver, "_MAX_LOW_RANK_WORK", 0)
    monkeypatch.setattr(solver, "_solve_surely", None)  # so that no slower method can step in
    fit = solver.solve(Kernel("gaussian", sigma=sigma), data.X, data.y, 1)
    assert_kkt(fit, np.exp(-cdist(data.X, data.X, "sqeuclidean") / sigma**2))


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("d", [25, 150])
def test_the_hard_margin_matches_non_negative_least_squares(name, d):
    data = wide_blobs(40, d, 3)
    kernel, K = kernel_and_gram(name, data.X, data.X)
    # The nearest point's weights are in proportion to the least-squares u ≥ 0 for [Φ; 1ᵀ]u = e.
    A = K * np.outer(data.y, data.y) / K.max() + 1
    values, vectors = np.linalg.eigh(A)
    root = (vectors * np.sqrt(values.clip(0))).T
    u = nnls(root, np.linalg.lstsq(root.T, np.ones(40), rcond=1e-7)[0])[0]
    best = hard_margin(kernel, data.X, data.y)
    assert best.margin2 == pytest.approx((1 / u.sum() - 1) * K.max(), rel=1e-6)
    assert (data.y * best.scores(data.X)).min() == pytest.approx(1)


@pytest.mark.parametrize("seed", range(12))
def test_separability_matches_a_linear_programme(seed):
    data = wide_blobs(44, 20, seed, distance=0.5)
    X = np.sign(data.X) if seed % 2 else data.X
    X = np.column_stack([X, X[:, 0]]) if seed % 3 == 0 else X
    Z = data.y[:, None] * X
    found = linprog(np.zeros(X.shape[1]), -Z, -np.ones(44), bounds=(None, None))
    best = hard_margin(Kernel(), X, data.y)
    assert best.feasible == found.success
    assert found.success or np.abs(best.weights @ Z).max() < 1e-12


def test_opposite_points_cannot_be_parted_by_a_quadratic_that_is_too_long_to_list():
    X = wide_blobs(6, 70, 0).X
    best = hard_margin(Kernel("quadratic"), np.vstack([X, -X[0]]), np.append(np.ones(6), -1))
    assert best.feasible is False


def test_sparse_ascent_agrees_with_wolfe_in_many_features():
    data = wide_blobs(150, 6, 1)
    found = nearest_by_sparse_ascent(0.5, data.X, data.y)
    assert found.norm2 == pytest.approx(
        hard_margin(Kernel("gaussian", sigma=0.5), data.X, data.y).margin2
    )


def test_a_start_from_scaled_scores_gives_the_digits_of_a_cold_start():
    data, kernel, warm = moons(400, 0.25, 1), Kernel("gaussian"), None
    for C in (1, 1.3, 40, 0.02, 0.03):
        warm = solver.solve(kernel, data.X, data.y, C, warm=warm)
        assert np.array_equal(warm.alpha, solver.solve(kernel, data.X, data.y, C).alpha)
