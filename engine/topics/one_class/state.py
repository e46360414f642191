"""The settings of the one-class SVM."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.kinds import PAIR, Choice, Integer
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.kernels import KernelSettings

_ORDERS = Choice({"greedy": "Largest gain first", "cyclic": "Each point in turn"})


@dataclass(frozen=True)
class State(KernelSettings):
    points: Dataset = setting(
        Dataset.of([]), DatasetKind("plain"), "Points", "The normal examples", place="view"
    )
    probe: Pair = setting((0.0, 0.0), PAIR, "Probe", "A new point, to label normal or anomalous")
    order: str = setting("greedy", _ORDERS, "Order", "Which αᵢ is updated next", place="more")
    updates: int = setting(
        60,
        Integer(1, 5000, slider=(1, 200)),
        "Max. updates",
        "The ascent stops after this many, or when the dual meets the primal",
        place="more",
    )

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre)
