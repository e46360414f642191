"""The settings: the data, the penalty, the user's own line, and the descent."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Number, Switch
from mlchalk.engine.core.numerals import counted
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_FEATURES, DatasetKind
from mlchalk.engine.data.settings import ValidationSettings

_THETA = ListOf(Number(-1e100, 1e100), 2, MAX_FEATURES + 1)
_PENALTIES = {"none": "None: least squares", "ridge": "Ridge: λ‖w‖²", "lasso": "Lasso: λ‖w‖₁"}
_VIEWS = {
    "squares": "Your line and its squares",
    "descent": "Gradient descent",
    "path": "The weights against λ",
    "both": "Ridge beside the lasso",
}


def is_descending(state: "State") -> bool:
    return state.show == "descent"


@dataclass(frozen=True)
class State(ValidationSettings):
    NOT_FITTED: ClassVar[tuple[str, ...]] = (
        *("show", "shown", "line", "pair"),
        *("eta", "epochs", "start", "shuffle", "seed"),
    )

    points: Dataset = setting(
        Dataset.of_values([], []),
        DatasetKind("values", any_features=True),
        "Points",
        "The training set",
        place="view",
    )
    show: str = setting("squares", Choice(_VIEWS), "Show", "Which plots to show")
    penalty: str = setting(
        "none", Choice(_PENALTIES), "Penalty", "What is added to the sum of squared residuals"
    )
    lam: float = setting(
        1.0,
        Number(0, 1e30, (0.01, 10_000), log=True),
        "Strength λ",
        "The weight of the penalty. The intercept b is not penalised.",
        when=lambda state: state.penalty != "none" or state.shows_paths,
    )
    line: tuple[float, ...] = setting(
        (0.0, 0.0),
        _THETA,
        "Your b, w",
        "Your own line: the intercept, then a weight for each feature",
        when=lambda state: state.show == "squares",
    )
    eta: float = setting(
        0.01,
        Number(0, 1e6, (1e-5, 1), log=True, above=True),
        "Step size η",
        "The step size of both batch and stochastic gradient descent",
        when=is_descending,
    )
    epochs: int = setting(
        30,
        Integer(1, 10_000, (1, 200)),
        "Epochs",
        "Passes over the data. Each is one batch update, or n stochastic updates.",
        when=is_descending,
    )
    start: tuple[float, ...] = setting(
        (0.0, 0.0),
        _THETA,
        "Starting b, w",
        "Where descent starts: the intercept, then a weight for each feature",
        place="more",
        when=is_descending,
    )
    shuffle: bool = setting(
        False,
        Switch(),
        "Shuffle",
        "Whether stochastic descent takes the examples in a new random order in each epoch",
        place="more",
        when=is_descending,
    )
    seed: int = setting(
        0,
        SEED,
        "Seed",
        "Chooses the random orders",
        place="more",
        when=lambda state: is_descending(state) and state.shuffle,
    )
    pair: tuple[int, ...] = setting(
        (1, 2),
        ListOf(Integer(1, MAX_FEATURES), 2, 2),
        "Plane of w",
        "The two weights that the disc or the diamond is drawn for, numbered from 1",
        place="more",
        when=lambda state: state.shows_paths and state.points.d > 2,
    )

    @property
    def shows_paths(self) -> bool:
        return self.show in ("path", "both")

    @property
    def drawn_penalties(self) -> tuple[str, ...]:
        """The penalties whose paths are in sight. With no penalty chosen, that is ridge."""
        if self.show == "both":
            return "ridge", "lasso"
        if self.show == "path":
            return ("lasso",) if self.penalty == "lasso" else ("ridge",)
        return ()

    def _flat_line(self) -> tuple[float, ...]:
        level = float(f"{self.points.y.mean():.6g}") if len(self.points) else 0.0
        return (level, *[0.0] * self.points.d)

    def on_data_loaded(self) -> Self:
        """Level the user's line, start from zero, and take a step size that cannot diverge."""
        X = self.points.X
        eta = float(f"{0.5 / max(1, len(X) + float(np.vdot(X, X))):.1g}")
        start = (0.0,) * (self.points.d + 1)
        return replace(super().on_data_loaded(), line=self._flat_line(), start=start, eta=eta)

    def validated(self, changed: frozenset[str]) -> Self:
        state = super().validated(changed)
        d = state.points.d
        has_features = f"the data has {counted(d, 'feature')}"
        fixed: dict[str, Any] = {}
        for name in ("line", "start"):
            if len(getattr(state, name)) != d + 1:
                if name in changed:
                    label = self.declared()[name].label
                    raise InputError(f"{label} ({name}): give {d + 1} numbers, as {has_features}.")
                fixed[name] = state._flat_line() if name == "line" else (0.0,) * (d + 1)
        if state.pair[0] == state.pair[1] or max(state.pair) > max(2, d):
            if "pair" in changed:
                raise InputError(f"Plane of w (pair): give two different features; {has_features}.")
            fixed["pair"] = (1, 2)
        return replace(state, **fixed)
