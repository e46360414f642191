"""The result in words, tables, and values for the lesson."""

from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, lowered, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.kernel_text import first_entries, term_names, why_w_is_unlisted
from mlchalk.engine.numerics.kernels import ORDER_OF_TERMS
from mlchalk.engine.numerics.svm_dual.solver import Solution

from . import error_sweep, slack_lines, smo
from .result import LIFT_STEPS, Result

CONVENTIONS = (
    "The objective is ½‖w‖² + C·Σξ: a sum of slacks, not a mean. The bias b is not penalised.",
    "The quadratic kernel is (uᵀv)², with φ(x) = (x₂², x₁², √2·x₂x₁) in that order.",
    "The polynomial kernel is (uᵀv + offset)^degree, with its terms in rising degree.",
    ORDER_OF_TERMS,
    "The Gaussian kernel is exp(−‖u − v‖²/σ²), with no factor 2.",
    "b comes from the free support vectors. With none, it is the middle of the interval allowed.",
    "The label is +1 when the score is above 0, and −1 otherwise.",
    "A fit is called exact when primal − dual is at most 10⁻⁶ times the primal.",
    "Where several α give the same w, any is accepted. In the one shown, equal points get equal α.",
    "Costs count multiplications: one to form each term of φ, and one for its weight.",
    "With two features, slack is drawn as a line to the point's margin, for up to "
    f"{slack_lines.MAX_LINES} points.",
    "The sweep of errors uses the test set, and cross-validation if that is on. With neither, it "
    f"uses {error_sweep.DEFAULT_FOLDS} folds.",
)
_MAX_LISTED = 5  # support vectors that the lesson writes out


def kkt_status(result: Result, index: int) -> str:
    """Say which case of the KKT conditions a point is in."""
    fit = result.solution
    alpha, y, score = fit.alpha[index], fit.y[index], fit.scores[index]
    if alpha == fit.C:
        return "bound, wrong side" if (score > 0) != (y > 0) else "bound"
    if result.slack[index] or (alpha > 0 and y * score > 1 + 1e-4):
        return "KKT not met"
    return "free" if alpha > 0 else "not support"


def sentence(result: Result, focus: Focus) -> str:
    solution = result.solution
    if not solution.exact:
        return (
            f"Not exact: the solver stopped at a duality gap of {show(100 * solution.gap, 2)}% of "
            "the objective, so this fit is only approximate. Standardise the data, lower C, or "
            "choose a lower degree or a wider σ."
        )
    if result.state.show == "smo":
        return _smo_sentence(result.trace, focus.step)
    if result.state.show == "cost":
        return _cost_sentence(result)
    if result.error_curves and focus.selected is None:
        return _error_sentence(result, result.error_curves.so_far)
    if result.timeline and focus.step < LIFT_STEPS:
        where = f"are {focus.step}% of the way to φ(x)" if focus.step else "start in input space"
        return f"The points {where}. Once they are lifted, the boundary on the left is a plane."
    if focus.selected is not None and focus.selected < len(solution.y):
        return f"{_point_sentence(result, focus.selected)} {_probe_sentence(result)}"
    if result.state.show == "sweep" and result.hard_margin:
        return _sweep_sentence(result, result.hard_margin)
    unlisted = why_w_is_unlisted(solution.kernel, result.state.points.d)
    return f"{_fit_sentence(result)} {_probe_sentence(result)} {unlisted}".strip()


def _swept_symbol(result: Result) -> str:
    return "σ" if result.state.swept_setting == "sigma" else "C"


def _percent(share: float) -> str:
    return f"{100 * share:.3g}%"


def _error_sentence(result: Result, curves: error_sweep.ErrorCurves | None) -> str:
    symbol, value = _swept_symbol(result), getattr(result.state, result.state.swept_setting)
    scores = {"training": result.training_score, "test": result.test_score}
    now = [f"the {name} error is {_percent(s.error)}" for name, s in scores.items() if s]
    text = f"At {symbol} = {show(value)}, {' and '.join(now)}."
    if curves is None or curves.best is None or result.unfinished():
        return text
    name, place = curves.best
    return (
        f"{text} Of the values tried, {symbol} = {show(curves.values[place])} has the least {name} "
        f"error, {_percent(curves.errors[name][place])}."
    )


