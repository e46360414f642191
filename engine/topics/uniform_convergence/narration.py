"""The result in words, tables, and values for the lesson."""

import math
from decimal import Decimal
from typing import Any

import numpy as np

from mlchalk.engine.core.numerals import counted, exact, plain, show
from mlchalk.engine.core.tables import Table
from mlchalk.engine.core.topic import Focus
from mlchalk.engine.numerics.confidence import wilson_interval

from . import algorithm
from .result import Result

CONVENTIONS = (
    "Leaving the band means |φ̂ₙ − φ| strictly above γ, compared in exact fractions.",
    "N is the least integer whose union bound is at most δ. A smaller N may be enough too.",
    "The union bound covers every n from the start on, and may exceed 1. Logarithms are natural.",
    "The exact and simulated chances cover the start to the horizon, both included.",
    "A simulated mean is tested at every n, though not always drawn. The 95% interval is Wilson's.",
)


def _percent(chance: float) -> str:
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
            f"exact chance is {_percent(chance)}."
        )
    else:
        said += " the chance of leaving is being computed."
    useless = ", which says nothing" if result.union_bound >= 1 else ""
    return (
        f"{said} The union bound is {show(result.union_bound, 3)}{useless}. It is at most "
        f"δ = {show(float(state.delta))} from N = {result.tosses_needed:,} on."
    )


def _terms(result: Result) -> str:
    state = result.state
    verdict = "at most" if state.start >= result.tosses_needed else "above"
    return (
        f"At sample size {state.start:,}, Hoeffding's bound is {show(result.fixed_bound, 3)}. "
        f"With every larger n the bounds add up to {show(result.union_bound, 3)}, which is "
        f"{verdict} δ = {show(float(state.delta))}. The union bound is first at most δ at "
        f"N = {result.tosses_needed:,}."
    )


def _fixed(result: Result) -> str:
    state, chance = result.state, _exact_chance(result)
    later = "" if chance is None else f", and {_percent(chance)} from there to {state.horizon:,}"
    return (
        f"Hoeffding's bound needs n = {result.fixed_tosses_needed:,} for one fixed n. The union "
        f"bound needs N = {result.tosses_needed:,} for all n ≥ N. The exact chance of being "
        f"outside is {_percent(result.fixed_probability)} at n = {state.start:,}{later}."
    )


def _growth(result: Result) -> str:
    state, ratio = result.state, show(result.tosses_needed / result.big_o, 2)
    return (
        f"At γ = {show(float(state.gamma))} and δ = {show(float(state.delta))}, the union bound "
        f"gives N = {result.tosses_needed:,}. That is {ratio} times (1/γ²) log(1/(δγ)) = "
        f"{show(result.big_o)}. The ratio stays bounded as γ shrinks."
    )


def sentence(result: Result, focus: Focus) -> str:
    state = result.state
    if focus.step == 0:
        return "Nothing has been tossed yet, so there is no estimate."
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
    gamma, delta = float(state.gamma), float(state.delta)
    starts = np.union1d(np.linspace(0, state.horizon, 21).round().astype(int).clip(1), state.start)
    by_start = {
        "Start": starts,
        "Union bound": algorithm.union_bound(gamma, starts),
        "Hoeffding, one n": algorithm.hoeffding(gamma, starts),
    }
    if result.exact.done:
        by_start["Exact, to the horizon"] = result.exact_so_far(starts)
    if result.simulation.done:
        leaving = coins.count_leaving(starts)
        low, high = wilson_interval(leaving, state.coins)
        by_start |= {"Simulated": leaving / state.coins, "95% low": low, "95% high": high}
    n, heads = np.arange(1, coins.tossed + 1), coins.first_coin[1:]
    gammas = 1 / np.array([2, 5, 10, 20, 50, 100, 1000])
    by_gamma = {
        "γ": gammas,
        "N, union bound": np.ceil(algorithm.union_sample_size(gammas, delta)).astype(int),
        "One fixed n": np.ceil(algorithm.fixed_sample_size(gammas, delta)).astype(int),
        "(1/γ²) log(1/(δγ))": algorithm.big_o_form(gammas, delta),
    }
    return [
        Table.of_columns("Chance of leaving, by starting toss", by_start, digits=4),
        Table.of_columns("The first coin", {"Toss": n, "Heads": heads, "Mean": heads / n}),
        Table.of_columns("Tosses needed, by γ", by_gamma),
    ]


def working(result: Result, focus: Focus) -> dict[str, Any]:
    state, N, gamma = result.state, result.tosses_needed, float(result.state.gamma)
    # Enough digits to show that r is below 1.
    r = plain(math.exp(-result.rate()), min(16, 3 - math.floor(math.log10(result.rate()))))
    return {
        "gamma": exact(state.gamma) if state.gamma.denominator < 10**9 else gamma,
        "delta": float(state.delta),
        "start": state.start,
        "horizon": state.horizon,
        "r": r,
        "rate": float(result.rate()),
        "series": float(result.series()),
        "fixed_bound": result.fixed_bound,
        "union_bound": result.union_bound,
        "solved": f"{result.solve_for_n(result.series()):.2f}",
        "solved_fixed": f"{result.solve_for_n(Decimal(1)):.2f}",
        "N": N,
        "fixed_n": result.fixed_tosses_needed,
        "around": algorithm.union_bound(gamma, np.array([N - 1, N])),
        "big_o": result.big_o,
        "fixed_probability": result.fixed_probability,
        "exact": _exact_chance(result),
        "beyond": algorithm.union_bound(gamma, state.horizon + 1),
    }
