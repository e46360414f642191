"""The result in words, tables, and values for the lesson."""

from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import zero_roundoff
from mlchalk.engine.core.numerals import abridged, counted, lowered, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.formula.layout import for_typst

from . import algorithm
from .existence import NoMaximum
from .families import CustomFamily
from .likelihood import Ascent, Iterate
from .result import MAX_DIVERGING_STEPS, MAX_STEPS, Result
from .surface import MAX_NODES

MAX_LISTED = 4  # entries of θ, in a table's row or in the lesson
CONVENTIONS = (
    "η = θ₀ + θ₁x₁ + θ₂x₂ + … and T(y) = y in every family. ℓ is a sum, and includes log b(y).",
    "The Gaussian has variance 1. The exponential distribution has rate −η, for η < 0 only.",
    "Whether a maximum exists is decided from the data. The fit does not depend on your θ; on a "
    "ridge it is the shortest of the best θ.",
    f"Newton's step is halved until ℓ is defined and does not fall. The path shows up to "
    f"{MAX_STEPS} steps, or {MAX_DIVERGING_STEPS} if there is no maximum.",
    "With several features, an overlap of the labels below about 10⁻⁷ of the data's spread may "
    "count as none, and so may a difference between two columns below 10⁻¹² of it.",
    "The errors are those of the fitted mean a′(η). A Bernoulli label is called 1 above ½.",
    "A typed a(η) has b(y) = 1, and its fit is the local maximum reached from your θ. Where the "
    "Hessian is not negative definite the step uses |a″|. A negative a″ is sought from −30 to 30 "
    "and on the path.",
    f"The contours are interpolated, and with over {MAX_NODES} distinct x they may use a "
    "quadrature rule. The reported numbers do not.",
)


def sentence(result: Result, focus: Focus) -> str:
    if result.ascent and 0 < focus.step < result.timeline.last:
        return _step(result, result.ascent, focus.step)
    if result.no_maximum:
        return _no_maximum(result, result.no_maximum)
    if result.has_maximum and not result.unique_maximum:
        return _ridge(result)
    if result.start is None or result.ascent is None:
        return _undefined(result)
    here = f"At your θ the Hessian's eigenvalues {_eigenvalues(result.start)}"
    climb = _climb(result, result.ascent)
    if not result.is_typed:
        return f"{here}. Since a″ > 0 everywhere, ℓ is concave. {climb}"
    if result.start.eigenvalues[-1] > 0:
        return f"{here}: ℓ curves upwards, so it is not concave. {climb}"
    if result.concave is False:
        return f"{here}, but a″({show(result.negative_at, 3)}) < 0, so ℓ is not concave. {climb}"
    return f"{here}, and no η tried has a″ < 0. {climb}"


def _eigenvalues(iterate: Iterate) -> str:
    low, high = show(iterate.eigenvalues[0], 3), show(iterate.eigenvalues[-1], 3)
    return f"are {low} and {high}" if len(iterate.theta) == 2 else f"run from {low} to {high}"


def _ridge(result: Result) -> str:
    points, free = result.state.points, len(result.likelihood.ridge)
    if points.d == 1:
        return (
            f"Every x is {show(points.x[0])}, so the data fixes only η there, at "
            f"{show(result.fit.eta[0] if result.fit else 0)}. ℓ is concave, but one eigenvalue is "
            "0: every θ on one line is a maximum."
        )
    zeros = "one eigenvalue is" if free == 1 else f"{free:,} eigenvalues are"
    return (
        f"Only {points.d + 1 - free:,} of the {points.d + 1:,} columns of X, with the intercept's, "
        f"are independent. ℓ is concave, but {zeros} 0, so there is a ridge of maxima. The "
        f"shortest is θ = {abridged(result.theta, 3)}."
    )


def _step(result: Result, ascent: Ascent, k: int) -> str:
    before, iterate, share = ascent.iterates[k - 1], ascent.iterates[k], ascent.step_sizes[k - 1]
    size = "a full step" if share == 1 else f"{show(Fraction(share))} of a step"
    kind = "" if before.is_negative_definite else " with |a″| for a″"
    return (
        f"Step {k}: {size}{kind} raises ℓ from {show(before.value, 5)} to {show(iterate.value, 5)}."
        f" At θ = {abridged(iterate.theta, 3)} the Hessian's eigenvalues {_eigenvalues(iterate)}."
    )


def _climb(result: Result, ascent: Ascent) -> str:
    steps, top = counted(len(ascent.step_sizes), "step"), abridged(result.theta)
    if result.newton_steps is not None:
        kind = "a local maximum" if result.is_typed else "the maximum"
        return f"Newton reaches {kind}, θ = {top}, in {steps}."
    if result.fit:
        return f"The maximum is θ = {top}, but your θ is too far out for Newton to reach it."
    if ascent.ending == "unfinished":
        return f"Newton is still climbing after {steps}."
    after = f"After {steps}" if ascent.step_sizes else "Here"
    if ascent.ending == "stationary":
        return f"{after} ℓ has gradient 0, but no clear maximum."
    return f"{after} Newton has no usable step, and has found no maximum."


