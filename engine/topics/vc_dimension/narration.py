"""The result in words, tables, and values for the lesson."""

import math
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, plain, show
from mlchalk.engine.core.tables import Rows, Table
from mlchalk.engine.core.topic import Focus

from . import cube
from .formulas import function_count, inequality, ones, power_of_two
from .labellings import as_text
from .result import Result

CONVENTIONS = (
    "Half-planes and thresholds have a bias, and the two constant labellings count.",
    "Intervals and rectangles are closed, label their inside 1, and may be empty.",
    "Intervals look only at the first coordinate.",
    "Collinear and repeated points are decided exactly, from the decimals as typed.",
    "A truth table is in binary order, x₁ highest. Past six bits it covers the first six.",
    "Threshold functions are counted up to six bits. Past 13 bits, |H| is given as a power.",
)


def _listed(indices: list[int]) -> str:
    *others, last = (str(index + 1) for index in indices)
    return f"{', '.join(others)} and {last}" if others else last


def obstacle(result: Result) -> str:
    """Why the chosen labelling of the plane's points is impossible."""
    state, involved = result.state, result.conflict
    sides = [[i for i in involved if state.labelling[i] == label] for label in "01"]
    if len(involved) == 2:
        shared = "have the same first coordinate" if state.hypotheses == "intervals" else "coincide"
        return f"points {_listed(involved)} {shared}"
    if state.hypotheses == "rectangles":
        return f"any rectangle round points {_listed(sides[1])} holds point {_listed(sides[0])}"
    inner, outer = map(_listed, sorted(sides, key=len))
    if len(involved) == 3:
        return f"point {inner} lies between {outer}"
    if len(sides[0]) == 2:
        return f"the segment joining {inner} crosses the one joining {outer}"
    return f"point {inner} lies in the triangle of {outer}"


def _clash(result: Result) -> list[str]:
    return [as_text(x, result.state.table_bits) for x in result.conflict]


def _on_cube(result: Result) -> str:
    state, n, count = result.state, result.state.bits, result.threshold_functions
    if state.hypotheses == "boolean":
        whether = "including" if result.threshold else "but not"
        linear = f" Linear thresholds give {count:,} of them, {whether} yours." if count else ""
        return (
            f"Every labelling of the {power_of_two(n)} inputs is a boolean function, so "
            f"|H| = {function_count(n)} and the VC dimension is {power_of_two(n)}.{linear}"
        )
    share = "a vanishing share" if count is None else f"{count:,}"
    said = (
        f"Linear thresholds give {share} of the {function_count(n)} functions; their VC dimension "
        f"is {n + 1:,}."
    )
    if result.threshold:
        return f"{said} Yours is 1 when {inequality(result.threshold)}."
    a, b, c, d = _clash(result)
    return (
        f"{said} Yours is not one: the 1s at {a} and {b} have the same midpoint as the 0s at "
        f"{c} and {d}."
    )


def sentence(result: Result, focus: Focus) -> str:
    state, m = result.state, result.m
    if state.on_cube:
        return _on_cube(result)
    if not m:
        return "There are no points yet. Click in the plane to place up to ten."
    name = state.hypotheses.capitalize()
    if result.shattered:
        said = (
            f"{name} realise all {2**m} labellings: the set is shattered, so their VC dimension "
            f"is at least {m}."
        )
    else:
        said = f"{name} realise {result.realisable} of the {2**m:,} labellings: not shattered."
    if result.conflict:
        return f"{said} The labelling {state.labelling} is impossible: {obstacle(result)}."
    if result.shattered:
        return f"{said} Can you shatter {counted(m + 1, 'point')}?"
    return (
        f"{said} No {counted(m, 'point')} can give more than Sauer's bound, {result.sauer_bound}."
    )


def _every_labelling(result: Result) -> Table:
    m, realised = result.m, result.realised
    rows = Rows(2**m, lambda index: (as_text(index, m), index in realised))
    heading = "Linear threshold" if result.state.on_cube else "Realised"
    return Table("Every labelling", ("Labels", heading), rows)


def tables(result: Result, focus: Focus) -> list[Table]:
    state, growth = result.state, result.growth
    if not state.on_cube:
        assert growth is not None
        counts = list(zip(*growth, strict=False))
        header = ("First points", "Labellings", "Sauer's bound", "Realised")
        return [Table("Counts", header, counts), _every_labelling(result)]
    truth = [(as_text(x, state.table_bits), int(y)) for x, y in enumerate(state.truth_table)]
    made = [Table("Truth table", ("Input", "Label"), truth, given=True)]
    if state.bits <= cube.MAX_LISTED:
        made.append(_every_labelling(result))
    if growth:
        by_bits = [
            (
                n,
                2**n,
                function_count(n),
                cube.threshold_count(n) if n <= cube.MAX_SEARCHED else None,
            )
            for n in growth.sizes
        ]
        header = ("Bits", "Inputs", "Boolean functions", "Linear thresholds")
        made.append(Table("Counts", header, by_bits))
    return made


def _written(result: Result) -> list[str] | None:
    """With enough digits to tell the points apart, however far from 0 they lie."""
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
            "ones": ones(state.truth_table),
            "thresholds": result.threshold_functions and show(result.threshold_functions),
            "threshold": result.threshold,
            "clash": _clash(result),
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
        "sauer_terms": [math.comb(m, i) for i in range(min(m, d) + 1)],
        "labelling": state.labelling,
        "obstacle": obstacle(result) if result.conflict else None,
        "separator": _written(result) if "1" in state.labelling else None,
    }