def _fit_sentence(result: Result) -> str:
    if result.margin is None:
        return "Here w = 0: the optimum gives every point the same score, b."
    flat = {1: "threshold", 2: "line", 3: "plane"}.get(result.state.points.d, "hyperplane")
    surface = flat if result.state.kernel == "linear" else "plane in feature space"
    errors = result.training_errors
    outcome = f"leaves {counted(errors, 'point')} on the wrong side" if errors else ""
    return (
        f"The {surface} {outcome or 'separates the classes'}. It has "
        f"{result.free_count:,} free and {counted(result.bound_count, 'bound support vector')}."
    )


def _probe_sentence(result: Result) -> str:
    label = result.state.points.classes[result.probe_label > 0]
    return f"The probe scores {show(result.probe_score, 3)}, so its label is {label[:30]}."


def _point_sentence(result: Result, index: int) -> str:
    alpha, point = result.alpha[index], f"Point {index + 1:,}"
    if not alpha:
        return f"{point} has α = 0: it is not inside the margin, and the fit does not need it."
    if alpha < result.state.C:
        return f"{point} is a free support vector: α = {show(alpha, 3)}, and it is on its margin."
    return (
        f"{point} is a bound support vector: α = C, with slack ξ = {show(result.slack[index], 3)}."
    )


def _sweep_sentence(result: Result, hard: Solution) -> str:
    least = show(hard.alpha.max(), 3)
    if not result.total_slack:
        return (
            f"C = {show(result.state.C)} makes slack too costly: there is none, and the margin "
            f"is {show(result.margin, 3)}. Only from C = {least} up does w stop changing."
        )
    return (
        f"The data is separable, yet at C = {show(result.state.C)} the SVM accepts "
        f"{show(result.total_slack, 3)} of slack to widen the margin from "
        f"{show(hard.norm2**-0.5, 3)} to {show(result.margin or np.inf, 3)}. "
        f"So w depends on C, up to C = {least}."
    )


def _cost_sentence(result: Result) -> str:
    by_kernel = (
        f"{show(_readable(result.kernel_operations))} through K, with "
        f"{counted(len(result.support), 'support vector')}"
    )
    start = f"In {counted(result.state.dimensions, 'dimension')}, a decision takes"
    if result.phi_operations is None:
        return f"{start} infinitely many multiplications through φ, and {by_kernel}."
    crossover = result.costs.crossover
    verdict = f"K is the cheaper from p = {crossover:,}." if crossover else "K saves nothing here."
    by_phi = show(_readable(result.phi_operations))
    return f"{start} {by_phi} multiplications through φ, and {by_kernel}. {verdict}"


def _readable(count: int | None) -> float | None:
    """A count too long to read becomes a float, which is shown with a power of ten."""
    return float(count) if count and count >= 10**9 else count


def _smo_sentence(trace: smo.Trace, t: int) -> str:
    best = show(trace.optimum.dual, 6)
    if t == 0:
        return f"SMO starts from α = 0, where the dual value is 0. Its maximum is {best}."
    now, step = show(trace.dual[t], 6), trace.steps[t - 1]
    if t == trace.last and trace.converged:
        return (
            f"After {counted(t, 'step')} no pair breaks the KKT conditions by more than 10⁻⁶. "
            f"The dual value has risen to {now}, and the primal has fallen to meet it."
        )
    if t == trace.last:
        return (
            f"The recording ends after {t:,} steps, before SMO has converged: its dual value is "
            f"{now}, of {best}. The working and the numbers are those of the exact fit."
        )
    stop = "until one meets a bound" if step.clipped else "to the maximum along that direction"
    return (
        f"Step {t:,} moves α{lowered(step.i + 1)} and α{lowered(step.j + 1)} by "
        f"{show(step.delta, 3)}, {stop}. The dual value rises to {now}, of {best}."
    )


