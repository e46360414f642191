"""The result in words and tables."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, lowered, raised, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.formula.display import as_text

from .gram import Gram, Witness
from .proof import RULES, Step
from .result import MAX_GRAM_ROWS, SAMPLE_SIZE, Result

CONVENTIONS = (
    "x and z are points of the plane, −a^2 is −(a^2), and log is the natural logarithm.",
    "The Gaussian kernel is exp(−‖x − z‖²/σ²), with no factor 2.",
    "Only the closure rules prove a kernel. Points can refute one, and never prove one.",
    "An eigenvalue counts as negative only beyond a bound on the rounding in the entries and in "
    "the eigenvalues. Those of an asymmetric K are those of (K + Kᵀ)/2.",
    "K, K₁ and K₂ stand for any valid kernels, and f for any real function. A proof holds for all "
    "of them. Every number and picture uses the stand-ins that the tab names.",
    "A formula with no value at a pair of your points is not a kernel on them.",
    f"Past {MAX_GRAM_ROWS:,} points, only {SAMPLE_SIZE} evenly spaced rows are examined. A "
    "result for all the points is then given only where it follows from those rows or a proof.",
)
MAX_COLUMNS = 40


def sentence(result: Result, focus: Focus) -> str:
    if result.state.show == "gaussian":
        return _gaussian(result)
    if result.state.show == "three":
        return _three(result)
    said = _taylor(result) if result.state.show == "taylor" else _test(result)
    sample = f" Only {SAMPLE_SIZE} of your {result.rows_used:,} points were examined."
    return said + sample if result.is_sample else said


def _test(result: Result) -> str:
    if result.witness:
        return _refutation(result, result.witness)
    if result.proof:
        where = "" if result.is_always_defined else " wherever it has a value"
        steps = counted(len(result.proof.lines), "step")
        proved = f"Proved valid{_for_every(result)}{where}, in {steps} of the closure rules."
        return f"{proved} {_spectrum(result.gram)}"
    if result.status == "searching":
        return "The closure rules give no proof, and your points do not refute it. Searching…"
    if result.status == "not proved":
        return (
            "Not proved: the closure rules give no proof, and none of the stand-ins that were "
            "tried gave a counterexample. It may or may not be valid."
        )
    tried = result.search_progress.tried
    yours = "or on yours" if result.gram.is_computed else "and yours overflow"
    return (
        f"No counterexample found on {tried} sets of points, {yours}. That is not a proof, "
        "and the closure rules give none."
    )


def _for_every(result: Result) -> str:
    """Say which unknowns a proof covers, as in " for every valid K and every f"."""
    names = [name if name == "f" else f"valid {name}" for name in result.chosen_stand_ins]
    return f" for every {' and every '.join(names)}" if names else ""


def _spectrum(gram: Gram) -> str:
    if gram.spectrum is None:
        return "Some entries here have no value or are too large, so there are no eigenvalues."
    above, m = int((gram.spectrum > 0).sum()), len(gram.K)
    if above == m:
        return f"Here the smallest eigenvalue is {show(gram.spectrum[-1], 3)}."
    return f"Eigenvalues here: {above:,} above zero, and {m - above:,} zero to within rounding."


def row_numbers(result: Result) -> Array:
    """Return the numbers, counted from 1, of the user's points in the counterexample."""
    return result.examined[result.own_witness.rows] + 1 if result.own_witness else np.array([])


def _refutation(result: Result, witness: Witness) -> str:
    a, b, m = witness.points[0], witness.points[-1], len(witness.v)
    opening = "Refuted" if result.own_witness else "Refuted by a search"
    K, given = result.state.symbol, f" with {result.stand_ins}" if result.stand_ins else ""
    opening += given
    if witness.fault == "undefined":
        pair = f"{K}({show(a)}, {show(b)})"
        elsewhere = " The closure rules prove it valid wherever it has one." if result.proof else ""
        return f"Not a kernel on these points{given}: {pair} has no value.{elsewhere}"
    if witness.fault == "asymmetric":
        there, back = witness.K[0, 1], witness.K[1, 0]
        digits = next((d for d in (3, 6, 10) if show(there, d) != show(back, d)), 17)
        return (
            f"{opening}: it is not symmetric. With a = {show(a, 3)} and b = {show(b, 3)}, "
            f"{K}(a, b) = {show(there, digits)} but {K}(b, a) = {show(back, digits)}."
        )
    if m == 1:
        value = show(witness.quadratic_form)
        return f"{opening}: at x = {show(a)}, v = (1) gives vᵀ{K}v = {K}(x, x) = {value} < 0."
    v = f"v = {show(witness.v, 7)}" if len(show(witness.v, 7)) < 40 else "the v listed in Numbers"
    return (
        f"{opening}: on the {m:,} marked points, {v} gives vᵀ{K}v = "
        f"{show(witness.quadratic_form, 3)} < 0, so the Gram matrix is not positive semidefinite."
    )


