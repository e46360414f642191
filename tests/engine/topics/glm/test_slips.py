import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from mlchalk.engine import topics
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset

TOPIC = topics.load("glm")
x, START = np.array([-1, 0, 1, 2, 3.0]), np.array([-0.4, 0.3])
Y = {"bernoulli": np.array([0, 1, 0, 1, 1]), "poisson": np.array([0, 2, 1, 4, 3])}
# Each slip, with a family in which it makes a difference.
FAMILIES = {
    "hessian-sign": "poisson",
    "mean-for-sum": "poisson",
    "differentiated-once": "bernoulli",
    "weights-left-out": "bernoulli",
    "base-left-out": "poisson",
    "slope-first": "bernoulli",
}


def student(family, slip=None):
    """ℓ, the gradient, the Hessian and the next θ, with each slip as the line that makes it."""
    X, y, theta = np.column_stack([np.ones(5), x]), Y[family], START
    if slip == "slope-first":
        X, theta = X[:, ::-1], theta[::-1]
    eta = X @ theta
    if family == "poisson":
        mean = variance = np.exp(eta)
        value = (eta * y - mean if slip == "base-left-out" else stats.poisson.logpmf(y, mean)).sum()
    else:
        mean, variance = expit(eta), expit(eta) * (1 - expit(eta))
        value = stats.bernoulli.logpmf(y, mean).sum()
    gradient = X.T @ (y - mean)
    H = -X.T @ np.diag(mean if slip == "differentiated-once" else variance) @ X
    if slip == "weights-left-out":
        H = -X.T @ X
    if slip == "hessian-sign":
        H = -H
    if slip == "mean-for-sum":
        value, gradient, H = value / 5, gradient / 5, H / 5
    return [value, *gradient, *H.ravel(), *(theta - np.linalg.solve(H, gradient))]


def answers(result):
    derivatives = *result.gradient, *result.hessian.ravel()
    return [result.start_log_likelihood, *derivatives, *result.first_iterate]


def test_every_slip_is_tested():
    assert set(FAMILIES) == {slip.name for slip in TOPIC.slips}


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    family = FAMILIES[slip.name]
    points = Dataset.of_values(x, Y[family])
    state = TOPIC.state().changed({"family": family, "points": points, "start": START})
    assert answers(TOPIC.result(state)) == pytest.approx(student(family))
    assert answers(slipped((slip,), state)) == pytest.approx(student(family, slip.name))
    assert student(family, slip.name) != pytest.approx(student(family), rel=0.01)