def tables(result: Result, focus: Focus) -> list[Table]:
    solution = result.solution
    points = {
        "Point": range(1, len(solution.y) + 1),
        "α": solution.alpha,
        "ξ": result.slack,
        "KKT status": Rows(len(solution.y), lambda index: kkt_status(result, index)),
        "y": solution.y.astype(int),
        "Score": solution.scores,
    }
    notable = ("support vectors", result.support)
    made = [
        Table.of_columns("Multipliers and slacks", points, digits=4, linked=True, notable=notable)
    ]
    if solution.w is not None:
        phi = solution.kernel.features(result.state.probe)[0]
        terms = {
            "Term": term_names(solution.kernel, result.state.points.d),
            "w": solution.w,
            "φ(z)": phi,
        }
        made.append(Table.of_columns("The probe through φ", terms | {"Product": solution.w * phi}))
    beta = (solution.alpha * solution.y)[result.support]
    sums = {"Point": result.support + 1, "αy": beta, "K(x, z)": result.probe_kernels}
    made.append(Table.of_columns("The probe through K", sums | {"Product": beta * sums["K(x, z)"]}))
    if result.state.show == "smo":
        made.append(_smo_table(result.trace))
    if result.error_curves and (curves := result.error_curves.so_far):
        columns = {_swept_symbol(result): curves.values}
        columns |= {name.capitalize(): errors for name, errors in curves.errors.items()}
        made.append(Table.of_columns("Error rate at each value", columns, digits=4))
    return made


def _smo_table(trace: smo.Trace) -> Table:
    def row(t: int) -> tuple[Any, ...]:
        step = trace.steps[t]
        return t + 1, step.i + 1, step.j + 1, step.delta, trace.dual[t + 1], trace.primal[t + 1]

    return Table("SMO steps", ("Step", "i", "j", "δ", "Dual", "Primal"), Rows(trace.last, row))


def working(result: Result, focus: Focus) -> dict[str, Any]:
    solution, state = result.solution, result.state
    listed, beta = result.support[:_MAX_LISTED], solution.alpha * solution.y
    score, by_kernel = result.probe_score, result.probe_score_by_kernel
    values: dict[str, Any] = {
        "show": state.show,
        "kernel": state.kernel,
        "degree": state.degree,
        "offset": state.offset,
        "sigma": state.sigma,
        "C": state.C,
        "half_norm2": solution.norm2 / 2,
        "slack": result.total_slack,
        "primal": solution.primal,
        "alpha_sum": solution.alpha.sum(),
        "dual": solution.dual,
        "exact": solution.exact,
        "gap": float(f"{solution.gap:.0e}"),
        "free": result.free_count,
        "bound": result.bound_count,
        "support": [
            {
                "i": i + 1,
                "x": first_entries(solution.X[i]),
                "y": int(solution.y[i]),
                "beta": beta[i],
                "K": K,
            }
            for i, K in zip(listed, result.probe_kernels, strict=False)
        ],
        "b": solution.b,
        "first_product": solution.scores[listed[:1]].sum() - solution.b,
        "probe": first_entries(state.probe),
        "kernel_sum": by_kernel - solution.b,
        "by_kernel": by_kernel,
        "score": score,
        "agree": abs(score - by_kernel) <= 1e-5 * max(1, abs(score)),
        "label": result.probe_label,
        "p": state.dimensions,
        "terms": _readable(result.feature_count),
        "costs": [_readable(result.phi_operations), _readable(result.kernel_operations)],
        "w": solution.w if solution.w is not None and len(solution.w) <= 3 else None,
        "is_listed": solution.w is not None,
        "length": _readable(solution.kernel.term_count(state.points.d)),
        "d": state.points.d,
        "errors": [(name, s.errors, len(s.truth)) for name, s in result.scores_so_far().items()],
        "margin": result.margin,
        "no_slack_from": result.marks.get("C", {}).get("no slack"),
        "step": None,
    }
    if values["w"] is not None and len(listed):
        *phis, phi_z = solution.kernel.features([*solution.X[listed], state.probe])
        values |= {"phis": phis, "phi_z": phi_z, "first_phi_dot": phis[0] @ phi_z}
        values["first_dot"] = solution.X[listed[0]] @ state.probe
    if state.show == "smo" and focus.step:
        step, alpha = result.trace.steps[focus.step - 1], result.trace.alpha[focus.step]
        values["step"] = step._asdict() | {"t": focus.step, "alphas": alpha[[step.i, step.j]]}
    return values
