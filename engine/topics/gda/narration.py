"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from . import algorithm
from .result import Result, is_conic

CONVENTIONS = (
    "Covariances are maximum-likelihood estimates: they divide by m, and not by m − 1.",
    "The prior of a class is the fraction of the points that are in it.",
    "A singular covariance is reported, never regularised.",
)
_TABLE_FEATURES = 8  # of a covariance matrix, in a table
_LESSON_FEATURES, _LESSON_CLASSES = 4, 3


def sentence(result: Result, focus: Focus) -> str:
    if result.probe_posteriors is None:
        return _why_singular(result)
    classes = result.state.points.classes
    y = 1 if len(classes) == 2 else int(result.probe_posteriors.argmax())
    posterior = show(result.probe_posteriors[y], 3)
    return f"{_shape(result)} At the probe, P({classes[y]} | x) = {posterior}."


def _shape(result: Result) -> str:
    points, shared = result.state.points, result.state.shared_covariance
    if result.boundary == "none":
        return "The log-odds never changes sign, so there is no boundary."
    which = "the boundary" if points.k == 2 else "each boundary"
    if result.boundary in ("line", "linear"):
        cause = "With one covariance" if shared else "The covariances are equal, so"
        flat = {1: "a point", 2: "a line", 3: "a plane"}.get(points.d, "a hyperplane")
        return f"{cause} the quadratic terms cancel: {which} is {flat}."
    if result.boundary == "quadratic":
        return "The covariances differ, so the log-odds keeps a quadratic term."
    article = "an" if result.boundary == "ellipse" else "a"
    return f"Σ₀ ≠ Σ₁, so a quadratic term stays: the boundary is {article} {result.boundary}."


def _why_singular(result: Result) -> str:
    points, y = result.state.points, result.singular_classes[0]
    shared, features = result.state.shared_covariance, counted(points.d, "feature")
    has = f"Class {points.classes[y]} has {counted(len(result.classes[y]), 'point')}"
    if points.d == 2 and shared:
        return (
            "Σ is singular: the points spread in one direction at most, so there is no density. "
            "Move a point off its class's line."
        )
    if points.d == 2:
        return (
            f"{has} on one line, so its covariance is singular and it has no density. "
            "Add points off the line, or share Σ."
        )
    if result.small_classes and shared:
        return (
            f"Σ is singular, so there is no density: with {features} and {points.k} classes it "
            f"needs {points.d + points.k:,} points, and there are {len(points):,}."
        )
    if result.small_classes:
        return (
            f"{has}, and a covariance of {features} needs {points.d + 1:,}, so it is singular. "
            "Add points, use fewer features, or share Σ."
        )
    fault = "a feature is a linear function of the others"
    if (constant := np.flatnonzero(result.constant_features)).size:
        fault = f"{points.feature_names[constant[0]]} is constant"
        if constant.size > 1:
            fault += f", like {counted(constant.size - 1, 'other feature')}"
    them = "those features" if constant.size > 1 else "that feature"
    if shared:
        cause = f"Σ is singular, so there is no density: within each class, {fault}."
        return f"{cause} Leave {them if constant.size > 1 else 'it'} out."
    # A feature that is constant within every class is just as singular in a shared Σ.
    is_hopeless = any(all(np.ptp(X[:, j]) == 0 for X in result.classes) for j in constant)
    return (
        f"In class {points.classes[y]}, {fault}, so its covariance is singular. "
        f"Leave {them} out{'' if is_hopeless else ', or share Σ'}."
    )


def _shown_fit(result: Result, y: int, features: int) -> tuple[Array, Array]:
    """Return μ_y and Σ_y for the first features, with 0 for what is only rounding error."""
    mu = result.means[y][:features]
    if result.factors or is_conic(result.state):
        Sigma = result.Sigmas[y][:features, :features]
    else:
        Sigma = result.marginals_of(list(range(len(mu)))).covariances[y]
    spread = np.sqrt(np.diag(Sigma))
    return zero_roundoff(mu, spread), zero_roundoff(Sigma, np.outer(spread, spread))


