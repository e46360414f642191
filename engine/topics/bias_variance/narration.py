"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.validation import Score

from .result import Result, lowest

CONVENTIONS = (
    "The model is polynomial least squares in one feature. A degree p has p + 1 coefficients.",
    "Past the interpolation point the fit has the shortest coefficients: of the powers of x, or of "
    "the Legendre polynomials with the range of the inputs mapped to −1 to 1.",
    "With a known truth, a resampled set keeps the inputs and has new noise. Bias² and variance "
    "are exact over all such sets, and are averaged over x uniform on the range of the inputs.",
    "With no truth, a resampled set is a bootstrap sample of the rows, and bias is not shown.",
    "Cross-validation averages the squared error over all held-out rows. Its folds are seeded, and "
    "a curve uses 5 of them while it is switched off.",
    "A learning curve trains on rows at even steps through the inputs in order.",
)
_MAX_LISTED = 5


def _short(value: float) -> str:
    return "too large to compute" if np.isnan(value) else show(value, 3)


def sentence(result: Result, focus: Focus) -> str:
    state = result.state
    tell = {"split": _split, "folds": _fold, "learning": _learning}[state.show]
    text = tell(result, focus.step)
    if state.points.d > 1:
        return f"Only feature {result.feature_used:,} of {state.points.d:,} is used. {text}"
    return text


def _split(result: Result, step: int) -> str:
    degree, errors = result.state.degree, result.errors
    if errors is None:
        return f"With no truth, bias cannot be told from noise. {_choice(result)}"
    parts = {"bias²": errors.bias2, "variance": errors.variance, "noise": result.noise_variance()}
    terms = (
        f"{name} {'almost 0' if 0 < value < 1e-4 * errors.test else _short(value)}"
        for name, value in parts.items()
    )
    text = f"At degree {degree} the expected test error is {_short(errors.test)}: "
    text += f"{' + '.join(terms)}."
    if degree + 1 == result.distinct:
        return f"{text} This is the interpolation point: there is one coefficient for each input."
    if degree >= result.distinct:
        return f"{text} Many polynomials fit the points equally well, and this is the shortest."
    sweep = result.errors_by_degree
    if sweep and sweep.done and sweep.so_far is not None:
        best = lowest(sweep.so_far[:, 2])
        which = "This degree" if best == degree else f"Degree {best}"
        return f"{text} {which} is the best up to {result.state.highest}."
    return text


def _choice(result: Result) -> str:
    if result.validation_curve is None:
        return "Cross-validation needs a second point."
    if (errors := result.validation_curve.so_far) is None:
        return "Cross-validation is trying each degree."
    best, degree = lowest(errors[:, 0]), result.state.degree
    text = f"Cross-validation chooses degree {best}, with an error of {_short(errors[best, 0])}"
    return (
        f"{text}."
        if best == degree
        else f"{text}; degree {degree} has {_short(errors[degree, 0])}."
    )


def fold_scores(result: Result) -> tuple[Score, ...]:
    """The scores of the folds that are finished."""
    folds = result.cross_validation and result.cross_validation.so_far
    return folds.scores if folds else ()


def _fold(result: Result, step: int) -> str:
    k, scores = result.state.folds, fold_scores(result)
    if not 0 < step <= len(scores):
        return f"The points are shuffled into {k:,} folds, and each fold is held out in turn."
    score = scores[step - 1]
    text = (
        f"Fold {step:,} of {k:,} holds out {counted(len(score.truth), 'point')}, with a mean "
        f"squared error of {_short(score.error)}."
    )
    return f"{text} {_choice(result)}" if step == k else text


def _learning(result: Result, step: int) -> str:
    errors = result.learning_curve.so_far
    if errors is None or not 0 < step <= len(errors):
        return f"The training set grows, until it has {counted(result.sizes[-1], 'point')}."
    (test, training), size = errors[step - 1], counted(result.sizes[step - 1], "point")
    if result.model is None:
        return (
            f"With {size}, the training error is {_short(training)} and the held-out error is "
            f"{_short(test)}, over {result.folds.max() + 1:,} folds. The noise is unknown."
        )
    return (
        f"With {size}, the expected training error is {_short(training)} and the expected test "
        f"error is {_short(test)}. The noise alone gives {_short(result.noise_variance())}."
    )


def tables(result: Result, focus: Focus) -> list[Table]:
    state, y, made = result.state, result.state.points.y, []
    if state.show == "learning":
        if (errors := result.learning_curve.so_far) is not None:
            columns = {"Points": result.sizes[: len(errors)], "Training": errors[:, 1]}
            columns["Test" if result.model else "Held out"] = errors[:, 0]
            made.append(Table.of_columns("Learning curve", columns))
    else:
        names = ["Bias²", "Variance", "Expected test error", "Expected training error"]
        if state.shows_validation_curve:
            names = ["Cross-validation error", "Training error"]
        sweep = result.validation_curve if state.shows_validation_curve else result.errors_by_degree
        if sweep and (errors := sweep.so_far) is not None:
            by_degree = {"Degree": range(len(errors))} | dict(zip(names, errors.T, strict=True))
            made.append(Table.of_columns("Error against degree", by_degree))
    examples: dict[str, Any] = {"Point": range(1, len(y) + 1), "x": result.x, "y": y}
    examples["Fitted"] = y - result.fit.residuals(y)
    if state.folds > 1:
        examples["Fold"] = result.folds + 1
    return [*made, Table.of_columns("Examples", examples, linked=True)]


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, scores = result.state, fold_scores(result)
    values: dict[str, Any] = {
        "show": state.show,
        "n": result.rows_used,
        "degree": state.degree,
        "distinct": result.distinct,
        "basis": state.basis,
        "mse": result.mse,
        "known": None,
        "folds": None,
    }
    if result.model and result.errors and result.probe_bias_and_variance and result.probe_split:
        truth = float(result.model.at(result.probe_x)[0])
        values["known"] = result.errors._asdict() | {
            "noise": result.noise_variance(),
            "probe": result.probe_x[0],
            "truth": truth,
            "average": truth + result.probe_bias_and_variance[0],
            "split": result.probe_split,
            "inputs": result.input_errors,
        }
    if scores:
        shown = scores[: focus.step] if state.show == "folds" else scores
        sums = [score.error * len(score.truth) for score in shown]
        first = max(0, len(shown) - _MAX_LISTED)
        values["folds"] = {
            "k": state.folds,
            "rows": [(j + 1, len(shown[j].truth), sums[j]) for j in range(first, len(shown))],
            "count": sum(len(score.truth) for score in shown),
            "done": len(shown),
            "sum": sum(sums),
            "mean": sum(sums) / max(1, sum(len(score.truth) for score in shown)),
        }
    return values
