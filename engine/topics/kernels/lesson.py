"""The values that the lesson fills in."""

from typing import Any

import numpy as np

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.formula.display import for_typst

from . import taylor
from .language import read
from .narration import reason, row_numbers
from .result import Result

_MAX_LINES, _WIDEST_MATRIX = 40, 4


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state = result.state
    values: dict[str, Any] = {"view": state.show, "x": state.probe, "z": state.partner}
    if state.show == "gaussian":
        return values | _gaussian(result)
    if state.show == "three":
        return values | _three(result)
    return values | _test(result) | (_taylor(result) if state.show == "taylor" else {})


def _test(result: Result) -> dict[str, Any]:
    tree, lines = read(result.state.formula), result.proof.lines if result.proof else []
    found = result.searching and result.searching.so_far
    return {
        "formula": for_typst(tree),
        "sigma": result.state.sigma if "sigma" in tree.variables else None,
        "standing": result.standing,
        "total": result.is_total,
        "proof": [
            {
                "kernel": for_typst(step.kernel),
                "rule": step.rule,
                "reason": reason(step, lines),
                "detail": step.detail and for_typst(step.detail),
            }
            for step in lines[:_MAX_LINES]
        ],
        "more_lines": len(lines) > _MAX_LINES,
        "witness": _witness(result),
        "tried": found.tried if found else 0,
        "smallest": result.smallest_eigenvalue,
        "rounding": result.rounding,
        "not_computed": result.not_computed,
    }


def _witness(result: Result) -> dict[str, Any] | None:
    witness = result.witness
    if witness is None:
        return None
    values: dict[str, Any] = {"fault": witness.fault, "count": len(witness.v), "form": witness.form}
    if len(witness.v) > _WIDEST_MATRIX:
        return values
    return values | {
        "points": witness.points,
        "K": witness.K,
        "v": witness.v,
        "rows": row_numbers(result),
    }


def _taylor(result: Result) -> dict[str, Any]:
    K = np.float64(result.pair_value or 0)
    with np.errstate(all="ignore"):
        terms = [c * K**j for j, c in enumerate(result.coefficients[:4])]
    return {
        "order": result.state.order,
        "K": K,
        "terms": terms,
        "sum": result.partial_sum,
        "limit": taylor.exponential(K),
        "least": result.series_eigenvalues,
    }


def _gaussian(result: Result) -> dict[str, Any]:
    x, z = np.array([result.state.probe, result.state.partner])
    return {
        "width2": result.width2(),
        "lengths": [result.length2(u) for u in (x, z, x - z)],
        "dot": x @ z,
        "factors": result.gaussian_factors,
        "value": result.gaussian_value,
    }


def _three(result: Result) -> dict[str, Any]:
    joining = result.joining
    return {
        "inputs": joining.x,
        "targets": joining.z,
        "radii": joining.radii,
        "gram": result.joined_gram,
        "bumps": joining.bumps(result.state.probe),
        "features": result.probe_features,
    }
