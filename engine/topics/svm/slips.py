"""Known mistakes with the kernel SVM."""

from dataclasses import astuple, replace

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.numerics.kernels import Kernel
from mlchalk.engine.numerics.svm_dual.solver import Solution

from .result import Result


class _FromAlpha(Result):
    """Works out w and b from the right α, as on paper: b from the first free support vector."""

    def kernel_used(self, kernel: Kernel) -> Kernel:
        return kernel

    def bias_points(self, fit: Solution) -> Array:
        return np.flatnonzero(fit.free)[:1]

    def fit(self) -> Solution:
        fit = super().fit()
        kernel, beta = self.kernel_used(fit.kernel), self.coefficients(fit)
        w = kernel.feature_sum(beta, fit.X) if kernel.is_listed(fit.X.shape[1]) else None
        used = self.bias_points(fit)
        if w is None and kernel == fit.kernel and np.array_equal(beta, fit.alpha * fit.y):
            residuals = (fit.y - fit.scores + fit.b)[used]
        elif w is None:
            residuals = fit.y[used] - kernel.weighted_sum(beta, fit.X, fit.X[used])
        else:
            residuals = fit.y[used] - kernel.feature_products(w, fit.X[used])
        return replace(fit, kernel=kernel, w=w, b=residuals.mean() if len(used) else fit.b)


class _NoLabels(_FromAlpha):
    def coefficients(self, fit: Solution) -> Array:
        return fit.alpha


class _BareMonomials(Kernel):
    def coefficients(self, d: int) -> Array:
        return np.ones(len(self.monomials(d)))


class _NoRootTwo(_FromAlpha):
    def kernel_used(self, kernel: Kernel) -> Kernel:
        return _BareMonomials(*astuple(super().kernel_used(kernel)))


class _NotSquared(_FromAlpha):
    def kernel_used(self, kernel: Kernel) -> Kernel:
        return Kernel("linear") if kernel.name == "quadratic" else kernel


class _BiasFromAll(_FromAlpha):
    def bias_points(self, fit: Solution) -> Array:
        return np.flatnonzero(fit.alpha)


class _BiasSign(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        return replace(solution, b=-solution.b)


class _NoBias(Result):
    def decision(self, terms: Array) -> float:
        return super().decision(terms) - self.solution.b


class _NoHalf(Result):
    def fit(self) -> Solution:
        solution = super().fit()
        return replace(solution, primal=solution.primal + solution.norm2 / 2)


class _TwoSigmaSquared(Result):
    def kernel(self) -> Kernel:
        kernel = super().kernel()
        return replace(kernel, sigma=kernel.sigma * 2**0.5)


class _GammaScale(Result):
    def kernel(self) -> Kernel:
        X = self.state.points.X
        return replace(super().kernel(), sigma=float(np.sqrt(X.shape[1] * X.var())) or 1.0)


class _MeanSlack(Result):
    def slack_cost(self) -> float:
        return super().slack_cost() / len(self.state.points)


class _OrderedPairs(Result):
    def term_count(self, p: int) -> int | None:
        return p * p if self.state.kernel == "quadratic" else super().term_count(p)


SLIPS = (
    # First, so that in a pair of slips it negates the b that the other one gives.
    Slip("bias-sign", _BiasSign, "Your b has the wrong sign: it is yᵢ − w·φ(xᵢ), in that order."),
    Slip(
        "labels-left-out",
        _NoLabels,
        "You summed αᵢφ(xᵢ), or αᵢK(xᵢ, z), without the labels. Each term needs its yᵢ.",
    ),
    Slip(
        "root-two-left-out",
        _NoRootTwo,
        "You left the square roots out of φ. Without the √2 on x₂x₁, φ(u)·φ(v) is not (uᵀv)².",
    ),
    Slip(
        "kernel-not-squared",
        _NotSquared,
        "With these α you used uᵀv, as if there were no φ. The quadratic kernel is its square.",
    ),
    Slip(
        "bias-from-bound-vectors",
        _BiasFromAll,
        "You averaged yᵢ − w·φ(xᵢ) over every support vector. Only the free ones, with "
        "0 < αᵢ < C, are on the margin.",
    ),
    Slip("bias-left-out", _NoBias, "That is w·φ(z) alone. Add b to get the score."),
    Slip("half-left-out", _NoHalf, "You added ‖w‖² to the slack term. The objective has ½‖w‖²."),
    Slip(
        "two-sigma-squared",
        _TwoSigmaSquared,
        "You divided by 2σ² in the Gaussian kernel. Here it is σ²: in scikit-learn, gamma = 1/σ².",
    ),
    Slip(
        "gamma-scale",
        _GammaScale,
        'You left scikit-learn\'s gamma at its default, "scale", which ignores σ. Pass 1/σ².',
    ),
    Slip("mean-slack", _MeanSlack, "You multiplied C by the mean slack. It multiplies the sum."),
    Slip(
        "ordered-pairs",
        _OrderedPairs,
        "You counted xᵢxⱼ and xⱼxᵢ as two terms. φ has each pair once, which makes p(p + 1)/2.",
    ),
)
