"""A formula at work: a small experiment that is run once with the student's and once with ours."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine import topics
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.data import generators
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.shapes import Value
from mlchalk.engine.numerics.contours import level_curves
from mlchalk.engine.numerics.sigmoid import sigmoid
from mlchalk.engine.runs.findings import Curve

from . import notation

Rule = Callable[[Instance], Value]  # a formula, as a function of its symbols


class Experiment(NamedTuple):
    title: str
    x_label: str
    y_label: str
    run: Callable[[Rule], Curve]
    points: Callable[[], Dataset] | None = None  # drawn under the curves


def _quadratic_features(x: Array) -> Array:
    """φ(x) = (x₂², x₁², √2·x₂x₁), for x of shape (2,) or (2, …)."""
    return np.array([x[1] ** 2, x[0] ** 2, np.sqrt(2) * x[1] * x[0]])


@cache
def five_points() -> Any:
    """The solved SVM on the five points of its example `by-hand`."""
    topic = topics.load("svm")
    return topic.result(topic.start("by-hand"))


def _svm_points() -> Dataset:
    points: Dataset = five_points().state.points
    return points


def _svm(scale: float = 1, **others: Any) -> Instance:
    points, alpha = _svm_points(), scale * np.array(five_points().alpha)
    return notation.svm_instance(points.X, points.y, alpha, _quadratic_features, **others)


def _boundary(score: Callable[[Array], Any], samples: int = 120) -> Curve:
    """Where `score` is 0. It takes the two coordinates of a grid, as an array (2, m, m)."""
    reach = np.abs(_svm_points().X).max() + 1
    axis = np.linspace(-reach, reach, samples)
    return level_curves(axis, axis, score(np.array(np.meshgrid(axis, axis))))


def _boundary_of(w: Value, b: Value) -> Curve:
    return _boundary(lambda grid: np.tensordot(np.ravel(w), _quadratic_features(grid), 1) + b)


def _svm_weights(rule: Rule) -> Curve:
    return _boundary_of(rule(_svm()), five_points().b)


def _svm_bias(rule: Rule) -> Curve:
    support = int(
        np.argmin(five_points().alpha * _svm_points().y)
    )  # a negative one, whose label matters
    return _boundary_of(five_points().w, rule(replace(_svm(), indices={"s": support})))


def _svm_score(rule: Rule) -> Curve:
    instance = _svm(b=five_points().b, z=np.zeros(2))

    def score(z: Array) -> Value:
        checkpoint()
        return rule(replace(instance, values={**instance.values, "z": z}))

    return _boundary(lambda grid: np.apply_along_axis(score, 0, grid), samples=26)


def _along_optimum(objective: Callable[[float], Value]) -> Curve:
    scales = np.linspace(0, 2.2, 45)
    return scales, np.array([objective(t) for t in scales])


def _svm_dual(rule: Rule) -> Curve:
    return _along_optimum(lambda t: rule(_svm(t, b=five_points().b, C=10)))


_ONE_CLASS_X = np.array([(1.0, 0.2), (0.3, 1.1), (1.4, 1.2), (0.7, 0.5), (2.0, 0.6)])


def _one_class_ascent(rule: Rule, steps: int = 20) -> list[Array]:
    alphas = [np.zeros(len(_ONE_CLASS_X))]
    for step in range(steps):
        i, alpha = step % len(_ONE_CLASS_X), alphas[-1].copy()
        alpha[i] = rule(notation.one_class_instance(_ONE_CLASS_X, alphas[-1], i=i))
        alphas.append(alpha)
    return alphas


def _one_class_update(rule: Rule) -> Curve:
    alphas = np.array(_one_class_ascent(rule))
    duals = alphas.sum(axis=1) - ((alphas @ _ONE_CLASS_X) ** 2).sum(axis=1) / 2
    return np.arange(len(duals)), duals


def _one_class_dual(rule: Rule) -> Curve:
    topic = topics.load("one-class")
    state = topic.state().changed({"points": Dataset.of(_ONE_CLASS_X), "kernel": "linear"})
    best = np.array(topic.result(state).alpha)
    return _along_optimum(lambda t: rule(notation.one_class_instance(_ONE_CLASS_X, t * best)))


def _descent(updates: str, lam: float) -> Callable[[Rule], Curve]:
    """The loss over 30 steps. The rule updates `w` or `b`, and the right rule the other."""

    def run(rule: Rule) -> Curve:
        data, eta = generators.blobs(16, 0.8, 3), 0.04
        X, y, w, b, losses = data.X + 1, (data.y + 1) / 2, np.zeros(2), 0.1, []
        for _ in range(31):
            checkpoint()
            z = X @ w + b
            losses.append((np.logaddexp(0, z) - y * z).sum() + lam * w @ w)
            typed, errors = rule(notation.logistic_instance(X, y, w, b, eta, lam)), sigmoid(z) - y
            w = np.ravel(typed) if updates == "w" else w - eta * (X.T @ errors + 2 * lam * w)
            b = typed if updates == "b" else b - eta * errors.sum()
        return np.arange(len(losses)), np.array(losses)

    return run


def _newton_on_labels(rule: Rule) -> Curve:
    """Newton's method on a Bernoulli GLM, with the rule as its Hessian."""
    X = np.column_stack([np.ones(8), np.linspace(-2, 2, 8)])
    y, theta, heights = np.array([0.0, 0, 1, 0, 1, 0, 1, 1]), np.array([0.8, -0.3]), []
    derivatives: list[Callable[[Any], Any]] = [
        lambda eta: np.logaddexp(0, eta),
        sigmoid,
        lambda eta: sigmoid(eta) * sigmoid(-eta),
        lambda eta: sigmoid(eta) * sigmoid(-eta) * (1 - 2 * sigmoid(eta)),
    ]
    for _ in range(9):
        heights.append((y * (X @ theta) - derivatives[0](X @ theta)).sum())
        hessian = rule(notation.glm_instance(X, y, theta, derivatives))
        if not np.isfinite(hessian).all() or np.linalg.matrix_rank(hessian) < 2:
            break
        theta = theta - np.linalg.solve(hessian, X.T @ (y - sigmoid(X @ theta)))
    return np.arange(len(heights)), np.array(heights)


