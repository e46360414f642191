"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import zero_roundoff
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus

from .result import Gaussian, Result

CONVENTIONS = (
    "Covariances are maximum-likelihood ones: the scatter over the count, not over one less.",
    "The prior φ is the share of points in the positive class.",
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
        y = int(not result.gaussians[0].is_singular)
        return (
            f"Class {classes[y]} has {counted(len(result.classes[y]), 'point')} on one line, so "
            "its covariance is singular and has no density. Add a point off the line, or share Σ."
        )
    if result.boundary == "none":
        shape = "Neither class ever overtakes the other, so there is no boundary."
    elif result.boundary == "line":
        cause = "With one covariance" if shared else "The two covariances are equal, so"
        shape = f"{cause} the quadratic terms cancel: the boundary is a line."
    else:
        article = "an" if result.boundary == "ellipse" else "a"
        shape = f"Σ₀ ≠ Σ₁, so a quadratic term stays: the boundary is {article} {result.boundary}."
    return f"{shape} At the probe, P({classes[1]} | x) = {show(result.probe_probability, 3)}."


def _tidied(result: Result) -> list[Gaussian]:
    """The fit, with 0 for what is only rounding error."""
    tidied = []
    for mean, Sigma in result.gaussians:
        spread = np.sqrt(np.diag(Sigma))
        tidied.append(
            Gaussian(zero_roundoff(mean, spread), zero_roundoff(Sigma, np.outer(spread, spread)))
        )
    return tidied


def tables(result: Result, focus: Focus) -> list[Table]:
    points = result.state.points
    fitted = [
        (name, len(X), *mean, Sigma[0, 0], Sigma[0, 1], Sigma[1, 1])
        for name, X, (mean, Sigma) in zip(
            points.classes, result.classes, _tidied(result), strict=True
        )
    ]
    made = [
        Table(
            "Fitted classes", ("Class", "Points", "Mean x₁", "Mean x₂", "Σ₁₁", "Σ₁₂", "Σ₂₂"), fitted
        )
    ]
    if result.conic:
        terms = ("x₁²", "x₁x₂", "x₂²", "x₁", "x₂", "1")
        equation = {"Term": terms, "Coefficient": result.conic.coefficients()}
        posteriors = {
            "Point": range(1, len(points) + 1),
            "x₁": points.X[:, 0],
            "x₂": points.X[:, 1],
            "y": points.y.astype(int),
            "P(positive | x)": result.posterior(*points.X.T),
        }
        made.append(Table.of_columns("The boundary's equation", equation))
        made.append(Table.of_columns("Posteriors", posteriors, digits=4, linked=True))
    return made


def working(result: Result, focus: Focus) -> dict[str, Any]:
    means, covariances = zip(*_tidied(result), strict=True)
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
        "log_joint": [result.log_joint(y, *result.state.probe) for y in (0, 1)],
        "log_odds": result.probe_log_odds,
        "probability": result.probe_probability,
    }
