"""Each slip against a student's own wrong computation, written from the slip's advice."""

import numpy as np
import pytest
from scipy.optimize import nnls
from sklearn.metrics.pairwise import rbf_kernel

from mlchalk.engine.grading import practice
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.one_class import TOPIC

SLIPS = {slip.name: slip for slip in TOPIC.slips}


def ascent(state, own_term=False, divide=True, clip=True):
    K, alpha = state.points.X @ state.points.X.T, [0.0] * 3
    for t in range(state.updates):
        i = t % 3
        new = 1 - sum(alpha[j] * K[i, j] for j in range(3) if own_term or j != i)
        new = new / K[i, i] if divide else new
        alpha[i] = max(0, new) if clip else new
    return alpha


def objective(state, half=0.5, factor=1):
    K = rbf_kernel(state.points.X, gamma=1 / (factor * state.sigma**2))
    L = np.linalg.cholesky(K)
    alpha = nnls(L.T, np.linalg.solve(L, np.ones(len(K))))[0]
    return half * alpha @ K @ alpha


STUDENTS = {
    "own-term-in-sum": (ascent, {"own_term": True}),
    "not-divided": (ascent, {"divide": False}),
    "not-clipped": (ascent, {"clip": False}),
    "half-left-out": (objective, {"half": 1}),
    "two-sigma-squared": (objective, {"factor": 2}),
}


def test_every_slip_is_tested():
    assert STUDENTS.keys() == SLIPS.keys()


@pytest.mark.parametrize("name", STUDENTS)
def test_a_slip_gives_what_its_advice_describes(name):
    student, mistake = STUDENTS[name]
    if student is ascent:
        output, states = (
            "ascent_alpha",
            [practice.draw(TOPIC, s, kind="coordinate-ascent").state for s in range(20)],
        )
        states.append(TOPIC.start("by-hand"))
    else:
        output, states = "objective", [TOPIC.start("gaussian"), TOPIC.start("narrow")]
    for state in states:
        right = getattr(TOPIC.result(state), output)
        wrong = getattr(SLIPS[name].result(state), output)
        assert right == pytest.approx(student(state))
        assert wrong == pytest.approx(student(state, **mistake))
        assert wrong != pytest.approx(right, 1e-2)


def test_the_own_term_slip_is_named_when_zeros_are_typed_with_one_digit():
    for seed in range(20):
        drawn = practice.draw(TOPIC, seed, kind="coordinate-ascent")
        typed = " ".join(f"{value:.3g}" for value in ascent(drawn.state, own_term=True))
        found = check(TOPIC, drawn.state, "ascent_alpha", typed, drawn.problem.ruled_out)
        assert ("own-term-in-sum",) in found.candidates, typed