def _wave() -> Dataset:
    return generators.wave(9, 0.25, 4)


def _map_fit(rule: Rule) -> Curve:
    data, grid = _wave(), np.linspace(-2, 2, 120)
    theta = rule(notation.bayesian_instance(np.vander(data.x, 7, True), data.y, 0.3, 0.6))
    return grid, np.vander(grid, 7, True) @ np.ravel(theta)


def _tosses(rule: Rule) -> Curve:
    """The union bound from the rule's N on. At the right N it is δ = 0.05, whatever γ is."""
    gamma = np.linspace(0.03, 0.5, 60)
    N = np.array([rule(Instance({"gamma": each, "delta": 0.05})) for each in gamma])
    return gamma, 2 * np.exp(-2 * gamma**2 * N) / (1 - np.exp(-2 * gamma**2))


def _newton_step(rule: Rule) -> Curve:
    """f along the line from 0 through the rule's point, which is at t = 1."""
    A, b, t = np.array([[5.0, 4], [4, 5]]), np.array([6.0, 12]), np.linspace(0, 2, 41)
    x = np.ravel(rule(notation.quadratic_instance(A, b, 0)))
    return t, t**2 * (x @ A @ x) / 2 + t * (b @ x)


_LOSS = ("update", "loss on 16 points")
_SCALED = ("multiple of the optimal α", "dual objective")
EXPERIMENTS = {
    "svm-weights": Experiment("The boundary that w gives", "x₁", "x₂", _svm_weights, _svm_points),
    "svm-bias": Experiment("The boundary that b gives", "x₁", "x₂", _svm_bias, _svm_points),
    "svm-score": Experiment("Where the score is 0", "z₁", "z₂", _svm_score, _svm_points),
    "svm-dual": Experiment("A dual peaks at the optimal α", *_SCALED, _svm_dual),
    "plain-weights": Experiment("Descent with this update of w", *_LOSS, _descent("w", 0)),
    "weights": Experiment("Descent with this update of w, λ = 2", *_LOSS, _descent("w", 2)),
    "bias": Experiment("Descent with this update of b, λ = 2", *_LOSS, _descent("b", 2)),
    "hessian": Experiment(
        "Newton's method with this Hessian", "step", "log-likelihood of 8 labels", _newton_on_labels
    ),
    "map": Experiment("A polynomial of degree 6 with this θ", "x", "y", _map_fit, _wave),
    "one-class-dual": Experiment("A dual peaks at the optimal α", *_SCALED, _one_class_dual),
    "one-class-update": Experiment(
        "Coordinate ascent with this update", "update", "dual objective", _one_class_update
    ),
    "tosses": Experiment("The union bound at this N, for δ = 0.05", "γ", "union bound", _tosses),
    "newton-step": Experiment(
        "f on the line from 0 through this x", "multiple of x", "f", _newton_step
    ),
}
