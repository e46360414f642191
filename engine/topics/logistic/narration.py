"""The conventions, the tables that go with each view, and the values for the lesson."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from . import number_narration
from .inspection import inspected_text
from .result import Result
from .runs import loss_on
from .state import COURSE_ETAS, COURSE_LAMS, has_numbers, shows_etas

CONVENTIONS = (
    "Spam is y = 1. An email is called spam when its score b + wᵀx is above 0.",
    "The loss is a sum over the examples, not a mean, plus λ‖w‖², so its gradient has 2λw.",
    "The bias b is not penalised, and is not part of ‖w‖.",
    "Descent starts from w = 0 and b = 0.1, and updates both at once. Step 0 is the start.",
    "In the reported loss, σ and 1 − σ are raised to at least 10⁻¹⁶. In the gradient they are not.",
    "The test cross-entropy includes the penalty only where its label says so.",
    "Tokens are split at whitespace and . , ? only. They are matched as written to a supplied "
    "dictionary, and in lower case to one that MLChalk builds.",
    "On numbers, the positive class is y = 1, and the features are used as they are. Polynomial "
    "features go by degree: x₁, x₂, x₁², x₁x₂, x₂².",
    "The optimum minimises the same loss, without the floor. Whether it exists is decided from the "
    "data. If many are equally good, it is the one with the shortest (w, b).",
    "The errors and the probe's probability are those of the descent, unless named as the "
    "optimum's.",
    "A run that does not converge magnifies rounding errors, so two correct programs can differ.",
)
MAX_TERMS = 4  # how many words of a message the lesson writes out


def _norms_by_eta(result: Result, step: int) -> Table:
    state = result.state
    title = f"‖w‖ by step size (λ = {show(state.lam)}, {state.iterations:,} updates)"
    return Table.of_columns(title, {"η": COURSE_ETAS, "‖w‖": result.norm_by_eta}, digits=7)


def _norms_by_lam(result: Result, step: int) -> Table:
    state = result.state
    title = f"‖w‖ by penalty (η = {show(state.eta)}, {state.iterations:,} updates)"
    return Table.of_columns(title, {"λ": COURSE_LAMS, "‖w‖": result.norm_by_lam})


def _losses_by_eta(result: Result, step: int) -> Table:
    curves = {f"η = {show(run.eta)}": run.objective for run in result.runs_by_eta}
    title = f"Training loss by step (λ = {show(result.state.lam)})"
    return Table.of_columns(title, {"Step": range(len(result.objective))} | curves)


def _test_by_lam(result: Result, step: int) -> Table | None:
    if result.test_cross_entropy_by_lam is None:
        return None
    columns = {
        "λ": COURSE_LAMS,
        "Cross-entropy": result.test_cross_entropy_by_lam,
        "Plus λ‖w‖²": result.test_objective_by_lam,
        "Errors": result.test_errors_by_lam,
    }
    return Table.of_columns(f"Test set by penalty (η = {show(result.state.eta)})", columns)


class _TestLosses:
    """A column that is computed only where it is read, since few of its rows are in sight."""

    def __init__(self, result: Result) -> None:
        self._test, self._trace = result.test, result.trace

    def __getitem__(self, step: int) -> float:
        return float(loss_on(self._test, self._trace[step : step + 1])[0])


def _this_run(result: Result, step: int) -> Table:
    columns = {
        "Step": range(len(result.objective)),
        "Training loss": result.objective,
        "Test loss": _TestLosses(result) if len(result.test.y) else None,
        "‖w‖": np.sqrt(result.run.norm2),
        "b": result.trace[:, -1],
    }
    return Table.of_columns("This run", {k: c for k, c in columns.items() if c is not None})


def _confusion(result: Result, step: int) -> Table:
    sets = zip(("Training", "Test"), result.confusions(step), strict=True)
    no, yes = (result.state.dataset if has_numbers(result.state) else result.emails()).classes
    rows = [
        (f"{name} {label}", *pair)
        for name, counts in sets
        if counts
        for label, pair in ((no, counts[:2]), (yes, counts[2:]))
    ]
    return Table(f"Confusion counts at step {step:,}", ("", f"Called {no}", f"Called {yes}"), rows)


def _weights(result: Result, step: int) -> Table:
    words, order, theta = result.emails().words, result.by_weight[::-1], result.theta(step)
    rows = Rows(len(words), lambda i: (words[order[i]], theta[order[i]]))
    return Table(f"Weights at step {step:,}", ("Word", "Weight"), rows)


def _commonest(result: Result, step: int) -> Table:
    rows = [
        (result.emails().words[j], result.word_counts[:, j].sum(), *result.word_counts[:, j])
        for j in result.commonest[:12]
    ]
    return Table("Commonest training words", ("Word", "Count", "In ham", "In spam"), rows)


def _update(result: Result, step: int) -> Table | None:
    update = result.worked_update(step)
    if update is None:
        return None
    names = {-1: "(bias)"} | {int(j): result.column_name(j) for j in update.largest_changes(10)}
    rows = [(name, *(values[j] for values in update[1:5])) for j, name in names.items()]
    header = (
        "Feature" if has_numbers(result.state) else "Word",
        "Before",
        "Σ(p − y)x",
        "2λw",
        "After",
    )
    return Table(f"Update {update.t + 1:,}: the largest moves", header, rows, digits=4)


def bag_table(result: Result, step: int) -> Table:
    scored = result.scored(step)
    columns = {
        "Word": scored.words,
        "Entry j": scored.columns + 1,
        "Count x": scored.counts,
        "Weight w": scored.weights,
        "Share w·x": scored.shares,
    }
    return Table.of_columns("The bag of words, without its zeros", columns, digits=4)


def _tokens(result: Result, step: int) -> Table:
    found = result.emails().tokeniser(inspected_text(result.state) or "")
    known = set(result.scored(step).words)
    rows = Rows(len(found), lambda i: (found[i], found[i] in known))
    return Table("Tokens", ("Token", "In the dictionary"), rows)


_TABLES: dict[str, tuple[Callable[[Result, int], Table | None], ...]] = {
    "training": (_confusion, _this_run, _weights),
    "step-sizes": (),
    "shrinkage": (_norms_by_lam,),
    "test-loss": (_test_by_lam,),
    "update": (_update,),
    "words": (_commonest,),
    "inspector": (bag_table, _tokens),
    "surface": (
        number_narration.weights_table,
        _confusion,
        _this_run,
        number_narration.points_table,
    ),
    "five-steps": (),
    "weights": (number_narration.weights_table, _confusion, _this_run),
    "penalty": (number_narration.sweep_table, number_narration.weights_table),
}


def tables(result: Result, focus: Focus) -> list[Table]:
    step = result.finite_step(result.step_at(focus.step))
    makers = _TABLES[result.state.picture]
    if shows_etas(result.state):
        makers = (_norms_by_eta, *makers, _losses_by_eta)
    return [table for make in makers if (table := make(result, step))]


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, run = result.state, result.run
    step = result.finite_step(result.step_at(focus.step))
    of_the_data = number_narration.working if has_numbers(state) else _working_on_emails
    return of_the_data(result, step) | {
        "numbers": has_numbers(state),
        "view": state.picture,
        "eta": state.eta,
        "lam": state.lam,
        "n": len(result.train.y),
        "d": len(run.theta) - 1,
        "step": step,
        "cross_entropy": run.cross_entropy[step],
        "norm2": run.norm2[step],
        "objective": run.objective[step],
        "shrink": show(1 - 2 * state.eta * state.lam, 6),
        "amplifies": state.eta * state.lam > 1,
        "spectral": result.spectral_norm2,
        "safe_eta": result.safe_eta,
        "is_safe": state.eta < result.safe_eta,
        "update": _worked_update(result, step),
    }


def _working_on_emails(result: Result, step: int) -> dict[str, Any]:
    scored = result.scored(step)
    terms = zip(scored.columns[:MAX_TERMS], scored.counts, scored.weights, strict=False)
    return {
        "top": [
            (result.short_name(j), result.word_counts[:, j].sum()) for j in result.commonest[:3]
        ],
        "terms": [(result.short_name(j), count, weight) for j, count, weight in terms],
        "others": len(scored.words[MAX_TERMS:]),
        "others_share": scored.shares[MAX_TERMS:].sum(),
        "bias": scored.bias,
        "score": scored.score,
        "probability": scored.probability,
    }


def _worked_update(result: Result, step: int) -> dict[str, Any] | None:
    update = result.worked_update(step)
    if update is None:
        return None
    j = update.largest_changes(1)[0]
    return {
        "t": update.t,
        "word": result.short_name(j),
        "w": (update.before[j], update.gradient[j], update.after[j]),
        "b": (update.before[-1], update.gradient[-1], update.after[-1]),
    }
