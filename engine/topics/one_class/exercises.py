"""Known slips, and questions to answer before looking."""

import math
from dataclasses import replace

from mlchalk.engine.core.exercises import Prediction, Slip
from mlchalk.engine.numerics.kernels import Kernel

from . import algorithm
from .result import Result


class _OwnTerm(Result):
    def new_alpha(self, score: float, own_term: float, K_ii: float) -> float:
        return super().new_alpha(score, 0, K_ii)


class _NoDivision(Result):
    def new_alpha(self, score: float, own_term: float, K_ii: float) -> float:
        return super().new_alpha(score, own_term, 1)


class _NoClip(Result):
    def new_alpha(self, score: float, own_term: float, K_ii: float) -> float:
        return algorithm.peak(score - own_term, K_ii)


class _NoHalf(Result):
    def objective_from(self, norm2: float) -> float:
        return 2 * super().objective_from(norm2)


class _TwoSigmaSquared(Result):
    def kernel(self) -> Kernel:
        kernel = super().kernel()
        return replace(kernel, sigma=math.sqrt(2) * kernel.sigma)


SLIPS = (
    Slip(
        "own-term-in-sum",
        _OwnTerm,
        "You summed αⱼKᵢⱼ over every j. The update replaces αᵢ, so leave out j = i.",
    ),
    Slip("not-divided", _NoDivision, "You did not divide by Kᵢᵢ. It is 1 only for some kernels."),
    Slip("not-clipped", _NoClip, "You let an α go negative. Take the larger of the update and 0."),
    Slip("half-left-out", _NoHalf, "That is ‖w‖², or Σαᵢ. The objective is half of it."),
    Slip(
        "two-sigma-squared",
        _TwoSigmaSquared,
        "You divided by 2σ² in the Gaussian kernel. The course divides by σ².",
    ),
)


PREDICTIONS = (
    Prediction(
        "Midterm 4b",
        "Can the one-class SVM be used with a kernel?",
        "gaussian",
        options=("Yes, in both training and testing", "In training only", "In testing only", "No"),
        reasons=(
            "The dual and the score w·φ(z) both use the points only through inner products",
            "Testing needs w itself, which may be infinite-dimensional",
            "The constraints need each φ(xᵢ) written out",
            "A kernel needs labels",
        ),
        explanation="With w = Σ αᵢφ(xᵢ), the dual contains only K(xᵢ, xⱼ), and a new point scores "
        "Σ αᵢK(xᵢ, z).",
    ),
    Prediction(
        "Midterm 4c",
        "What is the smallest number of α that each SMO-like step must change?",
        "by-hand",
        options=("One", "Two", "All the support vectors' α", "All of them"),
        reasons=(
            "Each constraint αᵢ ≥ 0 involves one α alone",
            "Σ αᵢyᵢ = 0 must still hold",
            "The dual is linear in each α",
            "The dual is not concave",
        ),
        explanation="There is no bias, so no equality ties the α together. Along one αᵢ the dual "
        "is a parabola, whose best point with αᵢ ≥ 0 has a closed form.",
    ),
)
