"""The local line at the query, the τ that hold-out chooses, and the experiment on m."""

from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.data.dataset import Dataset

from . import algorithm
from .fast_curve import predictions
from .growth import Growth, grow, sample
from .holdout import Errors, Split, error_curves, mean_squared_errors
from .local_lines import Grouped, lines_at, relative_weights
from .state import State, shows_fit, shows_growth

SAMPLE_SIZE = 200
_MAX_NEAR_GAP = 3  # in τ: beyond this, no weight is much over 0.01
_MAX_INSTANT_POINTS = 150  # for which the hold-out curve can keep up with a drag


@lru_cache(maxsize=4)
def _outcome(stages: Callable[..., Iterator[tuple[float, Any]]], *inputs: Hashable) -> Any:
    """Run an experiment once for these inputs, however many slips are tried on its outcome."""
    return Experiment("", stages(*inputs)).finish()


def _theta_pattern(result: "Result", wrong: tuple[int, ...]) -> str:
    return "The slope is right. θ₀ = ȳ − θ₁x̄ is the line's value at x = 0." if wrong == (1,) else ""


class Line(NamedTuple):
    """The local line, which passes through the weighted means."""

    x_mean: float
    y_mean: float
    slope: float
    prediction: float


class Result(Results[State]):
    """The first three methods are the steps that slips override."""

    def bandwidth(self, tau: float) -> float:
        return tau

    def predicted(self, line: Line) -> float:
        return line.prediction

    def judged_by(self, errors: Errors) -> Array:
        return errors.held_out

    @part
    def data(self) -> Grouped | None:
        """The points grouped by x, or None if there are too few distinct x for a slope."""
        data = Grouped.of(self.state.points.xy)
        return data if len(data.x) > 1 else None

    def weight_at(self, x: Array) -> Array:
        return algorithm.weights(x, self.state.probe, self.bandwidth(self.state.tau))

    @output("Weights exp(−d²/2τ²)")
    def weights(self) -> Array:
        return self.weight_at(self.state.points.x)

    @part
    def nearest(self) -> float:
        """The x nearest to the query."""
        x, q = self.state.points.x, self.state.probe
        return float(x[np.abs(x - np.clip(q, x.min(), x.max())).argmin()]) if len(x) else q

    @part
    def gap(self) -> float:
        """The distance from the query to the nearest point, divided by τ."""
        return abs(self.nearest - self.state.probe) / self.state.tau

    @property
    def is_far(self) -> bool:
        return self.gap > _MAX_NEAR_GAP

    @part
    def scaled_weights(self) -> Array:
        """The weights (m,) divided by the largest, which is right even if they all underflow."""
        tau = self.bandwidth(self.state.tau)
        return relative_weights(self.state.points.x, self.state.probe, tau, self.nearest)

    @output("Effective points (Σw)²/Σw²")
    def effective_points(self) -> float | None:
        w = self.scaled_weights
        return float(w.sum() ** 2 / (w @ w)) if len(w) else None

    @part
    def line(self) -> Line | None:
        if self.data is None:
            return None
        lines = lines_at(self.data, np.array([self.state.probe]), self.bandwidth(self.state.tau))
        return Line(*np.ravel(lines).tolist()) if np.isfinite(lines).all() else None

    @output("Local θ: intercept, slope", pattern=_theta_pattern)
    def theta(self) -> tuple[float, float] | None:
        line = self.line
        return line and (line.y_mean - line.slope * line.x_mean, line.slope)

    @output("Prediction at the query")
    def probe_prediction(self) -> float | None:
        if self.line:
            return self.predicted(self.line)
        points = self.state.points
        # Every best line passes through the mean of points that share one x.
        is_on_them = len(points) and (points.x == self.state.probe).all()
        return float(points.y.mean()) if is_on_them else None

    @part.when(shows_fit)
    def curve(self) -> Callable[[Array], Array] | None:
        """The function from queries (k,) to their predictions (k,)."""
        if not self.rows_used:
            raise InputError("There are no points to fit: click to add some, or open a file.")
        data, taus = self.data, np.array([self.bandwidth(self.state.tau)])
        return None if data is None else lambda q: predictions(data, q, taus)[0]

    @part
    def split(self) -> Split | None:
        """The 70/30 split, or None if it leaves nothing to test on or too little to fit."""
        split = Split.of(self.state.points.xy, self.state.seed)
        return split if len(split.held_out) and np.ptp(split.training[:, 0]) else None

    @output("Hold-out error at τ")
    def holdout_error(self) -> float | None:
        if self.split is None:
            return None
        training, taus = Grouped.of(self.split.training), np.array([self.bandwidth(self.state.tau)])
        return float(mean_squared_errors(training, self.split.held_out, taus)[0])

    @part
    def validation(self) -> Experiment[Errors] | None:
        if self.split is None:
            return None
        experiment = Experiment("Trying each τ", error_curves(self.state.points, self.state.seed))
        if self.rows_used <= _MAX_INSTANT_POINTS:
            experiment.finish()
        return experiment

    @output("τ chosen by hold-out", slow=True)
    def chosen_tau(self) -> float | None:
        if self.validation is None:
            return None
        errors = self.validation.so_far if self.validation.done else None
        errors = errors or _outcome(error_curves, self.state.points, self.state.seed)
        return algorithm.best_bandwidth(errors.taus, self.judged_by(errors))

    @property
    def chosen_so_far(self) -> float | None:
        """The chosen τ, or None while hold-out validation is still running."""
        return self.chosen_tau if self.validation and self.validation.done else None

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"tau": {"chosen": self.chosen_so_far}} if self.chosen_so_far else {}

    @property
    def _growth_inputs(self) -> tuple[str, float, int, int]:
        return self.state.truth, self.state.noise, self.state.draws, self.state.seed

    @part.when(shows_growth)
    def experiment(self) -> Experiment[Growth | None]:
        return Experiment("Choosing τ at each m", grow(*self._growth_inputs))

    @part.when(shows_growth)
    def first_draw(self) -> Dataset:
        return sample(self.state.truth, SAMPLE_SIZE, self.state.noise, self.state.seed)

    def _finished_growth(self) -> Growth | None:
        """The experiment's outcome. It is slow, so even `solve` runs it only if it is chosen."""
        if not shows_growth(self.state):
            return None
        growth = self.experiment.so_far if self.experiment.done else None
        return growth or _outcome(grow, *self._growth_inputs)

    @output("Median chosen τ, for m = 20 to 5,000", slow=True)
    def median_tau_by_m(self) -> Array | None:
        return growth.medians if (growth := self._finished_growth()) else None

    @output("Power p in chosen τ ∝ mᵖ", slow=True)
    def tau_power(self) -> float | None:
        return growth.power if (growth := self._finished_growth()) else None

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)
