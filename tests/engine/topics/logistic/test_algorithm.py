"""The plain algorithm against independent references, and the batched descent against it."""

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from mlchalk.engine.topics.logistic import algorithm
from mlchalk.engine.topics.logistic.result import Result
from mlchalk.engine.topics.logistic.state import COURSE_LAMS, State

WORDS = ["agenda", "free", "lunch", "offer"]
pytestmark = pytest.mark.parametrize("seed", range(8))


def random_emails(seed):
    rng = np.random.default_rng(seed)
    emails = [WORDS, *(rng.choice(WORDS, rng.integers(1, 7)).tolist() for _ in range(9))]
    X = np.array([algorithm.bag_of_words(email, WORDS) for email in emails])
    return emails, X, rng.permutation([0.0, 1.0] * 5), rng


def test_the_bags_are_scikit_learns(seed):
    emails, X, _, _ = random_emails(seed)
    counter = CountVectorizer(analyzer=list, vocabulary=WORDS)
    assert np.array_equal(X, counter.transform(emails).toarray())


def test_the_loss_is_the_log_loss_and_the_gradient_is_its_slope(seed):
    _, X, y, rng = random_emails(seed)
    w, b, lam = rng.normal(size=4), rng.normal(), rng.random()
    expected = log_loss(y, expit(X @ w + b), normalize=False) + lam * w @ w
    assert algorithm.loss(X, y, w, b, lam) == pytest.approx(expected)
    slope = approx_fprime([*w, b], lambda v: algorithm.loss(X, y, v[:-1], v[-1], lam))
    assert np.append(*algorithm.gradient(X, y, w, b, lam)) == pytest.approx(slope, abs=1e-4)


def test_a_certain_mistake_has_a_finite_loss(seed):
    _, X, y, _ = random_emails(seed)
    for b in (-1e4, 1e4):
        assert algorithm.loss(X, y, np.zeros(4), b, 0) == pytest.approx(5 * np.log(1e16))


def test_training_reaches_scikit_learns_minimiser(seed):
    _, X, y, _ = random_emails(seed)
    fit = LogisticRegression(tol=1e-12).fit(X, y)
    found = np.append(*algorithm.train(X, y, 0.05, 0.5, 3000))
    assert found == pytest.approx([*fit.coef_[0], *fit.intercept_], abs=1e-5)


def test_the_batched_descent_agrees(seed):
    emails, X, y, rng = random_emails(seed)
    labels = np.where(y, "spam", "ham")
    typed = ";".join(map("{}: {}".format, labels, map(" ".join, emails)))
    state = State(typed_emails=typed, eta=rng.uniform(0.01, 0.1), lam=rng.random(), iterations=12)
    result = Result(state)
    for run, lam in zip([result.run, *result.runs_by_lam], [state.lam, *COURSE_LAMS], strict=True):
        path = [algorithm.train(X, y, state.eta, lam, T) for T in range(13)]
        assert run.theta == pytest.approx(np.append(*path[-1]), abs=1e-12)
        assert run.objective == pytest.approx([algorithm.loss(X, y, *wb, lam) for wb in path])


# its penalty is λ = ½
