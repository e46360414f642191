from fractions import Fraction

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.svm import LinearSVC

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.splits import fold_numbers
from mlchalk.engine.data.wide_blobs import wide_blobs
from mlchalk.engine.topics.hinge import TOPIC, algorithm


def solved(points, **settings):
    return TOPIC.result(TOPIC.with_data(TOPIC.state(), points).changed(settings))


def liblinear(data, lam):
    options = {"loss": "hinge", "fit_intercept": False, "tol": 1e-9, "max_iter": 10**6}
    return LinearSVC(C=1 / (2 * len(data) * lam), **options).fit(data.X, data.y)


@pytest.mark.parametrize(("n", "d"), [(40, 1), (60, 5), (200, 40), (300, 150)])
def test_the_optimum_matches_liblinear(n, d):
    data = wide_blobs(n, d, 1, 2)
    result, w = solved(data, lam=0.05), liblinear(data, 0.05).coef_[0]
    assert result.best_is_exact and result.best_w == pytest.approx(w, abs=1e-6)
    assert result.best_objective == pytest.approx(algorithm.objective(data.X, data.y, w, 0.05))
    assert result.objective == pytest.approx(
        algorithm.objective(data.X, data.y, np.array(result.w), 0.05)
    )


@pytest.mark.parametrize(("n", "d"), [(80, 4), (150, 25), (30, 25), (400, 110)])
def test_with_no_penalty_the_loss_is_that_of_a_linear_programme(n, d):
    data = wide_blobs(n, d, 2, 1)
    A = np.hstack([-data.y[:, None] * data.X, -np.eye(n)])
    bounds = [(None, None)] * d + [(0, None)] * n
    least = linprog([0] * d + [1 / n] * n, A, -np.ones(n), bounds=bounds).fun
    result = solved(data, lam=0)
    assert result.best_is_exact and result.best_objective == pytest.approx(least)


@pytest.mark.parametrize("lam", [0, 0.01, 0.3])
@pytest.mark.parametrize("seed", range(5))
def test_a_feature_of_zeros_leaves_the_exact_optimum_of_the_plane(lam, seed):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(-3, 4, (9, 2)), rng.choice([-1, 1], 9)
    padded = solved(Dataset.of(np.column_stack([X, np.zeros(9)]), y), lam=lam)
    assert list(padded.optimum) == [*solved(Dataset.of(X, y), lam=lam).optimum, 0]


def test_ties_are_exact_in_a_table_too_large_for_integers():
    whole = np.random.default_rng(0).integers(-3, 4, (1000, 50))
    y, scores = np.resize([1, -1], 1000), whole.sum(axis=1)
    result = solved(Dataset.of(whole / 10, y), w=[Fraction(1)] * 50)
    is_correct = (scores > 0) == (y > 0)
    assert result.integer_points is None
    assert result.mistakes == result.training_errors == (~is_correct).sum()
    assert result.margin_mistakes == (is_correct & (y * scores < 10)).sum()


def test_the_landscape_and_the_turn_hold_the_other_weights_fixed():
    data, w = wide_blobs(30, 4, 1), np.array([0.3, -0.2, 0.5, 0.4])
    result, axis = solved(data, w=w, shown=(4, 2)), np.linspace(-1, 1, 5)
    direct = [
        [algorithm.objective(data.X, data.y, np.array([0.3, b, 0.5, a]), 0.05) for a in axis]
        for b in axis
    ]
    assert result.landscape(axis, axis) == pytest.approx(np.array(direct))
    turned = np.array([0.3, 0, 0.5, np.hypot(0.2, 0.4)])
    at_zero = result.sweep.summed_loss[result.sweep.degrees == 0]
    assert at_zero == pytest.approx(30 * algorithm.objective(data.X, data.y, turned, 0))


def test_each_fold_is_scored_by_its_own_optimum():
    result = solved(wide_blobs(80, 6, 1, 2), folds=3, hold_out=0.25, w=[0] * 6)
    points = result.state.points

    def errors(training, test):
        return (liblinear(training, 0.05).predict(test.X) != test.y).sum()

    folds = [np.flatnonzero(fold_numbers(points, 3, 0) == k) for k in range(3)]
    assert result.cv_errors == sum(errors(points.without(f), points.taken(f)) for f in folds)
    assert (result.test_errors, result.best_test_errors) == (10, errors(points, points.test))


def test_a_w_of_the_wrong_length_is_refused():
    with pytest.raises(InputError, match="w has 2 numbers, and the data has 5 features"):
        solved(wide_blobs(10, 5, 1), w=(1, 2))


@pytest.mark.parametrize("row", [(0, 0, 0), (0.3, 1, -2)])
def test_one_point_with_both_labels_is_best_left_at_a_score_of_zero(row):
    result = solved(Dataset.of([row, row], [1, -1]), lam=0)
    assert (result.best_w, result.best_objective, result.best_is_exact) == ((0, 0, 0), 1, True)
