"""Finding the responsibilities and the parameters of a mixture among a run's arrays."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import product

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.clustering import MAX_CLUSTERS
from mlchalk.engine.runs.on_points import OnPoints
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.topics.mixtures.fast import Mixture, singular_components
from mlchalk.engine.topics.mixtures.result import Result

WEIGHTS = Role(
    "responsibilities",
    "the responsibilities",
    "r|w|q|gammas?|resp(onsibilit(y|ies)|s)?|post(eriors?)?",
)
MIXING = Role("mixing", "the mixing shares", "pis?|phis?|alphas?|weights?|priors?|mix(ing)?")
MEANS = Role("means", "the means", "mus?|means?|cent(er|re)s")
SPREADS = Role(
    "covariances",
    "the covariances",
    "sigmas?|covs?|covar(iance)?s?|var(iance)?s?|s|stds?|sds?",
)
HEIGHT = Role(
    "log-likelihood",
    "the log-likelihood",
    "(lls?|logl|loglik(e(lihood)?)?s?|likelihoods?)(hist(ory)?|list|trace)?",
)
_MAX_EARLIER = 2  # arrays that are tried as the earlier value of each parameter


class Recognition(OnPoints[Result]):
    are_deviations = False  # whether their spreads were saved as standard deviations

    @cached_property
    def k(self) -> int:
        """The tab's k, unless the named means have another."""
        tables = self.tables(MEANS, self.X.shape[1])
        sizes = [len(table) for stored, table in tables if self.run.is_named(MEANS, stored)]
        sizes = [size for size in sizes if 1 < size <= MAX_CLUSTERS]
        return int(self.state.k if self.state.k in sizes or not sizes else sizes[0])

    @cached_property
    def found_R(self) -> tuple[Stored, Array] | None:
        """The responsibilities (k, n). They can be judged only beside the run's own features."""
        options = []
        for stored, table in self.tables(WEIGHTS, len(self.X)) if self.has_own_points else ():
            is_named = self.run.is_named(WEIGHTS, stored)
            are_shares = np.allclose(table.sum(axis=0), 1, 1e-3) and table.min() >= 0
            if len(table) == self.k and (is_named or are_shares):
                options.append(((is_named and are_shares, is_named), stored, table))
        return self.take_best(WEIGHTS, options)

    @cached_property
    def found_mixing(self) -> tuple[Stored, Array] | None:
        """The shares (k,). Two components may have only one, which is then for either of them."""
        options = []
        for stored in self.named(MIXING):
            if stored.shape == (self.k,):
                options.append(((True, 0.0), stored, stored.values))
            elif self.k == 2 and not stored.shape and 0 < stored.values < 1 and self.found_R:
                pair, wanted = np.array([stored.values, 1 - stored.values]), self.found_R[1].mean(1)
                for shares in (pair, pair[::-1]):
                    if (gap := abs(shares[0] - wanted[0])) < 0.02:
                        options.append(((False, -gap), stored, shares))
        return self.take_best(MIXING, options)

    @cached_property
    def found_means(self) -> tuple[Stored, Array] | None:
        """The means (k, d): a named array, or else one that their responsibilities give."""
        options = []
        for stored, table in self.tables(MEANS, self.X.shape[1]):
            if len(table) != self.k:
                continue
            gap, is_fitted = 0.0, False
            if self.found_R:
                R = self.found_R[1]
                wanted = R @ self.X / R.sum(axis=1, keepdims=True)
                gap = np.nan_to_num(np.abs(table - wanted).max(), nan=np.inf)
                is_fitted = np.allclose(table, wanted, 1e-3)
            if (is_named := self.run.is_named(MEANS, stored)) or is_fitted:
                options.append(((is_named, -gap), stored, table))
        return self.take_best(MEANS, options)

    def _as_spreads(self, values: Array) -> Array | None:
        """The values as `Mixture.spreads` has them for this tab's shape, if they can be read so."""
        k, d = self.k, self.X.shape[1]
        if values.shape == (k, d, d) and np.allclose(values, values.mT, 1e-3, equal_nan=True):
            matrices = values
        elif values.shape == (d, d, k):
            matrices = values.transpose(2, 0, 1)
        elif values.shape in ((k,), (k, d)):
            matrices = values.reshape(k, -1, 1) * np.eye(d)
        else:
            return None
        is_diagonal = not (matrices * (1 - np.eye(d))).any()
        if is_diagonal and self.state.covariance != "full":
            return matrices.diagonal(0, 1, 2)
        return matrices

    def _misfit(self, spreads: Array) -> float:
        """How far these spreads are from those that an M step gives, as a ratio's logarithm."""
        result, mixture = self.theirs(), self._mixture_with(spreads)
        if self.found_R:
            R = self.found_R[1]
        elif mixture:
            R = self.e_step(result, mixture)
        else:
            return np.inf
        before = Mixture(np.ones(self.k), np.zeros((self.k, self.X.shape[1])), spreads)
        ratios = result.m_step(R, before).variances() / before.variances()
        return float(np.nan_to_num(np.abs(np.log(ratios)).max(), nan=np.inf))

    @cached_property
    def found_spreads(self) -> tuple[Stored, Array] | None:
        """Their covariances. An array that holds no matrices may hold standard deviations."""
        for stored in self.named(SPREADS):
            if (spreads := self._as_spreads(stored.values)) is not None:
                self.run.take(SPREADS, stored)
                if len(stored.shape) < 3 and self._misfit(spreads**2) < self._misfit(spreads) / 3:
                    self.are_deviations, spreads = True, spreads**2
                return stored, spreads
        return None

    def _mixture_with(self, spreads: Array) -> Mixture | None:
        if self.found_means is None:
            return None
        if self.state.covariance == "fixed":
            mixing = np.ones(self.k)
        elif self.found_mixing:
            mixing = self.found_mixing[1]
        else:
            return None
        mixture = Mixture(mixing / mixing.sum(), self.found_means[1], spreads)
        return mixture if self._has_density(mixture) else None

    def _has_density(self, mixture: Mixture) -> bool:
        if not all(np.isfinite(each).all() for each in mixture) or mixture.mixing.min() <= 0:
            return False
        return not singular_components(mixture, self.theirs().floors)

    @cached_property
    def mixture(self) -> Mixture | None:
        """Their parameters, if the run has them all and they give a density."""
        if self.state.covariance == "fixed":
            return self._mixture_with(np.full((self.k, self.X.shape[1]), self.state.sigma**2))
        return self._mixture_with(self.found_spreads[1]) if self.found_spreads else None

    def _others(self, role: Role, now: Array, read: Callable[[Array], Array | None]) -> list[Array]:
        """The few arrays, or last entries of lists, that are nearest to `now` without being it."""
        found: dict[bytes, Array] = {}
        taken = self.run.taken_for(role)
        for stored in self.run.arrays if taken else ():
            if taken and stored.is_dense and taken.shape in (stored.shape, stored.shape[1:]):
                entries = [stored.values] if stored.shape == taken.shape else stored.values[-2:]
                for values in map(read, entries):
                    if values is not None and values.shape == now.shape and (values != now).any():
                        found[values.tobytes()] = values
        nearest = sorted(found.values(), key=lambda values: np.abs(values - now).sum())
        return [*nearest[:_MAX_EARLIER], now]

    def earlier_mixtures(self) -> Iterator[Mixture]:
        """What the run holds that could be their parameters before the last iteration."""
        if self.mixture is None or self.found_means is None:
            return
        is_transposed = not np.array_equal(
            self.found_means[0].values.ravel(), self.mixture.means.ravel()
        )

        def as_means(values: Array) -> Array:
            return (values.T if is_transposed else values).reshape(self.k, -1)

        def as_spreads(values: Array) -> Array | None:
            return self._as_spreads(values**2 if self.are_deviations else values)

        for parameters in product(
            self._others(MIXING, self.mixture.mixing, np.asarray),
            self._others(MEANS, self.mixture.means, as_means),
            self._others(SPREADS, self.mixture.spreads, as_spreads),
        ):
            if self._has_density(mixture := Mixture(*parameters)):
                yield mixture

    @staticmethod
    def e_step(result: Result, mixture: Mixture) -> Array:
        return result.e_step(result.log_joint(result.XT, mixture))[0]
