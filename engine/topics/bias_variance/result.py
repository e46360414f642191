"""The fit, the parts of its error, its resampled copies, and its curves against degree and n."""

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment, experiment
from mlchalk.engine.core.results import Timeline, output, part
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.splits import fold_numbers
from mlchalk.engine.numerics.decimal_algebra import Inverse, floats
from mlchalk.engine.numerics.polynomial_sums import sums_of
from mlchalk.engine.numerics.validation import Folds, Regressor, has_folds

from . import decomposition, learning, resampling
from .decomposition import Errors, Model
from .smoothers import Shortest, Smoother, smoother
from .state import State, has_truth

MAX_FOLD_WORK = 25_000_000  # folds × rows


def _resamples(state: State) -> bool:
    return state.show == "split"


def _splits(state: State) -> bool:
    return state.show == "split" and has_truth(state)


def _learns(state: State) -> bool:
    return state.show == "learning"


def _validates(state: State) -> bool:
    return state.shows_validation_curve


def _is_small(state: State) -> bool:
    return state.degree < 6 and len(state.points) <= 100


def lowest(errors: Array) -> int:
    """The first degree whose error is the least, but for rounding."""
    errors = np.nan_to_num(errors, nan=np.inf)
    return int((errors <= errors.min() * (1 + 1e-9) + 1e-24 * errors[0]).argmax())