def _undefined(result: Result) -> str:
    cause = (
        "some η is not below 0"
        if result.state.family == "exponential"
        else "a(η) is undefined or too large at some point"
    )
    top = f" The maximum is at θ = {abridged(result.theta)}." if result.fit else ""
    return f"At your θ {cause}, so ℓ has no value and Newton cannot start. Move θ.{top}"


def _no_maximum(result: Result, why: NoMaximum) -> str:
    x, y = show(why.x), show(result.state.points.y[0])
    cause = {
        "constant": f"Every y is {y}, and no finite η has that mean",
        "separated": f"The labels separate at x = {x}, so a steeper curve always fits better",
        "touching": f"The labels overlap only at x = {x}, so a steeper curve always fits better",
        "edge": f"Only the outermost x, {x}, has a y above 0, so a steeper curve fits better",
    }[why.reason]
    if result.state.points.d > 1 and why.reason != "constant":
        cause = _cause_in_many_features(why)
    limit = "without bound" if result.supremum == np.inf else f"towards {show(result.supremum)}"
    return f"{cause}. ℓ is concave, yet has no maximum: it rises {limit} as ‖θ‖ → ∞."


def _cause_in_many_features(why: NoMaximum) -> str:
    if why.staying is None:
        return "A hyperplane separates the labels, so a longer θ always fits better"
    if why.reason == "touching":
        on_it = counted(int(why.staying.sum()), "point")
        return f"A hyperplane separates the labels but for {on_it} on it, so a longer θ fits better"
    zeros = counted(int((~why.staying).sum()), "point")
    return f"One direction of θ lowers the mean of {zeros} with y = 0, and changes no other"


def _path(ascent: Ascent, d: int) -> Table:
    """The eigenvalues are listed only for one feature, since with many they are slow to find."""
    names = [f"θ{lowered(j)}" for j in range(min(d + 1, MAX_LISTED))]

    def step(k: int) -> list[Any]:
        iterate, share = ascent.iterates[k], ascent.step_sizes[k - 1] if k else None
        curvature = iterate.eigenvalues if d == 1 else ()
        return [k, *iterate.theta[:MAX_LISTED], iterate.value, *curvature, share]

    header = ("Step", *names, "ℓ", *(("λ₁", "λ₂") if d == 1 else ()), "Share of step")
    part = f", in the first {MAX_LISTED} entries of θ" if d >= MAX_LISTED else ""
    return Table(f"Newton's path{part}", header, Rows(len(ascent.iterates), step))


def tables(result: Result, focus: Focus) -> list[Table]:
    made, points, ascent = [], result.state.points, result.ascent
    if points.d > 1 and result.fit:
        weights = {"Feature": ("(intercept)", *points.axes[:-1]), "θ": result.fit.theta}
        made.append(Table.of_columns("The fit", weights))
    if ascent:
        made.append(_path(ascent, points.d))
    if iterate := result.model_at(focus.step):
        with np.errstate(all="ignore"):
            means = result.family.mean(iterate.eta)
        columns = {
            "Point": range(1, len(points) + 1),
            "x" if points.d == 1 else f"x{lowered(result.drawn[1])}": result.x,
            "y": points.y,
            "η": iterate.eta,
            "a′(η)": means,
            "a″(η)": iterate.terms.weight,
            "log p": iterate.terms.log_p,
        }
        made.append(Table.of_columns("Each point's terms", columns, digits=4, linked=True))
        if spread := result.distribution(iterate):
            name = "Probability" if result.family.is_discrete else "Density"
            made.append(Table.of_columns("y at the probe", {"y": spread.y, name: spread.p}))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    family, k = result.family, result.hessian_step(focus.step)
    values: dict[str, Any] = {
        "family": result.state.family,
        "tree": for_typst(family.tree) if isinstance(family, CustomFamily) else None,
        "negative_at": result.negative_at,
        "ridge": result.likelihood.is_ridge,
        "no_maximum": result.no_maximum and result.no_maximum.reason,
        "supremum": result.supremum,
        "d": result.state.points.d,
        "free": len(result.likelihood.ridge),
        "theta": None if result.theta is None else result.theta[:MAX_LISTED],
        "log_likelihood": result.log_likelihood,
        "probe": result.state.probe[:MAX_LISTED],
        "mean": result.probe_mean,
        "variance": result.probe_variance,
        "here": None,
    }
    if result.fit:
        values["eta"] = result.fit.eta_at(result.probe)[0]
    if result.iterates:
        iterate = result.iterates[k]
        X = result.likelihood.X[:, :MAX_LISTED]
        corner = algorithm.hessian(X, iterate.terms.weight) + 0.0
        roots = np.sqrt(np.abs(corner.diagonal()))
        values["here"] = {
            "k": k,
            "theta": iterate.theta[:MAX_LISTED],
            "value": iterate.value,
            "gradient": algorithm.gradient(X, iterate.terms.residual),
            "hessian": zero_roundoff(corner, np.outer(roots, roots) * (1 - np.eye(len(roots)))),
            "eigenvalues": (iterate.eigenvalues[0], iterate.eigenvalues[-1]),
            "upwards": iterate.eigenvalues[-1] > 0,
        }
    return values
