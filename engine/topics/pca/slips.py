"""Known mistakes in PCA. Each is a result with one step done wrongly."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import output

from .decomposition import Spectrum
from .result import Result


class _Unbiased(Result):
    def divisor(self) -> int:
        if len(self.X) < 2:
            raise InputError("there are too few points to divide by n − 1.")
        return len(self.X) - 1


class _Undivided(Result):
    def divisor(self) -> int:
        return 1


class _NotCentred(Result):
    def centre_of(self, X: Array) -> Array:
        return np.zeros(X.shape[1])


class _Standardised(Result):
    def examples(self) -> Array:
        super().examples()
        return self.state.points.standardised().X


class _Deviations(Result):
    def decomposed(self) -> Spectrum:
        variances, directions = super().decomposed()
        return Spectrum(np.sqrt(variances), directions)


class _SmallestFirst(Result):
    def decomposed(self) -> Spectrum:
        variances, directions = super().decomposed()
        return Spectrum(variances[::-1], directions[::-1])

    @output("The list of variances is right in any order")
    def variances(self) -> Array:
        return super().variances[::-1]


class _NotUnit(Result):
    def unit(self, direction: Array) -> Array:
        return direction


class _MeanNotAdded(Result):
    def rebuilt_from(self, scores: Array) -> Array:
        return np.asarray(super().rebuilt_from(scores) - self.mean)


SLIPS = (
    Slip(
        "unbiased-covariance",
        _Unbiased,
        "You divided by n − 1, as np.cov and scikit-learn's PCA do. Here a variance divides by n.",
    ),
    Slip(
        "sum-not-divided",
        _Undivided,
        "You used the sum of (x − μ)(x − μ)ᵀ. The covariance matrix divides that sum by n.",
    ),
    Slip("not-centred", _NotCentred, "You did not subtract the mean from the examples."),
    Slip(
        "standardised",
        _Standardised,
        "You also divided each centred feature by its standard deviation, which gives the "
        "correlation matrix. Here the features are only centred.",
    ),
    Slip(
        "deviations-for-variances",
        _Deviations,
        "You used the square roots of the eigenvalues. Those are standard deviations: square them.",
    ),
    Slip(
        "smallest-first",
        _SmallestFirst,
        "You kept the directions with the smallest eigenvalues. np.linalg.eigh lists those first.",
    ),
    Slip(
        "direction-not-unit",
        _NotUnit,
        "You computed uᵀSu with the direction as it is given. Divide u by its length first.",
    ),
    Slip(
        "mean-not-added",
        _MeanNotAdded,
        "You rebuilt the centred example. Add the mean back at the end.",
    ),
)