class Result(Regressor[State]):
    """The first four methods are the steps that slips override."""

    def fitted_degree(self) -> int:
        return self.state.degree

    def noise_variance(self) -> float:
        return self.state.noise**2

    def bias_term(self, bias: float) -> float:
        return bias * bias

    def with_noise(self, error: float) -> float:
        return error + self.noise_variance()

    def predict(self, data: Dataset) -> Array:
        y = self.state.points.y
        if data is self.state.points:
            return np.asarray(y - self.fit.residuals(y))
        predicted = self.fit.predict(y, data.X[:, self.feature_used - 1])
        is_exact = resampling.squared_errors(predicted, data.y, np.abs(y).max()) == 0
        return np.where(is_exact, data.y, predicted)

    @output("Feature used", when=lambda state: state.points.d > 1)
    def feature_used(self) -> int:
        return self.state.shown[0]

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)

    @part
    def x(self) -> Array:
        if not self.rows_used:
            raise InputError("There are no points yet: click on the plot to add some.")
        return np.ascontiguousarray(self.state.points.X[:, self.feature_used - 1])

    @part
    def fit(self) -> Smoother:
        return smoother(self.x, self.fitted_degree(), self.state.basis)

    @part
    def distinct(self) -> int:
        """The number of different inputs. With as many coefficients, the fit interpolates."""
        return len(np.unique(self.x))

    @part
    def grid(self) -> Array:
        """Where curves are drawn: across the inputs, and most densely at their ends."""
        test = self.state.points.test
        x = np.append(self.x, test.X[:, self.feature_used - 1]) if test else self.x
        low, high = (x.min(), x.max()) if np.ptp(x) else (x[0] - 1, x[0] + 1)
        angles = np.linspace(0, np.pi, 81 if self.state.degree < 14 else 181)
        return np.asarray(low + (high - low) * (1 - np.cos(angles)) / 2)

    @part
    def grid_values(self) -> Array:
        return self.fit.at(self.grid)

    @part
    def curve(self) -> Array:
        with np.errstate(all="ignore"):
            return np.asarray(self.grid_values @ (self.state.points.y @ self.fit.Q))

    @output("Coefficients of 1, x, x², …", needed=_is_small)
    def coefficients(self) -> Array | None:
        y = self.state.points.y
        if isinstance(self.fit, Shortest):
            return self.fit.coefficients(y) if self.state.basis == "powers" else None
        sums = sums_of(np.column_stack([self.x, y]), self.fitted_degree())
        return floats(Inverse(sums.XtX).times(sums.XtY))

    @part
    def probe_x(self) -> Array:
        return np.array([self.state.probe[self.feature_used - 1]])

    @output("Prediction at the probe")
    def probe_prediction(self) -> float:
        return float(self.fit.predict(self.state.points.y, self.probe_x)[0])

    @part
    def model(self) -> Model | None:
        return Model(self.state.truth, self.noise_variance()) if has_truth(self.state) else None

    @part
    def errors(self) -> Errors | None:
        if self.model is None:
            return None
        nodes = decomposition.nodes_across(self.x)
        return decomposition.errors_of(self.model, self.x, self.fit, nodes, self.fit.at(nodes))

    @output("Bias², averaged over x")
    def bias_squared(self) -> float | None:
        return self.errors.bias2 if self.errors else None

    @output("Variance, averaged over x")
    def variance(self) -> float | None:
        return self.errors.variance if self.errors else None

    @output("Expected test error")
    def expected_error(self) -> float | None:
        return self.with_noise(self.errors.bias2 + self.errors.variance) if self.errors else None

    @output("Expected error at the inputs: training, then on new y")
    def input_errors(self) -> tuple[float, float] | None:
        if self.model is None:
            return None
        n, rank = self.fit.Q.shape
        bias2 = float(np.mean(self.fit.residuals(self.model.at(self.x)) ** 2))
        training = decomposition.training_error(self.model, self.x, self.fit)
        return training, self.with_noise(bias2 + self.noise_variance() * rank / n)

    @part
    def probe_bias_and_variance(self) -> tuple[float, float] | None:
        if self.model is None:
            return None
        z = self.probe_x
        bias, variance = decomposition.bias_and_variance(
            self.model, self.x, self.fit, z, self.fit.at(z)
        )
        return float(bias[0]), float(variance[0])

    @output("At the probe: bias², variance, expected error")
    def probe_split(self) -> tuple[float, float, float] | None:
        if self.probe_bias_and_variance is None:
            return None
        bias, variance = self.probe_bias_and_variance
        return self.bias_term(bias), variance, self.with_noise(self.bias_term(bias) + variance)

    @part.when(_splits)
    def split_along_x(self) -> tuple[Array, Array] | None:
        """The bias and the variance on the grid."""
        if self.model is None:
            return None
        return decomposition.bias_and_variance(
            self.model, self.x, self.fit, self.grid, self.grid_values
        )

    @part.when(_splits)
    def resampled_y(self) -> Array:
        """The responses (sets, n) of other training sets from the truth."""
        assert self.model is not None
        normals = np.random.default_rng([self.state.seed, 1]).standard_normal(
            (self.state.sets, len(self.x))
        )
        return np.asarray(self.model.at(self.x) + self.state.noise * normals)

    @part.when(lambda state: _resamples(state) and not has_truth(state))
    def bootstrap_counts(self) -> Array:
        return resampling.bootstrap_counts(self.rows_used, self.state.sets, self.state.seed)

    @part.when(_resamples)
    def resampled_fits(self) -> Experiment[Array]:
        """The curves (sets, grid), from new noise or else from bootstrap samples of the rows."""
        state = self.state
        with np.errstate(all="ignore"):
            if self.model:
                curves = self.resampled_y @ self.fit.Q @ self.grid_values.T
                return experiment("Resampling", iter([(1.0, curves)]), at_once=True)
            y, counts = state.points.y, self.bootstrap_counts
            curves = resampling.reweighted_fits(self.fit, self.grid_values, y, counts)
        stages = resampling.refitted(
            curves, self.x, y, counts, state.degree, state.basis, self.grid
        )
        return experiment("Resampling", stages, at_once=not np.isnan(curves[:, 0]).any())

    @part.when(_splits)
    def errors_by_degree(self) -> Experiment[Array] | None:
        if self.model is None:
            return None
        highest = self.state.highest
        stages = decomposition.by_degree(self.model, self.x, highest, self.state.basis)
        is_quick = highest < min(20, self.distinct) and self.rows_used <= 3000
        return experiment("Trying each degree", stages, at_once=is_quick)

    @output("Degree with the least expected error", slow=True, needed=_splits)
    def best_degree(self) -> int | None:
        return lowest(self.errors_by_degree.finish()[:, 2]) if self.errors_by_degree else None

    def _require_affordable(self, folds: int) -> None:
        if folds * self.rows_used > MAX_FOLD_WORK:
            most = MAX_FOLD_WORK // self.rows_used
            raise InputError(f"{folds:,} folds are too many for this data: the limit is {most:,}.")

    @part
    def folds(self) -> Array:
        """The fold (n,) of each example, from 0."""
        count = min(self.state.curve_folds, len(self.x))
        self._require_affordable(count)
        return fold_numbers(self.state.points, count, self.state.split_seed)

    @part.when(has_folds)
    def cross_validation(self) -> Experiment[Folds] | None:
        self._require_affordable(self.state.folds)
        folds = super().cross_validation
        state = self.state
        if (
            folds
            and state.folds <= 6
            and state.degree < min(12, self.distinct / 2)
            and self.rows_used <= 500
        ):
            folds.finish()
        return folds

    @part.when(_validates)
    def validation_curve(self) -> Experiment[Array | None] | None:
        """The cross-validation error and the training error (degrees, 2)."""
        if len(self.x) < 2:
            return None
        state = self.state
        stages = resampling.by_degree(
            self.x, state.points.y, self.folds, state.highest, state.basis
        )
        return Experiment("Validating each degree", stages)

    @output("Degree that cross-validation chooses", slow=True, needed=_validates)
    def cv_best_degree(self) -> int | None:
        errors = self.validation_curve.finish() if self.validation_curve else None
        return None if errors is None else lowest(errors[:, 0])

    @part.when(_learns)
    def sizes(self) -> Array:
        """The sizes of the training sets on the learning curve."""
        if len(self.x) < 2:
            raise InputError("A learning curve needs at least two points: add another.")
        most = len(self.x) if has_truth(self.state) else len(self.x) - np.bincount(self.folds).max()
        return learning.sizes_up_to(int(most), self.state.degree)

    @part.when(_learns)
    def learning_curve(self) -> Experiment[Array]:
        """The test error and the training error (sizes, 2)."""
        state, title = self.state, "Growing the training set"
        each = self.sizes, state.degree, state.basis
        if self.model is None:
            return Experiment(title, learning.measured(self.x, state.points.y, self.folds, *each))
        is_quick = state.degree < min(8, self.distinct - 3) and self.rows_used <= 1000
        return experiment(title, learning.expected(self.model, self.x, *each), at_once=is_quick)

    @part
    def timeline(self) -> Timeline | None:
        if self.state.show == "split":
            return Timeline(self.state.sets, "Sets drawn", 3)
        if self.state.show == "folds":
            return Timeline(self.state.folds, "Fold", max(1, self.state.folds / 10))
        return Timeline(len(self.sizes), "Size", 2)

    def partial_fit(self, step: int) -> tuple[Array, Array]:
        """The rows that this fold or this size trains on, and the curve that they give."""

        def fit_to_some(result: Result) -> tuple[Array, Array]:
            state, x = result.state, result.x
            if state.show == "folds":
                rows = np.flatnonzero(result.folds != step - 1)
            else:
                rows = learning.spread_rows(x, result.sizes[step - 1])
            fit = smoother(x[rows], state.degree, state.basis)
            return rows, fit.predict(state.points.y[rows], result.grid)

        return self.cached(("partial", step), fit_to_some)

    def compute_step(self, step: int) -> None:
        if not self.is_step_ready(step):
            self.partial_fit(step)

    def is_step_ready(self, step: int) -> bool:
        return self.state.show == "split" or not step or self.is_cached(("partial", step))
