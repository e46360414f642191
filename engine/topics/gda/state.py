"""The settings of Gaussian discriminant analysis."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.kinds import PAIR, Switch
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The training set", place="view"
    )
    shared_covariance: bool = setting(
        False,
        Switch(),
        "One covariance Σ for both classes",
        "When this is off, each class has its own covariance: Σ₀ and Σ₁",
    )
    probe: Pair = setting((0.0, 0.0), PAIR, "Probe", "The point x whose posterior is computed")

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre)
