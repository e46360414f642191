"""Known mistakes in the weights, the prediction and the choice of τ."""

import math

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip

from .holdout import Errors
from .result import Line, Result
from .state import TAU_LIMITS


class _NoTwo(Result):
    def bandwidth(self, tau: float) -> float:
        return super().bandwidth(tau) / math.sqrt(2)


class _RootWeights(Result):
    def bandwidth(self, tau: float) -> float:
        return super().bandwidth(tau) * math.sqrt(2)


class _Unsquared(Result):
    def bandwidth(self, tau: float) -> float:
        return super().bandwidth(math.sqrt(tau))


class _Unweighted(Result):
    def bandwidth(self, tau: float) -> float:
        return TAU_LIMITS[1]


class _Average(Result):
    def predicted(self, line: Line) -> float:
        return line.y_mean


class _InterceptAlone(Result):
    def predicted(self, line: Line) -> float:
        return line.y_mean - line.slope * line.x_mean


class _ThroughOrigin(Result):
    def predicted(self, line: Line) -> float:
        x, y = self.state.points.xy.T
        wx = self.scaled_weights * x
        if not wx @ x:
            raise InputError("all the weight is at x = 0.")
        return float(wx @ y / (wx @ x) * self.state.probe)


class _ByTrainingError(Result):
    def judged_by(self, errors: Errors) -> Array:
        return errors.training


SLIPS = (
    Slip(
        "two-left-out",
        _NoTwo,
        "Your weights are the squares of ours. Either the 2 is missing from exp(−d²/2τ²), or you "
        "scaled the rows of X and Y by w where √w is needed.",
    ),
    Slip(
        "root-weights",
        _RootWeights,
        "Your weights are the square roots of ours. Look for (2τ)² in place of 2τ², or for √w in "
        "XᵀWX.",
    ),
    Slip("tau-not-squared", _Unsquared, "You divided d² by 2τ. The weight is exp(−d²/2τ²)."),
    Slip(
        "weights-left-out",
        _Unweighted,
        "That is ordinary least squares. Put W into both XᵀWX and XᵀWY.",
    ),
    Slip(
        "weighted-average",
        _Average,
        "That is the weighted mean of y, a local constant. Fit a slope too, and evaluate the "
        "line at the query.",
    ),
    Slip(
        "intercept-for-prediction",
        _InterceptAlone,
        "That is θ₀, the line's value at x = 0. The prediction is θ₀ + θ₁q.",
    ),
    Slip(
        "intercept-left-out",
        _ThroughOrigin,
        "Your line passes through the origin. Give X a column of ones.",
    ),
    Slip(
        "chosen-by-training-error",
        _ByTrainingError,
        "That τ has the least training error, which favours the smallest τ. Measure the error on "
        "the 30% that the fit did not see.",
    ),
)
