"""The values that the lesson fills in."""

from typing import Any

import numpy as np

from mlchalk.engine.core.topic import Focus
from mlchalk.engine.formula.layout import for_typst

from . import algorithm
from .formulas import read
from .narration import reason, row_numbers
from .result import Result
from .stand_ins import FORMULAS

MAX_LINES, MAX_MATRIX_ROWS = 40, 4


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
    return {
        "formula": for_typst(tree),
        "symbol": result.state.symbol,
        "stand_ins": [
            (name, for_typst(read(FORMULAS[text])))
            for name, text in result.chosen_stand_ins.items()
        ],
        "sigma": result.state.sigma if "sigma" in tree.variables else None,
        "status": result.status,
        "always_defined": result.is_always_defined,
        "proof": [
            {
                "kernel": for_typst(step.kernel),
                "rule": step.rule,
                "reason": reason(step, lines),
                "detail": step.detail and for_typst(step.detail),
            }
            for step in lines[:MAX_LINES]
        ],
        "more_lines": len(lines) > MAX_LINES,
        "witness": _witness(result),
        "tried": result.search_progress.tried,
        "smallest": result.smallest_eigenvalue,
        "rounding": result.rounding,
        "not_computed": result.not_computed,
    }


def _witness(result: Result) -> dict[str, Any] | None:
    witness = result.witness
    if witness is None:
        return None
    values = {"fault": witness.fault, "count": len(witness.v), "form": witness.quadratic_form}
    if len(witness.v) > MAX_MATRIX_ROWS:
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
        terms = [c * K**j for j, c in enumerate(result.coefficients()[:4])]
        limit = np.exp(K)
    return {
        "order": result.state.order,
        "K": K,
        "terms": terms,
        "sum": result.partial_sum,
        "limit": limit,
        "least": result.series_eigenvalues,
    }


def _gaussian(result: Result) -> dict[str, Any]:
    x, z = np.array([result.state.probe, result.state.partner])
    return {
        "sigma2": result.sigma2(),
        "lengths": [u @ u for u in (x, z, x - z)],
        "dot": x @ z,
        "factors": result.gaussian_factors,
        "value": result.gaussian_value,
    }


def _three(result: Result) -> dict[str, Any]:
    state = result.state
    return {
        "inputs": state.inputs,
        "targets": state.targets,
        "radii": result.radii,
        "gram": result.joined_gram,
        "bumps": algorithm.bumps(np.array(state.probe), np.array(state.inputs), result.radii),
        "features": result.probe_features,
    }
