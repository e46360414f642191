"""The result in words, tables, and values for the lesson."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.kernel_text import (
    drawn_columns,
    first_entries,
    term_names,
    why_w_is_unlisted,
)
from mlchalk.engine.numerics.kernels import ORDER_OF_TERMS

from .result import MistakeBound, Result, Run

CONVENTIONS = (
    "There is no bias. From w = 0 the points are taken in order, and each update adds yφ(x).",
    "y·score ≤ 0 is a mistake, so the first point always is one. Ties are judged exactly.",
    "D and γ are measured in feature space, and γ is the best margin through the origin.",
    "The Gaussian kernel is exp(−‖u − v‖²/σ²), with no factor 2.",
    ORDER_OF_TERMS,
    "Training and test errors are those of the chosen kernel's last w, which predicts +1 only for "
    "a score above 0.",
    "The player ends with the first pass in which neither perceptron makes a mistake.",
    "Where γ is too small, or has too many support vectors, to be found to six figures, it is "
    "given only as a range.",
)
_NAMES = ("Plain", "Kernel")


def bound_summary(guarantee: MistakeBound) -> str:
    """Write D, γ and the bound in a few characters."""
    radius, margin, best, bound = guarantee
    if bound:
        return f"D = {show(radius, 3)}, γ = {show(margin, 3)}, (D/γ)² = {show(bound, 3)}"
    rest = "not separable: no bound" if best.feasible is False else f"γ {best.described_bounds()}"
    return f"D = {show(radius, 3)}, {rest}"


def _outcome(run: Run, guarantee: MistakeBound) -> str:
    made, best = counted(len(run.steps), "mistake"), guarantee.best
    if best.feasible is False:
        return f"{made} and no bound, as the points cannot be separated"
    if guarantee.bound is None:
        verdict = "separable, with" if best.feasible else "perhaps separable, with any"
        return f"{made}; {verdict} γ {best.described_bounds()}"
    if math.isclose(len(run.steps), guarantee.bound):
        return f"{made}, exactly its bound (D/γ)²"
    so_far = "" if run.has_converged else " so far"
    return f"{made}{so_far}, under its bound of {show(guarantee.bound)}"


def _verdict(run: Run, step: int) -> str:
    verdict = f"mistake {run.mistakes_by(step):,}" if run.erred_at(step) else "correct"
    score = run.score_at(step)
    return f"{show(score, 3) if score or run.erred_at(step) else 'nearly 0'}: {verdict}"


def sentence(result: Result, focus: Focus) -> str:
    if focus.step == 0:
        return "Both start at w = 0. Every score is 0, so the first point will be a mistake."
    if focus.step < result.timeline.last:
        done, i = divmod(focus.step - 1, result.rows_used)
        met = f"Pass {done + 1:,}, point {i + 1:,}, y = {'+1' if result.run.y[i] > 0 else '−1'}."
        plain, kernel = (_verdict(run, focus.step) for run, _ in result.sides)
        return (
            f"{met} It scores {plain}."
            if result.state.kernel == "linear"
            else f"{met} Plain scores it {plain}. Kernel scores it {kernel}."
        )
    plain, kernel = (_outcome(*side) for side in result.sides)
    if result.state.kernel == "linear":
        return f"The plain perceptron: {plain}. Choose a kernel to compare."
    unlisted = why_w_is_unlisted(result.kernel(), result.points.d)
    return f"Plain: {plain}. Kernel: {kernel}. {unlisted}".strip()


def tables(result: Result, focus: Focus) -> list[Table]:
    points, count = result.points, result.rows_used
    columns: dict[str, Any] = {"Point": range(1, count + 1), **drawn_columns(result.state.plane)}
    columns["y"] = points.y.astype(int)
    runs = [run for run, _ in result.sides]
    columns |= {name: run.counts(focus.step) for name, run in zip(_NAMES, runs, strict=True)}

    def step_row(index: int) -> list[Any]:
        cells = [
            cell for run in runs for cell in (run.score_at(index + 1), run.mistakes_by(index + 1))
        ]
        return [index + 1, index % count + 1, *cells]

    header = ("Step", "Point", "Plain score", "Plain mistakes", "Kernel score", "Kernel mistakes")
    made = [
        Table.of_columns("Mistakes so far on each point", columns, digits=4, linked=True),
        Table("Steps", header, Rows(result.timeline.last, step_row), digits=4),
    ]
    if result.w is not None and points.d != 2:
        terms = {"Term": term_names(result.kernel(), points.d), "w": result.w}
        made.append(Table.of_columns("The final w", terms))
    if result.state.show == "maps":
        rows = [(name, len(run.steps), run.has_converged) for name, run in result.by_map.items()]
        made.append(Table("Feature maps compared", ("Kernel", "Mistakes", "Settled"), rows))
    return made


def _side(run: Run, guarantee: MistakeBound, step: int) -> dict[str, Any]:
    used = np.flatnonzero(beta := run.counts(step) * run.y)
    return {
        "radius": guarantee.radius,
        "margin": guarantee.margin,
        "bound": guarantee.bound,
        "separable": guarantee.best.feasible,
        "mistakes": run.mistakes_by(step),
        "score": run.score_at(step),
        "erred": run.erred_at(step),
        "terms": [(i + 1, int(beta[i])) for i in used[:6]],
        "unlisted": len(used[6:]),
    }


def working(result: Result, focus: Focus) -> dict[str, Any]:
    step, i = focus.step, (focus.step - 1) % result.rows_used
    plain, kernel = (_side(*side, step) for side in result.sides)
    w, k, proof = result.plain_run.w(step), plain["mistakes"], result.plain_guarantee
    return {
        "step": step,
        "point": i + 1,
        "x": first_entries(result.points.X[i]),
        "y": int(result.points.y[i]),
        "plain": plain,
        "kernel": kernel,
        "before": first_entries(result.plain_run.w(step - 1)),
        "w": first_entries(w),
        "norm_bounds": proof.bound and (proof.min_norm(k), math.hypot(*w), proof.max_norm(k)),
    }
