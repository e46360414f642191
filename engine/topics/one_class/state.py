"""The settings of the one-class SVM."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.kinds import Choice, Integer
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.settings import POINT, DataSettings
from mlchalk.engine.numerics.kernels import KernelSettings

_ORDERS = Choice({"greedy": "Largest gain first", "cyclic": "Each point in turn"})
_VIEWS = Choice({"update": "One update", "scores": "Each point's score"})


@dataclass(frozen=True)
class State(DataSettings, KernelSettings):
    points: Dataset = setting(
        Dataset.of([]),
        DatasetKind("plain", any_features=True),
        "Points",
        "The normal examples",
        place="view",
    )
    probe: tuple[float, ...] = setting(
        (0.0, 0.0), POINT, "Probe", "A new point, to label normal or anomalous"
    )
    show: str = setting("update", _VIEWS, "Show", "What the lower plot shows", place="more")
    order: str = setting("greedy", _ORDERS, "Order", "Which αᵢ is updated next", place="more")
    updates: int = setting(
        60,
        Integer(1, 5000, slider=(1, 200)),
        "Max. updates",
        "The ascent stops after this many, or when the dual meets the primal",
        place="more",
    )

    def on_data_loaded(self) -> Self:
        """A slice says little of where the points lie, so their scores are drawn beside it."""
        state = super().on_data_loaded()
        return replace(state, show="scores") if self.points.d > 2 else state
