"""Known mistakes in EM. Each is a result with one step done wrongly."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip

from .fast import Mixture
from .result import Result


class _SharesLeftOut(Result):
    def log_joint(self, XT: Array, mixture: Mixture) -> Array:
        equal = np.full(len(mixture.mixing), 1 / len(mixture.mixing))
        return super().log_joint(XT, mixture._replace(mixing=equal))


class _DeterminantLeftOut(Result):
    def log_joint(self, XT: Array, mixture: Mixture) -> Array:
        spreads = mixture.spreads
        logs = np.linalg.slogdet(spreads)[1] if spreads.ndim == 3 else np.log(spreads).sum(axis=1)
        return np.asarray(super().log_joint(XT, mixture) + logs[:, None] / 2)


class _VarianceAsDeviation(Result):
    def log_joint(self, XT: Array, mixture: Mixture) -> Array:
        if len(XT) > 1:
            raise InputError("it is a slip with one feature.")
        return super().log_joint(XT, mixture._replace(spreads=mixture.spreads**2))


class _HardAssignments(Result):
    def e_step(self, joint: Array) -> tuple[Array, float]:
        is_likeliest = np.arange(len(joint))[:, None] == joint.argmax(axis=0)
        return is_likeliest.astype(float), super().e_step(joint)[1]


class _MeansOverAll(Result):
    def fit_means(self, R: Array, weights: Array) -> Array:
        return np.asarray(super().fit_means(R, weights) * weights[:, None] / R.shape[1])


class _OldMeans(Result):
    def fit_spreads(self, R: Array, weights: Array, means: Array, before: Mixture) -> Array:
        return super().fit_spreads(R, weights, before.means, before)


class _Unbiased(Result):
    def fit_spreads(self, R: Array, weights: Array, means: Array, before: Mixture) -> Array:
        if weights.min() <= 1:
            raise InputError("a component has too little weight to subtract 1 from it.")
        return super().fit_spreads(R, weights - 1, means, before)


class _OneShort(Result):
    def iteration_count(self) -> int:
        return max(0, super().iteration_count() - 1)


class _MeanLogLikelihood(Result):
    def total(self, joint: Array) -> float:
        return super().total(joint) / self.rows_used


class _LargestTermOnly(Result):
    def total(self, joint: Array) -> float:
        return super().total(joint.max(axis=0, keepdims=True))


SLIPS = (
    Slip(
        "shares-left-out",
        _SharesLeftOut,
        "You weighted the components equally. Multiply each density by its mixing share πⱼ.",
    ),
    Slip(
        "determinant-left-out",
        _DeterminantLeftOut,
        "You dropped 1/√|Σ| from the densities, which is 1/σ for one feature.",
    ),
    Slip(
        "variance-for-deviation",
        _VarianceAsDeviation,
        "You put the variance where the density takes the standard deviation, as norm.pdf does.",
    ),
    Slip(
        "hard-assignments",
        _HardAssignments,
        "You gave each example wholly to its likeliest component. EM shares it among them all.",
    ),
    Slip(
        "means-divided-by-n",
        _MeansOverAll,
        "You divided each weighted sum of the examples by n. Divide by the component's total "
        "responsibility Nⱼ.",
    ),
    Slip(
        "old-means-in-covariance",
        _OldMeans,
        "You measured the covariances from the old means. The M step uses the new ones.",
    ),
    Slip(
        "unbiased-covariance",
        _Unbiased,
        "You divided each weighted sum of squares by Nⱼ − 1. Maximum likelihood divides by Nⱼ.",
    ),
    Slip("one-iteration-short", _OneShort, "You ran one iteration fewer than was asked for."),
    Slip(
        "mean-log-likelihood",
        _MeanLogLikelihood,
        "You gave the mean over the examples, as scikit-learn's score does. Here it is their sum.",
    ),
    Slip(
        "largest-term-only",
        _LargestTermOnly,
        "You took only the likeliest component's term for each example. Add all the terms, and "
        "then take the logarithm.",
    ),
)
