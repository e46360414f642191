"""The plain formulas against scikit-learn, and the exact arithmetic against them."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from mlchalk.engine import solve
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.hinge import algorithm

pytestmark = pytest.mark.parametrize("seed", range(12))


def random_case(seed):
    """In halves, which floats hold exactly, so that many points have m = 0 or m = 1."""
    rng = np.random.default_rng(seed)
    X, w = rng.integers(-3, 4, (30, 2)) / 2, rng.integers(-2, 3, 2) / 2
    return X, rng.permutation([-1, 1] * 15), w, rng.choice([0, 0.05, 2])


def test_the_losses_are_scikit_learns(seed):
    X, y, w, lam = random_case(seed)
    expected = metrics.hinge_loss(y, X @ w) + lam * w @ w
    assert algorithm.objective(X, y, w, lam) == pytest.approx(expected)
    assert algorithm.mistakes(X, y, w) == metrics.zero_one_loss(y > 0, X @ w > 0, normalize=False)
    in_bits = algorithm.logistic_loss(algorithm.margins(X, y, w)).mean()
    assert in_bits == pytest.approx(metrics.log_loss(y, expit(X @ w)) / np.log(2))


def test_the_margin_mistakes_are_the_rows_of_the_lessons_table(seed):
    X, y, w, _ = random_case(seed)
    m = y * (X @ w)
    assert algorithm.margin_mistakes(X, y, w) == sum((m > 0) & (m < 1)) + sum((m == 0) & (y < 0))


def test_the_exact_arithmetic_agrees(seed):
    X, y, w, lam = random_case(seed)
    result, m = solve("hinge", points=Dataset.of(X, y), w=w, lam=lam), algorithm.margins(X, y, w)
    assert np.array_equal(result.margins, m)
    assert np.array_equal(result.losses, algorithm.hinge_loss(m))
    assert result.mistakes == algorithm.mistakes(X, y, w)
    assert result.margin_mistakes == algorithm.margin_mistakes(X, y, w)
    assert result.objective == pytest.approx(algorithm.objective(X, y, w, lam))
    best = np.array(result.best_w)
    assert result.best_objective == pytest.approx(algorithm.objective(X, y, best, lam))
