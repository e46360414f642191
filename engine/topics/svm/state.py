"""The settings of the kernel SVM."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.arrays import Pair
from mlchalk.engine.core.kinds import PAIR, Choice, Integer, Number
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.numerics.kernels import KernelSettings

from . import cost, sweep

VIEWS = {
    "lift": "Feature space",
    "sweep": "The effect of C",
    "cost": "Cost: φ against K",
    "smo": "SMO, step by step",
}


def showing(view: str) -> Callable[["State"], bool]:
    """The condition that this one of `VIEWS` is drawn."""
    return lambda state: state.show == view


@dataclass(frozen=True)
class State(KernelSettings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The training set", place="view"
    )
    C: float = setting(
        1.0,
        Number(1e-9, 1e12, slider=sweep.C_RANGE, log=True),
        "Slack cost C",
        "The penalty for each unit of slack",
    )
    show: str = setting("lift", Choice(VIEWS), "Show", "What is drawn beside the plane")
    dimensions: int = setting(
        2,
        Integer(1, 1_000_000, slider=(1, cost.MAX_PLOTTED_DIMENSIONS), log=True),
        "Dimensions p",
        "The number of coordinates of x, for counting multiplications",
        when=showing("cost"),
    )
    probe: Pair = setting((0.0, 0.0), PAIR, "Probe z", "The new point to classify")

    def on_data_loaded(self) -> Self:
        return replace(self, probe=self.points.centre)
