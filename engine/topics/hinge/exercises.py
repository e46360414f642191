"""Predictions and practice problems."""

from typing import cast

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.generators import whole_points

from .result import MISTAKE, Result
from .slips import SLIPS
from .state import State

PREDICTIONS = (
    Prediction(
        "Homework 4",
        "A point is classified correctly, with sgn(0) = −1. What can its hinge loss be?",
        "boundary",
        options=(
            "Anything from 0 to 1, and 1 only for a negative point on the boundary",
            "Only 0",
            "Anything from 0 upwards",
            "Anything from 1 upwards",
        ),
        reasons=(
            "A correct point has y·wᵀx ≥ 0, so 1 − y·wᵀx is at most 1",
            "Only a wrong prediction has a loss",
            "The score wᵀx can be as large as we like",
            "A correct point has y·wᵀx ≥ 1",
        ),
        explanation="Beyond the margin the loss is 0. It rises to 1 as the point nears the "
        "boundary, and on the boundary only a negative point is still correct.",
    ),
)


_IN_COUNTING = ("zero-is-positive", "mistakes-counted-too")  # slips that cannot change J(w)


def objective_by_hand(rng: np.random.Generator) -> Problem | None:
    """Ask for J(w) on five points, with at least one point of each kind."""
    points = Dataset.of(rng.permutation(whole_points(-3, 3))[:5], rng.choice([-1, 1], 5))
    w, lam = rng.choice([-1.5, -1, -0.5, 0.5, 1, 1.5], 2), rng.choice([0.1, 0.2, 0.4])
    settings = {"points": points, "w": w, "lam": lam}
    result = Result(State().changed(settings))
    if len(set(result.kinds)) < 3 or (result.kinds == MISTAKE).sum() > 2:
        return None
    if any(cast(Result, slip.result(result.state)).objective.is_integer() for slip in SLIPS):
        return None  # one digit is too little to tell which slip was made
    rows = [(i + 1, show(points.X[i]), int(points.y[i])) for i in range(len(points))]
    return Problem(
        settings,
        "objective",
        text=f"With w = {show(w)} and λ = {show(lam)}, find the objective "
        "(1/N) Σ max(0, 1 − y·wᵀx) + λ‖w‖² on these points, to two decimals.",
        given=Table("Training set", ("Point", "x", "y"), rows),
        hint="Find y·wᵀx for each point. A point with y·wᵀx ≥ 1 has a loss of 0.",
        solution=(
            f"The margins y·wᵀx are {show(result.margins)}.",
            f"So the losses are {show(result.losses)}, which sum to {show(result.summed_loss)}.",
            f"The penalty is {show(lam)} × {show(w @ w)} = {show(result.penalty)}.",
            f"The objective is {show(result.summed_loss)}/5 + {show(result.penalty)} = "
            f"{show(result.objective)}.",
        ),
        traps=tuple(slip.name for slip in SLIPS if slip.name not in _IN_COUNTING),
        ruled_out=_IN_COUNTING,
    )


PROBLEMS = (ProblemKind("objective", "The objective at a given w", objective_by_hand),)
