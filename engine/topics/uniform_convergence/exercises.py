"""Known slips, and problems to practise on."""

import math
from decimal import Decimal
from fractions import Fraction

import numpy as np

from mlchalk.engine.core.exercises import Prediction, Problem, ProblemKind, Question, Slip
from mlchalk.engine.core.numerals import show

from .band import Band
from .result import MAX_TOSSES, Result, State


class _OneSided(Result):
    def sides(self) -> int:
        return 1


class _OneToss(Result):
    def series(self) -> Decimal:
        return Decimal(1)


class _LateSum(Result):
    def series(self) -> Decimal:
        return super().series() * Decimal(math.exp(-self.rate()))


class _HalfExponent(Result):
    def rate(self) -> Fraction:
        return super().rate() / 2


class _Unsquared(Result):
    def rate(self) -> Fraction:
        return super().rate() / self.state.gamma


class _CommonLog(Result):
    def log(self, value: Decimal) -> Decimal:
        return value.log10()


class _RoundedDown(Result):
    def whole(self, tosses: Decimal) -> int:
        return math.floor(tosses)


class _EdgeOutside(Result):
    def band(self) -> Band:
        phi, gamma = super().band()
        # Narrower by less than any mean can lie from an edge without being on it.
        return Band(phi, gamma - Fraction(1, 2 * MAX_TOSSES * phi.denominator * gamma.denominator))


SLIPS = (
    Slip(
        "one-sided",
        _OneSided,
        "You bounded one side only. The mean can stray above or below, so Hoeffding's bound has a "
        "factor 2 in front.",
    ),
    Slip(
        "union-left-out",
        _OneToss,
        "That covers one fixed n. For all later n, sum the bounds: divide by 1 − e^(−2γ²).",
    ),
    Slip(
        "sum-starts-late",
        _LateSum,
        "Your sum starts one toss late. The event n ≥ N includes N, so its first term is 2r^N.",
    ),
    Slip(
        "exponent-without-2",
        _HalfExponent,
        "You used e^(−γ²n). Hoeffding's exponent is −2γ²n.",
    ),
    Slip("gamma-not-squared", _Unsquared, "You used e^(−2γn). The exponent has γ², not γ."),
    Slip(
        "base-ten-log",
        _CommonLog,
        "You took logarithms to base 10. Undoing e^x takes the natural one: ln on a calculator.",
    ),
    Slip(
        "rounded-down",
        _RoundedDown,
        "You rounded down, where the bound is still above δ. Round the number of tosses up.",
    ),
    Slip(
        "edge-counts-as-leaving",
        _EdgeOutside,
        "You counted a deviation of exactly γ as leaving. The event is |φ̂ − φ| > γ, strictly.",
    ),
)

QUESTIONS = tuple(
    Question("Midterm 5", asks, "thousand", output)
    for output, asks in {
        "tosses_needed": "The least N that the union bound allows, for γ = 0.1 and δ = 0.05",
        "fixed_tosses_needed": "The tosses that one fixed n needs, for γ = 0.1 and δ = 0.05",
        "union_bound": "The union bound from toss 100 on, for γ = 0.1",
        "exact_probability": "The chance that a fair coin leaves 0.5 ± 0.1 in tosses 100 to 600",
    }.items()
)

PREDICTIONS = (
    Prediction(
        "Midterm 5",
        "With γ = 0.1 and δ = 0.05, Hoeffding's bound covers one fixed n from 185 tosses. How many "
        "does it take to cover every later n at once?",
        "fixed-n",
        options=(
            "About twice as many",
            "The same 185",
            "About a hundred times as many",
            "No number is enough",
        ),
        reasons=(
            "The bounds shrink geometrically, so their sum costs only a logarithm",
            "A mean that is inside the band stays inside",
            "The tosses are independent, so the events are too",
            "Infinitely many chances to fail must add up to more than δ",
        ),
        explanation="Summing over all later n multiplies the bound by 1/(1 − e^(−2γ²)), about 50. "
        "That factor goes inside a logarithm, and N is 381.",
    ),
)


def practice(rng: np.random.Generator) -> Problem | None:
    gamma = float(rng.choice([0.04, 0.05, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25]))
    delta = float(rng.choice([0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2]))
    # A horizon that followed N would hint at it.
    horizon = 100 * math.ceil(0.08 / gamma**2)
    settings = {"gamma": gamma, "delta": delta, "horizon": horizon, "show": "fixed"}
    result = Result(State().changed(settings))
    rate, series, solved = float(result.rate()), result.series(), result.solved(result.series())
    if not 0.15 < solved % 1 < 0.85:  # rounding on the way could change N
        return None
    return Problem(
        settings,
        "tosses_needed",
        text=f"A coin is tossed for ever. With probability at least {show(1 - delta)}, its running "
        f"mean must be within γ = {gamma} of its bias at every toss from N on. Find the least "
        "whole N that Hoeffding's inequality and the union bound allow. Keep six digits as you go.",
        hint="Bound each toss n by 2rⁿ, with r = e^(−2γ²). Sum the geometric series from N, and "
        "make it at most δ.",
        solution=(
            f"The risk is δ = {delta}. With 2γ² = {show(rate)}, r = {show(math.exp(-rate), 6)}.",
            f"The union bound is 2r^N/(1 − r), and 1/(1 − r) = {show(float(series), 6)}.",
            f"It is at most δ when N ≥ ln(2 × {show(float(series), 6)}/{delta})/{show(rate)} "
            f"= {solved:.2f}.",
            f"Rounding up, N = {result.tosses_needed}.",
        ),
        traps=("one-sided", "union-left-out", "exponent-without-2", "gamma-not-squared"),
    )


PROBLEMS = (ProblemKind("problem", "A problem", practice),)
