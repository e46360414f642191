"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from . import algorithm
from .result import Result

CONVENTIONS = (
    "Covariances are maximum-likelihood estimates: they divide by m, and not by m − 1.",
    "The prior φ is the fraction of the points in the positive class.",
    "A singular covariance is reported, never regularised.",
)


def sentence(result: Result, focus: Focus) -> str:
    classes, shared = result.state.points.classes, result.state.shared_covariance
    if result.singular and shared:
        return (
            "Σ is singular: the points spread in one direction at most, so there is no density. "
            "Move a point off its class's line."
        )
    if result.singular:
        y = result.singular_classes[0]
        return (
            f"Class {classes[y]} has {counted(len(result.classes[y]), 'point')} on one line, so "
            "its covariance is singular and it has no density. Add points off the line, or share Σ."
        )
    if result.boundary == "none":
        shape = "The log-odds never changes sign, so there is no boundary."
    elif result.boundary == "line":
        cause = "With one covariance" if shared else "The two covariances are equal, so"
        shape = f"{cause} the quadratic terms cancel: the boundary is a line."
    else:
        article = "an" if result.boundary == "ellipse" else "a"
        shape = f"Σ₀ ≠ Σ₁, so a quadratic term stays: the boundary is {article} {result.boundary}."
    return f"{shape} At the probe, P({classes[1]} | x) = {show(result.probe_probability, 3)}."


def _shown_fit(result: Result, y: int) -> tuple[Array, Array]:
    """Return μ_y and Σ_y as they are shown, with 0 for what is only rounding error."""
    mu, Sigma = result.means[y], result.covariances[y]
    spread = np.sqrt(np.diag(Sigma))
    return zero_roundoff(mu, spread), zero_roundoff(Sigma, np.outer(spread, spread))


def tables(result: Result, focus: Focus) -> list[Table]:
    points, fitted = result.state.points, []
    for y, name in enumerate(points.classes):
        mu, Sigma = _shown_fit(result, y)
        fitted.append((name, len(result.classes[y]), *mu, Sigma[0, 0], Sigma[0, 1], Sigma[1, 1]))
    header = ("Class", "Points", "Mean x₁", "Mean x₂", "Σ₁₁", "Σ₁₂", "Σ₂₂")
    made = [Table("Fitted classes", header, fitted)]
    if result.conic:
        terms = ("x₁²", "x₁x₂", "x₂²", "x₁", "x₂", "1")
        equation = {"Term": terms, "Coefficient": result.conic.coefficients()}
        posteriors = {
            "Point": range(1, len(points) + 1),
            "x₁": points.X[:, 0],
            "x₂": points.X[:, 1],
            "y": points.y.astype(int),
            "P(positive | x)": algorithm.posterior(result.log_odds(points.X)),
        }
        made.append(Table.of_columns("The boundary's equation", equation))
        made.append(Table.of_columns("Posteriors", posteriors, digits=4, linked=True))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    means, covariances = zip(_shown_fit(result, 0), _shown_fit(result, 1), strict=True)
    values: dict[str, Any] = {
        "shared": result.state.shared_covariance,
        "singular": result.singular,
        "counts": [len(X) for X in result.classes],
        "phi": result.phi,
        "means": means,
        "covariances": covariances,
    }
    if result.conic is None:
        return values
    return values | {
        "A": result.conic.A,
        "coefficients": result.conic.coefficients(),
        "boundary": result.boundary,
        "probe": result.state.probe,
        "log_joint": [result.log_joint(y, result.state.probe) for y in (0, 1)],
        "log_odds": result.probe_log_odds,
        "probability": result.probe_probability,
    }
