from decimal import Decimal, localcontext
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

from mlchalk.engine import InputError, solve
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import moons
from mlchalk.engine.topics.perceptron import TOPIC
from mlchalk.engine.topics.perceptron.order import moved_to, shuffled

SEEDS = st.integers(0, 10**6)


def dot(u, v):
    return u[0] * v[0] + u[1] * v[1]


def bell(u, v, sigma):
    square = ((u[0] - v[0]) ** 2 + (u[1] - v[1]) ** 2) / Fraction(sigma) ** 2
    with localcontext(prec=40):
        return Fraction((-Decimal(square.numerator) / square.denominator).exp())


KERNELS = [
    ({"kernel": "linear"}, dot),
    ({"kernel": "quadratic"}, lambda u, v: dot(u, v) ** 2),
    ({"kernel": "polynomial", "offset": 0.1}, lambda u, v: (dot(u, v) + Fraction(1, 10)) ** 3),
    ({"kernel": "gaussian", "sigma": 0.3}, lambda u, v: bell(u, v, "0.3")),
    ({"kernel": "gaussian", "sigma": 0.01}, lambda u, v: bell(u, v, "0.01")),
]


@pytest.mark.parametrize(("settings", "K"), KERNELS)
@given(seed=SEEDS)
def test_mistakes_on_a_grid_of_tenths_are_those_made_in_fractions(seed, settings, K):
    rng = np.random.default_rng(seed)
    tenths, y = rng.integers(-3, 4, (7, 2)), rng.choice([-1, 1], 7).tolist()
    X = [[Fraction(n, 10) for n in row] for row in tenths.tolist()]
    gram, steps = [[K(u, v) for u in X] for v in X], []
    for step in range(21):
        if y[step % 7] * sum(y[t % 7] * gram[t % 7][step % 7] for t in steps) <= 0:
            steps.append(step)
    result = solve("perceptron", points=Dataset.of(tenths / 10, y), passes=3, **settings)
    assert result.run.steps.tolist() == steps


@given(SEEDS)
def test_the_plain_weights_agree_with_scikit_learn(seed):
    points = moons(30, 0.2, seed)
    reference = Perceptron(fit_intercept=False, shuffle=False, max_iter=4, tol=None)
    result = solve("perceptron", points=points, kernel="linear", passes=4)
    assert result.w == pytest.approx(reference.fit(points.xy, points.y).coef_[0])


@given(SEEDS, st.sampled_from(["linear", "polynomial", "gaussian"]))
def test_no_order_breaks_or_changes_the_bound(seed, kernel):
    xy = np.random.default_rng(seed).normal(size=(12, 2)).round(2) + 0.001
    points = Dataset.of(xy, np.sign(xy @ (1, 2)))
    first, second = (
        solve("perceptron", points=each, kernel=kernel, passes=50)
        for each in (points, shuffled(points))
    )
    assert max(first.mistakes, second.mistakes) <= first.bound
    assert first.bound == pytest.approx(second.bound)
    norms, proof = first.plain_run.norms(), first.plain_guarantee
    k = np.arange(len(norms))
    assert (proof.min_norm(k) - 1e-9 <= norms).all()
    assert (norms <= proof.max_norm(k) + 1e-9).all()


def test_one_sequence_meets_its_bound_and_gives_all_three_outcomes():
    results = [solve("perceptron", name) for name in ("tight", "fewer", "as-many", "more")]
    assert len({result.state.points for result in results}) == 1
    assert (results[0].bound, results[0].margin) == (2, 1.5)
    assert [result.mistakes for result in results] == [2, 1, 2, 3]
    assert all(result.separable and result.run.has_converged for result in results)


def test_points_that_cannot_be_separated_have_no_bound():
    result = solve("perceptron", "inseparable")
    assert (result.plain_separable, result.plain_margin, result.plain_bound) == (False, None, None)
    assert not result.plain_run.has_converged
    assert result.mistakes <= result.bound


def test_too_many_passes_are_refused_by_name():
    with pytest.raises(InputError, match="limit is 2,000 passes"):
        solve("perceptron", points=moons(1000, 0.1, 0), passes=2001)


def test_reordering_keeps_each_point_with_its_label():
    points = Dataset.of([(1, 0), (2, 0), (3, 0)], [1, -1, -1])
    moved = moved_to(points, 0, 2)
    assert (moved.x.tolist(), moved.y.tolist()) == ([2, 3, 1], [-1, -1, 1])
    assert shuffled(points.taken([0, 1])) == points.taken([1, 0])


def test_the_table_lists_each_points_coordinates_and_label():
    result = solve("perceptron", "tight")
    table = TOPIC.tables(result, Focus.on(result))[0]
    assert table.rows[2][:4] == [3, -1.6, 0.7, -1]


def test_the_feature_maps_are_compared_only_when_shown_or_asked_for():
    result = solve("perceptron", "tight")
    assert not result.is_cached(TOPIC.result.by_map)
    assert [len(run.steps) for run in result.by_map.values()] == [2, 1, 2, 3]


@pytest.mark.parametrize("seed", range(3))
def test_ties_in_many_features_are_settled_across_blocks(seed):
    rng = np.random.default_rng(seed)
    tenths, y = rng.integers(-3, 4, (130, 4)), rng.choice([-1, 1], 130)
    w, steps, ties = np.zeros(4, int), [], 0
    for step, i in enumerate([*range(130)] * 3):
        ties += tenths[i] @ w == 0
        if y[i] * tenths[i] @ w <= 0:
            w += y[i] * tenths[i]
            steps.append(step)
    state = TOPIC.start().changed({"points": Dataset.of(tenths / 10, y), "passes": 3})
    assert ties > 5
    assert TOPIC.result(state).plain_run.steps.tolist() == steps
