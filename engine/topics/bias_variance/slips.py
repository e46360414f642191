"""Known mistakes, and the other conventions that courses and libraries use."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.exercises import Slip
from mlchalk.engine.core.results import output
from mlchalk.engine.numerics.validation import Score

from . import resampling
from .result import Result

_CV_LABEL = "Cross-validation mean squared error"


def consecutive_folds(n: int, k: int) -> Array:
    """The fold (n,) of each row, if the rows are cut into k blocks with the longer ones first."""
    return np.sort(np.arange(n) % k)


class _DegreeOneLess(Result):
    def fitted_degree(self) -> int:
        if not self.state.degree:
            raise InputError("The degree is already 0.")
        return super().fitted_degree() - 1


class _BiasNotSquared(Result):
    def bias_term(self, bias: float) -> float:
        return bias


class _SigmaNotSquared(Result):
    def noise_variance(self) -> float:
        return self.state.noise


class _NoiseLeftOut(Result):
    def with_noise(self, error: float) -> float:
        return error


class _TrainedOnAll(Result):
    def cv_score(self) -> Score | None:
        return self.training_score if self.state.folds > 1 else None


class _FoldMeans(Result):
    @output(_CV_LABEL, slow=True)
    def cv_mse(self) -> float | None:
        if self.cross_validation is None:
            return None
        return float(np.mean([score.error for score in self.cross_validation.finish().scores]))


class _FoldsInOrder(Result):
    @output(_CV_LABEL, slow=True)
    def cv_mse(self) -> float | None:
        state = self.state
        if not 1 < state.folds <= self.rows_used:
            return None
        folds, degree = consecutive_folds(self.rows_used, state.folds), self.fitted_degree()
        return float(
            resampling.held_out_squares(self.x, state.points.y, folds, degree, state.basis).mean()
        )


class _Summed(Result):
    @output(_CV_LABEL, slow=True)
    def cv_mse(self) -> float | None:
        return None if (mean := super().cv_mse) is None else mean * self.rows_used


class _Root(Result):
    @output(_CV_LABEL, slow=True)
    def cv_mse(self) -> float | None:
        return None if (mean := super().cv_mse) is None else float(np.sqrt(mean))


SLIPS = (
    Slip(
        "degree-one-less",
        _DegreeOneLess,
        "You took the degree as the number of coefficients. With the constant, there is one more.",
    ),
    Slip("bias-not-squared", _BiasNotSquared, "You did not square the bias."),
    Slip("sigma-not-squared", _SigmaNotSquared, "You used σ as the noise's variance. It is σ²."),
    Slip(
        "noise-left-out",
        _NoiseLeftOut,
        "You left out the noise in the new response, which adds σ² to the expected error.",
    ),
    Slip(
        "sum-for-mean",
        _Summed,
        "You added up the held-out squared errors, and did not divide by the number of rows.",
    ),
    Slip("root-mean", _Root, "You took the square root of the cross-validation error."),
    Slip(
        "trained-on-all",
        _TrainedOnAll,
        "You scored each fold with the fit to all the rows. Fit again without that fold.",
    ),
    Slip(
        "fold-means-averaged",
        _FoldMeans,
        "You averaged the folds' mean errors. The folds differ in size, and here every held-out "
        "row counts equally.",
    ),
    Slip(
        "folds-in-order",
        _FoldsInOrder,
        "You cut the rows into consecutive blocks. Here they are shuffled first: the table "
        "Examples gives the fold of each.",
    ),
)
