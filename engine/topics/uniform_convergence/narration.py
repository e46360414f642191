"""The result in words, tables, and values for the lesson."""

import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, exact, plain, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.confidence import wilson

from .result import Result

CONVENTIONS = (
    "Leaving the band means |φ̂ₙ − φ| strictly above γ, compared in exact fractions.",
    "N is the least integer whose union bound is at most δ. Logarithms are natural.",
    "The union bound covers every toss from the start on, and is not capped at 1.",
    "The exact and simulated chances cover the start to the horizon, both included.",
    "Every simulated toss is tested, and up to 1,000 are drawn. The interval is Wilson's, at 95%.",
)


def percent(chance: float) -> str:
    return f"{show(100 * chance, 3)}%" if chance >= 1e-4 or not chance else show(chance, 2)


def _exact_chance(result: Result) -> float | None:
    chance = float(result.exact_so_far(result.state.start))
    return None if math.isnan(chance) else chance


def _one_coin(result: Result, n: int) -> str:
    state, coins = result.state, result.coins
    heads, left_at = int(coins.first_coin[n]), coins.first_exits(state.start)[0][0]
    side = "heads" if heads > coins.first_coin[n - 1] else "tails"
    place = "outside" if coins.outside_at(n)[0] else "inside"
    if n < state.start:
        fate = f"Leaving counts from toss {state.start:,} on."
    elif left_at <= n:
        fate = f"Counting from toss {state.start:,}, it was first outside at toss {left_at:,.0f}."
    else:
        fate = f"It has stayed inside since toss {state.start:,}."
    return (
        f"Toss {n:,} is {side}: the mean is {heads:,}/{n:,} = {show(heads / n, 3)}, {place} the "
        f"band. {fate}"
    )


def _part_way(result: Result, n: int) -> str:
    start, coins = result.state.start, result.coins
    now = f"At toss {n:,}, {coins.outside_at(n).sum():,} of {coins.count:,} coins are outside."
    if n < start:
        return f"{now} Leaving counts from toss {start:,} on."
    left = (coins.first_exits(start)[0] <= n).sum()
    return f"{now} Since toss {start:,}, {left:,} have been outside at least once."


def _chance(result: Result) -> str:
    state, chance = result.state, _exact_chance(result)
    said = f"From toss {state.start:,} to {state.horizon:,}"
    if result.simulation.done and chance is not None:
        said += (
            f", {result.coins_leaving:,} of {counted(state.coins, 'coin')} left the band; the "
            f"exact chance is {percent(chance)}."
        )
    else:
        said += " the chance of leaving is being worked out."
    useless = ", which promises nothing" * (result.union_bound >= 1)
    return (
        f"{said} The union bound is {show(result.union_bound, 3)}{useless}. It is at most "
        f"δ = {show(float(state.delta))} from N = {result.tosses_needed:,} on."
    )


def _terms(result: Result) -> str:
    state = result.state
    verdict = "at most" if state.start >= result.tosses_needed else "above"
    return (
        f"Toss {state.start:,} alone fails with chance at most {show(result.fixed_bound, 3)}. "
        f"With every later toss the terms add up to {show(result.union_bound, 3)}, which is "
        f"{verdict} δ = {show(float(state.delta))}. The first start that suffices is "
        f"N = {result.tosses_needed:,}."
    )


def _fixed(result: Result) -> str:
    state, chance = result.state, _exact_chance(result)
    later = (
        ""
        if chance is None
        else f", and {percent(chance)} at some toss from there to {state.horizon:,}"
    )
    return (
        f"The guarantee takes {counted(result.fixed_tosses_needed, 'toss', 'tosses')} for one "
        f"fixed n, and {result.tosses_needed:,} for all n ≥ N. The exact chance of being outside "
        f"is {percent(result.fixed_probability)} at toss {state.start:,} alone{later}."
    )


def _growth(result: Result) -> str:
    state = result.state
    return (
        f"At γ = {show(float(state.gamma))} and δ = {show(float(state.delta))}, "
        f"N = {result.tosses_needed:,}. That is {show(result.tosses_needed / result.big_o, 2)} "
        f"times (1/γ²) log(1/(δγ)) = {show(result.big_o)}, a ratio that stays bounded as γ shrinks."
    )


def sentence(result: Result, focus: Focus) -> str:
    state = result.state
    if focus.step == 0:
        return "Nothing has been tossed yet. Step forward, or press play."
    if focus.step <= result.coins.tossed:
        is_part_way = focus.step < state.horizon
        if state.coins == 1 and (is_part_way or state.show == "terms"):
            return _one_coin(result, focus.step)
        if is_part_way:
            return _part_way(result, focus.step)
    views = {"chance": _chance, "terms": _terms, "fixed": _fixed, "growth": _growth}
    return views[state.show](result)


def tables(result: Result, focus: Focus) -> list[Table]:
    state, coins = result.state, result.coins
    starts = np.union1d(np.linspace(0, state.horizon, 21).round().astype(int).clip(1), state.start)
    by_start = {
        "Start": starts,
        "Union bound": result.union(starts),
        "Hoeffding, one n": result.hoeffding(starts),
    }
    if result.exact.done:
        by_start["Exact, to the horizon"] = result.exact_so_far(starts)
    if result.simulation.done:
        leavers = coins.leavers(starts)
        low, high = wilson(leavers, state.coins)
        by_start |= {"Simulated": leavers / state.coins, "95% low": low, "95% high": high}
    n, heads = np.arange(1, coins.tossed + 1), coins.first_coin[1:]
    others = (Result(replace(state, gamma=Fraction(1, k))) for k in (2, 5, 10, 20, 50, 100, 1000))
    by_gamma = [
        (float(each.state.gamma), each.tosses_needed, each.fixed_tosses_needed, each.big_o)
        for each in others
    ]
    return [
        Table.of_columns("Chance of leaving, by starting toss", by_start, digits=4),
        Table.of_columns("The first coin", {"Toss": n, "Heads": heads, "Mean": heads / n}),
        Table("Tosses needed, by γ", ("γ", "All n ≥ N", "One n", "(1/γ²) log(1/(δγ))"), by_gamma),
    ]


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, N = result.state, result.tosses_needed
    # Enough digits to show that r is below 1.
    r = plain(math.exp(-result.rate()), min(16, 3 - math.floor(math.log10(result.rate()))))
    return {
        "gamma": exact(state.gamma) if state.gamma.denominator < 10**9 else float(state.gamma),
        "delta": float(state.delta),
        "start": state.start,
        "horizon": state.horizon,
        "r": r,
        "rate": float(result.rate()),
        "series": float(result.series()),
        "fixed_bound": result.fixed_bound,
        "union_bound": result.union_bound,
        "solved": f"{result.solved(result.series()):.2f}",
        "solved_fixed": f"{result.solved(Decimal(1)):.2f}",
        "N": N,
        "fixed_n": result.fixed_tosses_needed,
        "around": [result.union(N - 1), result.union(N)],
        "big_o": result.big_o,
        "fixed_probability": result.fixed_probability,
        "exact": _exact_chance(result),
        "beyond": result.union(state.horizon + 1),
    }
