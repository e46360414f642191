"""Each slip gives what a student gets who does what its advice describes."""

import numpy as np
import pytest

from mlchalk.engine.core.exercises import slipped
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.grading import practice
from mlchalk.engine.topics.gda import TOPIC

RNG = np.random.default_rng(5)
CLASSES = [RNG.normal(0, 1.5, (11, 2)), RNG.normal(1, 0.8, (6, 2))]
POINTS, PROBE = Dataset.of(np.vstack(CLASSES), [-1] * 11 + [1] * 6), np.array([0.4, 0.9])
SLIPS = {slip.name: slip for slip in TOPIC.slips}
CASES = [  # the slips made, and whether the covariance is shared
    (["unbiased-covariance"], False),
    (["unbiased-covariance"], True),
    (["unweighted-pooling"], True),
    (["prior-left-out"], False),
    (["prior-left-out"], True),
    (["determinant-left-out"], False),
    (["other-class"], False),
    (["unbiased-covariance", "unweighted-pooling"], True),
    (["prior-left-out", "determinant-left-out"], False),
]


def student(shared, slips=()):
    """The posterior as a student computes it, with each slip as the line that makes it."""
    is_unbiased = "unbiased-covariance" in slips
    covariances = [np.cov(X.T, bias=not is_unbiased) for X in CLASSES]
    if shared and "unweighted-pooling" in slips:
        covariances = [(covariances[0] + covariances[1]) / 2] * 2
    elif shared:
        centred = np.vstack([X - X.mean(axis=0) for X in CLASSES])
        covariances = [centred.T @ centred / (15 if is_unbiased else 17)] * 2
    joint = []
    for X, Sigma in zip(CLASSES, covariances, strict=True):
        offset = PROBE - X.mean(axis=0)
        p = np.exp(-offset @ np.linalg.solve(Sigma, offset) / 2) / (2 * np.pi)
        if "determinant-left-out" not in slips:
            p /= np.sqrt(np.linalg.det(Sigma))
        if "prior-left-out" not in slips:
            p *= len(X) / 17
        joint.append(p)
    return joint[0 if "other-class" in slips else 1] / sum(joint)


@pytest.mark.parametrize(("names", "shared"), CASES)
def test_a_slip_does_what_its_advice_says(names, shared):
    state = TOPIC.state().changed({"points": POINTS, "probe": PROBE, "shared_covariance": shared})
    right = TOPIC.result(state).probe_probability
    wrong = slipped(tuple(SLIPS[name] for name in names), state).probe_probability
    assert right == pytest.approx(student(shared))
    assert wrong == pytest.approx(student(shared, names))
    assert wrong != pytest.approx(right, rel=1e-3)


def test_every_slip_is_tested():
    assert {names[0] for names, _ in CASES if len(names) == 1} == set(SLIPS)


@pytest.mark.parametrize(("kind", "shared"), [("one-covariance", True), ("two-covariances", False)])
def test_a_problem_rules_out_only_a_slip_that_cannot_change_its_answer(kind, shared):
    drawn = practice.draw(TOPIC, 0, kind=kind)
    (name,) = drawn.problem.ruled_out
    assert drawn.state.shared_covariance == shared
    assert slipped((SLIPS[name],), drawn.state).probe_probability == pytest.approx(drawn.answer)
