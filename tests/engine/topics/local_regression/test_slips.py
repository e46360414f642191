import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.core.exercises import slipped

TOPIC = topics.load("local-regression")
STATE = TOPIC.start("local-line").changed({"tau": 0.6, "probe": -0.9})
RIGHT = TOPIC.result(STATE)
x, y, q, tau = STATE.points.x, STATE.points.y, STATE.probe, STATE.tau
X, d = np.column_stack([np.ones(len(x)), x]), x - q
w = np.exp(-(d**2) / (2 * tau**2))


def theta(w, X=X):
    return np.linalg.inv(X.T @ np.diag(w) @ X) @ X.T @ np.diag(w) @ y


def chosen(judged_on):
    x, y = RIGHT.split.training.T

    def error(tau):
        roots = np.exp(-((x - judged_on[:, :1]) ** 2) / (4 * tau**2))
        fits = [
            np.linalg.lstsq(np.column_stack([r, r * (x - q)]), r * y)[0][0]
            for r, q in zip(roots, judged_on[:, 0], strict=True)
        ]
        return np.mean((fits - judged_on[:, 1]) ** 2)

    return min(RIGHT.validation.finish().taus, key=error)


# Where the advice names two ways to make the slip, both are here.
PREDICTIONS = {
    "two-left-out": [
        theta(np.exp(-(d**2) / tau**2)) @ (1, q),
        np.linalg.lstsq(X * w[:, None], y * w)[0] @ (1, q),
    ],
    "root-weights": [theta(np.exp(-(d**2) / (2 * tau) ** 2)) @ (1, q), theta(w**0.5) @ (1, q)],
    "tau-not-squared": [theta(np.exp(-(d**2) / (2 * tau))) @ (1, q)],
    "weights-left-out": [np.polyval(np.polyfit(x, y, 1), q)],
    "weighted-average": [w @ y / w.sum()],
    "intercept-for-prediction": [theta(w)[0]],
    "intercept-left-out": [theta(w, x[:, None])[0] * q],
}
SLIPS = {slip.name: slip for slip in TOPIC.slips}


def test_every_slip_is_tested():
    assert {*PREDICTIONS, "chosen-by-training-error"} == set(SLIPS)


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_slip_in_the_prediction_does_what_its_advice_says(name):
    assert RIGHT.probe_prediction == pytest.approx(theta(w) @ (1, q))
    for wrong in PREDICTIONS[name]:
        assert slipped((SLIPS[name],), STATE).probe_prediction == pytest.approx(wrong)
        assert wrong != pytest.approx(RIGHT.probe_prediction, rel=0.01)


def test_choosing_by_training_error_does_what_its_advice_says():
    wrong = slipped((SLIPS["chosen-by-training-error"],), STATE).chosen_tau
    assert wrong == chosen(RIGHT.split.training)
    assert wrong < RIGHT.chosen_tau == chosen(RIGHT.split.held_out)
