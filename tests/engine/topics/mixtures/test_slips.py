import numpy as np
import pytest
from scipy.stats import norm

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.mixtures import TOPIC

x = np.random.default_rng(2).normal([0] * 15 + [3] * 25).round(2)
SETTINGS = {"start": [[0.5], [2]], "start_mixing": (0.3, 0.7), "start_variances": (1, 2)}
STATE = TOPIC.state().changed({"points": Dataset.of(x[:, None]), "iterations": 3, **SETTINGS})


def student(slip=""):
    pi, mu, var = np.array([0.3, 0.7]), np.array([0.5, 2]), np.array([1.0, 2])

    def terms():
        densities = norm.pdf(x[:, None], mu, var if slip == "variance-for-deviation" else var**0.5)
        densities *= var**0.5 if slip == "determinant-left-out" else 1
        return densities * (0.5 if slip == "shares-left-out" else pi)

    for _ in range(2 if slip == "one-iteration-short" else 3):
        r = terms() / terms().sum(axis=1, keepdims=True)
        r = r.round() if slip == "hard-assignments" else r
        N, old = r.sum(axis=0), mu
        pi, mu = N / len(x), x @ r / (len(x) if slip == "means-divided-by-n" else N)
        squares = (x[:, None] - (old if slip == "old-means-in-covariance" else mu)) ** 2
        var = (r * squares).sum(axis=0) / (N - (slip == "unbiased-covariance"))
    logs = np.log(terms().max(axis=1) if slip == "largest-term-only" else terms().sum(axis=1))
    return [*pi, *mu, *var, logs.mean() if slip == "mean-log-likelihood" else logs.sum()]


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    result = slipped((slip,), STATE)
    found = [
        *result.mixing,
        *result.means.ravel(),
        *result.covariances.ravel(),
        result.log_likelihood,
    ]
    assert found == pytest.approx(student(slip.name))
    assert found != pytest.approx(student())
