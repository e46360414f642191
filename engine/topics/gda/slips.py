"""Known slips in GDA. Each overrides one or two steps of the result."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.numerics.gaussians import Gaussian

from . import algorithm
from .result import Result


class _Unbiased(Result):
    def class_covariance(self, y: int) -> Array:
        m = len(self.classes[y])
        if m == 1:
            raise InputError("a class has too few points to divide by m − 1.")
        return np.asarray(super().class_covariance(y) * m / (m - 1))

    def class_weights(self) -> list[int]:
        return [m - 1 for m in super().class_weights()]


class _PlainAverage(Result):
    def pool(self, Sigmas: Iterable[Array]) -> Array:
        return algorithm.pool_covariances(Sigmas, [1] * len(self.classes))


class _NoPrior(Result):
    def log_priors(self) -> Array:
        return np.zeros(len(self.classes))


class _NoDeterminant(Result):
    def log_density(self, gaussian: Gaussian, x: ArrayLike) -> Array:
        return super().log_density(gaussian._replace(log_determinant=0.0), x)


class _OtherClass(Result):
    def discriminants(self, x: ArrayLike) -> Array:
        ell = super().discriminants(x)
        return ell[..., ::-1] if len(self.classes) == 2 else ell


SLIPS = (
    Slip(
        "unbiased-covariance",
        _Unbiased,
        "You divided the sum of (x − μ)(x − μ)ᵀ by m − 1, as np.cov does (or, for a Σ shared by "
        "k classes, by m − k). Maximum likelihood divides by the number of points, m. In np.cov, "
        "that is bias=True.",
    ),
    Slip(
        "unweighted-pooling",
        _PlainAverage,
        "You took the plain average of the classes' covariances. The shared Σ weights each by "
        "its class's size.",
    ),
    Slip(
        "prior-left-out", _NoPrior, "You compared p(x | y) alone. Multiply each by its prior p(y)."
    ),
    Slip(
        "determinant-left-out",
        _NoDeterminant,
        "You dropped 1/√|Σ| from the densities. It cancels only when the covariances are equal.",
    ),
    Slip("other-class", _OtherClass, "That is the value for the negative class: swap the classes."),
)
