"""Predictions and practice problems."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import lowered, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .result import Result
from .slips import SLIPS
from .state import State
from .weights import Layers, shapes

PREDICTIONS = (
    Prediction(
        "Initialisation",
        "Four sigmoid hidden units start with every weight at 0. What does training make of them?",
        "zero-start",
        options=(
            "Four copies of one unit",
            "Four different units, as usual",
            "Nothing: no weight ever moves",
        ),
        reasons=(
            "Equal units get equal gradients, so they stay equal",
            "Shuffled batches break the tie",
            "Every gradient is multiplied by a weight of 0",
        ),
        explanation="Each unit gives σ(0) = ½, so the output weights move, and then the hidden "
        "ones. But the four units see the same examples and get the same δ at every update.",
    ),
    Prediction(
        "Backpropagation",
        "A network has six sigmoid hidden layers. At the start, which layer has the smallest "
        "gradient?",
        "vanishing",
        options=(
            "The first, thousands of times smaller than the last",
            "The last",
            "They are all about equal",
        ),
        reasons=(
            "Each layer on the way back multiplies δ by σ′, which is at most ¼",
            "The last layer has the fewest weights",
            "Every layer shares the same loss",
        ),
        explanation="δ starts at the output. With weights of the usual size, each sigmoid layer "
        "makes it about four times smaller, so the first layers hardly learn.",
    ),
    Prediction(
        "Activations",
        "A network has two hidden layers, with the linear activation g(z) = z. What boundary can "
        "it draw?",
        "linear",
        options=("Only a straight line", "A polygon", "Any smooth curve"),
        reasons=(
            "A linear function of a linear function is linear",
            "Each unit adds one side",
            "Two hidden layers can approximate any function",
        ),
        explanation="The layers' matrices multiply into one, so this is logistic regression.",
    ),
)

_G = {"relu": "ReLU, g(z) = max(0, z), with g′(0) = 0", "sigmoid": "the sigmoid σ"}
_OUTPUT = (
    "The output unit gives p = σ(z) = 1/(1 + e⁻ᶻ), and an example's loss is "
    "−y ln p − (1 − y) ln(1 − p)."
)


def _all_but(*possible: str) -> tuple[str, ...]:
    return tuple(slip.name for slip in SLIPS if slip.name not in possible)


def _small_network(
    rng: np.random.Generator, hidden: int, examples: int, **others: Any
) -> tuple[dict[str, Any], Result]:
    """Settings with whole inputs and weights in halves, and their result."""
    X = rng.permutation(whole_points(-2, 2))[:examples]
    y = np.resize(rng.permutation([-1, 1]), examples)
    weights = [rng.choice([-2, -1, -0.5, 0.5, 1, 2], shape) for shape in shapes((2, hidden, 1))]
    settings = {"points": Dataset.of(X, y), "weights": weights, "epochs": 0, "batch": 0}
    settings |= {"activation": "relu", "show": "example", **others}
    return settings, Result(State().changed(settings))


def _weights_table(weights: Layers) -> Table:
    rows = [
        (f"h{lowered(j + 1)}", row[0], f"{show(row[1:])} on (x₁, x₂)")
        for j, row in enumerate(weights[0])
    ]
    names = show([name for name, *_ in rows])
    rows.append(("output", weights[1][0, 0], f"{show(weights[1][0, 1:])} on {names}"))
    return Table("The network", ("Unit", "Bias", "Weights"), rows)


def _network_text(result: Result) -> str:
    return (
        "Each unit's z is its bias plus its weighted inputs. The hidden activation is "
        f"{_G[result.state.activation]}. {_OUTPUT}"
    )


def _forward_text(x: Array, z: Array, a: Array, z_out: float, p: float) -> str:
    return (
        f"At x = {show(x)} the hidden layer has z = {show(z)} and a = {show(a)}. "
        f"The output has z = {show(z_out)} and p = {show(p)}."
    )


def _forward_pass(rng: np.random.Generator) -> Problem | None:
    settings, result = _small_network(rng, hidden=2, examples=2)
    X, y = result.state.points.X, result.examples.Y[:, 0]
    Z, A = result.forward(result.start, X)
    if np.abs(Z[1]).max() > 3 or Z[0].min() >= 0 or not A[1].any(axis=1).all():
        return None
    losses = -np.log(np.where(y, A[2][:, 0], 1 - A[2][:, 0]))
    traps = ("summed-loss", "bias-left-out", "log-base-10")
    return Problem(
        settings,
        "loss",
        text=f"{_network_text(result)} Find the mean loss over x = {show(X[0])} with y = "
        f"{show(y[0])}, and x = {show(X[1])} with y = {show(y[1])}. Give four decimals.",
        given=_weights_table(result.start),
        hint="Take one example at a time, and finish the hidden layer before the output.",
        solution=(
            *(_forward_text(X[i], Z[0][i], A[1][i], Z[1][i, 0], A[2][i, 0]) for i in (0, 1)),
            f"The losses are {show(losses)}, and their mean is {show(result.loss)}.",
        ),
        traps=traps,
        ruled_out=_all_but(*traps, "log-base-2"),
    )


def _backward_pass(rng: np.random.Generator) -> Problem | None:
    activation = str(rng.choice(list(_G)))
    settings, result = _small_network(rng, hidden=2, examples=1, activation=activation)
    t = result.trace_at(result.start)
    is_dull = sorted(np.sign(t.z[0])) != [0, 1] if activation == "relu" else not t.z[0].all()
    if is_dull or np.abs(np.concatenate(t.z)).max() > 2:
        return None
    traps = ("output-slope", "delta-reversed")
    own = ("relu-slope-at-zero",) if activation == "relu" else ("slope-of-activation",)
    return Problem(
        settings,
        "example_deltas",
        text=f"{_network_text(result)} A unit's δ is ∂loss/∂z. For x = {show(t.x)} with y = "
        f"{show(t.y[0])}, find δ for h₁, h₂ and the output, in that order. Give four decimals.",
        given=_weights_table(result.start),
        hint="Go forward first. Then ask how a small change in each z would reach the loss.",
        solution=(
            _forward_text(t.x, t.z[0], t.a[0], t.z[1][0], t.a[1][0]),
            f"The output has δ = p − y = {show(t.deltas[1][0])}.",
            "A hidden unit's δ is that, times the weight between them, times its own g′(z). "
            f"Here g′ is {show(result.slope(t.z[0]))}, so δ is {show(t.deltas[0])}.",
        ),
        traps=(*traps, *own, *(["slope-left-out"] if activation == "sigmoid" else [])),
        ruled_out=_all_but(*traps, *own, "slope-left-out", "bias-left-out"),
    )


def _one_update(rng: np.random.Generator) -> Problem | None:
    eta, lam = float(rng.choice([0.5, 1])), float(rng.choice([0.05, 0.1]))
    settings, result = _small_network(rng, 1, 1, epochs=1, eta=eta, penalty="l2", lam=lam)
    t = result.trace_at(result.start)
    if t.z[0][0] <= 0 or abs(t.z[1][0]) > 2 or not t.x.all():
        return None
    gradient = result.gradient_at(result.start, t.x[None], t.y[None])
    traps = ("updated-too-early", "half-penalty", "bias-penalised", "delta-reversed")
    return Problem(
        settings,
        "trained_weights",
        text=f"{_network_text(result)} Add the penalty {show(lam)}·Σw² on the weights, but not "
        f"the biases. Take one step of gradient descent with learning rate {show(eta)}, on x = "
        f"{show(t.x)} with y = {show(t.y[0])}. Give h₁'s new bias and weights, then the "
        "output's, to three decimals.",
        given=_weights_table(result.start),
        hint="Find all five derivatives at the old weights, before you change any of them.",
        solution=(
            _forward_text(t.x, t.z[0], t.a[0], t.z[1][0], t.a[1][0]),
            f"The output has δ = p − y = {show(t.deltas[1][0])}, and h₁ has δ = "
            f"{show(t.deltas[0][0])}.",
            f"A bias's derivative is δ, and a weight's is δ × its input + {show(2 * lam)}w: "
            f"{show(gradient[0][0])} for h₁, and {show(gradient[1][0])} for the output.",
            f"Subtracting {show(eta)} times these gives "
            f"{' and '.join(show(W[0]) for W in result.trained_weights or ())}.",
        ),
        traps=traps,
        ruled_out=_all_but(*traps, "output-slope", "bias-left-out"),
    )


def _count_weights(rng: np.random.Generator) -> Problem:
    d, hidden = int(rng.integers(3, 8)), rng.integers(2, 8, rng.integers(1, 3)).tolist()
    points = Dataset.of(rng.normal(size=(8, d)).round(1), [-1, 1] * 4)
    layers = shapes((d, *hidden, 1))
    traps = ("bias-left-out", "two-outputs")
    return Problem(
        {"points": points, "hidden": hidden, "epochs": 0},
        "parameter_count",
        text=f"A fully connected network reads {d} features. It has a hidden layer of "
        f"{' units, then one of '.join(map(str, hidden))} units, and a sigmoid output for two "
        "classes. How many parameters does it learn?",
        hint="Count what one unit needs to compute its z, and then count the units.",
        solution=(
            "Each unit has a weight for every unit or feature before it, and one bias.",
            f"That is {' + '.join(f'{rows} × ({n - 1} + 1)' for rows, n in layers)} = "
            f"{sum(rows * n for rows, n in layers)}.",
        ),
        traps=traps,
        ruled_out=_all_but(*traps),
    )


PROBLEMS = (
    ProblemKind("forward-pass", "A forward pass and its loss", _forward_pass),
    ProblemKind("backward-pass", "Each unit's δ", _backward_pass),
    ProblemKind("one-update", "One update, with a penalty", _one_update),
    ProblemKind("count-weights", "Counting the parameters", _count_weights),
)
