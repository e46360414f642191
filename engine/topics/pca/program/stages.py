"""The stages of a student's PCA."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.runs import pictures
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, Picture, absent, right
from mlchalk.engine.runs.on_points import OnPoints
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.rounded_by_hand import as_rounded, rounding_unit
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values, unless_caused
from mlchalk.engine.topics.pca import algorithm
from mlchalk.engine.topics.pca.result import Result

from .eigenvectors import Eigenvectors
from .roles import COVARIANCE, DIRECTIONS, ERROR, MEAN, REBUILT, SCORES, VARIANCES

_CENTRED = "They match, with the mean subtracted."


def _covariance(result: Result) -> Array:
    return np.asarray(result.S * len(result.X) / result.divisor())


def _is_diagonal(values: Array) -> bool:
    return values.ndim == 2 and np.count_nonzero(values) == np.count_nonzero(np.diag(values))


def _may_be_covariance(values: Array) -> bool:
    """Whether it is symmetric, and is neither a diagonal of eigenvalues nor orthogonal."""
    if values.ndim != 2 or values.shape[0] != values.shape[1] or _is_diagonal(values):
        return False
    is_orthogonal = np.allclose(values @ values, np.eye(len(values)), atol=1e-3)
    return np.allclose(values, values.T, 1e-3) and not is_orthogonal


class Stages(OnPoints[Result]):
    roles = (FEATURES, MEAN, COVARIANCE, VARIANCES, DIRECTIONS, SCORES, REBUILT, ERROR)
    variables = ("X", "S", "eigenvalues", "U", "Z")
    _mu: Array  # what they subtracted from the examples
    _own_S: Array | None = None
    _own_U: Array | None = None  # the directions that they keep
    _own_Z: Array | None = None
    _own_rebuilt: Array | None = None  # if they are wrong
    _is_uncentred = False  # whether their scores were made without subtracting the mean

    def fair_forms(self) -> dict[str, Dataset]:
        centred = Dataset.of(self.ours.X - self.ours.mean)
        return super().fair_forms() | {_CENTRED: centred}

    def _share(self, *roles: Role) -> float:
        taken = filter(None, map(self.run.taken_for, roles))
        return self.tolerance(*map(as_rounded, taken))

    def _unless_stray(self, found: Finding, role: Role) -> Finding:
        """Pass over a differing array with no usual name, such as a row or a correlation matrix."""
        taken = self.run.taken_for(role)
        if found.status == "right" or taken is None or self.run.is_named(role, taken):
            return found
        self.run.release(role)
        return absent(role.label.removeprefix("the "))

    @stage("Mean")
    def mean(self) -> Finding:
        X = self.X + self.ours.mean if self.form == _CENTRED else self.X
        self.state = replace(self.state, points=Dataset.of(X))
        self._mu = self.theirs().mean
        # A mean near 0 is only as exact as the entries that were added up.
        room = self._share() * np.abs(X).max()
        for stored in self.named(MEAN):
            if stored.shape == self._mu.shape and np.allclose(stored.values, self._mu, 0, room):
                self.run.take(MEAN, stored)
                return right("Every entry matches.")
        found, values, is_theirs = judge_values(self.run, MEAN, self._mu, share=self._share())
        found = self._unless_stray(found, MEAN)
        if found.status == "wrong" and is_theirs:
            self._mu = values
            if not values.any():
                found = replace(found, cause=self.advice("not-centred"))
        for stored in self.numbers(MEAN) if found.status == "absent" else ():
            if X.shape[1] > 1 and np.isclose(stored.values, X.mean()) and np.ptp(self._mu) > room:
                self.run.take(MEAN, stored)
                self._mu = np.full(X.shape[1], X.mean())
                cause = "You took one mean of all the entries. Take one for each feature."
                found = Finding("wrong", "Your mean is one number.", cause)
        for stored in self.named(MEAN) if found.status == "absent" else ():
            if stored.shape == (len(X),) and np.allclose(stored.values, X.mean(axis=1), 0, room):
                self.run.take(MEAN, stored)
                cause = "You took the mean of each example. Take one for each feature."
                found = Finding("wrong", f"Your mean has {len(X):,} entries.", cause)
        return self.blame(found, MEAN.label)

    @stage("Covariance")
    def covariance(self) -> Finding:
        arrays = [
            each for each in self.run.candidates(COVARIANCE) if _may_be_covariance(each.values)
        ]
        if not arrays:
            return absent("covariance")
        offsets = self.theirs().X - self._mu
        about_theirs = {"It follows from your mean.": offsets.T @ offsets / len(offsets)}
        found, values, is_theirs = judge_values(
            self.run,
            COVARIANCE,
            _covariance(self.theirs()),
            lambda: self.under_slips(_covariance),
            share=self._share(),
            also_right=about_theirs if self.fault else None,
            among=arrays,
        )
        found = self._unless_stray(found, COVARIANCE)
        if found.status == "right":
            self._own_S = about_theirs.get(found.text)
        elif found.status == "wrong" and is_theirs:
            self._own_S = values
        return self.blame(found, COVARIANCE.label)

    @cached_property
    def eigen(self) -> Eigenvectors:
        """Those of their covariance matrix, or else of ours."""
        return Eigenvectors(_covariance(self.theirs()) if self._own_S is None else self._own_S)

    def _lists_of_variances(self) -> Iterator[tuple[Stored, Array]]:
        """Each vector or diagonal matrix that is short enough, sorted from the largest down."""
        for stored in self.run.candidates(VARIANCES):
            values = np.diag(stored.values) if _is_diagonal(stored.values) else stored.values
            if values.ndim == 1 and len(values) <= self.X.shape[1] and "[" not in stored.name:
                yield stored, -np.sort(-values)

    def _judge_variances(self, stored: Stored, values: Array) -> Finding:
        room, unit = self.tolerance(stored, self.run.taken_for(COVARIANCE)), rounding_unit(values)
        wanted, n = self.eigen.values, len(self.X)
        singular = np.sqrt(n * wanted.clip(0))

        def matches(other: Array) -> bool:
            first = -np.sort(-other[: len(values)])
            return np.allclose(values, first, 0, unit + room * other.max())

        forms = {
            "They match.": wanted,
            "They match, as shares of the total.": wanted / wanted.sum(),
            "They match, as percentages of the total.": 100 * wanted / wanted.sum(),
        }
        if not self.run.is_named(VARIANCES, stored) or stored.name.lower() == "d":
            forms["They match, as the singular values of the centred data."] = singular
            forms["They match, as the squares of the singular values."] = singular**2
        for note, other in forms.items():
            if matches(other):
                return right(note)
        slips = self.under_slips(lambda result: result.variances)
        unsquared = "You did not square the singular values. A variance is s²/n."
        for advice, other in [*slips.items(), (unsquared, singular), (unsquared, singular / n)]:
            if matches(other):
                return Finding("wrong", difference(values, wanted[: len(values)]), advice)
        return Finding("wrong", difference(values, wanted[: len(values)]))

    @stage("Variances")
    def variances(self) -> Finding:
        options = []
        for stored, values in self._lists_of_variances():
            found = self._judge_variances(stored, values)
            is_named, is_right = self.run.is_named(VARIANCES, stored), found.status == "right"
            if is_named or is_right or found.cause:
                options.append(((is_named, is_right), stored, found))
        best = self.take_best(VARIANCES, options)
        return self.blame(best[1], VARIANCES.label) if best else absent("variances")

    @stage("Directions")
    def directions(self) -> Finding:
        d, options = self.X.shape[1], []
        slips = cache(lambda: self.under_slips(_covariance))
        for stored, table in self.tables(DIRECTIONS, d):
            is_named = self.run.is_named(DIRECTIONS, stored)
            is_unit = np.allclose(np.linalg.norm(table, axis=1), 1, 1e-2)
            are_left_vectors = len(self.X) in stored.shape and stored.name.lower() == "u"
            if len(table) > d or are_left_vectors or not (is_named or is_unit):
                continue
            U = self.eigen.unrounded(table)
            room = self.tolerance(stored, self.run.taken_for(COVARIANCE))
            found = self.eigen.judge(U, room, slips, self.advice("smallest-first"))
            is_right = found.status == "right"
            if is_named or is_right or found.cause:
                # The directions that are kept show more than the whole matrix does.
                rank = is_named, len(U) < d, is_right, bool(found.cause)
                options.append((rank, stored, (U, found)))
        if (best := self.take_best(DIRECTIONS, options)) is None:
            return absent("directions")
        U, found = best[1]
        if len(U) < d and np.isfinite(U).all():
            self._own_U = U
        return self.blame(found, DIRECTIONS.label)

    def _kept(self, k: int) -> Array:
        """Their k directions, or else the first k of their covariance matrix."""
        if self._own_U is not None and len(self._own_U) == k:
            return self._own_U
        return self.eigen.vectors[:k]

    def _judge_scores(self, stored: Stored, Z: Array) -> tuple[Finding, Array]:
        """The finding on scores Z (n, k), and the directions (k, d) with the signs that Z has."""
        X, every, U = self.theirs().X, self.eigen.vectors, self._kept(Z.shape[1])
        if len(U) == len(every):  # all the directions, in whichever order they list them
            U = every[np.argsort(np.argsort(-Z.var(axis=0)))]
        share = max(self.tolerance(stored), self._share(DIRECTIONS, COVARIANCE))
        room = rounding_unit(Z) + share * np.abs(X).max() * len(every) ** 0.5

        def with_their_signs(mu: Array, rows: Array) -> tuple[Array, Array]:
            scores = algorithm.project(X, mu, rows)
            signs = np.where((scores * Z).sum(axis=0) < 0, -1, 1)
            return scores * signs, rows * signs[:, None]

        wanted, signed = with_their_signs(self._mu, U)
        if np.allclose(Z, wanted, 0, room):
            return right("Every entry matches."), signed
        zero = np.zeros_like(self._mu)
        causes = {
            self.advice("not-centred"): (zero, U),
            self.advice("smallest-first"): (self._mu, every[::-1][: len(U)]),
        }
        for advice, (mu, rows) in causes.items():
            scores, rows = with_their_signs(mu, rows)
            if np.allclose(Z, scores, 0, room):
                return Finding("wrong", difference(Z, wanted), advice), rows
        return Finding("wrong", difference(Z, wanted)), signed

    @stage("Scores")
    def scores(self) -> Finding:
        options = []
        for stored, ZT in self.tables(SCORES, len(self.X)) if self.has_own_points else ():
            if len(ZT) <= self.X.shape[1]:
                found, U = self._judge_scores(stored, ZT.T)
                is_named, is_right = self.run.is_named(SCORES, stored), found.status == "right"
                if is_named or is_right or found.cause:
                    options.append(((is_named, is_right), stored, (ZT.T, U, found)))
        if (best := self.take_best(SCORES, options)) is None:
            return absent("scores, with the features that they belong to")
        self._own_Z, U, found = best[1]
        self._is_uncentred = found.cause == self.advice("not-centred")
        has_directions, self._own_U = self._own_U is not None, U
        is_free = not has_directions and len(self.theirs().spectrum.equal_to(len(U) - 1)) > 1
        if found.status == "wrong" and not found.cause and is_free:
            doubt = "Equal variances allow other directions: save yours."
            return Finding("unsure", f"{found.text} {doubt}")
        if self._is_uncentred and self.fault == MEAN.label:
            return unless_caused(found, self.fault)
        return self.blame(found, SCORES.label)

    def _offsets(self) -> Array:
        """The rebuilt rows (n, d) before the mean is added, from their scores and directions."""
        U = self._kept(self.state.components) if self._own_U is None else self._own_U
        Z = algorithm.project(self.theirs().X, self._mu, U) if self._own_Z is None else self._own_Z
        return np.asarray(Z @ U)

    def _unless_other_count(self, found: Finding, role: Role) -> Finding:
        if found.status == "wrong" and not found.cause and self._own_U is None:
            return Finding("unsure", f"{found.text} You may keep another number of components.")
        return self.blame(found, role.label)

    @stage("Rebuilt rows")
    def rebuilt(self) -> Finding:
        named = self.named(REBUILT)
        if not named or not self.has_own_points:
            return absent("rebuilt rows, with the features that they belong to")
        offsets, others = self._offsets(), {}
        if self.form == _CENTRED:
            others["They match, with the mean subtracted as in your features."] = offsets
        elif self._is_uncentred:
            others["They follow from your scores, which are not centred."] = offsets
        found, values, is_theirs = judge_values(
            self.run,
            REBUILT,
            offsets + self._mu,
            lambda: {self.advice("mean-not-added"): offsets},
            share=self._share(DIRECTIONS, SCORES, COVARIANCE),
            also_right=others,
            among=named,
        )
        if found.status == "wrong" and is_theirs:
            self._own_rebuilt = values
        return self._unless_other_count(found, REBUILT)

    @stage("Reconstruction error")
    def error(self) -> Finding:
        named = [each for each in self.named(ERROR) if not each.shape]
        if not named:
            return self.unrecognised(ERROR)
        X = self.theirs().X
        squares = (X - self._mu - self._offsets()) ** 2
        wanted, name, others = squares.sum(axis=1).mean(), named[0].name, {}
        if "mse" in name.lower():
            others["It is the mean over all the entries."] = squares.mean()
        if self._own_rebuilt is not None:
            others["It follows from your rebuilt rows."] = (
                (X - self._own_rebuilt) ** 2
            ).sum() / len(X)
        if wanted <= self._share() * X.var(axis=0).sum():
            return absent("reconstruction error to judge, since every direction is kept")
        slips = {
            "You added up the squared distances. The error is their mean.": squares.sum(),
            "You averaged over the features too. Add those, and average the rows.": squares.mean(),
            "You did not square the distances.": np.sqrt(squares.sum(axis=1)).mean(),
        }
        found = judge_values(
            self.run,
            ERROR,
            wanted,
            slips.copy,
            share=self._share(DIRECTIONS, SCORES, COVARIANCE),
            also_right=others,
            among=named,
        ).finding
        if found.status == "wrong" and not (found.cause or name.lower().startswith("rec")):
            return Finding("unsure", f"If {name} is the reconstruction error: {found.text}")
        return self._unless_other_count(unless_caused(found, self.fault), ERROR)

    def picture(self) -> Picture | None:
        """The first direction that they keep and ours, each as a line through the mean."""
        if self._own_U is None:
            return None
        result = self.theirs()
        X, ours = result.X, algorithm.principal_directions(result.S)[1][0]
        theirs = self._own_U[(X @ self._own_U.T).var(axis=0).argmax()]
        reach = np.array([[-2.0], [2.0]]) * (X @ ours).std()
        lines = ((result.mean + reach * u)[None] for u in (ours, theirs))
        return pictures.outlines("The first direction", X, *lines)
