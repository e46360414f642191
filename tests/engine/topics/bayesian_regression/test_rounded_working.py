import numpy as np
import pytest

from mlchalk.engine import topics
from mlchalk.engine.grading import checking, practice

TOPIC = topics.load("bayesian-regression")


def r(value):
    return np.round(value, 3)


def by_elimination(A, b):
    factor = r(A[1, 0] / A[0, 0])
    second = r(r(b[1] - factor * b[0]) / r(A[1, 1] - factor * A[0, 1]))
    return np.array([r((b[0] - A[0, 1] * second) / A[0, 0]), second])


def rounded_answers(state, output):
    """The answer by each of several right methods, with every step rounded to three decimals."""
    X, sigma2 = np.vander(state.points.x, 2, increasing=True), state.sigma2
    A = X.T @ X + r(sigma2 / state.tau2) * np.eye(2)
    adjugate, det = np.array([[A[1, 1], -A[0, 1]], [-A[1, 0], A[0, 0]]]), np.linalg.det(A)
    inverses = [
        r(adjugate / det),
        r(1 / det) * adjugate,
        r(sigma2 * adjugate / det) / sigma2,
        r(np.linalg.inv(r(X.T @ X / sigma2) + r(1 / state.tau2) * np.eye(2))) / sigma2,
    ]
    features = np.array([1, state.probe])
    b = X.T @ state.points.y if output == "theta_map" else features
    for solution in [*(inverse @ b for inverse in inverses), by_elimination(A, b)]:
        yield solution if output == "theta_map" else [sigma2 + sigma2 * r(features @ r(solution))]


@pytest.mark.parametrize("kind", ["map-estimate", "variance"])
@pytest.mark.sweep
def test_a_right_method_with_rounded_steps_is_correct_or_close(kind):
    for seed in range(60, 100):
        drawn = practice.draw(TOPIC, seed, kind=kind)
        problem = drawn.problem
        for answer in rounded_answers(drawn.state, problem.parts[-1].answer.quantity):
            typed = " ".join(f"{entry:.3f}" for entry in answer)
            found = checking.check(
                TOPIC, drawn.state, problem.parts[-1].answer.quantity, typed, problem.ruled_out
            )
            assert found.verdict in ("correct", "close"), (seed, typed)
