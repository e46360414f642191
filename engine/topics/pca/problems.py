"""Practice problems on principal component analysis."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import term, tex
from mlchalk.engine.core.problems import (
    Boundary,
    Expression,
    Figure,
    Marks,
    Mistake,
    Numbers,
    Part,
    Placed,
    Problem,
    ProblemKind,
    Shape,
)
from mlchalk.engine.data.dataset import Dataset

from .result import Result
from .slips import SLIPS
from .state import State

_OF_DIVISOR = "unbiased-covariance", "sum-not-divided"
_DIVISOR = "A variance or covariance divides by the number of examples."
_CENTRED = "PCA centres the features, and does not scale them."
_FIRST = "Along which direction are the centred examples most spread out?"
_EIGENVECTOR = "Take the covariance matrix's eigenvector that has the larger eigenvalue."
_NAMED = {slip.name: slip for slip in SLIPS}


def _four_points(rng: np.random.Generator) -> tuple[Result, Array]:
    """The whole corners of a slanted rectangle, and the whole direction (2,) of its long side."""
    long = rng.permutation([1, 2]) * (1, rng.choice([-1, 1]))
    short, sides = np.array([-long[1], long[0]]), np.sort(rng.permutation(4)[:2] + 1)[::-1]
    corners = rng.permutation([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * sides
    X = corners @ np.array([long, short]) + rng.choice([-3, -2, -1, 1, 2, 3], 2)
    return Result(State().changed({"points": Dataset.of(X)})), long


def _parallelogram(rng: np.random.Generator) -> Result:
    """Four whole points whose covariance matrix is whole, with no 0 and no whole eigenvalue."""
    while True:
        half = rng.integers(-6, 7, (2, 2))
        (a, b), (_, c) = S = half.T @ half / 2
        is_whole = not (S % 1).any()
        if is_whole and b and a * c - b * b > 8 and np.hypot(a - c, 2 * b) % 1 > 1e-9:
            X = rng.permutation(np.vstack([half, -half])) + rng.choice([-3, -2, -1, 1, 2, 3], 2)
            return Result(State().changed({"points": Dataset.of(X)}))


def _listed(result: Result) -> str:
    return f"The examples are {', '.join(f'${tex(x)}$' for x in result.X)}."


def _covariance_step(result: Result) -> str:
    return (
        rf"The mean is $\mu = {tex(result.mean)}$. Averaging $(x - \mu)(x - \mu)^\top$ gives the "
        f"covariance matrix $S = {tex(result.S)}$."
    )


def _eigenvector_step(result: Result, long: Array) -> str:
    return f"Its larger eigenvalue ${tex(result.variances[0])}$ has the eigenvector ${tex(long)}$."


def _variances(rng: np.random.Generator) -> Problem:
    result = _parallelogram(rng)
    (a, b), (_, c) = result.S
    covariance = Part(
        "Find the covariance matrix.",
        Numbers(
            lambda result: result.S * len(result.X) / result.divisor(),
            decimals=None,
            traps=(*_OF_DIVISOR, "not-centred"),
        ),
        ("Subtract the mean first.", "Each entry is the mean product of two centred features."),
        (_covariance_step(result),),
    )
    variances = Part(
        "Find the variance along each of the two principal directions, in either order.",
        Numbers(
            "variances",
            decimals=2,
            traps=("standardised", "deviations-for-variances"),
            follows=lambda S: np.linalg.eigvalsh(S)[::-1],
        ),
        (
            "You need only the covariance matrix, and not the directions.",
            "They are its eigenvalues, which add up to its trace and multiply to its determinant.",
        ),
        (
            rf"They solve $\lambda^2 - {tex(a + c)} \lambda + {round(a * c - b * b)} = 0$"
            f", which gives ${tex(result.variances)}$.",
        ),
    )
    share = Part(
        "What share of the total variance does the first principal component keep?",
        Numbers(
            "share_kept",
            traps=("smallest-first", "deviations-for-variances"),
            follows=lambda _, variances: variances.max() / variances.sum(),
        ),
        ("The first component has the most variance.", "Divide its variance by the sum of both."),
        (f"It keeps ${tex(result.variances[0])}/{tex(a + c)} = {tex(result.share_kept)}$.",),
    )
    return Problem(
        {"points": result.state.points, "show_best": True},
        f"{_listed(result)} {_CENTRED} {_DIVISOR}",
        (covariance, variances, share),
    )


def _variance_kept(rng: np.random.Generator) -> Problem:
    result, _ = _four_points(rng)
    v = rng.permutation([3, 4]) * (1, rng.choice([-1, 1]))
    z = (result.X - result.mean) @ v / 5
    scores = Part(
        "Find the score of each example, in order.",
        Numbers(
            lambda result: (result.X - result.mean) @ result.u,
            decimals=1,
            traps=("not-centred",),
            mistakes=(Mistake("length-left-in", "You did not divide v by its length, 5.", 5 * z),),
        ),
        (
            "A distance is measured along a direction of length 1.",
            r"Subtract the mean, and take the dot product with $v/\|v\|$.",
        ),
        (
            rf"The mean is $\mu = {tex(result.mean)}$, and $u = v/\|v\| = {tex(v / 5)}$.",
            rf"The scores $u^\top (x - \mu)$ are ${tex(z)}$.",
        ),
    )
    variance = Part(
        "Find the variance of the scores.",
        Numbers("variance_kept", 2, (*_OF_DIVISOR, "direction-not-unit"), follows=np.var),
        ("What is the mean of the scores?", "Their mean is 0, so average their squares."),
        (f"Their squares add up to ${tex(z @ z, 6)}$, and a quarter is ${tex(z.var(), 6)}$.",),
    )
    return Problem(
        {"points": result.state.points, "direction": v},
        f"{_listed(result)} Project them at right angles onto the line through their mean in the "
        f"direction $v = {tex(v)}$. An example's score is the distance from the mean to its "
        f"projection, counted as positive in the direction of $v$. {_DIVISOR}",
        (scores, variance),
    )


def _rebuild(rng: np.random.Generator) -> Problem:
    result, long = _four_points(rng)
    mean, x, u = result.mean, result.X[0], long / np.sqrt(5)

    def first(result: Result) -> Array:
        direction = result.directions[0]
        return np.asarray(direction if direction[0] > 0 else -direction)

    direction = Part(
        "Find the first principal direction $u$, with length 1 and a positive first entry.",
        Numbers(first, traps=("smallest-first",)),
        (_FIRST, _EIGENVECTOR),
        (
            _covariance_step(result),
            _eigenvector_step(result, long),
            f"Dividing by its length gives $u = {tex(u)}$.",
        ),
        marks=2,
    )
    z = u @ (x - mean)
    score = Part(
        "Find the first example's score, which is its coordinate along $u$.",
        Numbers(
            lambda result: u @ (x - result.mean),
            decimals=2,
            traps=("not-centred",),
            follows=lambda u: u @ (x - mean),
        ),
        ("The score is measured from the mean.", "Centre the example, and multiply by $u$."),
        (rf"$x - \mu = {tex(x - mean)}$, so the score is $z = u^\top (x - \mu) = {tex(z)}$.",),
    )
    rebuilt = Part(
        "Rebuild the first example from that score alone. Find its two coordinates.",
        Numbers(
            "row_rebuilt",
            decimals=1,
            traps=("mean-not-added", "smallest-first"),
            follows=lambda u, z: mean + z * u,
        ),
        ("The rebuilt example lies on a line. Which?", "Start at the mean, and move along $u$."),
        (rf"It is $\mu + zu = {tex(result.row_rebuilt)}$.",),
    )
    return Problem(
        {"points": result.state.points, "show": "rebuild"},
        f"{_listed(result)} {_CENTRED}",
        (direction, score, rebuilt),
    )


def _first_axis(rng: np.random.Generator) -> Problem | None:
    result, long = _four_points(rng)
    X, mean, across = result.X, result.mean, np.array([-long[1], long[0]])
    if np.abs(X).max() > 9:
        return None
    mistakes = (
        _NAMED["smallest-first"].giving((*long, -long @ mean)),
        Mistake("through-the-origin", "The line must pass through the mean.", (*across, 0)),
    )
    line = Part(
        "Which line has the least sum of squared perpendicular distances to the examples?",
        Boundary((across[0], across[1], -across @ mean), mistakes=mistakes),
        (_FIRST, f"{_EIGENVECTOR} The line passes through the mean."),
        (
            _covariance_step(result),
            _eigenvector_step(result, long),
            f"So the line passes through ${tex(mean)}$ and ${tex(mean + long)}$.",
        ),
        marks=2,
    )
    vertical = Mistake(
        "moved-vertically",
        "You moved the example straight up or down, as regression does. Move it at right angles "
        "to the line.",
        mean + long * (X[0, 0] - mean[0]) / long[0],
    )

    def projected(drawn: Array) -> Array:
        normal = drawn[:2]
        return np.asarray(X[0] - normal * (normal @ X[0] + drawn[2]) / (normal @ normal))

    rebuilt = result.row_rebuilt
    placed = Part(
        "Where is example 1 when it is rebuilt from the first principal component alone?",
        Placed(
            tuple(rebuilt),
            mistakes=(vertical, _NAMED["mean-not-added"].giving(rebuilt - mean)),
            follows=projected,
        ),
        ("The rebuilt example lies on that line.", "It is the line's nearest point to example 1."),
        (f"The perpendicular from ${tex(X[0])}$ meets the line at ${tex(rebuilt)}$.",),
    )
    return Problem(
        {"points": result.state.points, "direction": long, "show_best": True},
        f"{_listed(result)} {_CENTRED}",
        (line, placed),
        figure=Figure("x₁", "x₂", (-10, 10), (-10, 10), [Marks("examples", X)], is_numbered=True),
    )


def _any_direction(rng: np.random.Generator) -> Problem:
    result = _parallelogram(rng)
    (a, b), (_, c) = result.S.round().astype(int)
    symbols: dict[str, tuple[Shape, str]] = {"t": ("number", "the slope of the line")}
    along, across = f"{a} {term(2 * b)} t + {c} t^2", f"{c} {term(-2 * b)} t + {a} t^2"
    once = Mistake(
        "covariance-counted-once",
        "You counted the covariance once. It appears twice in S, and so twice in uᵀSu.",
        f"({a} {term(b)} t + {c} t^2) / (1 + t^2)",
    )
    kept = Part(
        "Write the variance of the projections along the line, in terms of $t$.",
        Expression(
            f"({along}) / (1 + t^2)",
            symbols,
            (_NAMED["direction-not-unit"].giving(along), once),
        ),
        (
            "A projection is measured along a direction of length 1.",
            r"The variance along a unit vector $u$ is $u^\top S u$.",
        ),
        (rf"With $u = (1, t)/\sqrt{{1 + t^2}}$, $u^\top S u = \frac{{{along}}}{{1 + t^2}}$.",),
    )
    vertical = Mistake(
        "vertical-distances",
        "You measured each distance straight up or down, as regression does. Measure it at right "
        "angles to the line.",
        across,
    )
    error = Part(
        "Write the mean squared distance from the examples to their projections, in terms of $t$.",
        Expression(f"({across}) / (1 + t^2)", symbols, (vertical,)),
        (
            "An example, its projection and the mean form a right-angled triangle.",
            "This and the variance that is kept add up to the trace of $S$.",
        ),
        (rf"Subtract part (a) from the trace, ${a + c}$, to get $\frac{{{across}}}{{1 + t^2}}$.",),
    )
    return Problem(
        {"points": result.state.points},
        f"Some examples have the covariance matrix $S = {tex(result.S)}$. {_DIVISOR} They are "
        "projected at right angles onto the line through their mean in the direction $(1, t)$.",
        (kept, error),
    )


PROBLEMS = (
    ProblemKind("variances", "The principal variances", _variances),
    ProblemKind("variance-kept", "Variance along a direction", _variance_kept),
    ProblemKind("rebuild", "Rebuild an example", _rebuild),
    ProblemKind("first-axis", "Draw the first axis", _first_axis),
    ProblemKind("any-direction", "Formulas for any direction", _any_direction),
)
