"""The settings of the perceptron."""

from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.kinds import Choice, Integer
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.settings import ValidationSettings
from mlchalk.engine.numerics.kernels import KernelSettings

_VIEWS = Choice(
    {
        "mistakes": "Mistakes so far",
        "order": "The order",
        "maps": "Feature maps compared",
        "scores": "Each point's score",
    }
)


@dataclass(frozen=True)
class State(ValidationSettings, KernelSettings):
    points: Dataset = setting(
        Dataset.of([], []),
        DatasetKind("classes", any_features=True),
        "Points",
        "The sequence, in order",
        place="view",
    )
    passes: int = setting(
        5, Integer(1, 10_000, slider=(1, 20)), "Passes", "The number of passes through the sequence"
    )
    show: str = setting("mistakes", _VIEWS, "Show", "What the third plot shows")

    def on_data_loaded(self) -> Self:
        """A slice says little of where the points lie, so their scores are drawn under it."""
        state = super().on_data_loaded()
        is_wanted = self.points.d > 2 and self.show == "mistakes"
        return replace(state, show="scores") if is_wanted else state
