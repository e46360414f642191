"""Predictions and practice problems."""

import math

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind
from mlchalk.engine.core.numerals import show

from .result import Result
from .state import State

PREDICTIONS = (
    Prediction(
        "Midterm 5",
        "With γ = 0.1 and δ = 0.05, Hoeffding's bound covers one fixed sample size n if n ≥ 185. "
        "What N does the union bound need, to cover every n ≥ N at once?",
        "fixed-n",
        options=(
            "About twice as large",
            "The same 185",
            "About a hundred times as large",
            "No N is large enough",
        ),
        reasons=(
            "The bounds shrink geometrically, so their sum costs only a logarithm",
            "A mean that is inside the band stays inside",
            "The tosses are independent, so the events are too",
            "Infinitely many chances to fail must add up to more than δ",
        ),
        explanation="The union bound multiplies Hoeffding's bound by 1/(1 − e^(−2γ²)), about 50. "
        "That factor goes inside a logarithm, so it gives N = 381. A sharper proof, by Hoeffding's "
        "maximal inequality, shows that 185 is already enough.",
    ),
)


def _sample_size_problem(rng: np.random.Generator) -> Problem | None:
    gamma = float(rng.choice([0.04, 0.05, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25]))
    delta = float(rng.choice([0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2]))
    # A horizon that followed N would hint at it.
    horizon = 100 * math.ceil(0.08 / gamma**2)
    settings = {"gamma": gamma, "delta": delta, "horizon": horizon, "show": "fixed"}
    result = Result(State().changed(settings))
    rate, series = float(result.rate()), result.series()
    solved = result.solve_for_n(series)
    if not 0.15 < solved % 1 < 0.85:  # rounding on the way could change N
        return None
    return Problem(
        settings,
        "tosses_needed",
        text=f"A coin is tossed for ever. With probability at least {show(1 - delta)}, its running "
        f"mean must be within γ = {gamma} of its bias at every sample size n ≥ N. Find the "
        "least whole N that Hoeffding's inequality and the union bound allow. Work to six digits.",
        hint="At sample size n the probability of failure is at most 2rⁿ, with r = e^(−2γ²). Sum "
        "this geometric series from N, and make the sum at most δ.",
        solution=(
            f"Here δ = {delta}. With 2γ² = {show(rate)}, r = {show(math.exp(-rate), 6)}.",
            f"The union bound is 2r^N/(1 − r), and 1/(1 − r) = {show(float(series), 6)}.",
            f"It is at most δ when N ≥ ln(2 × {show(float(series), 6)}/{delta})/{show(rate)} "
            f"= {solved:.2f}.",
            f"Rounding up, N = {result.tosses_needed}.",
        ),
        traps=("one-sided", "union-left-out", "exponent-without-2", "gamma-not-squared"),
    )


PROBLEMS = (ProblemKind("sample-size", "N by the union bound", _sample_size_problem),)
