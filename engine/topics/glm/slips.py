"""Known mistakes in the log-likelihood and its derivatives."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.numerics.newton_fit import Terms

from .families import Family
from .result import Result


class _HessianSign(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        terms = super().terms(family, y, eta)
        return terms._replace(weight=-terms.weight)


class _MeanAsWeight(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return super().terms(family, y, eta)._replace(weight=family.mean(eta))


class _NoWeights(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return super().terms(family, y, eta)._replace(weight=np.ones(len(y)))


class _Averaged(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        return Terms(*(each / len(y) for each in super().terms(family, y, eta)))


class _NoBase(Result):
    def terms(self, family: Family, y: Array, eta: Array) -> Terms:
        terms = super().terms(family, y, eta)
        return terms._replace(log_p=terms.log_p - family.log_b(y))


class _SlopeFirst(Result):
    def ordered(self, values: Array) -> Array:
        return np.roll(super().ordered(values), -1, tuple(range(values.ndim)))


# In a pair the later slip acts first, so those that replace a term follow those that scale it.
SLIPS = (
    Slip(
        "hessian-sign",
        _HessianSign,
        "Your Hessian has the wrong sign, or your update adds H⁻¹∇ℓ. ℓ contains −a(η), so "
        "H = −Σ a″(η) xxᵀ, and the update is θ − H⁻¹∇ℓ.",
    ),
    Slip(
        "mean-for-sum",
        _Averaged,
        "You divided by the number of points. Here ℓ, its gradient and its Hessian are sums.",
    ),
    Slip(
        "differentiated-once",
        _MeanAsWeight,
        "You used the mean a′(η) where the variance a″(η) belongs. Differentiate a twice.",
    ),
    Slip(
        "weights-left-out",
        _NoWeights,
        "You used H = −XᵀX, which holds for the Gaussian only. Multiply each xxᵀ by a″(η).",
    ),
    Slip(
        "base-left-out",
        _NoBase,
        "You left out Σ log b(y), such as −log y! for a count. It does not move the maximum, but "
        "it is part of ℓ.",
    ),
    Slip(
        "slope-first",
        _SlopeFirst,
        "You put the intercept last. The order is θ₀, then θ₁, and so on.",
    ),
)
