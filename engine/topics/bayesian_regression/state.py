"""The settings: the data, the degree, the two variances, and what to show."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Number
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind

MAX_DEGREE = 20
VARIANCE_LIMITS = (1e-30, 1e30)
_VIEWS = {
    "all": "All three plots",
    "parameters": "Fit and parameter space",
    "path": "Fit and coefficients' path",
    "fit": "Fit alone",
}


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of_values([], []), DatasetKind("values"), "Points", "The training set", place="view"
    )
    degree: int = setting(
        1, Integer(0, MAX_DEGREE, (0, 12)), "Degree n", "The features are 1, x, x², … up to xⁿ"
    )
    sigma2: float = setting(
        1.0,
        Number(*VARIANCE_LIMITS, (0.001, 1000), log=True),
        "Noise σ²",
        "The variance of the noise in y",
    )
    tau2: float = setting(
        1.0,
        Number(*VARIANCE_LIMITS, (0.001, 1e6), log=True),
        "Prior τ²",
        "The prior variance of each coefficient",
    )
    show: str = setting("all", Choice(_VIEWS), "Show", "Which plots to show")
    probe: float = setting(0.0, Number(), "Probe", "The x at which y is predicted", place="more")
    pair: tuple[int, ...] = setting(
        (0, 1),
        ListOf(Integer(0, MAX_DEGREE), 2, 2),
        "Plane of θ",
        "The two coefficients that parameter space shows, numbered from 0",
        place="more",
        when=lambda state: state.degree > 1 and state.shows_parameters,
    )
    samples: int = setting(
        6,
        Integer(0, 30, (0, 12)),
        "Samples",
        "How many θ to sample from the posterior",
        place="more",
    )
    seed: int = setting(0, SEED, "Seed", "Chooses the posterior samples", place="more")

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre[0])

    @property
    def shows_parameters(self) -> bool:
        return self.show in ("all", "parameters")

    @property
    def shows_path(self) -> bool:
        return self.show in ("all", "path")

    @property
    def shown_pair(self) -> tuple[int, int]:
        """The two coefficients asked for, or the nearest two that this degree has."""
        first, second = (min(k, self.degree) for k in self.pair)
        if first != second or not self.degree:
            return first, second
        return (first - 1, first) if first else (0, 1)
