"""The result in words, tables, and values for the lesson."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.kernel_text import (
    drawn_columns,
    first_entries,
    term_names,
    why_w_is_unlisted,
)
from mlchalk.engine.numerics.kernels import ORDER_OF_TERMS

from .ascent import Update
from .result import Result

CONVENTIONS = (
    "The margin is hard and there is no bias: w·φ(x) ≥ 1. This is not scikit-learn's ν-SVM.",
    "A score of exactly 1 is normal.",
    "The Gaussian kernel is exp(−‖u − v‖²/σ²), with no factor 2.",
    ORDER_OF_TERMS,
    "The region, the support vectors and the probe's label are those of the optimum, at every "
    "step. Where several α are optimal, one is shown, and any is accepted.",
    "The ascent starts at α = 0, and stops early if the duality gap is 10⁻⁶ times the dual.",
    "Its w is rarely feasible, so the primal is taken at w / minᵢ w·φ(xᵢ), once that is positive.",
    "Where the margin cannot be found to six figures in bounded time, it is given as a range.",
)
_SUGGESTION = "A Gaussian kernel is always feasible."


def written_out(update: Update) -> str:
    others = f"{'+' if update.others < 0 else '−'} {show(abs(update.others))}"
    peak = f"(1 {others}) / {show(update.K_ii)}"
    return f"α{lowered(update.i + 1)} = max(0, {peak}) = {show(update.new)}."


def _about_update(update: Update, step: int) -> str:
    rule = f"Update {step:,}: {written_out(update)}"
    dual = f"The dual {'stays at' if update.new == update.old else 'rises to'} {show(update.dual)}"
    if math.isnan(update.primal):
        return f"{rule} {dual}. Some point scores 0 or less, so there is no primal value yet."
    return f"{rule} {dual}, and the primal is {show(update.primal)}."


def _about_failure(result: Result) -> str:
    if result.ascent.stuck is not None and result.feasible is False:
        return (
            f"Infeasible: point {result.ascent.stuck + 1:,} has φ(x) = 0, so it scores 0 for every "
            f"w, and its update would divide by Kᵢᵢ = 0. {_SUGGESTION}"
        )
    if result.feasible is False:
        hull = "the points" if result.state.kernel == "linear" else "the φ(xᵢ)"
        return (
            f"Infeasible: the origin is in the convex hull of {hull}, so no w scores them all 1 or "
            f"more, and the dual has no maximum. {_SUGGESTION}"
        )
    verdict = "Feasible, but the optimum" if result.feasible else "Whether any w is feasible"
    remedies = {"polynomial": "a lower degree", "gaussian": "a wider σ"}
    remedy = remedies.get(result.state.kernel, "a Gaussian kernel")
    return (
        f"{verdict} is beyond the solver's limits: the margin is "
        f"{result.optimum.described_bounds()}. Try {remedy}, or standardise the points."
    )


def _score_text(result: Result) -> str:
    """Write the score with as many digits as it takes to tell it from 1."""
    texts = (show(result.probe_score, digits) for digits in (4, 8, 16))
    return next((text for text in texts if text != "1"), "1")


def sentence(result: Result, focus: Focus) -> str:
    if focus.step < len(result.ascent.updates):
        update = result.update(focus.step)
        if update:
            return _about_update(update, focus.step)
        return "At the start every α is 0, so w = 0 and the dual is 0. Each step updates one α."
    if not result.margin:
        return _about_failure(result)
    verdict = "≥ 1, so it is normal" if result.probe_label else "< 1, so it is anomalous"
    notes = [why_w_is_unlisted(result.kernel(), result.state.points.d)]
    if result.test_anomalies is not None:
        tested = counted(len(result.test_scores), "test point")
        notes.insert(0, f"Anomalous: {result.test_anomalies:,} of {tested}.")
    return (
        f"The probe scores {_score_text(result)} {verdict}. The minimum ½‖w‖² is "
        f"{show(result.objective)}, with {counted(len(result.support), 'support vector')}. "
        + " ".join(notes)
    ).strip()


def tables(result: Result, focus: Focus) -> list[Table]:
    X, updates = result.X, result.ascent.updates
    columns: dict[str, Any] = {"Point": range(1, len(X) + 1), **drawn_columns(result.state.plane)}
    columns["α now"] = result.ascent.alpha(focus.step)
    if result.margin:
        columns |= {"Best α": result.alpha, "w·φ(x)": result.scores}
    elif result.feasible is False:
        columns["Share of the origin"] = result.optimum.weights

    def row(index: int) -> list[Any]:
        u = updates[index]
        return [index + 1, u.i + 1, u.new, u.dual, None if math.isnan(u.primal) else u.primal]

    made = [
        Table.of_columns("Points", columns, digits=4, linked=True),
        Table("Updates", ("Update", "i", "New αᵢ", "Dual", "Primal"), Rows(len(updates), row)),
    ]
    if result.w is not None and X.shape[1] != 2:
        terms = {"Term": term_names(result.kernel(), X.shape[1]), "w": result.w}
        made.append(Table.of_columns("The optimal w", terms))
    return made


def _largest(indices: Array, sizes: Array) -> Array:
    """Keep the six `indices` with the largest `sizes`: all that the lesson has room for."""
    return np.sort(indices[np.argsort(-sizes[indices], kind="stable")[:6]])


def working(result: Result, focus: Focus) -> dict[str, Any]:
    weights, update = result.optimum.weights, result.update(focus.step)
    listed = _largest(result.support, weights)
    values: dict[str, Any] = {
        "feasible": result.feasible,
        "found": bool(result.margin),
        "support": len(result.support),
        "unlisted": len(result.support) - len(listed),
        "shares": [(i + 1, weights[i]) for i in listed],
        "step": focus.step,
        "update": update and update._asdict() | {"i": update.i + 1, "peak": update.peak},
        "stuck": None if result.ascent.stuck is None else result.ascent.stuck + 1,
    }
    if result.alpha is None:
        return values
    K = np.zeros(len(weights))
    K[result.support] = result.kernel().gram(result.X[result.support], result.state.probe)[:, 0]
    listed = _largest(result.support, np.abs(weights * K))
    return values | {
        "objective": result.objective,
        "margin": result.margin,
        "total": result.alpha.sum(),
        "w": result.w if result.w is not None and len(result.w) <= 3 else None,
        "probe": first_entries(result.state.probe),
        "terms": list(zip(listed + 1, result.alpha[listed], K[listed], strict=True)),
        "score": result.probe_score,
        "normal": bool(result.probe_label),
    }
