"""Explaining a wrong table of ‖w‖ by up to four slips at once, or by a fitted number.

Thousands of sets of slips are too many to run in full. So each is run for the table's first entry
alone, where one run serves every number of updates and every way of reporting the norm. Only the
sets that get that entry right are handed on to be checked.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Leads, Slip, Slips, slipped
from mlchalk.engine.core.numerals import show

from . import causes
from .causes import BY_NAME, combinations_of
from .result import Result
from .state import COURSE_ETAS, has_numbers

MAX_SLIPS = 4
_MAX_COST = 7
_COST_OF_FIT = 4
_NEARBY = 0.05  # a first entry within this share of the typed one is a near miss
_FITS_NEARBY = 10  # about as many round values of a fitted number give a near miss
# These slips change ‖w‖ many times over. The others together stay within the factor below.
_LARGE = {*causes.GRADIENT, "counts-over-total", "counts-over-length"}
_SMALL_SLIPS_FACTOR = 2


class _Guess(NamedTuple):
    """Slips, and the first entry that they give."""

    cost: int
    slips: Slips
    first: float


def search_table(result: Result, name: str, typed: Array, units: Array) -> Iterator[Leads] | None:
    if name not in ("norm_by_eta", "norm_by_lam") or result.state.iterations < 2 or typed[0] <= 0:
        return None
    if has_numbers(result.state):  # the slips that it combines are chosen for bags of words
        return None
    return _TableSearch(result, name, typed, np.maximum(units, 1e-9 * np.abs(typed))).leads()


class _TableSearch:
    def __init__(self, result: Result, name: str, typed: Array, units: Array) -> None:
        self.state, self.typed, self.units = result.state, typed, units
        self.is_by_lam, self.T = name == "norm_by_lam", result.state.iterations
        self.pairs = result.by_lam() if self.is_by_lam else result.by_eta()
        groups = [causes.FEATURES, causes.LABELS, causes.START, causes.GRADIENT, causes.BIAS]
        late = [causes.RESET]  # the slips that do not show in the first entry
        if self.pairs[0][1]:
            groups.append(causes.PENALTY)
        elif self.is_by_lam:
            late.append(causes.PENALTY)
        # The penalty's slips multiply the number of runs by seven, so fewer of them are combined.
        self.max_cost = 4 if self.pairs[0][1] else _MAX_COST
        self._of_the_right_size: set[Slips] = {()}
        self.early, self.late = list(combinations_of(groups)), list(combinations_of(late))

    def leads(self) -> Iterator[Leads]:
        guesses: list[_Guess] = []
        for cost in range(_MAX_COST + 1):
            for own, slips in self.early:
                if (
                    own == cost <= self.max_cost
                    and len(slips) <= MAX_SLIPS
                    and self._may_fit(slips)
                ):
                    guesses += self._guesses(cost, slips)
            if cost < 2:
                continue
            sets = self._sets(guesses, cost)
            rivals = self._expected_hits(guesses, cost)
            yield Leads(sets, rivals * self._chance_of_the_rest())
            if cost == _COST_OF_FIT:
                simple = [guess for guess in guesses if guess.cost <= 1]
                rivals += 3 * len(simple) * _FITS_NEARBY * self._share_of_hits()
                yield Leads(self._fitted(simple), (1 + rivals) * self._chance_of_the_rest())

    def _may_fit(self, slips: Slips) -> bool:
        """Whether the slips that set the size of w bring it near enough for the rest to fit."""
        large = tuple(slip for slip in slips if slip.name in _LARGE)
        return large == slips or large in self._of_the_right_size

    def _guesses(self, cost: int, slips: Slips) -> Iterator[_Guess]:
        """Run the first entry, and read it at each step size, number of updates and norm."""
        (eta, lam), T = self.pairs[0], self.T
        others = [e for e in COURSE_ETAS if e != eta] if self.is_by_lam and cost <= 3 else []
        last = min(10 * T, T + 1000) if cost <= 1 else T + 1
        try:
            descent = slipped(slips, self.state, Result, **causes.updates(last))
            runs = descent.descend([(each, lam) for each in (eta, *others)])
        except InputError:
            return
        for (used, _), run in runs.items():
            other = () if used == eta else (causes.other_eta(used, eta),)
            with np.errstate(all="ignore"):
                readings = {"": np.sqrt(run.norm2), "squared-norm": run.norm2}
                readings["bias-in-norm"] = np.sqrt(run.norm2 + run.bias**2)
            for name, norms in readings.items():
                if 1 / _SMALL_SLIPS_FACTOR < norms[T] / self.typed[0] < _SMALL_SLIPS_FACTOR:
                    self._of_the_right_size.add(slips)
                is_near = np.abs(norms - self.typed[0]) <= _NEARBY * abs(self.typed[0])
                for t in {T, *np.flatnonzero(is_near).tolist()} - {0}:
                    count = () if t == T else (causes.other_count(t, T),)
                    more = (*other, *count, *([BY_NAME[name]] if name else []))
                    extra = len(other) + causes.NORM.get(name, 0) + _cost_of_count(t, T)
                    yield _Guess(cost + extra, (*more, *slips), float(norms[t]))

    def _hits(self, first: float) -> bool:
        return bool(abs(first - self.typed[0]) <= self.units[0])

    def _sets(self, guesses: list[_Guess], cost: int) -> list[Slips]:
        return [
            (*late, *guess.slips)
            for guess in guesses
            if self._hits(guess.first)
            for more, late in self.late
            if guess.cost + more == cost and len(late) + len(guess.slips) <= MAX_SLIPS
        ]

    def _expected_hits(self, guesses: list[_Guess], cost: int) -> float:
        """How many sets up to this cost would hit the first entry of a table with another cause.

        A slip that shows only in the later entries changes the table's whole shape. So those
        count as rivals only where the first entry is right, and they are all there is to choose.
        """
        if any(not guess.slips and self._hits(guess.first) for guess in guesses):
            return sum(more <= cost for more, _ in self.late)
        reach = _NEARBY * abs(self.typed[0])
        near = [g for g in guesses if g.cost <= cost and abs(g.first - self.typed[0]) <= reach]
        return len(near) * self._share_of_hits()

    def _share_of_hits(self) -> float:
        """The share of near misses that hit the first entry by chance."""
        return float(min(1, 1.5 * self.units[0] / (2 * _NEARBY * abs(self.typed[0]) + 1e-300)))

    def _chance_of_the_rest(self) -> float:
        """The chance that a run with the right first entry gets the others right as well.

        The entries of a table follow one another closely. So only the two most telling ones count,
        and each is taken to be known already to within a tenth of its distance from the first.
        """
        spreads = np.abs(self.typed[1:] - self.typed[0]) / 10 + 1e-300
        return float(np.sort(np.minimum(1, 1.5 * self.units[1:] / spreads))[:2].prod())

    def _fitted(self, simple: list[_Guess]) -> list[Slips]:
        """Add to each simple guess a step size, a start or a penalty's factor that fits."""
        eta, sets = self.pairs[0][0], []

        def scaled(factor: float) -> Slip:
            if self.is_by_lam:
                return causes.other_eta(factor * eta, eta)
            return causes.step_size(factor, f"Each step size is {show(factor)} times its heading.")

        for _, slips, first in simple:
            names = {slip.name for slip in slips}
            if self._hits(first) and self.pairs[-1][1]:
                sets += self._solved(slips, causes.other_penalty, -1, 1, 0.5)
            if self._hits(first) or "other-step-size" in names:
                continue
            unit = eta if self.is_by_lam else 1
            ratio = float(np.clip(self.typed[0] / (first or 1), 1e-4, 1e4))
            sets += self._solved(slips, scaled, 0, 1, ratio, unit)
            if not names & causes.START.keys():
                sets += self._solved(slips, causes.other_start, 0, 0.1, 0.3)
            if self.pairs[0][1]:
                sets += self._solved(slips, causes.other_penalty, 0, 1, 0.5)
        return sets

    def _solved(
        self,
        slips: Slips,
        make: Callable[[float], Slip],
        entry: int,
        a: float,
        b: float,
        unit: float = 1,
    ) -> list[Slips]:
        """Find by the secant method, from a and b, the number at which one entry is as typed.

        People type round numbers, and any other could be hiding a different bug. So the number,
        in this `unit`, is rounded to two digits, and the checker then finds whether it still fits.
        """

        def miss(value: float) -> float:
            result = slipped((make(value), *slips), self.state)
            (run,) = result.descend([self.pairs[entry]]).values()
            return float(result.norm(run.theta) - self.typed[entry])

        before = miss(a)
        for _ in range(8):
            now = miss(b)
            if not np.isfinite([now, before]).all() or now == before:
                return []
            a, b, before = b, b - now * (b - a) / (now - before), now
            if abs(b - a) <= 1e-3 * abs(b) + 1e-6:
                return [(make(float(f"{round(b * unit, 7):.2g}") / unit), *slips)]
        return []


def _cost_of_count(made: int, wanted: int) -> int:
    """One update more or less is common, another round number is rare, and any other is rarer."""
    if abs(made - wanted) <= 1:
        return abs(made - wanted)
    return 2 if made % 10 == 0 else 3 if made % 10 in (1, 9) else 4
