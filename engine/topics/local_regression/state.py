"""The settings of the fit to the user's points, and of the experiment on the sample size."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from mlchalk.engine.core.kinds import SEED, Choice, Integer, Number
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.generators import CURVES

TAU_LIMITS = (1e-30, 1e30)
_VIEWS = {"fit": "The fit and its hold-out error", "growth": "Experiment: chosen τ against m"}


def shows_fit(state: "State") -> bool:
    return state.show == "fit"


def shows_growth(state: "State") -> bool:
    return state.show == "growth"


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of_values([], []),
        DatasetKind("values"),
        "Points",
        "The training set",
        place="view",
        when=shows_fit,
    )
    show: str = setting("fit", Choice(_VIEWS), "Show", "Your own points, or the experiment")
    tau: float = setting(
        1.0,
        Number(*TAU_LIMITS, (0.01, 10), log=True),
        "Bandwidth τ",
        "A point at distance d from the query has the weight exp(−d²/2τ²)",
        when=shows_fit,
    )
    probe: float = setting(0.0, Number(), "Query", "The x at which y is predicted", when=shows_fit)
    truth: str = setting(
        "wave",
        Choice({name.lower(): name for name in CURVES}),
        "True curve",
        "The experiment's mean of y, for x uniform on [−2, 2]",
        when=shows_growth,
    )
    noise: float = setting(
        0.3,
        Number(0, 100, (0.05, 1)),
        "Noise s.d.",
        "The standard deviation of y about the true curve",
        when=shows_growth,
    )
    draws: int = setting(
        21,
        Integer(1, 200, (1, 50)),
        "Draws",
        "How many data sets the experiment draws at each sample size m",
        when=shows_growth,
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
