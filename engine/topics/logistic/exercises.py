"""Predictions and practice problems."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .algorithm import sigmoid
from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Homework 3.4b",
        "With no penalty, η goes from 0.05 to 0.5. What happens to ‖w‖ after 50 updates?",
        "step-sizes",
        options=("It grows about tenfold", "It hardly changes", "It shrinks"),
        reasons=(
            "The first steps scale with η, and nothing pulls w back once the emails are separated",
            "The loss is convex, so every step size has reached the same minimiser",
            "Large steps overshoot, and cancel each other out",
        ),
        explanation="The training emails are almost linearly separable, so a longer w in a good "
        "direction costs nothing. A large first step makes w long, and then the gradient is small.",
    ),
    Prediction(
        "Homework 3.4c",
        "At η = 0.05, λ rises from 0 to 0.5. What does the test cross-entropy do?",
        "best-penalty",
        options=("It falls, and then rises", "It only rises", "It stays the same"),
        reasons=(
            "A shorter w makes wrong predictions less confident, but also the correct ones",
            "The penalty is added to the loss, and is never negative",
            "Scaling w does not move the decision boundary",
        ),
        explanation="With no penalty the model overfits: it is almost certain even when it is "
        "wrong, which costs a large loss. Some regularisation reduces that, but more underfits.",
    ),
    Prediction(
        "Logistic regression on numbers",
        "A line separates the two classes, and λ = 0. What does ‖w‖ do as descent goes on?",
        "separable",
        options=("It grows for ever", "It settles once no point is wrong", "It shrinks to 0"),
        reasons=(
            "Scaling up a separating w and b moves every p nearer to its label",
            "A point on the right side of the boundary adds nothing to the gradient",
            "The loss is convex, so it has a minimum",
        ),
        explanation="No p ever equals its label, so the gradient is never 0. The loss falls "
        "towards 0 and never gets there: it has no minimum. Any λ above 0 gives it one.",
    ),
)

_WORDS = (("free", "prize", "offer", "win"), ("lunch", "report", "agenda", "notes"))
_TRAPS = ("mean-gradient", "half-penalty", "penalty-without-step", "presence-features")
# The text gives the start, the labels and the number of updates, and keeps b apart from w.
_RULED_OUT = (
    "bias-starts-at-zero",
    "bias-starts-at-hundredth",
    "bias-penalised",
    "bias-in-norm",
    "ham-positive",
    "one-step-short",
    "one-step-extra",
    "word-tokens",
    "counts-over-length",
    "counts-over-total",
    "gradient-over-width",
)


def two_updates(rng: np.random.Generator) -> Problem | None:
    """Ask for two updates on three emails. The penalty first acts in the second update."""
    words = sorted(str(rng.choice(group)) for group in _WORDS)
    X = rng.integers(0, 4, (3, 2))
    labels = rng.permutation(["spam", "ham", rng.choice(["spam", "ham"])])
    if not X.sum(axis=1).all() or not X.sum(axis=0).all() or len(np.unique(X, axis=0)) < 3:
        return None
    texts = [" ".join(np.repeat(words, counts)) for counts in X]
    settings = {
        "typed_emails": "; ".join(map("{}: {}".format, labels, texts)),
        "eta": rng.choice([0.2, 0.3, 0.4, 0.5]),
        "lam": rng.choice([0.5, 1]),
        "iterations": 2,
        "show": "update",
    }
    result = Result(State().changed(settings))
    # With a shorter w, three decimals are too few to tell a slip from a chance match.
    if result.norm_w < 0.3 or result.overshoot_step:
        return None
    return Problem(
        settings,
        "norm_w",
        text=f"The features count the words “{words[0]}” and “{words[1]}”, and spam is y = 1. The "
        f"loss is the summed cross-entropy plus λ‖w‖², with λ = {show(result.state.lam)}. From "
        f"w = (0, 0) and b = 0.1, make two updates of batch gradient descent with η = "
        f"{show(result.state.eta)}. Find ‖w‖, to three decimals.",
        given=Table(
            "Training emails", ("Label", "Text"), [*zip(map(str, labels), texts, strict=True)]
        ),
        hint="At the start every email has p = σ(0.1) = 0.525. Each update is "
        "w ← w − η(Σ(p − y)x + 2λw) and b ← b − ηΣ(p − y), with the same p in both.",
        solution=(
            f"The feature vectors are {', '.join(map(show, X))}, and y = {show(result.train.y)}.",
            *_worked(result, 1),
            *_worked(result, 2),
            f"So ‖w‖ = {show(result.norm_w)}. The bias is not part of it.",
        ),
        traps=_TRAPS,
        ruled_out=_RULED_OUT,
    )


def _worked(result: Result, step: int) -> tuple[str, str]:
    update, scores = result.worked_update(step), result.scores(step - 1)
    assert update is not None
    p = sigmoid(scores)
    return (
        f"Update {step}: the scores b + wᵀx are {show(scores)}, so p = {show(p)} and "
        f"p − y = {show(p - result.train.y)}.",
        f"Then Σ(p − y)x = {show(update.gradient[:-1])}, 2λw = {show(update.penalty[:-1])} and "
        f"Σ(p − y) = {show(update.gradient[-1])}, which give w = {show(update.after[:-1])} and "
        f"b = {show(update.after[-1])}.",
    )


def _on_points(rng: np.random.Generator, updates: int) -> tuple[dict[str, Any], Result, Table]:
    """Draw three points with both labels, and the settings of a descent on them."""
    X = rng.choice(whole_points(-2, 3), 3, replace=False)
    y = rng.permutation([1, 0, int(rng.integers(2))])
    settings = {
        "points": replace(Dataset.of(X, 2 * y - 1), classes=("0", "1")),
        "eta": rng.choice([0.2, 0.3, 0.4, 0.5]),
        "lam": rng.choice([0.5, 1]) if updates > 1 else 0,
        "iterations": updates,
        "probe": rng.choice(whole_points(-2, 2)),
        "plots": "update",
    }
    table = Table.of_columns("Training set", {"x₁": X[:, 0], "x₂": X[:, 1], "y": y})
    return settings, Result(State().changed(settings)), table


_MODEL = "The model is p = P(y = 1 | x) = σ(b + wᵀx), where σ(z) = 1/(1 + exp(−z))."
_ERRORS_HINT = (
    "At the start every point has the same p. Find each point's error p − y first: the whole "
    "gradient of the cross-entropy is built from those."
)


def weights_on_points(rng: np.random.Generator) -> Problem | None:
    settings, result, table = _on_points(rng, 2)
    if result.norm_w < 0.3 or result.overshoot_step:
        return None
    return Problem(
        settings,
        "w",
        text=f"{_MODEL} The loss is the cross-entropy summed over the points, plus λ‖w‖² with "
        f"λ = {show(result.state.lam)}. From w = (0, 0) and b = 0.1, make two updates of batch "
        f"gradient descent with step size η = {show(result.state.eta)}. Find w, to three decimals.",
        given=table,
        hint=_ERRORS_HINT,
        solution=(*_worked(result, 1), *_worked(result, 2)),
        traps=("mean-gradient", "half-penalty", "penalty-without-step", "signed-labels"),
        ruled_out=_RULED_OUT,
    )


def probability_after_an_update(rng: np.random.Generator) -> Problem | None:
    settings, result, table = _on_points(rng, 1)
    score, probe = float(result.probe_score(result.run.theta)), show(result.state.probe)
    if not 0.3 < abs(score) < 2.5:
        return None
    return Problem(
        settings,
        "probe_probability",
        text=f"{_MODEL} The loss is the cross-entropy summed over the points, with no penalty. "
        "From w = (0, 0) and b = 0.1, make one update of batch gradient descent with step size η "
        f"= {show(result.state.eta)}. What is p then at x = {probe}? Give three decimals.",
        given=table,
        hint=_ERRORS_HINT,
        solution=(
            *_worked(result, 1),
            f"At x = {probe} the score is {show(score)}, so p = {show(result.probe_probability)}.",
        ),
        traps=("mean-gradient", "signed-labels", "classes-swapped"),
        ruled_out=_RULED_OUT,
    )


PROBLEMS = (
    ProblemKind("two-updates", "Two updates by hand", two_updates),
    ProblemKind("weights", "Two updates on points", weights_on_points),
    ProblemKind("probability", "An update, then a prediction", probability_after_an_update),
)
