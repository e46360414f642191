"""The settings: the points, the weights w, and the penalty λ."""

from dataclasses import dataclass
from fractions import Fraction

from mlchalk.engine.core.kinds import Choice, Exact, ListOf, Number, Switch
from mlchalk.engine.core.settings import Settings, setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import DatasetKind

_VIEWS = {"objective": "The objective over w", "bound": "The loss as a bound on mistakes"}


@dataclass(frozen=True)
class State(Settings):
    points: Dataset = setting(
        Dataset.of([], []), DatasetKind("classes"), "Points", "The training set", place="view"
    )
    w: tuple[Fraction, Fraction] = setting(
        (Fraction(1), Fraction(0)), ListOf(Exact(), 2, 2), "w", "The weights: predict sgn(wᵀx)"
    )
    lam: float = setting(
        0.05,
        Number(0, 1e12, slider=(0, 0.5)),
        "Penalty λ",
        "Regularisation: adds λ‖w‖² to the loss",
    )
    show: str = setting("objective", Choice(_VIEWS), "Show", "What the lower plot shows")
    show_best: bool = setting(
        False, Switch(), "Reveal the optimum", "Try by hand first, then see the best w"
    )


def shows_best(state: State) -> bool:
    return state.show_best
