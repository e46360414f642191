"""Practice problems on logistic regression, with emails and with points."""

from dataclasses import replace
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import term, tex
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Picked,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points
from mlchalk.engine.data.problem_points import numbers_of

from . import algorithm
from .algorithm import INITIAL_BIAS, sigmoid
from .slips import SLIPS

_WORDS = (("free", "prize", "offer", "win"), ("lunch", "report", "agenda", "notes"))
_START = np.array([0, 0, INITIAL_BIAS])
_ETAS = 0.2, 0.4  # with these, rounding σ(0.1) to 0.525 leaves the first update's decimals alone
_MODEL = (
    r"Logistic regression gives $p = P(y = 1 \mid x) = \sigma(w^\top x + b)$, where "
    r"$\sigma(z) = 1/(1 + e^{-z})$."
)
_POSSIBLE = (  # the slips that a page leaves room for
    *("mean-gradient", "half-penalty", "penalty-without-step", "penalty-sign", "bias-penalised"),
    *("bias-after-weights", "bias-never-updated", "gradient-never-reset", "penalty-not-squared"),
    *("norm-for-weights", "presence-features", "squared-norm", "signed-labels"),
    "classes-swapped",
)
_RULED_OUT = other_slips(SLIPS, *_POSSIBLE)
_NAMED = {slip.name: slip for slip in SLIPS}


def _points(X: Array, y: Array) -> Dataset:
    return replace(Dataset.of(X, 2 * y - 1), classes=("0", "1"))


def _descent(eta: float, lam: float) -> str:
    factor = "" if lam == 1 else tex(lam)
    penalty = rf" + {factor} \|w\|^2" if lam else ""
    return (
        f"{_MODEL} Example $i$ has the label $y_i$ and the probability $p_i$. The loss is "
        rf"$$-\sum_i [y_i \ln p_i + (1 - y_i) \ln(1 - p_i)]{penalty}.$$ Batch "
        f"gradient descent starts from $w = (0, 0)$ and $b = {INITIAL_BIAS}$. Each update moves "
        rf"$w$ and $b$ together, with the step size $\eta = {tex(eta)}$."
    )


def _updates(X: Array, y: Array, eta: float, lam: float, *traps: tuple[str, ...]) -> list[Part]:
    """One part for each of the first one or two updates, with its traps. θ is (w₁, w₂, b)."""

    def gradient(theta: Array) -> Array:
        return np.append(*algorithm.gradient(X, y, theta[:2], theta[2], lam))

    def updated(theta: Array) -> Array:
        return theta - eta * gradient(theta)

    def update(step: int, theta: Array, hints: tuple[str, ...]) -> Part:
        scores, slopes = X @ theta[:2] + theta[2], gradient(theta)
        penalty = f" + {tex(2 * lam)} w" if lam else ""
        return Part(
            f"Find $w_1$, $w_2$ and $b$ after the {('first', 'second')[step - 1]} update.",
            Numbers(
                lambda result: result.theta(step),
                traps=traps[step - 1],
                follows=updated if step > 1 else None,
            ),
            hints,
            (
                rf"The scores $w^\top x_i + b$ are ${tex(scores)}$, so the errors $p_i - y_i$ are "
                f"${tex(sigmoid(scores) - y)}$.",
                rf"The gradient is $\sum_i (p_i - y_i) x_i{penalty} = {tex(slopes[:2])}$ for $w$, "
                rf"and $\sum_i (p_i - y_i) = {tex(slopes[2])}$ for $b$.",
                f"Subtracting ${tex(eta)}$ times the gradient gives ${tex(updated(theta))}$.",
            ),
            marks=2,
        )

    first = (
        "At the start every example has the same $p$. How far is it from each label?",
        r"The gradient is $\sum_i (p_i - y_i) x_i$ for $w$, and $\sum_i (p_i - y_i)$ for $b$.",
    )
    second = (
        "Each example now has a $p$ of its own, and the penalty starts to act.",
        f"The penalty adds ${tex(2 * lam)} w$ to the gradient for $w$, and nothing for $b$.",
    )
    steps = (1, _START, first), (2, updated(_START), second)
    return [update(*each) for each in steps[: len(traps)]]


def _three_examples(rng: np.random.Generator, choices: Array) -> tuple[Array, Array, float]:
    """Three of the `choices` with both labels, and a step size."""
    y = rng.permutation([1, 0, int(rng.integers(2))])
    return rng.permutation(choices)[:3], y, float(rng.choice(_ETAS))


def _is_clear(X: Array, y: Array, eta: float, lam: float) -> bool:
    """Whether two updates both lower the loss, and leave weights that three decimals can tell."""
    path = [algorithm.train(X, y, eta, lam, steps) for steps in range(3)]
    losses = [algorithm.loss(X, y, w, b, lam) for w, b in path]
    return bool((np.diff(losses) < 0).all() and np.abs([w for w, _ in path[1:]]).min() > 0.1)


