"""The settings: the points, the weights w, and the penalty λ."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import Choice, Exact, ListOf, Number, Switch
from mlchalk.engine.core.numerals import counted, plain
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_FEATURES, DatasetKind
from mlchalk.engine.data.settings import ValidationSettings

_VIEWS = {
    "objective": "The objective over w",
    "bound": "The loss as a bound on mistakes",
    "scores": "Each point's score",
}


@dataclass(frozen=True)
class State(ValidationSettings):
    NOT_FITTED = (*ValidationSettings.NOT_FITTED, "w", "show_best")

    points: Dataset = setting(
        Dataset.of([], []),
        DatasetKind("classes", any_features=True),
        "Points",
        "The training set",
        place="view",
    )
    w: tuple[Fraction, ...] = setting(
        (Fraction(1), Fraction(0)),
        ListOf(Exact(), 1, MAX_FEATURES),
        "w",
        "The weights: predict sgn(wᵀx)",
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

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        if len(state.w) == state.points.d:
            return state
        if "w" in changed:
            raise InputError(
                f"w has {counted(len(state.w), 'number')}, and the data has "
                f"{counted(state.points.d, 'feature')}."
            )
        return replace(state, w=_first_guess(state.points))


def _first_guess(points: Dataset) -> tuple[Fraction, ...]:
    """A w (d,) along the mean of yᵢxᵢ, to two figures, for which the mean margin is about 1."""
    mean = points.y @ points.X / max(1, len(points))
    w = mean / (mean @ mean) if mean @ mean > 1e-20 else np.eye(1, points.d)[0]
    return tuple(Fraction(plain(entry, 2)) for entry in np.where(np.abs(w) < 1e-30, 0, w))


def shows_best(state: State) -> bool:
    return state.show_best
