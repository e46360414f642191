"""The result as a sentence, as tables, and as values for the lesson."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, plain, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from .algorithm import sauer_terms
from .formatting import function_count, inequality, positive_inputs, power_of_two
from .labellings import as_text
from .result import Result
from .thresholds import MAX_LISTED_BITS, MAX_SEARCHED_BITS, threshold_count

CONVENTIONS = (
    "Half-planes and thresholds have a bias, and the two constant labellings count.",
    "Intervals and rectangles are closed, label their inside 1, and may be empty.",
    "Intervals look only at the first coordinate.",
    "Collinear and repeated points are decided exactly, from the decimals as typed.",
    "A truth table is in binary order, with x₁ as the highest bit. It covers at most six bits.",
    "Threshold functions are counted up to six bits. Above 13 bits, |H| is given as a power.",
)


def _point_numbers(indices: list[int]) -> str:
    """Write indices from 0 as point numbers from 1, such as `1, 2 and 4`."""
    *others, last = (str(index + 1) for index in indices)
    return f"{', '.join(others)} and {last}" if others else last


def _conflict_reason(result: Result) -> str:
    """Say why the chosen labelling of the points in the plane is impossible."""
    state, involved = result.state, result.conflict
    sides = [[i for i in involved if state.labelling[i] == label] for label in "01"]
    if len(involved) == 2:
        shared = "have the same first coordinate" if state.hypotheses == "intervals" else "coincide"
        return f"points {_point_numbers(involved)} {shared}"
    if state.hypotheses == "rectangles":
        zero, ones = map(_point_numbers, sides)
        return f"any rectangle around points {ones} contains point {zero}"
    inner, outer = map(_point_numbers, sorted(sides, key=len))
    if len(involved) == 3:
        return f"point {inner} lies between {outer}"
    if len(sides[0]) == 2:
        return f"the segment joining {inner} crosses the one joining {outer}"
    return f"point {inner} lies in the triangle of {outer}"


def _conflicting_inputs(result: Result) -> list[str]:
    return [as_text(x, result.state.table_bits) for x in result.conflict]


def _cube_sentence(result: Result) -> str:
    state, n, count = result.state, result.state.bits, result.threshold_functions
    if state.hypotheses == "boolean":
        whether = "including" if result.threshold else "but not"
        linear = f" Linear thresholds give {count:,} of them, {whether} yours." if count else ""
        return (
            f"Every labelling of the {power_of_two(n)} inputs is a boolean function, so "
            f"|H| = {function_count(n)} and the VC dimension is {power_of_two(n)}.{linear}"
        )
    share = "a tiny fraction" if count is None else f"{count:,}"
    counts = (
        f"Linear thresholds give {share} of the {function_count(n)} functions; their VC dimension "
        f"is {n + 1:,}."
    )
    if result.threshold:
        return f"{counts} Yours is 1 when {inequality(result.threshold)}."
    a, b, c, d = _conflicting_inputs(result)
    return (
        f"{counts} Yours is not one: the 1s at {a} and {b} have the same midpoint as the 0s at "
        f"{c} and {d}."
    )


def sentence(result: Result, focus: Focus) -> str:
    state, m = result.state, result.m
    if state.on_cube:
        return _cube_sentence(result)
    if not m:
        return "There are no points yet. The plane takes up to ten."
    name = state.hypotheses.capitalize()
    if result.shattered:
        counts = (
            f"{name} realise all {2**m} labellings: the set is shattered, so their VC dimension "
            f"is at least {m}."
        )
    else:
        counts = f"{name} realise {result.realisable} of the {2**m:,} labellings: not shattered."
    if result.conflict:
        return (
            f"{counts} The labelling {state.labelling} is impossible: {_conflict_reason(result)}."
        )
    if result.shattered:
        return f"{counts} Can you shatter {counted(m + 1, 'point')}?"
    return (
        f"{counts} No {counted(m, 'point')} can give more than Sauer's bound, {result.sauer_bound}."
    )


def _every_labelling(result: Result) -> Table:
    m, realised = result.m, result.realised
    rows = Rows(2**m, lambda index: (as_text(index, m), index in realised))
    heading = "Linear threshold" if result.state.on_cube else "Realised"
    return Table("Every labelling", ("Labels", heading), rows)


def tables(result: Result, focus: Focus) -> list[Table]:
    state = result.state
    if not state.on_cube:
        counts = list(zip(*result.growth, strict=False))
        header = ("First points", "Labellings", "Sauer's bound", "Realised")
        return [Table("Counts", header, counts), _every_labelling(result)]
    truth = [(as_text(x, state.table_bits), int(y)) for x, y in enumerate(state.truth_table)]
    shown = [Table("Truth table", ("Input", "Label"), truth, given=True)]
    if state.bits <= MAX_LISTED_BITS:
        shown.append(_every_labelling(result))
    if state.shows_growth:
        known = {n: threshold_count(n) for n in range(1, MAX_SEARCHED_BITS + 1)}
        by_bits = [(n, 2**n, function_count(n), known.get(n)) for n in result.growth.sizes]
        header = ("Bits", "Inputs", "Boolean functions", "Linear thresholds")
        shown.append(Table("Counts", header, by_bits))
    return shown


def _separator_text(result: Result) -> list[str] | None:
    """Write the separator with enough digits to tell the points apart, however far out they are."""
    if result.separator is None:
        return None
    xy = result.state.points.X
    ratio = np.abs(xy).max() / (np.ptp(xy, axis=0).max() or 1)
    digits = min(4 + int(np.log10(max(ratio, 1))), 16)
    return [plain(float(value), digits) for value in result.separator]


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, n = result.state, result.state.bits
    if state.on_cube:
        return {
            "hypotheses": state.hypotheses,
            "on_cube": True,
            "n": n,
            "inputs": f"{2**n:,}" if n <= 40 else None,
            "functions": f"{2**2**n:,}" if n <= 6 else None,
            "digits": show(math.floor(2**n * math.log10(2)) + 1) if 6 < n <= 32 else None,
            "ones": positive_inputs(state.truth_table),
            "thresholds": result.threshold_functions and show(result.threshold_functions),
            "threshold": result.threshold,
            "conflict": _conflicting_inputs(result),
        }
    m, d = result.m, result.vc_dimension
    return {
        "hypotheses": state.hypotheses,
        "on_cube": False,
        "m": m,
        "d": d,
        "realisable": result.realisable,
        "shattered": result.shattered,
        "subset": result.shattered_subset,
        "sauer_terms": sauer_terms(m, d),
        "labelling": state.labelling,
        "obstacle": _conflict_reason(result) if result.conflict else None,
        "separator": _separator_text(result) if "1" in state.labelling else None,
    }
