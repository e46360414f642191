"""Known slips, and questions to answer before looking."""

import math
from dataclasses import replace

from mlchalk.engine.core.exercises import Prediction, Slip
from mlchalk.engine.numerics.hard_margin.solver import HardMargin
from mlchalk.engine.numerics.kernels import Kernel

from .result import PLAIN, Result


class _ZeroIsPositive(Result):
    def is_mistake(self, y: int, score: float) -> bool:
        return y < 0 if score == 0 else super().is_mistake(y, score)


class _ZeroIsNegative(Result):
    def is_mistake(self, y: int, score: float) -> bool:
        return y > 0 if score == 0 else super().is_mistake(y, score)


class _OnePass(Result):
    def passes(self) -> int:
        return 1


class _NotSquared(Result):
    def bound_from(self, radius2: float, margin2: float) -> float:
        return math.sqrt(super().bound_from(radius2, margin2))


class _FullWidth(Result):
    def margin2(self, best: HardMargin) -> float | None:
        return best.margin2 and 4 * best.margin2


class _PlaneRadius(Result):
    def radius2(self, kernel: Kernel) -> float:
        return super().radius2(PLAIN)


class _TwoSigmaSquared(Result):
    def kernel(self) -> Kernel:
        return replace(super().kernel(), sigma=self.state.sigma * math.sqrt(2))


SLIPS = (
    Slip(
        "zero-is-positive",
        _ZeroIsPositive,
        "You let a score of 0 predict +1. Here y·score ≤ 0 is a mistake, whatever the label.",
    ),
    Slip(
        "zero-is-negative",
        _ZeroIsNegative,
        "You let a score of 0 predict −1. Here y·score ≤ 0 is a mistake, whatever the label.",
    ),
    Slip("one-pass", _OnePass, "You stopped after one pass. Start the next pass with that w."),
    Slip("bound-not-squared", _NotSquared, "That is D/γ. The bound is its square."),
    Slip(
        "full-width-margin",
        _FullWidth,
        "You took γ as the full width of the margin. It is half of that width.",
    ),
    Slip(
        "radius-in-the-plane",
        _PlaneRadius,
        "You took D from ‖x‖. With a kernel it is the largest ‖φ(x)‖, which is √K(x, x).",
    ),
    Slip(
        "two-sigma-squared",
        _TwoSigmaSquared,
        "You divided by 2σ² in the Gaussian kernel. The course divides by σ².",
    ),
)


PREDICTIONS = (
    Prediction(
        "Midterm 6b",
        "The perceptron makes exactly (D/γ)² mistakes on a sequence. How many does a kernel "
        "perceptron make on it, in a space of higher dimension?",
        "more",
        options=("It could be fewer, as many or more", "Fewer", "Just as many", "More"),
        reasons=(
            "φ changes the points' lengths and angles, and so D, γ and every score",
            "More dimensions always widen the margin",
            "The bound does not mention the dimension",
            "More weights take more mistakes to learn",
        ),
        explanation="The bound holds in feature space, with that space's own D and γ, and we are "
        "told nothing about those. This one sequence shows all three outcomes.",
    ),
)
