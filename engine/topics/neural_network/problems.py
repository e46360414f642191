"""Practice problems on small networks."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import other_slips
from mlchalk.engine.core.latex import column, term, tex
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
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points
from mlchalk.engine.data.problem_points import numbers_of

from .algorithm import ACTIVATIONS, forward, sigmoid
from .slips import SLIPS
from .weights import Layers, shapes, weight_count

_RELU, _WEIGHTS = ACTIVATIONS["relu"][0], (-2, -1, -0.5, 0.5, 1, 2)
_SIGMOID = r"$\sigma(s) = 1/(1 + e^{-s})$"
_LOSS = r"An example with the label $y$ has the loss $L = -y \ln p - (1 - y) \ln(1 - p)$."
_NO_RELU = "relu-left-out", "You left out the ReLU. It turns each negative z into 0."
_NAMED = {slip.name: slip for slip in SLIPS}


def _weights(rng: np.random.Generator, hidden: int) -> Layers:
    return [rng.choice(_WEIGHTS, shape) for shape in shapes((2, hidden, 1))]


def _settings(weights: Layers, X: Array, y: Array, **others: Any) -> dict[str, Any]:
    fixed = {"epochs": 0, "batch": 0, "activation": "relu", "show": "example"}
    return {"points": Dataset.of(X, 2 * y - 1), "weights": weights, **fixed, **others}


def _network(weights: Layers) -> str:
    hidden, (output,) = weights
    return (
        r"A network's hidden layer computes $z = Wx + b$, and then $a_j = \max(0, z_j)$ in each "
        rf"unit (ReLU). Its output is $p = \sigma(s)$, where $s = v^\top a + c$ and {_SIGMOID}. "
        rf"The parameters are $$W = {tex(hidden[:, 1:])}, \quad b = {column(hidden[:, 0])}, "
        rf"\quad v = {column(output[1:])}, \quad c = {tex(output[0])}.$$"
    )


def _forward_step(Z: Layers, A: Layers) -> str:
    return (
        f"Going forward, $z = {tex(Z[0][0])}$, $a = {tex(A[1][0])}$, $s = {tex(Z[1].item())}$ and "
        f"$p = {tex(A[2].item())}$."
    )


def _forward_pass(rng: np.random.Generator) -> Problem | None:
    """Two examples, on which exactly one of the four hidden values is cut off."""
    weights, X, y = _weights(rng, 2), rng.permutation(whole_points(-2, 2))[:2], rng.permutation(2)
    (z, s), (_, a, p) = forward(weights, X, _RELU)
    if (z > 0).sum() != 3 or not z.all() or not s.all() or np.abs(s).max() > 3:
        return None

    def losses(p: Array) -> Array:
        return -np.log(np.where(y, p, 1 - p))

    hidden = Part(
        "Find $(a_1, a_2)$ for each example. Each example is one row.",
        Numbers(
            lambda result: result.forward(weights, X)[1][1],
            decimals=None,
            traps=("bias-left-out",),
            mistakes=(Mistake(*_NO_RELU, z),),
        ),
        ("Each row of $W$ belongs to one unit.", "Find $z$, and replace any negative entry by 0."),
        (
            f"The examples have $z = {tex(z[0])}$ and $z = {tex(z[1])}$.",
            f"So they have $a = {tex(a[0])}$ and $a = {tex(a[1])}$.",
        ),
    )
    outputs = Part(
        "Find $p$ for the first example, and then for the second.",
        Numbers(
            lambda result: result.forward(weights, X)[1][2][:, 0],
            traps=("bias-left-out",),
            mistakes=(Mistake("sigmoid-left-out", "That is s. The output is σ(s).", s[:, 0]),),
            follows=lambda a: sigmoid(weights[1][0, 0] + a @ weights[1][0, 1:]),
        ),
        ("The output unit reads the hidden layer, and not the example.", "Find $s$ first."),
        (f"They have $s = {tex(s[:, 0])}$, so $p = {tex(p[:, 0])}$.",),
    )
    each = losses(p[:, 0])
    loss = Part(
        "Find the mean loss of the two examples.",
        Numbers(
            "loss", traps=("summed-loss", "log-base-10"), follows=lambda _, p: losses(p).mean()
        ),
        (
            "For each example, one term of the loss is zero.",
            r"The loss is $-\ln p$ for the label 1, and $-\ln(1 - p)$ for the label 0.",
        ),
        (f"The losses are ${tex(each)}$, and their mean is ${tex(each.mean())}$.",),
    )
    return Problem(
        _settings(weights, X, y),
        f"{_network(weights)} {_LOSS} The first example is $x = {tex(X[0])}$ with $y = {y[0]}$, "
        f"and the second is $x = {tex(X[1])}$ with $y = {y[1]}$.",
        (hidden, outputs, loss),
        ruled_out=other_slips(SLIPS, "summed-loss", "bias-left-out", "log-base-10", "log-base-2"),
    )


def _one_example(rng: np.random.Generator, z: Array) -> tuple[Layers, Array, Array]:
    """Weights, X (1, 2) and y (1,), with biases that give this hidden z and a moderate output."""
    weights, X = _weights(rng, len(z)), rng.choice([-2, -1, 1, 2], (1, 2))
    weights[0][:, 0] = z - weights[0][:, 1:] @ X[0]
    weights[1][0, 0] = rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5]) - weights[1][0, 1:] @ _RELU(z)
    return weights, X, rng.integers(2, size=1)


def _backward_pass(rng: np.random.Generator) -> Problem:
    """One hidden unit is on, one is off, and one is at the corner of its ReLU."""
    z = rng.permutation(3) - 1
    z *= rng.integers(1, 4, 3)
    weights, X, y = _one_example(rng, z)
    Z, A = forward(weights, X, _RELU)
    delta, v = A[2].item() - y[0], weights[1][0, 1:]
    output = Part(
        "Find $p$.",
        Numbers(lambda result: result.example_activations[1][0], traps=("bias-left-out",)),
        ("Finish the hidden layer before the output.", "Find $z$, then $a$, then $s$."),
        (_forward_step(Z, A),),
    )
    last = Part(
        r"Find $\partial L/\partial s$.",
        Numbers(
            lambda result: result.example_deltas[1][0],
            traps=("output-slope", "delta-reversed"),
            follows=lambda p: p - y[0],
        ),
        (
            "A change in $s$ reaches the loss only through $p$.",
            r"Multiply $\partial L/\partial p$ by $\sigma'(s) = p(1 - p)$, and simplify.",
        ),
        (rf"The chain rule gives $\partial L/\partial s = p - y = {tex(delta)}$.",),
    )
    hidden = Part(
        r"Find $\partial L/\partial z_j$ for the hidden units 1, 2 and 3, in that order.",
        Numbers(
            lambda result: result.example_deltas[0],
            traps=("relu-slope-at-zero", "slope-left-out"),
            follows=lambda _, delta: delta * v * (z > 0),
        ),
        (
            "How would a small change in one $z_j$ reach $s$?",
            r"Multiply $\partial L/\partial s$ by $v_j$, and by the ReLU's slope at $z_j$.",
        ),
        (
            f"The slopes at $z = {tex(z)}$ are ${tex(1 * (z > 0))}$.",
            f"Multiplying each by its $v_j$ and by ${tex(delta)}$ gives "
            f"${tex(delta * v * (z > 0))}$.",
        ),
        marks=2,
    )
    slips = "output-slope", "delta-reversed", "relu-slope-at-zero", "slope-left-out"
    return Problem(
        _settings(weights, X, y),
        f"{_network(weights)} {_LOSS} Take the slope of the ReLU at 0 to be 0. The example is "
        f"$x = {tex(X[0])}$ with $y = {y[0]}$.",
        (output, last, hidden),
        ruled_out=other_slips(SLIPS, *slips, "bias-left-out"),
    )


def _one_update(rng: np.random.Generator) -> Problem | None:
    weights, X, y = _one_example(rng, rng.integers(1, 4, 1))
    if not (weights[0].all() and weights[1].all()):  # a bias of 0 would hide a penalty on it
        return None
    eta, lam = float(rng.choice([0.5, 1])), float(rng.choice([0.05, 0.1, 0.2]))
    Z, A = forward(weights, X, _RELU)
    deltas = (A[2].item() - y[0]) * np.array([weights[1][0, 1], 1])

    def gradient(layer: int, deltas: Array) -> Array:
        return np.append(deltas[layer], deltas[layer] * A[layer] + 2 * lam * weights[layer][:, 1:])

    def update(layer: int, names: str, traps: tuple[str, ...]) -> Part:
        old, slopes = weights[layer][0], gradient(layer, deltas)
        return Part(
            f"Find the new {names}, in that order.",
            Numbers(
                lambda result: result.trained_weights[layer][0],
                traps=traps,
                follows=lambda deltas, *_: old - eta * gradient(layer, deltas),
            ),
            (
                "Take every derivative at the old parameters, before you change any of them.",
                "A bias has its unit's derivative from part (a). For a weight, multiply that by "
                "the weight's input, and add the derivative of the penalty.",
            ),
            (
                f"The penalty adds ${tex(2 * lam)}$ times each weight to its derivative, so the "
                f"derivatives are ${tex(slopes)}$.",
                f"Subtracting ${tex(eta)}$ times these gives ${tex(old - eta * slopes)}$.",
            ),
        )

    backward = Part(
        r"Find $\partial L/\partial z$, and then $\partial L/\partial s$.",
        Numbers(
            lambda result: np.concatenate(result.trace_at(weights).deltas),
            traps=("delta-reversed", "output-slope"),
        ),
        (
            "Go forward to $p$, and then back from the loss.",
            r"At the output, $\partial L/\partial s = p - y$. Pass that back through $v$.",
        ),
        (
            _forward_step(Z, A),
            rf"The ReLU's slope is 1, so they are $v(p - y)$ and $p - y$: ${tex(deltas)}$.",
        ),
    )
    slips = "updated-too-early", "half-penalty", "bias-penalised", "delta-reversed", "output-slope"
    return Problem(
        _settings(weights, X, y, epochs=1, eta=eta, penalty="l2", lam=lam),
        f"{_network(weights)} {_LOSS} Take one step of gradient descent on "
        f"$L + {tex(lam)} (W_{{11}}^2 + W_{{12}}^2 + v^2)$ with the learning rate ${tex(eta)}$, "
        f"for the example $x = {tex(X[0])}$ with $y = {y[0]}$.",
        (
            backward,
            update(1, "$c$ and $v$", ("half-penalty", "bias-penalised")),
            update(0, "$b$, $W_{11}$ and $W_{12}$", ("updated-too-early", "half-penalty")),
        ),
        ruled_out=other_slips(SLIPS, *slips, "bias-left-out"),
    )


def _count_weights(rng: np.random.Generator) -> Problem:
    d, first, second, depth = rng.integers((3, 2, 2, 3), (10, 9, 9, 7)).tolist()
    sizes = d, first, second, 1
    terms = " + ".join(rf"{rows} \times ({width - 1} + 1)" for rows, width in shapes(sizes))
    traps = "bias-left-out", "two-outputs"
    count = Part(
        f"How many parameters does it have, with a hidden layer of {first} units and then one of "
        f"{second}?",
        Numbers("parameter_count", decimals=None, traps=traps),
        (
            "Count what one unit needs, and then count the units.",
            "A unit has a weight for each unit or feature in the layer before it, and a bias.",
        ),
        (f"Layer by layer, there are ${terms} = {weight_count(sizes)}$.",),
    )
    right = f"{depth - 1} h^2 + {d + depth + 1} h + 1"
    one_too_many = Mistake(
        "one-matrix-too-many",
        "You gave every hidden layer h inputs, besides the weights on the features. The first "
        "hidden layer reads only the features.",
        f"{right} + h (h + 1)",
    )
    formula = Part(
        f"How many does it have, with {depth} hidden layers of $h$ units each?",
        Expression(
            right,
            {"h": ("count", "the number of units in each hidden layer")},
            (_NAMED["bias-left-out"].giving(f"{depth - 1} h^2 + {d + 1} h"), one_too_many),
        ),
        (
            "The first hidden layer, the later ones and the output each need their own count.",
            "A hidden layer that reads another has $h(h + 1)$ parameters.",
        ),
        (f"There are ${d + 1}h + {depth - 1}h(h + 1) + (h + 1) = {right}$.",),
    )
    points = Dataset.of(rng.normal(size=(8, d)).round(1), [-1, 1] * 4)
    return Problem(
        {"points": points, "hidden": (first, second), "epochs": 0},
        f"A fully connected network reads {d} features, and tells two classes apart with a sigmoid "
        "output. Its parameters are its weights and biases. Every unit has a bias.",
        (count, formula),
        ruled_out=other_slips(SLIPS, *traps),
    )


_SLOPES = {"tanh": (r"\tanh", "(1 - a^2)"), "sigmoid": (r"\sigma", "a (1 - a)")}


def _chain_rule(rng: np.random.Generator) -> Problem:
    activation, lam = str(rng.choice(list(_SLOPES))), rng.integers(1, 10) / 10
    (g, slope), weights = _SLOPES[activation], _weights(rng, 1)
    v = weights[1][0, 1] = rng.choice([-4, -3, -2, 2, 3, 4])
    X = rng.permutation(whole_points(-2, 2))[:1]
    of_unit: dict[str, tuple[Shape, str]] = {
        "p": ("probability", "the output"),
        "y": ("number", "the label, 0 or 1"),
        "a": ("probability", "the hidden unit's activation"),
    }
    right = f"{tex(v)} (p - y) {slope}"
    mistakes = (
        _NAMED["slope-left-out"].giving(f"{tex(v)} (p - y)"),
        _NAMED["output-slope"].giving(f"{right} p (1 - p)"),
        _NAMED["delta-reversed"].giving(f"{tex(v)} (y - p) {slope}"),
    )
    delta = Part(
        r"Write $\delta = \partial L/\partial z$ in terms of $p$, $y$ and $a$.",
        Expression(right, of_unit, mistakes),
        (
            "Follow a change in $z$ through $a$, $s$ and $p$ to the loss.",
            rf"$\partial L/\partial s = p - y$, and the slope of ${g}$ at $z$ is ${slope}$.",
        ),
        (
            rf"$\partial L/\partial s = p - y$, $\partial s/\partial a = {tex(v)}$ and "
            rf"$\partial a/\partial z = {slope}$.",
            rf"Their product is $\delta = {right}$.",
        ),
        marks=2,
    )
    of_weights: dict[str, tuple[Shape, str]] = {
        "delta": ("number", "δ = ∂L/∂z"),
        "x": ("vector", "the example, a column"),
        "w": ("vector", "the hidden unit's weights, a column"),
    }
    penalty = "w" if 2 * lam == 1 else f"{2 * lam} w"
    gradient = Part(
        rf"Write the gradient of $L + {lam} \|w\|^2$ with respect to $w$, in terms of $\delta$, "
        "$x$ and $w$.",
        Expression(
            f"delta x + {penalty}",
            of_weights,
            (_NAMED["half-penalty"].giving(f"delta x + {lam} w"),),
        ),
        ("The weights reach the loss only through $z$.", "The gradient of $z$ is $x$."),
        (rf"The gradient of $\|w\|^2$ is $2w$, so the sum is $\delta x + {penalty}$.",),
    )
    return Problem(
        _settings(weights, X, np.ones(1), activation=activation, penalty="l2", lam=lam),
        rf"A network has one hidden unit, with $z = w^\top x + b$ and $a = {g}(z)$. Its output is "
        rf"$p = \sigma(s)$, where $s = {tex(weights[1][0, 0])} {term(v)} a$ and {_SIGMOID}. "
        f"{_LOSS}",
        (delta, gradient),
    )


def _relu_regions(rng: np.random.Generator) -> Problem | None:
    """Six points, of which the network puts three in each class."""
    weights, X = _weights(rng, 2), rng.permutation(whole_points(-4, 4))[:6]
    weights[0] = rng.choice([-2.0, -1, 1, 2], (2, 3)) * (2, 1, 1)
    (_, s), (_, a, _) = forward(weights, X, _RELU)
    if (s > 0).sum() != 3 or not s.all():
        return None

    positive = numbers_of(s > 0)
    b, w1, w2 = weights[0][0]
    sign = Mistake("bias-sign", "You solved w·x = b. The unit switches at w·x = −b.", (w1, w2, -b))
    edge = Part(
        "On which line does hidden unit 1 switch between off and on?",
        Boundary((w1, w2, b), mistakes=(_NAMED["bias-left-out"].giving((w1, w2, 0)), sign)),
        ("A ReLU unit is off where its activation is zero.", "Find two points with $z_1 = 0$."),
        (
            rf"It switches where $z_1 = {tex((w1, w2))} \cdot x {term(b)} = 0$.",
            f"That line passes through ${tex((-b / w1, 0))}$ and ${tex((0, -b / w2))}$.",
        ),
    )
    linear = Mistake(*_NO_RELU, numbers_of(forward(weights, X, lambda z: z)[0][1] > 0))
    picked = Part(
        r"Which of the points have $p > \frac{1}{2}$?",
        Picked(positive, (linear,)),
        (
            "You do not need to work out the sigmoid.",
            "Find $a$ at each point, and the sign of $s$.",
        ),
        (
            f"In order, the points have $a_1 = {tex(a[:, 0])}$ and $a_2 = {tex(a[:, 1])}$.",
            f"So $s = {tex(s[:, 0])}$, which is positive at the points {show(positive)}.",
        ),
        marks=2,
    )
    return Problem(
        _settings(weights, X, 1 * (s[:, 0] > 0), show="training"),
        f"{_network(weights)} The figure shows points $x = (x_1, x_2)$ with whole coordinates.",
        (edge, picked),
        figure=Figure("x₁", "x₂", (-5, 5), (-5, 5), [Marks("points", X)], is_numbered=True),
    )


PROBLEMS = (
    ProblemKind("forward-pass", "A forward pass and its loss", _forward_pass),
    ProblemKind("backward-pass", "A backward pass", _backward_pass),
    ProblemKind("one-update", "One update, with a penalty", _one_update),
    ProblemKind("count-weights", "Counting the parameters", _count_weights),
    ProblemKind("chain-rule", "Formulas by the chain rule", _chain_rule),
    ProblemKind("relu-regions", "ReLU units on the plane", _relu_regions),
)