def tables(result: Result, focus: Focus) -> list[Table]:
    made = _tables_in_the_plane(result) if is_conic(result.state) else _tables_of_the_fit(result)
    if result.training_discriminants is not None:
        made.append(_posteriors(result, result.training_discriminants))
    return made


def _tables_in_the_plane(result: Result) -> list[Table]:
    fitted = []
    for y, name in enumerate(result.state.points.classes):
        mu, Sigma = _shown_fit(result, y, 2)
        fitted.append((name, len(result.classes[y]), *mu, Sigma[0, 0], Sigma[0, 1], Sigma[1, 1]))
    header = ("Class", "Points", "Mean x₁", "Mean x₂", "Σ₁₁", "Σ₁₂", "Σ₂₂")
    made = [Table("Fitted classes", header, fitted)]
    if result.conic:
        terms = ("x₁²", "x₁x₂", "x₂²", "x₁", "x₂", "1")
        equation = {"Term": terms, "Coefficient": result.conic.coefficients()}
        made.append(Table.of_columns("The boundary's equation", equation))
    return made


def _tables_of_the_fit(result: Result) -> list[Table]:
    points, shared = result.state.points, result.state.shared_covariance
    classes: dict[str, Any] = {
        "Class": points.classes,
        "Points": [len(X) for X in result.classes],
        "Prior": result.priors,
    }
    if result.probe_log_joints is not None:
        classes["log p(probe, y)"] = result.probe_log_joints
        classes["P(y | probe)"] = result.probe_posteriors
    made = [Table.of_columns("Fitted classes", classes)]
    means = zero_roundoff(result.means, np.abs(result.means).max(axis=0))
    rows = Rows(points.d, lambda j: [points.feature_names[j], *means[:, j]])
    made.append(Table("Means", ("Feature", *points.classes), rows))
    names = points.feature_names[:_TABLE_FEATURES]
    owners = ("all",) if shared else points.classes

    def covariance_row(index: int) -> list[object]:
        y, j = divmod(index, len(names))
        return [owners[y], names[j], *_shown_fit(result, y, len(names))[1][j]]

    title = "Covariances"
    if len(names) < points.d:
        title += f" (first {len(names)} of {points.d:,} features)"
    rows = Rows(len(owners) * len(names), covariance_row)
    return [*made, Table(title, ("Class", "Feature", *names), rows, digits=4)]


def _posteriors(result: Result, discriminants: Array) -> Table:
    points = result.state.points
    posteriors = algorithm.posteriors(discriminants)
    columns: dict[str, Any] = {"Point": range(1, len(points) + 1)}
    columns |= {f"x{lowered(j + 1)}": points.X[:, j] for j in result.state.plane.columns}
    if points.k == 2:
        columns |= {"y": points.y.astype(int), "P(positive | x)": posteriors[:, 1]}
    else:
        names = np.array(points.classes, dtype=object)
        columns["Class"] = names[points.target]
        columns["Predicted"] = names[algorithm.predict(discriminants)]
        columns["P(predicted | x)"] = posteriors.max(axis=1)
    return Table.of_columns("Posteriors", columns, digits=4, linked=True)


def working(result: Result, focus: Focus) -> dict[str, Any]:
    points = result.state.points
    fits = [_shown_fit(result, y, _LESSON_FEATURES) for y in range(points.k)[:_LESSON_CLASSES]]
    values: dict[str, Any] = {
        "shared": result.state.shared_covariance,
        "singular": result.singular,
        "d": points.d,
        "classes": points.classes,
        "counts": [len(X) for X in result.classes],
        "priors": result.priors,
        "means": [mu for mu, _ in fits],
        "covariances": [Sigma for _, Sigma in fits],
        "boundary": result.boundary,
        "probe": result.state.probe[:_LESSON_FEATURES],
        "log_joint": result.probe_log_joints,
        "log_odds": result.probe_log_odds,
        "posteriors": result.probe_posteriors,
        "A": None,
    }
    if result.conic:
        values |= {"A": result.conic.A, "coefficients": result.conic.coefficients()}
    return values
