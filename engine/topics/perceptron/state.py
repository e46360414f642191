"""The settings of the perceptron."""

from dataclasses import dataclass

from mlchalk.engine.core.kinds import Choice, Integer
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.kernels import KernelSettings

_VIEWS = Choice(
    {"mistakes": "Mistakes so far", "order": "The order", "maps": "Feature maps compared"}
)


@dataclass(frozen=True)
class State(KernelSettings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The sequence, in order", place="view"
    )
    passes: int = setting(
        5, Integer(1, 10_000, slider=(1, 20)), "Passes", "The number of passes through the sequence"
    )
    show: str = setting("mistakes", _VIEWS, "Show", "What the third plot shows")
