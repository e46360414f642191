"""Training, test and cross-validation error as C or σ changes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.numerals import plain
from mlchalk.engine.data.dataset import Dataset
from mlchalk.engine.numerics.validation import Supervised, cross_validate

from .state import State
from .sweep import C_RANGE

DEFAULT_FOLDS = 5  # used when there is no test set, and cross-validation is off
_FIT_COUNT = 21


class ErrorCurves(NamedTuple):
    """The share misclassified at each value. It is NaN where there is no fit yet."""

    values: Array  # (m,), of the setting that is swept
    errors: dict[str, Array]  # each (m,): "training", then "test" or such as "5-fold", or both

    @property
    def best(self) -> tuple[str, int] | None:
        """The last curve's name, and the place of its least error, if it has any."""
        name, errors = list(self.errors.items())[-1]
        return (name, int(np.nanargmin(errors))) if np.isfinite(errors).any() else None


def swept_values(name: str, points: Dataset) -> Array:
    """C over its slider, or σ from 1/30 to 10 times the spread of the points, to two figures."""
    spread = float(np.sqrt(points.X.var(axis=0).sum()))
    low, high = C_RANGE if name == "C" else np.clip((spread / 30, 10 * spread), 1e-9, 1e12)
    return np.unique([float(plain(value, 2)) for value in np.geomspace(low, high, _FIT_COUNT)])


def stages(
    fit: Callable[[State], Supervised[State]], state: State, name: str
) -> Iterator[tuple[float, ErrorCurves]]:
    """Fit at each value of the setting `name`, yielding the share done and the curves so far."""
    points, values = state.points, swept_values(name, state.points)
    folds = state.folds if state.folds > 1 or points.test else min(DEFAULT_FOLDS, len(points))
    cv_name = f"{folds:,}-fold"
    names = ["training", *(["test"] if points.test else []), *([cv_name] if folds > 1 else [])]
    errors = {each: np.full(len(values), np.nan) for each in names}

    def so_far(place: int) -> tuple[float, ErrorCurves]:
        copies = {each: curve.copy() for each, curve in errors.items()}
        return (place + 1) / len(values), ErrorCurves(values, copies)

    for place, value in enumerate(values.tolist()):
        changes: dict[str, Any] = {name: value, "folds": folds}
        changed = replace(state, **changes)
        result = fit(changed)
        for each, score in (("training", result.training_score), ("test", result.test_score)):
            if score:
                errors[each][place] = score.error
        yield so_far(place)
        for _, done in cross_validate(fit, changed) if folds > 1 else ():
            if done.total:
                errors[cv_name][place] = done.total.error
            yield so_far(place)
