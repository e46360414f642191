"""Locally weighted linear regression: a fresh line for each query, fitted to the points near it.

The line is in `lines`, the choice of τ in `holdout`, and the experiment on m in `growth`.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, Number
from mlchalk.engine.core.progress import Experiment
from mlchalk.engine.core.results import Results, output, part
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.generators import CURVES

from .curve import predictions
from .growth import Growth, grow, sample
from .holdout import Errors, Split, best, error_curves, mean_squared_errors
from .lines import Grouped, lines_at, relative_weights

TAU_LIMITS = (1e-30, 1e30)
SAMPLE_SIZE = 200
_FAR = 3  # in τ: no weight is then much over 0.01
_AT_ONCE = 150  # points for which the hold-out curve can keep up with a drag
_VIEWS = {"fit": "The fit and its hold-out error", "growth": "Experiment: chosen τ against m"}


def _fitting(state: "State") -> bool:
    return state.show == "fit"


def _growing(state: "State") -> bool:
    return state.show == "growth"


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of_values([], []),
        DatasetKind("values"),
        "Points",
        "The training set",
        place="view",
        when=_fitting,
    )
    show: str = setting("fit", Choice(_VIEWS), "Show", "Your own points, or the experiment")
    tau: float = setting(
        1.0,
        Number(*TAU_LIMITS, (0.01, 10), log=True),
        "Bandwidth τ",
        "A point at distance d from the query weighs exp(−d²/2τ²)",
        when=_fitting,
    )
    probe: float = setting(0.0, Number(), "Query", "The x at which y is predicted", when=_fitting)
    truth: str = setting(
        "wave",
        Choice({name.lower(): name for name in CURVES}),
        "True curve",
        "The experiment's mean of y, for x uniform on [−2, 2]",
        when=_growing,
    )
    noise: float = setting(
        0.3,
        Number(0, 100, (0.05, 1)),
        "Noise s.d.",
        "The standard deviation of y about the true curve",
        when=_growing,
    )
    draws: int = setting(
        21,
        Integer(1, 200, (1, 50)),
        "Draws",
        "How many data sets the experiment draws at each m",
        when=_growing,
    )
    seed: int = setting(
        0, SEED, "Seed", "Chooses the 70/30 split, and the experiment's draws", place="more"
    )

    def on_data_loaded(self) -> Self:
        """τ is a distance in x, so one that is far out of scale with new data is replaced."""
        span = float(np.ptp(self.points.x)) if len(self.points) else 0.0
        is_in_scale = span < 1e-20 or span / 100 <= self.tau <= 3 * span
        tau = self.tau if is_in_scale else float(f"{span / 20:.1g}")
        return replace(self, probe=self.points.centre[0], tau=tau, show="fit")


class Line(NamedTuple):
    x_mean: float
    y_mean: float
    slope: float
    prediction: float


class Result(Results[State]):
    def bandwidth(self, tau: float) -> float:
        return tau

    def predicted(self, line: Line) -> float:
        """θᵀx at the query."""
        return line.prediction

    def judged_by(self, errors: Errors) -> Array:
        return errors.held_out

    @part
    def data(self) -> Grouped | None:
        """None where the points leave the slope open, being all at one x."""
        if not self.rows_used and self.state.show == "fit":
            raise InputError("There are no points to fit: click to add some, or open a file.")
        data = Grouped.of(self.state.points.xy)
        return data if len(data.x) > 1 else None

    def weight_at(self, x: Array) -> Array:
        q = self.state.probe
        return relative_weights(x, q, self.bandwidth(self.state.tau), q)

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
        """From the query to the nearest point, in τ."""
        return abs(self.nearest - self.state.probe) / self.state.tau

    @property
    def is_far(self) -> bool:
        return self.gap > _FAR

    @part
    def shares(self) -> Array:
        """Each weight over the largest."""
        state = self.state
        return relative_weights(
            state.points.x, state.probe, self.bandwidth(state.tau), self.nearest
        )

    @output("Effective points (Σw)²/Σw²")
    def effective_points(self) -> float | None:
        w = self.shares
        return float(w.sum() ** 2 / (w @ w)) if len(w) else None

    @part
    def line(self) -> Line | None:
        if self.data is None:
            return None
        lines = lines_at(self.data, np.array([self.state.probe]), self.bandwidth(self.state.tau))
        return Line(*np.ravel(lines).tolist()) if np.isfinite(lines).all() else None

    @output("Local θ: intercept, slope")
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

    @part
    def curve(self) -> Callable[[Array], Array] | None:
        """The prediction at any queries."""
        data, taus = self.data, np.array([self.bandwidth(self.state.tau)])
        return None if data is None else lambda q: predictions(data, q, taus)[0]

    @part
    def split(self) -> Split | None:
        """None if it leaves nothing to test on, or too little to fit a line to."""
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
        experiment = Experiment("Trying each τ", error_curves(self.split))
        if self.rows_used <= _AT_ONCE:
            experiment.finish()
        return experiment

    @output("τ chosen by hold-out", slow=True)
    def chosen_tau(self) -> float | None:
        if self.validation is None:
            return None
        errors = self.validation.finish()
        return best(errors.taus, self.judged_by(errors))

    @property
    def choice(self) -> float | None:
        """The chosen τ if it is known by now."""
        return self.chosen_tau if self.validation and self.validation.done else None

    @part
    def marks(self) -> dict[str, dict[str, float]]:
        return {"tau": {"chosen": self.choice}} if self.choice else {}

    @part
    def experiment(self) -> Experiment[Growth | None] | None:
        state = self.state
        if state.show != "growth":
            return None
        stages = grow(state.truth, state.noise, state.draws, state.seed)
        return Experiment("Choosing τ at each m", stages)

    @part
    def first_draw(self) -> Dataset:
        return sample(self.state.truth, SAMPLE_SIZE, self.state.noise, self.state.seed)

    @output("Median chosen τ, for m = 20 to 5,000", slow=True)
    def median_tau_by_m(self) -> Array | None:
        growth = self.experiment and self.experiment.finish()
        return growth.medians if growth else None

    @output("Power p in chosen τ ∝ mᵖ", slow=True)
    def tau_power(self) -> float | None:
        growth = self.experiment and self.experiment.finish()
        return growth.power if growth else None

    @output("Rows used")
    def rows_used(self) -> int:
        return len(self.state.points)
