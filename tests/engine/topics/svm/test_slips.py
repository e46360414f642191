"""Each slip against a student's own wrong computation, written from the slip's advice."""

from itertools import product

import numpy as np
import pytest
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from mlchalk.engine.data.generators import rings
from mlchalk.engine.grading import practice
from mlchalk.engine.grading.checking import check
from mlchalk.engine.topics.svm import TOPIC
from tests.problem_pages import numbers

POINTS, C, Z, SIGMA = rings(20, 0.4, 1), 0.7, np.array([0.6, -0.9]), 0.8
X, Y = POINTS.X, POINTS.y
SLIPS = {slip.name: slip for slip in TOPIC.slips}


def quadratic(x):
    return np.array([x[1] ** 2, x[0] ** 2, 2**0.5 * x[0] * x[1]])


def trained(K, C):
    """α and the objective, from libsvm."""
    svc, alpha = SVC(C=C, kernel="precomputed", tol=1e-10).fit(K, Y), np.zeros(len(Y))
    alpha[svc.support_] = np.abs(svc.dual_coef_[0])
    slack = np.maximum(0, 1 - Y * svc.decision_function(K)).sum()
    return alpha, (alpha * Y) @ K @ (alpha * Y), slack


def score(phi=quadratic, labels=Y, all_support=False, bias_times=1):
    alpha = trained((X @ X.T) ** 2, C)[0]
    w = sum(a * label * phi(x) for a, label, x in zip(alpha, labels, X, strict=True))
    free = [i for i, a in enumerate(alpha) if 0 < a < C]
    used = np.flatnonzero(alpha) if all_support else free[:1]
    return w @ phi(Z) + bias_times * np.mean([Y[i] - w @ phi(X[i]) for i in used])


def objective(half=0.5, divisor=SIGMA**2, total=lambda slack: slack):
    _, norm2, slack = trained(rbf_kernel(X, gamma=1 / divisor), total(C))
    return half * norm2 + C * total(slack)


def pairs(ordered=False):
    return sum(ordered or i <= j for i, j in product(range(7), repeat=2))


STUDENTS = {
    "labels-left-out": (score, {"labels": np.ones(len(Y))}),
    "root-two-left-out": (score, {"phi": lambda x: np.array([x[1] ** 2, x[0] ** 2, x[0] * x[1]])}),
    "kernel-not-squared": (score, {"phi": lambda x: x}),
    "bias-from-bound-vectors": (score, {"all_support": True}),
    "bias-sign": (score, {"bias_times": -1}),
    "bias-left-out": (score, {"bias_times": 0}),
    "half-left-out": (objective, {"half": 1}),
    "two-sigma-squared": (objective, {"divisor": 2 * SIGMA**2}),
    "gamma-scale": (objective, {"divisor": 2 * X.var()}),
    "mean-slack": (objective, {"total": lambda slack: slack / len(Y)}),
    "ordered-pairs": (pairs, {"ordered": True}),
}
ASKED = {
    score: ("probe_score", "quadratic"),
    objective: ("objective", "gaussian"),
    pairs: ("feature_count", "quadratic"),
}


def state_with(kernel):
    settings = {"points": POINTS, "C": C, "probe": Z, "sigma": SIGMA, "dimensions": 7}
    return TOPIC.state().changed(settings | {"kernel": kernel})


def test_every_slip_is_tested():
    assert STUDENTS.keys() == SLIPS.keys()


@pytest.mark.parametrize("name", STUDENTS)
def test_a_slip_gives_what_its_advice_describes(name):
    student, mistake = STUDENTS[name]
    output, kernel = ASKED[student]
    right = getattr(TOPIC.result(state_with(kernel)), output)
    wrong = getattr(SLIPS[name].result(state_with(kernel)), output)
    assert right == pytest.approx(student(), 1e-4)
    assert wrong == pytest.approx(student(**mistake), 1e-4)
    assert wrong != pytest.approx(right, 1e-2)


def test_a_wrong_sign_of_b_is_found_on_top_of_another_slip():
    wrong = score(labels=np.ones(len(Y)), bias_times=-1)
    found = check(TOPIC, state_with("quadratic"), "probe_score", f"{wrong:.3f}")
    assert ("bias-sign", "labels-left-out") in found.candidates


def test_a_problem_worked_on_paper_without_the_labels_is_explained():
    for seed in range(5):
        drawn = practice.draw(TOPIC, seed, kind="score-from-alpha")
        state, alpha = (
            drawn.state,
            np.array([numbers(row[-1])[0] for row in drawn.problem.given.rows]),
        )
        X, s = state.points.X, np.flatnonzero((alpha > 0) & (alpha < state.C))[0]
        wrong = alpha @ (X @ state.probe) ** 2 + state.points.y[s] - alpha @ (X @ X[s]) ** 2
        found = check(TOPIC, state, "probe_score", f"{wrong:.3f}", drawn.problem.ruled_out)
        assert ("labels-left-out",) in found.candidates
