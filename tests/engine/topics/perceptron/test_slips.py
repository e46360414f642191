"""Each slip against a student's own wrong computation, written from the slip's advice."""

import numpy as np
import pytest
from scipy.optimize import nnls
from sklearn.metrics.pairwise import rbf_kernel

from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.topics.perceptron import TOPIC

X, Y = np.array([(1, 0), (0, 2), (-2, 1), (3, -2), (1, 2)]), np.array([1, -1, 1, -1, 1])
PASSES, SIGMA = 3, 1.5
SLIPS = {slip.name: slip for slip in TOPIC.slips}


def weights(zero_predicts=0, passes=PASSES):
    w = np.zeros(2)
    for x, y in list(zip(X, Y, strict=True)) * passes:
        if (np.sign(w @ x) or zero_predicts) != y:
            w += y * x
    return {"w": w}


def bound(power=2, width=1, plane_radius=False, factor=1):
    K = rbf_kernel(X, gamma=1 / (factor * SIGMA**2))
    L = np.linalg.cholesky(np.outer(Y, Y) * K)
    alpha = nnls(L.T, np.linalg.solve(L, np.ones(len(K))))[0]
    margin = width / np.linalg.norm(L.T @ alpha)
    radius = np.linalg.norm(X, axis=1).max() if plane_radius else K.diagonal().max() ** 0.5
    return {"bound": (radius / margin) ** power, "margin": margin, "radius": radius}


STUDENTS = {
    "zero-is-positive": (weights, {"zero_predicts": 1}),
    "zero-is-negative": (weights, {"zero_predicts": -1}),
    "one-pass": (weights, {"passes": 1}),
    "bound-not-squared": (bound, {"power": 1}),
    "full-width-margin": (bound, {"width": 2}),
    "radius-in-the-plane": (bound, {"plane_radius": True}),
    "two-sigma-squared": (bound, {"factor": 2}),
}


def test_every_slip_is_tested():
    assert STUDENTS.keys() == SLIPS.keys()


@pytest.mark.parametrize("name", STUDENTS)
def test_a_slip_gives_what_its_advice_describes(name):
    student, mistake = STUDENTS[name]
    kernel = "linear" if student is weights else "gaussian"
    settings = {"points": Dataset.of(X, Y), "kernel": kernel, "sigma": SIGMA, "passes": PASSES}
    state = TOPIC.state().changed(settings)
    right, wrong = TOPIC.result(state), SLIPS[name].result(state)
    for output, value in student().items():
        assert getattr(right, output) == pytest.approx(value)
        assert getattr(wrong, output) == pytest.approx(student(**mistake)[output])
    first = next(iter(student()))
    assert getattr(wrong, first) != pytest.approx(getattr(right, first), 1e-2)
