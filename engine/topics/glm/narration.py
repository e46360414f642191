"""The result in words, tables, and values for the lesson."""

from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import zero_roundoff
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.formula.layout import for_typst

from .existence import NoMaximum
from .families import CustomFamily
from .likelihood import Ascent, Iterate
from .result import MAX_DIVERGING_STEPS, MAX_STEPS, Result
from .surface import MAX_NODES

CONVENTIONS = (
    "η = θ₀ + θ₁x and T(y) = y in every family. ℓ is a sum, and includes log b(y).",
    "The Gaussian has variance 1. The exponential distribution has rate −η, for η < 0 only.",
    "Whether a maximum exists is decided from the data. The fit does not depend on your θ; on a "
    "ridge it is the shortest of the best θ.",
    f"Newton's step is halved until ℓ is defined and does not fall. The path shows up to "
    f"{MAX_STEPS} steps, or {MAX_DIVERGING_STEPS} if there is no maximum.",
    "A typed a(η) has b(y) = 1, and its fit is the local maximum reached from your θ. Where the "
    "Hessian is not negative definite the step uses |a″|. A negative a″ is sought from −30 to 30 "
    "and on the path.",
    f"The contours are interpolated, and with over {MAX_NODES} distinct x they use a quadrature "
    "rule. The reported numbers do not.",
)


def sentence(result: Result, focus: Focus) -> str:
    if result.ascent and 0 < focus.step < result.timeline.last:
        return _step(result, result.ascent, focus.step)
    if result.no_maximum:
        return _no_maximum(result, result.no_maximum)
    if result.has_maximum and not result.unique_maximum:
        x, eta = result.likelihood.centre, result.fit.line[0] if result.fit else 0
        return (
            f"Every x is {show(x)}, so the data fixes only η there, at {show(eta)}. ℓ is concave, "
            "but one eigenvalue is 0: every θ on one line is a maximum."
        )
    if result.start is None or result.ascent is None:
        return _undefined(result)
    here = f"At your θ the Hessian's eigenvalues are {_eigenvalues(result.start)}"
    climb = _climb(result, result.ascent)
    if not result.is_typed:
        return f"{here}. Since a″ > 0 everywhere, ℓ is concave. {climb}"
    if result.start.eigenvalues[1] > 0:
        return f"{here}: ℓ curves upwards, so it is not concave. {climb}"
    if result.concave is False:
        return f"{here}, but a″({show(result.negative_at, 3)}) < 0, so ℓ is not concave. {climb}"
    return f"{here}, and no η tried has a″ < 0. {climb}"


def _eigenvalues(iterate: Iterate) -> str:
    return " and ".join(show(value, 3) for value in iterate.eigenvalues)


def _step(result: Result, ascent: Ascent, k: int) -> str:
    before, iterate, share = ascent.iterates[k - 1], ascent.iterates[k], ascent.step_sizes[k - 1]
    size = "a full step" if share == 1 else f"{show(Fraction(share))} of a step"
    kind = "" if before.is_negative_definite else " with |a″| for a″"
    return (
        f"Step {k}: {size}{kind} raises ℓ from {show(before.value, 5)} to {show(iterate.value, 5)}."
        f" At θ = {show(iterate.theta, 3)} the Hessian's eigenvalues are {_eigenvalues(iterate)}."
    )


def _climb(result: Result, ascent: Ascent) -> str:
    steps, top = counted(len(ascent.step_sizes), "step"), show(result.theta)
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
    top = f" The maximum is at θ = {show(result.theta)}." if result.fit else ""
    return f"At your θ {cause}, so ℓ has no value and Newton cannot start. Move θ.{top}"


def _no_maximum(result: Result, why: NoMaximum) -> str:
    x, y = show(why.x), show(result.state.points.y[0])
    cause = {
        "constant": f"Every y is {y}, and no finite η has that mean",
        "separated": f"The labels separate at x = {x}, so a steeper curve always fits better",
        "touching": f"The labels overlap only at x = {x}, so a steeper curve always fits better",
        "edge": f"Only the outermost x, {x}, has a y above 0, so a steeper curve fits better",
    }[why.reason]
    limit = "without bound" if result.supremum == np.inf else f"towards {show(result.supremum)}"
    return f"{cause}. ℓ is concave, yet has no maximum: it rises {limit} as ‖θ‖ → ∞."


def tables(result: Result, focus: Focus) -> list[Table]:
    made, points, ascent = [], result.state.points, result.ascent
    if ascent:

        def step(k: int) -> list[Any]:
            iterate, share = ascent.iterates[k], ascent.step_sizes[k - 1] if k else None
            return [k, *iterate.theta, iterate.value, *iterate.eigenvalues, share]

        header = ("Step", "θ₀", "θ₁", "ℓ", "λ₁", "λ₂", "Share of step")
        made.append(Table("Newton's path", header, Rows(len(ascent.iterates), step)))
    if iterate := result.model_at(focus.step):
        columns = {
            "Point": range(1, len(points) + 1),
            "x": points.x,
            "y": points.y,
            "η": iterate.eta,
            "a′(η)": result.mean(iterate, points.x),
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
        "theta": result.theta,
        "log_likelihood": result.log_likelihood,
        "probe": result.state.probe,
        "mean": result.probe_mean,
        "variance": result.probe_variance,
        "here": None,
    }
    if result.fit:
        values["eta"] = result.fit.eta_at(result.state.probe)
    if result.iterates:
        iterate = result.iterates[k]
        size = np.sqrt(np.abs(iterate.hessian.diagonal()).prod())
        values["here"] = {
            "k": k,
            "theta": iterate.theta,
            "value": iterate.value,
            "gradient": iterate.gradient,
            "hessian": zero_roundoff(iterate.hessian, size * (1 - np.eye(2))),
            "eigenvalues": iterate.eigenvalues,
            "upwards": iterate.eigenvalues[1] > 0,
        }
    return values
