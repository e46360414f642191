import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset

TOPIC = topics.load("bayesian-regression")
x, y = np.array([-1, 0, 1, 2, 3.5]), np.array([2, 1, 3, 4, -1.0])
SIGMA2, TAU2, PROBE = 3, 0.4, 1.5
SETTINGS = {"degree": 2, "sigma2": SIGMA2, "tau2": TAU2, "probe": PROBE}
STATE = TOPIC.state().changed(SETTINGS | {"points": Dataset.of_values(x, y)})


def student(lam=SIGMA2 / TAU2, diagonal=(1, 1, 1), increasing=True, scale=SIGMA2, noise=SIGMA2):
    """θ and then the predictive variance."""
    X, (features,) = (np.vander(at, 3, increasing) for at in (x, [PROBE]))
    inverse = np.linalg.inv(X.T @ X + lam * np.diag(diagonal))
    return [*inverse @ X.T @ y, scale * features @ inverse @ features + noise]


MISTAKES = {
    "ratio-upside-down": student(lam=TAU2 / SIGMA2),
    "deviations-for-variances": student(lam=SIGMA2**0.5 / TAU2**0.5),
    "variances-squared": student(lam=SIGMA2**2 / TAU2**2),
    "noise-left-out-of-penalty": student(lam=1 / TAU2),
    "stray-two": student(lam=2 * SIGMA2 / TAU2),
    "intercept-not-penalised": student(diagonal=(0, 1, 1)),
    "prior-left-out": student(lam=0),
    "highest-power-first": student(increasing=False),
    "noise-left-out": student(noise=0),
    "covariance-without-noise": student(scale=1),
}


def answers(result):
    return [*result.theta_map, result.predictive_variance]


def test_every_slip_is_tested_and_no_slip_gives_the_right_answer():
    assert set(MISTAKES) == {slip.name for slip in TOPIC.slips}
    assert answers(TOPIC.result(STATE)) == pytest.approx(student())


@pytest.mark.parametrize("slip", TOPIC.slips, ids=lambda slip: slip.name)
def test_a_slip_does_what_its_advice_says(slip):
    assert answers(slipped((slip,), STATE)) == pytest.approx(MISTAKES[slip.name])
    assert MISTAKES[slip.name] != pytest.approx(student(), rel=0.01)
