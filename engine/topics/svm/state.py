"""The settings of the kernel SVM."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

from mlchalk.engine.core.kinds import Choice, Integer, Number
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind
from mlchalk.engine.data.settings import POINT, ValidationSettings
from mlchalk.engine.numerics.kernels import KernelSettings

from . import cost, sweep

VIEWS = {
    "lift": "Feature space",
    "scores": "Each point's score",
    "sweep": "The effect of C",
    "errors": "Training and test error",
    "cost": "Cost: φ against K",
    "smo": "SMO, step by step",
}


def showing(view: str) -> Callable[["State"], bool]:
    """The condition that this one of `VIEWS` is drawn."""
    return lambda state: state.show == view


@dataclass(frozen=True)
class State(ValidationSettings, KernelSettings):
    NOT_FITTED = (*ValidationSettings.NOT_FITTED, "dimensions", "swept")

    points: Dataset = setting(
        Dataset.of([], []),
        DatasetKind("classes", any_features=True),
        "Points",
        "The training set",
        place="view",
    )
    C: float = setting(
        1.0,
        Number(1e-9, 1e12, slider=sweep.C_RANGE, log=True),
        "Slack cost C",
        "The penalty for each unit of slack",
    )
    show: str = setting("lift", Choice(VIEWS), "Show", "What is drawn beside the plane")
    swept: str = setting(
        "C",
        Choice({"C": "Slack cost C", "sigma": "Width σ"}),
        "Error against",
        "The setting that is swept. σ needs the Gaussian kernel: with any other, C is swept.",
        place="view",
        when=lambda state: state.show == "errors" and state.kernel == "gaussian",
    )
    dimensions: int = setting(
        2,
        Integer(1, 1_000_000, slider=(1, cost.MAX_PLOTTED_DIMENSIONS), log=True),
        "Dimensions p",
        "The number of coordinates of x, for counting multiplications",
        when=showing("cost"),
    )
    probe: tuple[float, ...] = setting((0.0, 0.0), POINT, "Probe z", "The new point to classify")

    @property
    def swept_setting(self) -> str:
        return self.swept if self.kernel == "gaussian" else "C"

    def on_data_loaded(self) -> Self:
        """A slice says little of where the points lie, so their scores are drawn beside it."""
        state = super().on_data_loaded()
        return replace(state, show="scores") if self.points.d > 2 and self.show == "lift" else state