def _taylor(result: Result) -> str:
    K = result.state.symbol
    name = K + lowered(result.state.order)
    if not result.proof or result.own_witness:
        status = "is not a kernel" if result.witness else "has not been proved valid"
        return f"This {K} {status}, so the rules say nothing about {name} or exp({K})."
    added = f"{name} is a kernel, being a sum of kernels {K}ʲ/j!. "
    added += _spectrum(result.partial_gram)
    if result.series_gap is None:
        return added
    return f"{added} Its entries are within {show(result.series_gap, 3)} of exp({K})."


def _gaussian(result: Result) -> str:
    factors = result.gaussian_factors or []
    if not all(0 < factor < np.inf for factor in factors):
        return (
            f"K(x, z) = {show(result.gaussian_value, 3)}. This far from the origin its factors "
            "overflow or vanish in floating point, though the identity holds. Try a larger σ."
        )
    return (
        f"{' × '.join(show(factor, 3) for factor in factors)} = {show(result.gaussian_value, 3)}. "
        "f(x)f(z) is a kernel, and so is exp of the kernel 2xᵀz/σ². Their product is the Gaussian."
    )


def point_name(letter: str, index: int) -> str:
    return f"{letter}⁽{raised(index + 1)}⁾"


def _three(result: Result) -> str:
    if result.clash:
        x, z = ([point_name(letter, i) for i in result.clash] for letter in "xz")
        return (
            f"{x[0]} = {x[1]} but {z[0]} ≠ {z[1]}, and φ cannot send one point to two places, so "
            "no kernel joins them. That is why the three x must differ."
        )
    return (
        "φ sends each x to its z, so K(u, v) = φ(u)ᵀφ(v) is a kernel with all nine of the wanted "
        f"values. Elsewhere φ is free: here φ(probe) = {show(result.probe_features, 3)}."
    )


def reason(step: Step, lines: list[Step]) -> str:
    """Name a step's rule, and the lines of the proof that it uses."""
    used = ", ".join(str(lines.index(premise) + 1) for premise in step.premises)
    noun = "lines" if len(step.premises) > 1 else "line"
    return f"{RULES[step.rule]} of {noun} {used}" if used else RULES[step.rule]


def tables(result: Result, focus: Focus) -> list[Table]:
    if result.joined_gram is not None:
        x, z = result.state.inputs, result.state.targets
        rows = [(i + 1, show(x[i]), show(z[i]), *result.joined_gram[i]) for i in range(3)]
        header = ("i", "x", "z = φ(x)", *(f"K(x, {point_name('x', j)})" for j in range(3)))
        return [Table("The joining kernel", header, rows)]
    if not result.state.has_formula:
        return []
    gram, limit = result.shown_grams
    sample = f" on {SAMPLE_SIZE} of the points" if result.is_sample else ""
    title = "Gram matrix of the partial sum" if limit else "Gram matrix"
    made = [_entries(result, gram, title + sample)]
    if gram.eigenvalues is not None:
        columns = {"Place": range(1, len(gram.K) + 1), "Eigenvalue": gram.eigenvalues}
        if limit and limit.eigenvalues is not None:
            columns["Of exp(K)"] = limit.eigenvalues
        made.append(Table.of_columns("Eigenvalues" + sample, columns))
    if result.proof:
        lines = result.proof.lines
        steps = [(i, as_text(step.kernel), reason(step, lines)) for i, step in enumerate(lines, 1)]
        made.append(Table("Proof", ("Line", "Kernel", "Rule"), steps))
    if witness := result.witness:
        x1, x2 = witness.points.T
        weights = {"v": witness.v} if witness.fault == "negative" else {}
        made.append(Table.of_columns("Counterexample", {"x₁": x1, "x₂": x2, **weights}, digits=12))
    return made


def _entries(result: Result, gram: Gram, title: str) -> Table:
    numbers, m = (result.examined + 1).tolist(), len(gram.K)
    if m > MAX_COLUMNS:
        title += f", first {MAX_COLUMNS} columns"
    rows = Rows(m, lambda i: (numbers[i], *gram.K[i, :MAX_COLUMNS]))
    header = ("Point", *map(str, numbers[:MAX_COLUMNS]))
    return Table(title, header, rows, digits=4, linked=not result.is_sample)
