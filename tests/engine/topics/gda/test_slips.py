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


def student(shared, slips=(), classes=CLASSES, probe=PROBE):
    """The posterior as a student computes it, with each slip as the line that makes it."""
    is_unbiased, k, m = "unbiased-covariance" in slips, len(classes), sum(map(len, classes))
    covariances = [np.cov(X.T, bias=not is_unbiased) for X in classes]
    if shared and "unweighted-pooling" in slips:
        covariances = [sum(covariances) / k] * k
    elif shared:
        centred = np.vstack([X - X.mean(axis=0) for X in classes])
        covariances = [centred.T @ centred / (m - k if is_unbiased else m)] * k
    joint = []
    for X, Sigma in zip(classes, covariances, strict=True):
        offset = probe - X.mean(axis=0)
        p = np.exp(-offset @ np.linalg.solve(Sigma, offset) / 2) / (2 * np.pi)
        if "determinant-left-out" not in slips:
            p /= np.sqrt(np.linalg.det(Sigma))
        if "prior-left-out" not in slips:
            p *= len(X) / m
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


@pytest.mark.parametrize(("names", "shared"), [c for c in CASES if "other-class" not in c[0]])
def test_a_slip_does_the_same_with_more_features_and_classes(names, shared):
    rng, sizes, probe = np.random.default_rng(1), (14, 6, 9), np.array([0.4, 0.9, 0.2])
    classes = [rng.normal(y / 3, 1 + y / 2, (m, 3)) for y, m in enumerate(sizes)]
    points = Dataset(np.vstack(classes), np.repeat(range(3), sizes), (*"uvw",), classes=(*"abc",))
    state = TOPIC.state().changed({"points": points, "probe": probe, "shared_covariance": shared})
    wrong = slipped(tuple(SLIPS[name] for name in names), state).probe_posteriors[1]
    assert wrong == pytest.approx(student(shared, names, classes, probe))
    assert wrong != pytest.approx(student(shared, (), classes, probe), rel=1e-3)


def test_every_slip_is_tested():
    assert {names[0] for names, _ in CASES if len(names) == 1} == set(SLIPS)


@pytest.mark.parametrize(("kind", "shared"), [("one-covariance", True), ("two-covariances", False)])
def test_a_problem_rules_out_only_a_slip_that_cannot_change_its_answer(kind, shared):
    drawn = practice.draw(TOPIC, 0, kind=kind)
    (name,) = drawn.problem.ruled_out
    assert drawn.state.shared_covariance == shared
    assert slipped((SLIPS[name],), drawn.state).probe_probability == pytest.approx(
        drawn.blanks[1].right
    )