def _on_emails(rng: np.random.Generator) -> Problem | None:
    words, lam = sorted(str(rng.choice(group)) for group in _WORDS), rng.choice([0.25, 1])
    X, y, eta = _three_examples(rng, whole_points(0, 3))
    if not _is_clear(X, y, eta, lam):
        return None
    emails = [
        ("spam" if label else "ham", " ".join(np.repeat(words, counts)))
        for label, counts in zip(y, X, strict=True)
    ]
    first, second = _updates(
        X, y, eta, lam, ("mean-gradient", "presence-features"), ("half-penalty", "penalty-sign")
    )
    counts = f"The emails have the features {', '.join(f'${tex(x)}$' for x in X)}."
    w, b = algorithm.train(X, y, eta, lam, 2)
    norm = Part(
        r"Find the Euclidean length $\|w\|$ after the second update.",
        Numbers(
            lambda result: result.norm(np.append(w, b)),
            traps=("squared-norm",),
            follows=lambda _, theta: np.linalg.norm(theta[:2]),
        ),
        ("The bias is not one of the weights.", "Add the two squares, and take the square root."),
        (rf"$\|w\| = \sqrt{{{tex(w @ w)}}} = {tex(np.linalg.norm(w))}$.",),
    )
    typed = "; ".join(map(": ".join, emails))
    return Problem(
        {"typed_emails": typed, "eta": eta, "lam": lam, "iterations": 2, "show": "update"},
        f"An email's first feature counts the word “{words[0]}”, and its second counts "
        f"“{words[1]}”. Spam has $y = 1$, and ham has $y = 0$. {_descent(eta, lam)}",
        (replace(first, solution=(counts, *first.solution)), second, norm),
        given=Table("Training emails", ("Label", "Text"), emails),
        ruled_out=_RULED_OUT,
    )


def _on_points(X: Array, y: Array, parts: list[Part], **settings: Any) -> Problem:
    return Problem(
        {"points": _points(X, y), "plots": "update", **settings},
        _descent(settings["eta"], settings["lam"]),
        tuple(parts),
        given=Table.of_columns("Training set", {"$x_1$": X[:, 0], "$x_2$": X[:, 1], "$y$": y}),
        ruled_out=_RULED_OUT,
    )


def _weights(rng: np.random.Generator) -> Problem | None:
    (X, y, eta), lam = _three_examples(rng, whole_points(-2, 3)), rng.choice([0.25, 1])
    if not _is_clear(X, y, eta, lam):
        return None
    traps = ("mean-gradient", "signed-labels"), ("half-penalty", "penalty-without-step")
    return _on_points(X, y, _updates(X, y, eta, lam, *traps), eta=eta, lam=lam, iterations=2)


def _probability(rng: np.random.Generator) -> Problem | None:
    (X, y, eta), probe = _three_examples(rng, whole_points(-2, 3)), rng.choice([-2, -1, 1, 2], 2)
    w, b = algorithm.train(X, y, eta, 0, 1)
    if not 0.3 < abs(score := w @ probe + b) < 2.5 or np.abs(w).min() < 0.1:
        return None
    prediction = Part(
        f"What is $p$ then, at $x = {tex(probe)}$?",
        Numbers(
            "probe_probability",
            traps=("classes-swapped",),
            follows=lambda theta: sigmoid(theta[:2] @ probe + theta[2]),
        ),
        ("Use the new weights and the new bias.", "Find the score, and put it into the sigmoid."),
        (f"The score is ${tex(score)}$, so $p = {tex(sigmoid(score))}$.",),
    )
    parts = [*_updates(X, y, eta, 0, ("mean-gradient", "signed-labels")), prediction]
    return _on_points(X, y, parts, eta=eta, lam=0, iterations=1, probe=probe)


