"""The settings: the data and any truth behind it, the model, and what to show."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.kinds import SEED, Choice, Integer, ListOf, Number, Switch
from mlchalk.engine.core.settings import setting
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.data.dataset_kind import MAX_FEATURES, MAX_POINTS, DatasetKind
from mlchalk.engine.data.settings import POINT, ValidationSettings

from .truths import MAX_X, TRUTHS, sample

MAX_DEGREE, USUAL_FOLDS = 60, 5
_GENERATING = frozenset({"truth", "count", "noise", "seed"})
_TRUTHS = {name: truth.label for name, truth in TRUTHS.items()} | {"unknown": "Unknown: your data"}
_VIEWS = {"split": "Resampled fits", "folds": "Cross-validation", "learning": "Learning curves"}
_BASES = {"powers": "Powers of x", "legendre": "Legendre polynomials"}


def has_truth(state: "State") -> bool:
    return state.truth != "unknown"


@dataclass(frozen=True)
class State(ValidationSettings):
    NOT_FITTED: ClassVar[tuple[str, ...]] = ("probe", "show", "sets", "highest", "log_scale")

    shown: tuple[int, ...] = setting(
        (1,),
        ListOf(Integer(1, MAX_FEATURES), 1, 1),
        "Feature used",
        "The one feature that the polynomial is in, numbered from 1. The others are not used.",
        place="view",
        when=lambda state: state.points.d > 1,
    )
    points: Dataset = setting(
        Dataset.of_values([], []),
        DatasetKind("values", any_features=True),
        "Points",
        "The training set",
        place="view",
    )
    show: str = setting("split", Choice(_VIEWS), "Show", "Which plots to show")
    degree: int = setting(
        3, Integer(0, MAX_DEGREE, (0, 40)), "Degree", "The highest power of x in the polynomial"
    )
    noise: float = setting(
        0.3,
        Number(0, 1000, (0, 1)),
        "Noise σ",
        "The standard deviation of the noise in y. Changing it generates the points again.",
        when=has_truth,
    )
    count: int = setting(
        20,
        Integer(2, MAX_POINTS, (4, 200)),
        "Points n",
        "How many points to generate from the truth",
        when=has_truth,
    )
    truth: str = setting(
        "unknown",
        Choice(_TRUTHS),
        "Truth f",
        "The function behind the data. Choosing one replaces the points with a sample from it.",
        place="more",
    )
    sets: int = setting(
        20,
        Integer(2, 200, (2, 50)),
        "Resampled sets",
        "How many other training sets to draw and fit",
        place="more",
        when=lambda state: state.show == "split",
    )
    seed: int = setting(0, SEED, "Seed", "Chooses the generated points and the sets", place="more")
    basis: str = setting(
        "powers",
        Choice(_BASES),
        "Shortest in",
        "Whose coefficients are made shortest, when many polynomials pass through every point",
        place="more",
    )
    highest: int = setting(
        12,
        Integer(1, MAX_DEGREE),
        "Degrees up to",
        "The highest degree on the plot of error against degree",
        place="more",
        when=lambda state: state.show != "learning",
    )
    log_scale: bool = setting(
        False, Switch(), "Log axis", "Whether errors are drawn on a log scale", place="more"
    )
    probe: tuple[float, ...] = setting(
        (0.0,),
        POINT,
        "Probe",
        "The x at which y is predicted",
        place="more",
        when=lambda state: state.show == "split",
    )

    @property
    def curve_folds(self) -> int:
        """The number of folds for curves that need some, even if cross-validation is off."""
        return self.folds if self.folds > 1 else min(USUAL_FOLDS, len(self.points))

    @property
    def shows_validation_curve(self) -> bool:
        return self.show == "folds" or (self.show == "split" and not has_truth(self))

    def on_data_loaded(self) -> Self:
        """Forget the truth, and use a log axis, since held-out errors can be enormous."""
        state, folds = super().on_data_loaded(), max(1, min(self.folds, len(self.points)))
        if self.show == "folds":
            folds = max(2, folds)
        return replace(state, truth="unknown", basis="powers", folds=folds, log_scale=True)

    def validated(self, changed: frozenset[str]) -> Self:
        state = self
        if has_truth(self) and changed & _GENERATING and "points" not in changed:
            state = self.with_dataset(sample(self.truth, self.count, self.noise, self.seed))
            changed |= {"hold_out", "split_seed"}
        state = super(State, state).validated(changed)
        points, fixed = state.points, dict[str, Any]()
        if points.d > 1 or points.scaling or np.abs(points.X).max(initial=0) > MAX_X:
            if has_truth(state) and "truth" in changed:
                raise InputError(
                    f"A known truth needs one feature, with x from −{MAX_X} to {MAX_X}."
                )
            fixed["truth"] = "unknown"
        if state.degree > state.highest:
            is_lowered = "highest" in changed and "degree" not in changed
            fixed |= {"degree": state.highest} if is_lowered else {"highest": state.degree}
        if state.show == "folds" and state.folds == 1:
            is_switched_off = "folds" in changed and "show" not in changed
            fixed["folds"] = 2 if is_switched_off else max(2, state.curve_folds)
        return replace(state, **fixed)
