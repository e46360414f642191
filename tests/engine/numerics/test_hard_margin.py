from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog, nnls
from scipy.spatial import ConvexHull

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.generators import moons
from mlchalk.engine.numerics.as_typed import as_typed, as_typed_integers
from mlchalk.engine.numerics.convex_hull import convex_hull
from mlchalk.engine.numerics.hard_margin import exact
from mlchalk.engine.numerics.hard_margin.floating_point import MAX_SUPPORT
from mlchalk.engine.numerics.hard_margin.solver import hard_margin
from mlchalk.engine.numerics.hard_margin.sparse import nearest_by_sparse_ascent
from mlchalk.engine.numerics.kernels import Kernel

FINITE = [
    Kernel(),
    Kernel("quadratic"),
    Kernel("polynomial", 2, 0.5),
    Kernel("polynomial", 3, 1),
    Kernel("polynomial", 3, 0),
]


def least_distance_margin(kernel, X, y):
    """Lawson and Hanson's reduction to non-negative least squares, on a root of the Gram matrix."""
    values, vectors = np.linalg.eigh(kernel.gram(X) * np.outer(y, y))
    root = (vectors * np.sqrt(values.clip(0))).T
    u = nnls(np.vstack([root, np.ones(len(X))]), np.eye(len(X) + 1)[-1], maxiter=10**5)[0]
    return np.linalg.norm(root @ u) / u.sum()


@given(st.integers(0, 10**6), st.sampled_from(FINITE), st.integers(1, 14))
def test_on_a_grid_full_of_ties_the_verdict_is_a_linear_programmes(seed, kernel, count):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-3, 4, (count, 2)) / 2, np.where(rng.random(count) < 0.8, 1.0, -1.0)
    rows = y[:, None] * kernel.features(X)
    problem = linprog(np.zeros(rows.shape[1]), -rows, -np.ones(count), bounds=(None, None))
    found = hard_margin(kernel, X, y)
    assert found.feasible == (problem.status == 0)
    if found.feasible:
        assert found.margin == pytest.approx(least_distance_margin(kernel, X, y))
        assert (rows @ found.w).min() == pytest.approx(1)
        assert found.alpha @ rows == pytest.approx(found.w, abs=1e-7)
    else:
        assert found.weights @ rows == pytest.approx(0, abs=1e-12)
        assert found.weights.sum() == pytest.approx(1)


@given(st.integers(0, 10**6), st.sampled_from([0.05, 0.3, 1, 2]), st.integers(1, 80))
def test_gaussian_margins_agree_with_least_squares(seed, sigma, count):
    points, kernel = moons(count, 0.08, seed), Kernel("gaussian", sigma=sigma)
    for y in (points.y, np.ones(count)):
        found = hard_margin(kernel, points.xy, y)
        assert found.margin == pytest.approx(least_distance_margin(kernel, points.xy, y))


@pytest.mark.parametrize(("height", "feasible"), [(1e-14, True), (0, False), (-1e-14, False)])
def test_the_origin_just_outside_the_hull_is_told_from_the_origin_on_it(height, feasible):
    X = np.array([(0.1, 0.3), (-0.3, round(-0.9 + height, 15)), (-1, 1)])
    assert hard_margin(Kernel(), X, np.ones(3)).feasible is feasible


def test_a_tiny_margin_keeps_its_digits():
    found = hard_margin(Kernel(), np.array([(1, 1e-12), (-1, 1e-12)]), np.ones(2))
    assert found.margin == pytest.approx(1e-12, abs=0)
    assert found.score((5, 1e-12)) == 1
    with pytest.raises(InputError, match="scale the points up"):
        hard_margin(Kernel(), np.array([(1e-200, 0)]), np.ones(1))


def test_a_gaussian_separates_any_points_but_two_equal_ones_with_opposite_labels():
    points, kernel = moons(200, 0.5, 1), Kernel("gaussian", sigma=3)
    overlapping = hard_margin(kernel, points.xy, points.y)
    assert (overlapping.feasible, overlapping.margin) == (True, None)
    assert overlapping.described_bounds().startswith("below")
    contradictory = points.added(points.xy[7], 1 - points.target[7])
    found = hard_margin(kernel, contradictory.xy, contradictory.y)
    assert (found.feasible, np.flatnonzero(found.weights).tolist()) == (False, [7, 200])


def test_running_out_of_work_gives_no_verdict(monkeypatch):
    points, kernel = moons(200, 0.5, 1), Kernel("polynomial", 4)
    X = points.X[:, (0, 1, 1)]  # with a repeated feature, only integers can decide
    assert hard_margin(kernel, X, points.y).feasible is False
    monkeypatch.setattr(exact, "_MAX_WORK", 1000)
    assert hard_margin(kernel, X, points.y).feasible is None


def test_the_sparse_solver_agrees_with_least_squares():
    points = moons(300, 0.2, 1)
    found = nearest_by_sparse_ascent(0.05, points.xy, points.y)
    expected = least_distance_margin(Kernel("gaussian", sigma=0.05), points.xy, points.y)
    assert found.bounds == pytest.approx((expected, expected))


def test_more_support_vectors_than_wolfes_method_can_hold():
    X = np.column_stack([10.0 * np.arange(MAX_SUPPORT + 50), np.zeros(MAX_SUPPORT + 50)])
    assert hard_margin(Kernel("gaussian"), X, np.ones(len(X))).margin2 == pytest.approx(1 / len(X))


def test_numbers_are_read_back_as_typed():
    assert [as_typed(x) for x in (0.1, -1 / 3, 2e-30)] == [
        Fraction(1, 10),
        Fraction(-1, 3),
        Fraction(2, 10**30),
    ]
    tops, denominator = as_typed_integers([[0.25, 1 / 3], [-2, 0]])
    assert (tops.tolist(), denominator) == ([[3, 4], [-24, 0]], 12)


@given(st.integers(0, 10**6))
def test_the_hull_agrees_with_qhull(seed):
    xy = np.random.default_rng(seed).normal(size=(20, 2))
    ours, theirs = convex_hull(xy).tolist(), ConvexHull(xy).vertices
    assert ours == np.roll(theirs, -theirs.tolist().index(ours[0])).tolist()
