"""The stages of a student's EM for a Gaussian mixture.

A run holds the last responsibilities and the last parameters. One of them was computed from the
other, so either the E step or the M step can be judged exactly. The other step holds only as nearly
as EM has converged, unless the run followed this tab's own.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.clustering import MAX_CLUSTERS
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_points import OnPoints
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values, unless_caused

from .fast import Mixture, singular_components
from .result import Result

WEIGHTS = Role(
    "responsibilities",
    "the responsibilities",
    "r|w|q|gammas?|resp(onsibilit(y|ies)|s)?|post(eriors?)?",
)
MIXING = Role("mixing", "the mixing shares", "pis?|phis?|alphas?|weights?|priors?|mix(ing)?")
MEANS = Role("means", "the means", "mus?|means?|cent(er|re)s")
SPREADS = Role("covariances", "the covariances", "sigmas?|covs?|covariances?|var(iance)?s?|s")
HEIGHT = Role(
    "log-likelihood", "the log-likelihood", "(lls?|loglik(elihood)?s?|likelihoods?)(hist(ory)?)?"
)
_CONVERGED = 2e-3  # the share by which one more step may move a run that counts as converged
_TO_SETTLE = "Run EM until it has converged, or from this tab's start, and the run will show which."


class Check(NamedTuple):
    """One of their arrays, beside what it should be if it was computed from the others."""

    stored: Stored
    values: Array
    compute: Callable[[Result], Array]
    scale: float | Array

    def gap(self, wanted: Array) -> float:
        return float(np.nan_to_num(np.max(np.abs(self.values - wanted) / self.scale), nan=np.inf))


class Stages(OnPoints[Result]):
    roles = (FEATURES, WEIGHTS, MIXING, MEANS, SPREADS, HEIGHT)
    variables = ("X", "R", "pi", "mu", "Sigma")
    _fault = ""

    def _named(self, role: Role) -> Iterator[Stored]:
        whole = (each for each in self.run.candidates(role) if "[" not in each.name)
        return (each for each in whole if self.run.is_named(role, each))

    def _take(self, role: Role, options: list[tuple[Stored, Array]]) -> tuple[Stored, Array] | None:
        if options:
            self.run.take(role, options[0][0])
        return next(iter(options), None)

    @cached_property
    def k(self) -> int:
        """The tab's k, unless the named means have another."""
        named = [
            len(t) for s, t in self.tables(MEANS, self.X.shape[1]) if self.run.is_named(MEANS, s)
        ]
        sizes = [size for size in named if 1 < size <= MAX_CLUSTERS]
        return int(self.state.k if self.state.k in sizes or not sizes else sizes[0])

    @cached_property
    def found_R(self) -> tuple[Stored, Array] | None:
        """The responsibilities (k, n). They can be judged only beside the run's own features."""
        options = [
            (stored, table)
            for stored, table in self.tables(WEIGHTS, len(self.X))
            if len(table) == self.k
            and (
                self.run.is_named(WEIGHTS, stored)
                or (np.allclose(table.sum(axis=0), 1, 1e-3) and table.min() >= 0)
            )
        ]
        options.sort(key=lambda option: not self.run.is_named(WEIGHTS, option[0]))
        return self._take(WEIGHTS, options if self.has_own_points else [])

    @cached_property
    def found_mixing(self) -> tuple[Stored, Array] | None:
        return self._take(
            MIXING, [(s, s.values) for s in self._named(MIXING) if s.shape == (self.k,)]
        )

    @cached_property
    def found_means(self) -> tuple[Stored, Array] | None:
        options = [(s, t) for s, t in self.tables(MEANS, self.X.shape[1]) if len(t) == self.k]
        if self.found_R:
            wanted = self.found_R[1] @ self.X / self.found_R[1].sum(axis=1, keepdims=True)
            options.sort(
                key=lambda option: np.nan_to_num(np.abs(option[1] - wanted).max(), nan=np.inf)
            )
            if options and np.allclose(options[0][1], wanted, 1e-3):
                return self._take(MEANS, options)
        return self._take(MEANS, [each for each in options if self.run.is_named(MEANS, each[0])])

    @cached_property
    def found_spreads(self) -> tuple[Stored, Array] | None:
        """As `Mixture.spreads` has them for this tab's shape, if they can be read so."""
        k, d, options = self.k, self.X.shape[1], []
        for stored in self._named(SPREADS):
            values = stored.values
            if values.shape == (k,):
                matrices = values[:, None, None] * np.eye(d)
            elif values.shape == (k, d):
                matrices = values[:, :, None] * np.eye(d)
            elif values.shape == (k, d, d) and np.allclose(values, values.mT, 1e-3, equal_nan=True):
                matrices = values
            elif values.shape == (d, d, k):
                matrices = values.transpose(2, 0, 1)
            else:
                continue
            is_full = self.state.covariance == "full"
            is_diagonal = not (matrices * (1 - np.eye(d))).any()
            options.append(
                (stored, matrices.diagonal(0, 1, 2) if is_diagonal and not is_full else matrices)
            )
        return self._take(SPREADS, options)

    @cached_property
    def mixture(self) -> Mixture | None:
        """Their parameters, if the run has them all and they give a density."""
        self.state = replace(self.state, points=Dataset.of(self.X))
        found = self.found_mixing, self.found_means, self.found_spreads
        mixing, means, spreads = (each and each[1] for each in found)
        if self.state.covariance == "fixed":
            mixing, spreads = (
                np.full(self.k, 1 / self.k),
                np.full((self.k, self.X.shape[1]), self.state.sigma**2),
            )
        if mixing is None or means is None or spreads is None:
            return None
        mixture = Mixture(mixing, means, spreads)
        is_finite = all(np.isfinite(each).all() for each in mixture)
        return (
            mixture
            if is_finite
            and mixing.min() > 0
            and not singular_components(mixture, self.theirs().floors)
            else None
        )

    def _responsibilities(self, result: Result) -> Array:
        assert self.mixture is not None
        return result.e_step(result.log_joint(result.XT, self.mixture))[0]

    @cached_property
    def checks(self) -> dict[Role, Check]:
        made, spread = {}, self.X.std(axis=0).max() or 1.0
        mixture, R = self.mixture, self.found_R and self.found_R[1]
        if mixture and self.found_R:
            made[WEIGHTS] = Check(*self.found_R, self._responsibilities, 1.0)
        if R is None and mixture:
            R = self._responsibilities(self.theirs())
        if R is None or not np.allclose(R.sum(axis=0), 1, 1e-2):
            return made
        N, is_fixed = R.sum(axis=1), self.state.covariance == "fixed"
        means = self.found_means[1] if self.found_means else self.theirs().fit_means(R, N)
        if self.found_mixing and not is_fixed:
            made[MIXING] = Check(*self.found_mixing, lambda result: N / len(self.X), 1.0)
        if self.found_means:
            made[MEANS] = Check(*self.found_means, lambda result: result.fit_means(R, N), spread)
        if self.found_spreads and not is_fixed:
            before = Mixture(N, means, self.found_spreads[1])
            wanted = self.theirs().fit_spreads(R, N, means, before)
            if wanted.shape == before.spreads.shape:
                size = (
                    np.abs(wanted)
                    .reshape(len(N), -1)
                    .max(axis=1)
                    .reshape(-1, *[1] * (wanted.ndim - 1))
                )
                made[SPREADS] = Check(
                    *self.found_spreads, lambda r: r.fit_spreads(R, N, means, before), size
                )
        return made

    @cached_property
    def gaps(self) -> dict[Role, float]:
        return {
            role: check.gap(check.compute(self.theirs())) for role, check in self.checks.items()
        }

    @cached_property
    def followed(self) -> int | None:
        """The iteration of this tab's own run that their parameters equal, in any order."""
        if self.mixture is None or self.k != self.state.k or not self.found_means:
            return None
        tolerance, mixtures = max(1e-5, self.tolerance(self.found_means[0])), self.ours.run.mixtures
        for iteration in reversed(range(1, len(mixtures))):
            apart = np.abs(self.mixture.means[:, None] - mixtures[iteration].means).sum(axis=2)
            order = linear_sum_assignment(apart)[1]
            pairs = zip(self.mixture, mixtures[iteration], strict=True)
            if all(
                a.shape == b.shape and np.allclose(a, b[order], 0, tolerance * np.abs(b).max())
                for a, b in pairs
            ):
                return iteration
        return None

    def _judge(self, role: Role) -> Finding:
        check, gap = self.checks[role], self.gaps[role]
        exact = max(2e-5, self.tolerance(*(each.stored for each in self.checks.values())))
        if gap <= exact:
            return right("They follow from your other arrays.")
        # Responsibilities from before the last M step are those that the means were fitted to.
        if self.followed is not None and (role != WEIGHTS or self.gaps.get(MEANS, 1) <= exact):
            return right(
                f"They are those of this tab's run, after {counted(self.followed, 'iteration')}."
            )
        both = check.values, check.compute(self.theirs())
        text = difference(*(each.T if role == WEIGHTS else each for each in both))
        earlier = self._fault
        for advice, wanted in self.under_slips(check.compute).items():
            if check.gap(wanted) <= max(exact, gap / 30):
                self._fault = earlier or role.label
                return Finding("wrong", text, advice)
        if gap <= _CONVERGED:
            return right("They agree with your other arrays, as nearly as EM has converged.")
        others = [each for other, each in self.gaps.items() if other not in (role, WEIGHTS)]
        self._fault = earlier or role.label
        if role != WEIGHTS and others and gap > 100 * max(others):
            return Finding("wrong", text)
        return Finding("unsure", f"{text} That is a fault, or EM has not converged. {_TO_SETTLE}")

    @stage("Responsibilities")
    def responsibilities(self) -> Finding:
        if self.found_R is None:
            return absent("responsibilities, with the features that they belong to")
        totals = self.found_R[1].sum(axis=0)
        if not np.allclose(totals, 1, 1e-2):
            self._fault, i = (
                "the responsibilities",
                int(np.nan_to_num(abs(totals - 1), nan=9).argmax()),
            )
            cause = "Divide each point's terms by their sum over the components."
            if np.isnan(totals[i]):
                cause = "If every density rounds to 0, this is 0/0. Work with their logarithms."
            return Finding(
                "wrong", f"Those of point {i + 1:,} sum to {show(totals[i])}, and not to 1.", cause
            )
        return (
            self._judge(WEIGHTS)
            if WEIGHTS in self.checks
            else absent("whole mixture to judge them by")
        )

    @stage("Mixing shares")
    def mixing(self) -> Finding | None:
        if self.state.covariance == "fixed":
            return None
        if self.found_mixing and not np.isclose(total := self.found_mixing[1].sum(), 1, 1e-2):
            found = Finding(
                "wrong", f"They sum to {show(total)}, and not to 1.", "Divide each Nⱼ by n."
            )
            found, self._fault = (
                unless_caused(found, self._fault),
                self._fault or "the mixing shares",
            )
            return found
        return (
            self._judge(MIXING)
            if MIXING in self.checks
            else absent("mixing shares that can be judged")
        )

    @stage("Means")
    def means(self) -> Finding:
        if self.found_means and self.k != self.state.k:
            text = f"You have {self.k} components, and this tab has {self.state.k}."
            return Finding("wrong", text, "Your k differs.", settings={"k": self.k})
        return self._judge(MEANS) if MEANS in self.checks else absent("means that can be judged")

    @stage("Covariances")
    def covariances(self) -> Finding | None:
        if self.state.covariance == "fixed":
            return None
        if self.found_spreads is None or MEANS not in self.checks:
            return absent("covariances that can be judged")
        spreads, shape = self.found_spreads[1], self.state.covariance
        if SPREADS not in self.checks:
            text = f"Yours are full matrices, and this tab's are {shape}."
            return Finding("wrong", text, "Your model differs.", settings={"covariance": "full"})
        if self.X.shape[1] == 1 and self.gaps[SPREADS] > _CONVERGED:
            check = self.checks[SPREADS]
            if check._replace(values=spreads**2).gap(check.compute(self.theirs())) <= _CONVERGED:
                return right("They match, as standard deviations.")
        return self._judge(SPREADS)

    @stage("Log-likelihood")
    def log_likelihood(self) -> Finding:
        heights, mixture = self.offer_last(HEIGHT), self.mixture
        if mixture is None:
            return absent("whole mixture from which to judge a log-likelihood")

        def compute(result: Result) -> float:
            return result.total(result.log_joint(result.XT, mixture))

        is_settled = max(self.gaps.values(), default=1) <= _CONVERGED
        before = {}
        if self.followed:
            note = "It is the value before the last M step."
            before[note] = self.ours.run.log_likelihoods[self.followed - 1]
        found = judge_values(
            self.run,
            HEIGHT,
            compute(self.theirs()),
            lambda: self.under_slips(compute),
            share=max(1e-4 * is_settled, self.tolerance(*(c.stored for c in self.checks.values()))),
            also_right=before,
        ).finding
        if found.status == "wrong" and not (found.cause or is_settled or self.followed):
            return Finding("unsure", f"{found.text} It may be from before the last M step.")
        if found.status == "right" and heights is not None and not self._fault:
            falls = np.flatnonzero(np.diff(heights) < -1e-4 * np.abs(heights[1:]))
            if len(falls) and heights[falls[0]]:
                text = f"It falls after entry {falls[0] + 1:,}, and a right EM never lowers it."
                return Finding("suspect", text)
        return found if found.cause else unless_caused(found, self._fault)
