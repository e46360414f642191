"""What the tab shows of PCA. The maths is in `algorithm`."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array, zero_roundoff
from mlchalk.engine.core.comparison import ANY_ORDER
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.results import Results, Timeline, output, part

from . import algorithm
from .decomposition import AnyEigenbasis, EachUpToSign, Spectrum, covariance, decompose, exact_mean
from .state import State, showing

POWER_STEPS, FLATTEN_STEPS = 12, 30


class Preparation(NamedTuple):
    """The first direction after one way of preparing the data."""

    name: str
    through: Array  # (d,), a point of its line, in the units of the data
    along: Array  # (d,), its line's direction in those units
    loadings: Array  # (d,), the unit direction in the prepared data's own units
    share: float  # of the prepared data's total


def _is_revealed(state: State) -> bool:
    return state.show != "turn" or state.show_best


class Result(Results[State]):
    # The steps of the computation. Each slip overrides one of them.

    def examples(self) -> Array:
        if not len(self.state.points):
            raise InputError("There are no points: click to add some, or open a table.")
        return self.state.points.X

    def centre_of(self, X: Array) -> Array:
        return exact_mean(X) if self.state.centred else np.zeros(X.shape[1])

    def divisor(self) -> int:
        return len(self.X)

    def decomposed(self) -> Spectrum:
        variances, directions = self.unscaled_spectrum
        return Spectrum(variances * (len(self.X) / self.divisor()), directions)

    def unit(self, direction: Array) -> Array:
        return np.asarray(direction / np.linalg.norm(direction))

    def rebuilt_from(self, scores: Array) -> Array:
        return algorithm.rebuild(scores, self.mean, self.spectrum.directions[: len(scores)])

    # The decomposition.

    @part
    def X(self) -> Array:
        return self.examples()

    @output("Mean μ", when=lambda state: state.centred)
    def mean(self) -> Array:
        return self.centre_of(self.X)

    @part
    def S(self) -> Array:
        return covariance(self.X, self.mean)

    @part
    def unscaled_spectrum(self) -> Spectrum:
        return decompose(self.X, self.mean, self.S)

    @part
    def spectrum(self) -> Spectrum:
        return self.decomposed()

    @output("Variances λ, largest first", compare=ANY_ORDER, when=_is_revealed)
    def variances(self) -> Array:
        return self.spectrum.variances

    @output("Total variance")
    def total_variance(self) -> float:
        return float(self.variances.sum())

    @output("Directions kept, a row each", compare=AnyEigenbasis(), when=_is_revealed)
    def directions(self) -> Array:
        return zero_roundoff(self.spectrum.directions[: self.state.components], 1)

    @output("Share of the variance kept", when=_is_revealed)
    def share_kept(self) -> float | None:
        kept = self.spectrum.variances[: self.state.components].sum()
        return float(kept / self.total_variance) if self.total_variance else None

    @output("Reconstruction error", when=_is_revealed)
    def reconstruction_error(self) -> float:
        """The mean squared distance to the rebuilt rows, which is the variance that is dropped."""
        return float(self.spectrum.variances[self.state.components :].sum())

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    # The user's own direction.

    @part
    def u(self) -> Array:
        """The user's direction (d,), with 0 for each feature that is not shown."""
        columns, direction = self.state.plane.columns, np.zeros(self.X.shape[1])
        direction[list(columns)] = self.state.direction if len(columns) == 2 else 1
        return self.unit(direction)

    def kept_along(self, u: Array) -> float:
        kept = algorithm.variance_along(self.S, u)
        return float(zero_roundoff(kept, np.abs(u) @ np.abs(self.S) @ np.abs(u)).clip(0))

    @output("Variance kept by your direction", when=showing("turn"))
    def variance_kept(self) -> float:
        return self.kept_along(self.u) * len(self.X) / self.divisor()

    @output("Error left by your direction", when=showing("turn"))
    def error_left(self) -> float:
        return float(zero_roundoff(self.total_variance - self.variance_kept, self.total_variance))

    @part.when(lambda state: state.show == "turn" and state.show_best)
    def power_path(self) -> Array:
        """Power iteration from the user's direction, as (steps + 1, d)."""
        return algorithm.power_iteration(self.S, self.u, POWER_STEPS)

    def kept_by_angle(self, degrees: Array) -> Array:
        """The variance that is kept at each angle in the two features that are shown."""
        columns = self.state.plane.columns
        if len(columns) == 1:
            return np.full(len(degrees), self.total_variance)
        u = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
        return np.asarray((self.S[np.ix_(columns, columns)] @ u * u).sum(axis=0))

    # One row, and all the rows.

    @part
    def row_in_full(self) -> Array:
        """The row's score (d,) along every direction."""
        x = self.X[self.state.row - 1]
        scores = algorithm.project(x, self.mean, self.spectrum.directions)
        return zero_roundoff(scores, np.abs(x - self.mean).sum())

    @output("Scores of the row", compare=EachUpToSign(), when=showing("rebuild"))
    def row_scores(self) -> Array:
        return self.row_in_full[: self.state.components]

    @output("The row, rebuilt", when=showing("rebuild"))
    def row_rebuilt(self) -> Array:
        return zero_roundoff(self.rebuilt_from(self.row_scores), np.abs(self.row_scores).sum())

    @part.when(showing("cloud", "rebuild"))
    def first_scores(self) -> Array:
        """Every row's scores (n, 3) along the first three directions, or 0 past the last."""
        scores = algorithm.project(self.X, self.mean, self.spectrum.directions[:3])
        return np.pad(scores, ((0, 0), (0, 3 - scores.shape[1])))

    @part.when(showing("preparation"))
    def preparations(self) -> list[Preparation]:
        X = self.state.points.features if len(self.X) else self.X
        mean = exact_mean(X)
        deviations, ones = (X - mean).std(axis=0), np.ones(len(mean))
        means, scales = self.state.points.scaling or (0, 1)
        found = []
        for name, origin, unit in (
            ("centred", mean, ones),
            ("standardised", mean, np.where(deviations > 0, deviations, 1)),
            ("not centred", 0 * mean, ones),
        ):
            prepared = (X - origin) / unit
            variances, rows = decompose(
                prepared, 0 * mean, algorithm.covariance(prepared, 0 * mean)
            )
            share = float(variances[0] / variances.sum()) if variances.any() else 0.0
            line = (origin - means) / scales, rows[0] * unit / scales
            found.append(Preparation(name, *line, rows[0], share))
        return found

    @part
    def timeline(self) -> Timeline | None:
        state = self.state
        if state.show == "rebuild":
            return Timeline(state.components, "Components", max(3, state.components / 6))
        if state.show == "cloud":
            return Timeline(FLATTEN_STEPS, "Project", 20)
        is_turning = state.show == "turn" and state.show_best
        return Timeline(POWER_STEPS, "Power iteration", 2) if is_turning else None
