import math
from itertools import combinations, product

import numpy as np
import pytest
from scipy.optimize import linprog

from mlchalk.engine import solve
from mlchalk.engine.topics.vc_dimension import algorithm


def grid_points(seed, m=6):
    """On a small grid, so that many are collinear or repeated."""
    return np.random.default_rng(seed).integers(0, 4, (m, 2)).astype(float)


def as_set(Y):
    return set(map(tuple, Y.tolist()))


def test_labellings_are_listed_in_binary_order():
    Y = algorithm.all_labellings(3)
    assert Y.tolist() == [list(y) for y in product((False, True), repeat=3)]
    assert algorithm.distinct(Y[[6, 1, 6]]).tolist() == [1, 6]


@pytest.mark.parametrize("seed", range(8))
def test_half_planes_agree_with_a_linear_program_and_with_the_exact_run(seed):
    X = grid_points(seed)

    def is_separable(y):
        signed = np.where(y, -1, 1)[:, None] * np.column_stack([X, np.ones(6)])
        return linprog(np.zeros(3), signed, -np.ones(6), bounds=(None, None)).success

    realised = as_set(algorithm.realised_by_half_planes(X))
    assert realised == set(filter(is_separable, product((False, True), repeat=6)))
    exact = solve("vc-dimension", hypotheses="half-planes", points=(X / 10).tolist())
    assert realised == as_set(exact.realised_rows)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("n", [1, 2])
def test_boxes_agree_with_trying_every_box(seed, n):
    X, corners = grid_points(seed)[:, :n], list(product(range(4), repeat=n))
    inside = [((low <= X) & (high >= X)).all(axis=1) for low in corners for high in corners]
    assert as_set(algorithm.realised_by_boxes(X)) == as_set(np.array(inside))


@pytest.mark.parametrize("seed", range(8))
def test_shattered_subsets_follow_the_definition(seed):
    Y = np.random.default_rng(seed).random((14, 5)) < 0.5
    for size in range(5):
        subsets = map(list, combinations(range(5), size))
        expected = [S for S in subsets if len(as_set(Y[:, S])) == 2**size]
        assert [S.tolist() for S in algorithm.shattered_subsets(Y, size)] == expected


@pytest.mark.parametrize(("m", "d"), [(0, 2), (2, 4), (10, 3), (2**32, 33)])
def test_the_terms_of_sauers_bound_are_binomial_coefficients(m, d):
    assert algorithm.sauer_terms(m, d) == [math.comb(m, i) for i in range(min(m, d) + 1)]