def _boundary(rng: np.random.Generator) -> Problem | None:
    """Eight points, of which the trained model gets two wrong, before and after it is rounded."""
    X, angle = rng.permutation(whole_points(-4, 4))[:8], rng.uniform(0, 2 * np.pi)
    order = np.argsort(X @ (np.cos(angle), np.sin(angle)) + rng.normal(0, 2, 8))
    X, y = X[order], np.repeat([0, 1], (3, 5))
    exact = np.append(*algorithm.train(X, y, 0.1, 0, 20))
    w1, w2, b = theta = exact.round(1)
    scores = X @ theta[:2] + b
    is_wrong = (scores > 0) != y
    is_close = np.abs(scores).min() < 0.15 or (scores * (X @ exact[:2] + exact[2]) < 0).any()
    if is_wrong.sum() != 2 or is_close or not theta.all() or abs(b) > 3 * np.hypot(w1, w2):
        return None
    mistakes = (
        Mistake("bias-left-out", "You left out b, so your line meets the origin.", (w1, w2, 0)),
        Mistake("bias-sign", "You solved wᵀx = b. The boundary is wᵀx = −b.", (w1, w2, -b)),
    )
    line = Part(
        r"Where is the decision boundary, on which $p = \frac{1}{2}$?",
        Boundary((w1, w2, b), mistakes=mistakes),
        ("Which score does the sigmoid turn into one half?", r"Solve $w^\top x + b = 0$."),
        (
            f"The score is 0 there: ${tex(w1)} x_1 {term(w2)} x_2 {term(b)} = 0$.",
            f"That line passes through ${tex((-b / w1, 0), 3)}$ and ${tex((0, -b / w2), 3)}$.",
        ),
    )

    def misclassified(drawn: Array) -> tuple[int, ...]:
        towards_one = drawn * np.sign(drawn[:2] @ theta[:2])  # two points give a line no side
        return numbers_of((X @ towards_one[:2] + towards_one[2] > 0) != y)

    wrong = numbers_of(is_wrong)
    swapped = Mistake(
        "sides-swapped",
        "Those are the points that it gets right. It predicts 1 on the side that w points to.",
        numbers_of(~is_wrong),
    )
    picked = Part(
        "Which points does it misclassify?",
        Picked(wrong, (swapped,), follows=misclassified),
        ("Which side of the boundary is predicted as 1?", "Compare each score's sign with $y$."),
        (f"The scores are ${tex(scores)}$. The sign is wrong at the points {show(wrong)}.",),
    )
    marks = [Marks(f"y = {label}", X[y == label], label) for label in (0, 1)]
    return Problem(
        {"points": _points(X, y), "eta": 0.1, "iterations": 20},
        rf"{_MODEL} It predicts 1 where $p > \frac{{1}}{{2}}$. The figure's points have whole "
        f"coordinates. Some training on them gave $w = {tex((w1, w2))}$ and $b = {tex(b)}$, after "
        "rounding. Use these values.",
        (line, picked),
        figure=Figure("x₁", "x₂", (-5, 5), (-5, 5), marks, is_numbered=True),
    )


def _weighted_gradient(rng: np.random.Generator) -> Problem:
    cost, lam = int(rng.integers(2, 10)), rng.integers(1, 10) / 10
    X, y, _ = _three_examples(rng, whole_points(-2, 3))
    copies = np.where(y, cost, 1)  # which give the tab the same loss
    of_bias: dict[str, tuple[Shape, str]] = {
        "p": ("each probability", "the model's probability for example i"),
        "y": ("each bit", "its label, 0 or 1"),
    }
    of_weights: dict[str, tuple[Shape, str]] = {
        **of_bias,
        "x": ("each vector", "its features, a column"),
        "w": ("vector", "the weights, a column"),
    }
    error = f"((1 - y_i) p_i - {cost} y_i (1 - p_i))"
    unweighted = "cost-left-out", f"You left out the factor {cost} on the examples with y = 1."
    everywhere = Mistake(
        "cost-on-both-classes",
        f"You multiplied every example's term by {cost}. Only those with y = 1 have that factor.",
        f"{cost} sum_i (p_i - y_i)",
    )
    bias = Part(
        r"Write $\partial L/\partial b$, in terms of the $p_i$ and $y_i$.",
        Expression(
            f"sum_i {error}", of_bias, (Mistake(*unweighted, "sum_i (p_i - y_i)"), everywhere)
        ),
        (
            "Differentiate each of an example's two terms with respect to its score.",
            r"Use $\sigma'(z) = p(1 - p)$. So $\ln p$ has the derivative $1 - p$.",
        ),
        (
            r"With respect to the score, $\ln p$ has the derivative $1 - p$, and $\ln(1 - p)$ has "
            "$-p$.",
            rf"The score's derivative with respect to $b$ is 1, which gives $\sum_i {error}$.",
        ),
        marks=2,
    )
    right = f"sum_i {error} x_i + {2 * lam} w"
    mistakes = (
        _NAMED["half-penalty"].giving(f"sum_i {error} x_i + {lam} w"),
        Mistake(*unweighted, f"sum_i (p_i - y_i) x_i + {2 * lam} w"),
    )
    weights = Part(
        "Write the gradient of $L$ for $w$, in terms of the $p_i$, $y_i$, $x_i$ and $w$.",
        Expression(right, of_weights, mistakes),
        (
            "The weights reach each example's term through its score, as the bias does.",
            r"A score has the gradient $x_i$, and $\|w\|^2$ has the gradient $2w$.",
        ),
        (rf"Multiply each term of part (a) by $x_i$, and add the penalty's gradient: $\{right}$.",),
    )
    return Problem(
        {"points": _points(X.repeat(copies, axis=0), y.repeat(copies)), "lam": lam},
        f"{_MODEL} There are $n$ examples $x_i$, with labels $y_i$ of 0 or 1 and probabilities "
        "$p_i$. Missing a 1 costs more than missing a 0, so the loss is "
        rf"$$L = -\sum_i [{cost} y_i \ln p_i + (1 - y_i) \ln(1 - p_i)] + {lam} \, \|w\|^2.$$",
        (bias, weights),
    )


PROBLEMS = (
    ProblemKind("two-updates", "Two updates on emails", _on_emails),
    ProblemKind("weights", "Two updates on points", _weights),
    ProblemKind("probability", "An update, then a prediction", _probability),
    ProblemKind("boundary", "Draw the decision boundary", _boundary),
    ProblemKind("weighted-gradient", "Gradient of a weighted loss", _weighted_gradient),
)
