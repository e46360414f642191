"""The stages of a student's PCA."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import counted, show
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.runs.find_features import FEATURES
from mlchalk.engine.runs.findings import Finding, absent, right
from mlchalk.engine.runs.on_points import OnPoints
from mlchalk.engine.runs.program import stage
from mlchalk.engine.runs.run import Role
from mlchalk.engine.runs.stored import Stored
from mlchalk.engine.runs.values import difference, judge_values, unless_caused

from . import algorithm
from .result import Result

MEAN = Role("mean", "the mean", "x?(mu|mean|bar|avg)x?")
COVARIANCE = Role("covariance", "the covariance", "s|c|sigma|cov(ariance)?(mat(rix)?)?")
VARIANCES = Role(
    "variances",
    "the variances",
    "(eig(en)?|e)?val(ue)?s|lam(bda)?s?|d|latent|(explained)?variances?",
)
DIRECTIONS = Role(
    "directions",
    "the directions",
    "(top)?([uvw](t|h|k|red(uced?)?)?|(eig(en)?|e)?vec(tor)?s|components|pcs?|directions|coeff)",
)
SCORES = Role("scores", "the scores", "z|scores?|x?(proj(ected|ections?)?|pca|reduced|transformed)")
REBUILT = Role(
    "rebuilt", "the rebuilt rows", "x?(hat|rec(on(structed|struction)?|overed)?|approx|rebuilt)"
)
_CENTRED = "They match, with the mean subtracted."
_UNSORTED = "They are eigenvectors, but not those with the largest eigenvalues. Sort them first."
_ROWS = "You took rows of the matrix of eigenvectors. Each eigenvector is one of its columns."


def _covariance(result: Result) -> Array:
    return np.asarray(result.S * len(result.X) / result.divisor())


class Stages(OnPoints[Result]):
    roles = (FEATURES, MEAN, COVARIANCE, VARIANCES, DIRECTIONS, SCORES, REBUILT)
    variables = ("X", "S", "eigenvalues", "U", "Z")
    _fault = ""  # the stage, if any, whose fault the later ones may follow from
    _own_S: Array | None = None
    _own_U: Array | None = None  # the directions that they keep
    _own_Z: Array | None = None

    def fair_forms(self) -> dict[str, Dataset]:
        centred = Dataset.of(self.ours.X - self.ours.mean)
        return super().fair_forms() | {_CENTRED: centred}

    def _share(self, *roles: Role) -> float:
        return self.tolerance(*map(self.run.taken_for, roles))

    def _blame(self, found: Finding, role: Role) -> Finding:
        """A fault with no known cause may follow from an earlier one."""
        earlier = self._fault
        if found.status == "wrong":
            self._fault = earlier or role.label
        return found if found.cause else unless_caused(found, earlier)

    @stage("Mean")
    def mean(self) -> Finding:
        X = self.X + self.ours.mean if self.form == _CENTRED else self.X
        self.state = replace(self.state, points=Dataset.of(X))
        overall = {"You took one mean of all the entries. Take one for each feature.": X.mean()}
        found = judge_values(self.run, MEAN, self.theirs().mean, share=self._share())
        if found.finding.status == "absent":
            scalars = [
                s for s in self.run.candidates(MEAN) if not s.shape and self.run.is_named(MEAN, s)
            ]
            for stored in (
                each for each in scalars if X.shape[1] > 1 and np.isclose(each.values, X.mean())
            ):
                self.run.take(MEAN, stored)
                return self._blame(
                    Finding("wrong", "Your mean is one number.", next(iter(overall))), MEAN
                )
        return self._blame(found.finding, MEAN)

    @stage("Covariance")
    def covariance(self) -> Finding:
        found = judge_values(
            self.run,
            COVARIANCE,
            _covariance(self.theirs()),
            lambda: self.under_slips(_covariance),
            share=self._share(),
            is_plausible=self._may_be_covariance,
            among=[
                each
                for each in self.run.candidates(COVARIANCE)
                if self._may_be_covariance(each.values)
            ]
            or [Stored("", np.empty(0))],
        )
        if found.is_theirs:
            self._own_S = found.values
        return self._blame(found.finding, COVARIANCE)

    @staticmethod
    def _may_be_covariance(values: Array) -> bool:
        """Whether it is symmetric, and is neither a diagonal of eigenvalues nor orthogonal."""
        if (
            values.ndim != 2
            or values.shape[0] != values.shape[1]
            or not np.allclose(values, values.T, 1e-3)
        ):
            return False
        is_diagonal = np.count_nonzero(values) == np.count_nonzero(np.diag(values))
        return not is_diagonal and not np.allclose(values @ values, np.eye(len(values)), atol=1e-3)

    @cached_property
    def S(self) -> Array:
        return _covariance(self.theirs()) if self._own_S is None else self._own_S

    @cached_property
    def eigenvalues(self) -> Array:
        return algorithm.principal_directions(self.S)[0]

    @stage("Variances")
    def variances(self) -> Finding:
        wanted, n, faults = self.eigenvalues, len(self.X), []
        also_right = {
            "They match.": wanted,
            "They match, as shares of the total.": wanted / wanted.sum(),
        }
        for stored, values in self._lists_of_variances():
            room = self.tolerance(stored, self.run.taken_for(COVARIANCE))

            def matches(other: Array, values: Array = values, room: float = room) -> bool:
                return bool(np.allclose(values, other[: len(values)], 0, room * other.max()))

            is_named = self.run.is_named(VARIANCES, stored)
            note = next((note for note, other in also_right.items() if matches(other)), "")
            if not is_named and matches(np.sqrt(n * wanted.clip(0))):
                note = "They match, as the singular values of the centred data."
            slips = self.under_slips(lambda result: result.variances) if not note else {}
            cause = next(
                (
                    advice
                    for advice, other in slips.items()
                    if matches(-np.sort(-other[: len(values)]))
                ),
                "",
            )
            text = difference(values, wanted[: len(values)])
            if note or cause or is_named:
                faults.append(
                    (
                        not is_named,
                        not note,
                        stored,
                        right(note) if note else Finding("wrong", text, cause),
                    )
                )
        if not faults:
            return absent("variances")
        *_, stored, found = min(faults, key=lambda option: option[:2])
        self.run.take(VARIANCES, stored)
        return self._blame(found, VARIANCES)

    def _lists_of_variances(self) -> Iterator[tuple[Stored, Array]]:
        """Each vector or diagonal matrix that is short enough, sorted from the largest down."""
        for stored in self.run.candidates(VARIANCES):
            values = stored.values
            if values.ndim == 2 and np.count_nonzero(values) == np.count_nonzero(np.diag(values)):
                values = np.diag(values)
            if values.ndim == 1 and len(values) <= len(self.S) and "[" not in stored.name:
                yield stored, -np.sort(-values)

    @staticmethod
    def _variances_along(S: Array, U: Array, room: float) -> Array | None:
        """The eigenvalue of each row of U, largest first, if all are orthonormal eigenvectors."""
        along = np.einsum("ij,ij->i", U @ S, U)
        is_eigenbasis = np.allclose(U @ S, along[:, None] * U, 0, room * np.trace(S))
        return (
            -np.sort(-along)
            if is_eigenbasis
            and np.allclose(U @ U.T, np.eye(len(U)), 0, 3 * room * U.shape[1] ** 0.5)
            else None
        )

    def _judge_directions(self, stored: Stored, U: Array) -> Finding:
        room, k = self.tolerance(stored, self.run.taken_for(COVARIANCE)), len(U)
        along, near = self._variances_along(self.S, U, room), 3 * room * np.trace(self.S)
        if along is not None and np.allclose(along, self.eigenvalues[:k], 0, near):
            return right(
                "They are the eigenvectors." if k == len(self.S) else f"They are the first {k}."
            )
        kept = np.einsum("ij,ij->", U @ self.S, U)
        text = (
            f"Your {counted(k, 'direction keeps', 'directions keep')} a variance of {show(kept)}, "
            f"and the best {show(self.eigenvalues[:k].sum())}."
        )
        if along is not None:
            is_last = np.allclose(along, self.eigenvalues[-k:], 0, near)
            return Finding(
                "wrong",
                text,
                self.advice("smallest-first") if is_last else _UNSORTED,
            )
        text = "They are not perpendicular eigenvectors of length 1." if k == len(self.S) else text
        for advice, S in self.under_slips(_covariance).items():
            if self._variances_along(S, U, room) is not None:
                return Finding("wrong", text, advice)
        entries = np.sort(np.abs(algorithm.principal_directions(self.S)[1]), axis=0).T
        is_row = [
            np.isclose(entries, np.sort(np.abs(u)), 0, 10 * room).all(axis=1).any() for u in U
        ]
        return Finding("wrong", text, _ROWS if all(is_row) and k < len(self.S) else "")

    @stage("Directions")
    def directions(self) -> Finding:
        best: dict[str, tuple[tuple[bool, ...], Stored, Array, Finding]] = {}
        for stored, U in self.tables(DIRECTIONS, len(self.S)):
            is_named = self.run.is_named(DIRECTIONS, stored)
            is_unit = np.allclose(np.linalg.norm(U, axis=1), 1, 1e-2)
            is_left_vectors = len(self.X) in stored.shape and stored.name.lower() == "u"
            if len(U) <= len(self.S) and (is_named or is_unit) and not is_left_vectors:
                found = self._judge_directions(stored, U)
                is_right = found.status == "right"
                if is_named or is_right or found.cause:
                    # The directions that are kept show more than the whole matrix does.
                    rank = is_named, len(U) < len(self.S), is_right, bool(found.cause)
                    if stored.name not in best or rank > best[stored.name][0]:
                        best[stored.name] = rank, stored, U, found
        if not best:
            return absent("directions")
        _, stored, U, found = max(best.values(), key=lambda option: option[0])
        self.run.take(DIRECTIONS, stored)
        if len(U) < len(self.S) and np.isfinite(U).all():
            self._own_U = U
        return self._blame(found, DIRECTIONS)

    def _kept(self, k: int) -> Array:
        """Their k directions, or else the first k of their covariance matrix."""
        if self._own_U is not None and len(self._own_U) == k:
            return self._own_U
        return algorithm.principal_directions(self.S)[1][:k]

    @stage("Scores")
    def scores(self) -> Finding:
        result, found = self.theirs(), []
        for stored, ZT in self.tables(SCORES, len(self.X)):
            is_named = self.run.is_named(SCORES, stored)
            if len(ZT) > len(self.S) or not self.has_own_points:
                continue
            U, every = self._kept(len(ZT)), algorithm.principal_directions(self.S)[1]
            if len(U) == len(every):  # all the directions, in whichever order they list them
                U = every[np.argsort(np.argsort(-ZT.var(axis=1)))]
            options = {"": (result.mean, U), self.advice("not-centred"): (0 * result.mean, U)}
            options[self.advice("smallest-first")] = result.mean, every[::-1][: len(U)]
            cause, room = (
                None,
                self.tolerance(stored, *map(self.run.taken_for, (DIRECTIONS, COVARIANCE))),
            )
            for advice, (mu, rows) in reversed(options.items()):
                Z = algorithm.project(result.X, mu, rows)
                signs = np.where((Z * ZT.T).sum(axis=0) < 0, -1, 1)
                if np.allclose(
                    ZT.T, Z * signs, 0, room * np.abs(result.X).max() * len(self.S) ** 0.5
                ):
                    cause = advice
            finding = (
                right("Every entry matches.")
                if cause == ""
                else Finding("wrong", difference(ZT.T, Z * signs), cause or "")
            )
            if is_named or cause is not None:
                found.append(((is_named, cause == ""), stored, ZT.T, U * signs[:, None], finding))
        if not found:
            return absent("scores, with the features that they belong to")
        _, stored, Z, U, finding = max(found, key=lambda option: option[0])
        self.run.take(SCORES, stored)
        self._own_Z, self._own_U = Z, U
        if (
            finding.status == "wrong"
            and not finding.cause
            and len(result.spectrum.equal_to(len(U) - 1)) > 1
        ):
            return Finding(
                "unsure", f"{finding.text} Equal variances allow other directions: save yours."
            )
        return self._blame(finding, SCORES)

    @stage("Rebuilt rows")
    def rebuilt(self) -> Finding:
        result = self.theirs()
        U = self._kept(self.state.components) if self._own_U is None else self._own_U
        Z = algorithm.project(result.X, result.mean, U) if self._own_Z is None else self._own_Z
        named = [each for each in self.run.candidates(REBUILT) if self.run.is_named(REBUILT, each)]
        if not named or not self.has_own_points:
            return absent("rebuilt rows, with the features that they belong to")
        centred = {"They match, with the mean subtracted as in your features.": Z @ U}
        found = judge_values(
            self.run,
            REBUILT,
            algorithm.rebuild(Z, result.mean, U),
            lambda: {self.advice("mean-not-added"): Z @ U},
            share=self._share(DIRECTIONS, SCORES, COVARIANCE),
            also_right=centred if self.form == _CENTRED else None,
            among=named,
        ).finding
        if found.status == "wrong" and not found.cause and self._own_U is None:
            return Finding("unsure", f"{found.text} You may keep another number of components.")
        return self._blame(found, REBUILT)
