"""Practice problems on Newton's method and on gradient descent's step size."""

import math

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.latex import column, term, tex
from mlchalk.engine.core.problems import (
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
from mlchalk.engine.data.generators import whole_points

_ON_DESCENT = ("half-the-limit", "condition-upside-down")
_STEP_TRAPS = (
    "sign-of-b",
    "half-ignored",
    "step-added",
    "step-alone",
    "hessian-not-inverted",
    "determinant-left-out",
    "inverse-signs",
    "inverse-diagonal",
)
# Each (p, q) makes the eigenvalues of [[p, q], [q, 0]] whole.
_WHOLE_SPECTRA = ((3, 2), (8, 3), (6, 4), (5, 6), (9, 6))


def _quadratic(A: Array, b: Array) -> str:
    return (
        rf"Let $f(x) = \frac{{1}}{{2}} x^\top A x + b^\top x$, "
        f"with $A = {tex(A)}$ and $b = {column(b)}$."
    )


def _newton_step(rng: np.random.Generator) -> Problem | None:
    """Ask for one step on a positive definite quadratic whose minimiser has whole coordinates."""
    (p, r), q = rng.choice(np.arange(1, 7), 2, replace=False), rng.choice([-2, -1, 1, 2])
    A, (centre, start) = np.array([[p, q], [q, r]]), rng.choice([-3, -2, -1, 1, 2, 3], (2, 2))
    b, det = -A @ centre, p * r - q * q
    if det < 2 or not (b.all() and (A @ start + b).all()):
        return None
    gradient = Part(
        r"What is the gradient $\nabla f$ at the start?",
        Numbers(
            lambda result: result.gradient_at(result.start).astype(float),
            None,
            ("sign-of-b", "half-ignored"),
        ),
        ("Differentiate the two terms one at a time. $A$ is symmetric.", r"$\nabla f = A x + b$."),
        (rf"$\nabla f = A x + b = {tex(A @ start)} + {tex(b)} = {tex(A @ start + b)}$.",),
    )
    step = Part(
        "Where is $x$ after one step of Newton's method?",
        Numbers(
            "first_iterate", None, _STEP_TRAPS, follows=lambda g: start - np.linalg.solve(A, g)
        ),
        (
            "Newton's method goes to where the gradient of its quadratic model is zero.",
            r"The new point is $x - H^{-1} \nabla f$, where $H$ is the Hessian.",
        ),
        (
            rf"The Hessian is $A$, and $A^{{-1}} = \frac{{1}}{{{det}}} {tex([[r, -q], [-q, p]])}$.",
            rf"The step is $-A^{{-1}} \nabla f = {tex(centre - start)}$, "
            f"which leads to ${tex(centre)}$.",
        ),
        marks=2,
    )
    return Problem(
        {"A": A, "b": b, "start": start, "eta": float(f"{2 / (p + r):.2g}")},
        f"{_quadratic(A, b)} Start at $x = {tex(start)}$.",
        (gradient, step),
        ruled_out=_ON_DESCENT,
    )


def _step_size(rng: np.random.Generator) -> Problem:
    (p, q), low = _WHOLE_SPECTRA[rng.integers(len(_WHOLE_SPECTRA))], int(rng.integers(1, 13))
    gap, q = math.isqrt(p * p + 4 * q * q), q * rng.choice([-1, 1])
    first, second = rng.permutation([p, 0]) + low + (gap - p) // 2
    A, b, high = np.array([[first, q], [q, second]]), rng.integers(1, 6, 2), low + gap
    diagonal = Mistake(
        "diagonal-for-eigenvalues",
        "Those are the entries on the diagonal. The others move the eigenvalues apart.",
        sorted([float(first), float(second)]),
    )
    eigenvalues = Part(
        "Give the eigenvalues of the Hessian of $f$, in either order.",
        Numbers("eigenvalues", None, ("half-ignored",), (diagonal,)),
        (
            "The eigenvalues add up to the trace, and their product is the determinant.",
            r"The Hessian is $A$. Solve $\det(A - \lambda I) = 0$.",
        ),
        (
            f"The Hessian is $A$, with the trace {low + high} and the determinant {low * high}.",
            f"So the eigenvalues are {low} and {high}.",
        ),
    )
    by_smallest = Mistake(
        "smallest-eigenvalue-used",
        "You used the smallest eigenvalue. The steepest direction is the first to diverge.",
        2 / low,
    )
    limit = Part(
        r"Descent converges from every start exactly when $0 < \eta < c$. What is $c$?",
        Numbers("largest_step", 4, ("half-the-limit",), (by_smallest,), lambda both: 2 / max(both)),
        (
            "Follow the error along each eigenvector. What does one step multiply it by?",
            r"For each eigenvalue $\lambda$, you need $|1 - \eta \lambda| < 1$.",
        ),
        (
            r"One step multiplies the error along an eigenvector by $1 - \eta \lambda$.",
            f"The larger eigenvalue takes that to $-1$ first, "
            f"at $c = 2 / {high} = {2 / high:.4f}$.",
        ),
        marks=2,
    )
    return Problem(
        {"A": A, "b": b, "eta": float(f"{2 / (low + high):.2g}")},
        rf"{_quadratic(A, b)} Gradient descent repeats $x \leftarrow x - \eta \nabla f(x)$.",
        (eigenvalues, limit),
        ruled_out=("condition-upside-down",),
    )


def _both_steps(rng: np.random.Generator) -> Problem | None:
    (centre, start), eta = rng.permutation(whole_points(-3, 3))[:2], 0.25
    curvatures = rng.permutation([2, 6])
    b, gradient = -curvatures * centre, curvatures * (start - centre)
    after = start - eta * gradient
    if not (gradient.all() and b.all()) or np.abs([after, 2 * start - centre]).max() > 5:
        return None
    uphill = Mistake(
        "gradient-added", "You added the gradient. Descent subtracts it.", start + eta * gradient
    )
    descent = Part(
        r"Where does one step of gradient descent, $x - \eta \nabla f(x)$, "
        r"lead with $\eta = 0.25$?",
        Placed(tuple(after), mistakes=(uphill,)),
        (
            "Find the two partial derivatives at the start.",
            rf"$\nabla f = ({curvatures[0]} x_1 {term(b[0])}, {curvatures[1]} x_2 {term(b[1])})$.",
        ),
        (rf"At the start $\nabla f = {tex(gradient)}$, so the step leads to ${tex(after)}$.",),
    )
    mistakes = (
        Mistake("step-added", "You added H⁻¹∇f. Newton's method subtracts it.", 2 * start - centre),
        Mistake(
            "step-alone", "That is the step −H⁻¹∇f itself. Add it to the start.", centre - start
        ),
    )
    newton = Part(
        "Where does one step of Newton's method lead, from the same start?",
        Placed(tuple(centre), mistakes=mistakes),
        (
            "Newton's method scales the step in each direction by the curvature there.",
            "The Hessian is diagonal: divide each partial derivative by its second derivative.",
        ),
        (
            f"The second derivatives are ${tex(curvatures)}$, "
            f"so the step is ${tex(centre - start)}$.",
            f"It leads to the minimum, ${tex(centre)}$.",
        ),
    )
    squares = "x_1^2 + 3 x_2^2" if curvatures[0] == 2 else "3 x_1^2 + x_2^2"
    return Problem(
        {"A": np.diag(curvatures), "b": b, "start": start, "eta": eta},
        f"Let $f(x) = {squares} {term(b[0])} x_1 {term(b[1])} x_2$. Start at $x = {tex(start)}$.",
        (descent, newton),
        figure=Figure("x₁", "x₂", (-6, 6), (-6, 6), [Marks("start", [start])]),
    )


def _update(rng: np.random.Generator) -> Problem:
    k, c = int(rng.integers(2, 6)), int(rng.integers(2, 60))
    symbols: dict[str, tuple[Shape, str]] = {"x": ("number", "the point before the step")}
    slope, curvature = f"({k} exp({k} x) - {c})", f"({k * k} exp({k} x))"
    mistakes = (
        Mistake(
            "step-added",
            "You added f′/f″. Newton's method subtracts it.",
            f"x + {slope} / {curvature}",
        ),
        Mistake(
            "step-alone", "That is the step −f′/f″ itself. Add it to x.", f"-{slope} / {curvature}"
        ),
        Mistake(
            "root-of-f",
            "That update looks for a zero of f. A minimum is a zero of f′, so use f′ and f″.",
            f"x - (exp({k} x) - {c} x) / {slope}",
        ),
    )
    update = Part(
        "Write the point after one step of Newton's method, in terms of the point $x$ before it.",
        Expression(f"x - {slope} / {curvature}", symbols, mistakes, subjects=("x",)),
        (
            "Newton's method goes to the minimum of the parabola that matches $f$ at $x$.",
            "The new point is $x - f'(x) / f''(x)$.",
        ),
        (
            f"$f'(x) = {k} e^{{{k} x}} - {c}$, and $f''(x) = {k * k} e^{{{k} x}}$.",
            rf"The new point is $x - \frac{{{k} e^{{{k} x}} - {c}}}{{{k * k} e^{{{k} x}}}}$.",
        ),
        marks=2,
    )
    text = f"The function $f(x) = e^{{{k} x}} - {c} x$ of one real number is to be minimised."
    return Problem({"function": "exponentials", "start": (1.6, -0.45)}, text, (update,))


PROBLEMS = (
    ProblemKind("newton-step", "One Newton step", _newton_step),
    ProblemKind("step-size", "The largest step size", _step_size),
    ProblemKind("both-steps", "Place both methods' steps", _both_steps),
    ProblemKind("update", "Write Newton's update", _update),
)
