"""How nearly each of a student's arrays follows from the others, or from the tab's start."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import xlogy

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import checkpoint
from mlchalk.engine.runs.rounded_by_hand import as_rounded
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.mixtures.fast import Mixture, singular_components
from mlchalk.engine.topics.mixtures.result import Result

from .recognition import HEIGHT, MEANS, MIXING, SPREADS, WEIGHTS, Recognition

# The array that each slip in a step of EM makes wrong.
_ROLE_OF = {
    "shares-left-out": WEIGHTS,
    "determinant-left-out": WEIGHTS,
    "variance-for-deviation": WEIGHTS,
    "hard-assignments": WEIGHTS,
    "means-divided-by-n": MEANS,
    "old-means-in-covariance": SPREADS,
    "unbiased-covariance": SPREADS,
}


class Check(NamedTuple):
    """One of their arrays, beside what it should be if it was computed from the others."""

    stored: Stored
    values: Array
    compute: Callable[[Result], Array]
    scale: float | Array

    def gap(self, wanted: Array) -> float:
        """The largest difference that their own rounding leaves, as a share of `scale`."""
        apart = np.abs(self.values - wanted) - as_rounded(self.stored).unit
        return float(np.nan_to_num(np.max(apart.clip(0) / self.scale), nan=np.inf))


class Followed(NamedTuple):
    """The run from this tab's start that reaches their parameters."""

    result: Result
    iteration: int
    role: Role | None = None  # the array that a slip in that run makes wrong
    advice: str = ""


class Consistency(Recognition):
    @cached_property
    def R(self) -> Array | None:
        """Their responsibilities (k, n) if those sum to 1, or else those of their mixture."""
        if self.found_R:
            return self.found_R[1] if np.allclose(self.found_R[1].sum(axis=0), 1, 2e-2) else None
        return self.e_step(self.theirs(), self.mixture) if self.mixture else None

    @cached_property
    def checks(self) -> dict[Role, Check]:
        made, mixture, R = {}, self.mixture, self.R
        if R is None:
            return {}
        if mixture and self.found_R:
            made[WEIGHTS] = Check(*self.found_R, lambda result: self.e_step(result, mixture), 1.0)
        N, is_fixed = R.sum(axis=1), self.state.covariance == "fixed"
        if self.found_mixing and not is_fixed:
            stored, shares = self.found_mixing
            made[MIXING] = Check(stored, shares / shares.sum(), lambda _: N / len(self.X), 1.0)
        if self.found_means:
            spread = self.X.std(axis=0).max() or 1.0
            made[MEANS] = Check(*self.found_means, lambda result: result.fit_means(R, N), spread)
        if not is_fixed and (check := self._check_of_spreads(R, N)):
            made[SPREADS] = check
        return made

    def _check_of_spreads(self, R: Array, N: Array) -> Check | None:
        if self.found_spreads is None:
            return None
        means = self.found_means[1] if self.found_means else self.theirs().fit_means(R, N)
        before = Mixture(N, means, self.found_spreads[1])

        def compute(result: Result) -> Array:
            return result.fit_spreads(R, N, means, before)

        wanted = compute(self.theirs())
        if wanted.shape != before.spreads.shape:
            return None
        sizes = np.abs(wanted).max(axis=tuple(range(1, wanted.ndim)), keepdims=True)
        return Check(*self.found_spreads, compute, sizes)

    @cached_property
    def gaps(self) -> dict[Role, float]:
        result = self.theirs()
        return {role: check.gap(check.compute(result)) for role, check in self.checks.items()}

    @cached_property
    def precision(self) -> float:
        """The gap that storing their arrays can cause."""
        return max(2e-5, self.tolerance(*(check.stored for check in self.checks.values())))

    def _iteration_in(self, result: Result) -> int | None:
        """The iteration of this run that their parameters equal, in any order."""
        assert self.mixture is not None
        mixtures = result.run.mixtures
        for iteration in reversed(range(1, len(mixtures))):
            apart = np.abs(self.mixture.means[:, None] - mixtures[iteration].means).sum(axis=2)
            order = linear_sum_assignment(np.nan_to_num(apart))[1]
            if self._is_theirs(Mixture(*(each[order] for each in mixtures[iteration]))):
                return iteration
        return None

    @cached_property
    def _unit(self) -> float:
        taken = filter(None, map(self.run.taken_for, (MIXING, MEANS, SPREADS)))
        return 3 * max(as_rounded(each).unit for each in taken)

    def _is_theirs(self, mixture: Mixture) -> bool:
        """Whether their parameters are these, but for rounding."""
        assert self.mixture is not None
        return all(
            theirs.shape == ours.shape
            and np.allclose(theirs, ours, 0, self._unit + self.precision * np.abs(ours).max())
            for theirs, ours in zip(self.mixture, mixture, strict=True)
        )

    @cached_property
    def earlier(self) -> Mixture | None:
        """Saved parameters from which one right iteration gives their last ones."""
        result = self.theirs()
        for before in self.earlier_mixtures():
            checkpoint()
            if self._is_theirs(result.m_step(self.e_step(result, before), before)):
                return before
        return None

    @cached_property
    def followed(self) -> Followed | None:
        if self.mixture is None or self.k != self.state.k:
            return None
        if iteration := self._iteration_in(self.ours):
            return Followed(self.ours, iteration)
        if max(self.gaps.values(), default=0) <= self.precision:
            return None
        for slip in self.topic.slips:
            try:
                if slip.name in _ROLE_OF and (iteration := self._iteration_in(self.theirs(slip))):
                    return Followed(self.theirs(slip), iteration, _ROLE_OF[slip.name], slip.advice)
            except (InputError, np.linalg.LinAlgError):
                continue
        return None

    def height(self, result: Result) -> float:
        """The log-likelihood of their parameters."""
        assert self.mixture is not None
        return result.total(result.log_joint(result.XT, self.mixture))

    @cached_property
    def bound(self) -> float:
        """The lower bound at their responsibilities and their parameters."""
        assert self.mixture is not None and self.R is not None
        result, R = self.theirs(), self.R / self.R.sum(axis=0)
        return float((R * result.log_joint(result.XT, self.mixture) - xlogy(R, R)).sum())

    @cached_property
    def next_mixture(self) -> Mixture | None:
        """Their parameters after one right iteration, unless a component collapses."""
        if self.mixture is None:
            return None
        result = self.theirs()
        after = result.m_step(self.e_step(result, self.mixture), self.mixture)
        is_finite = all(np.isfinite(each).all() for each in after)
        return after if is_finite and not singular_components(after, result.floors) else None

    @cached_property
    def has_converged(self) -> bool:
        """Whether one more iteration gains less than scikit-learn stops at: 0.001 for a point."""
        if self.next_mixture is None or self.R is None:
            return False
        result = self.theirs()
        height = result.total(result.log_joint(result.XT, self.next_mixture))
        return height - self.bound <= 1e-3 * len(self.X)

    def height_before(self) -> float | None:
        """Their log-likelihood one iteration earlier, if their list ends with the right one."""
        record = self.record(HEIGHT)
        if record is None or len(record[1]) < 2 or self.mixture is None:
            return None
        is_final = np.isclose(record[1][-1], self.height(self.theirs()), 1e-9, 0)
        return float(record[1][-2]) if is_final else None
