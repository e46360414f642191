"""Checking a line that starts with argmin, argmax, or a min over w."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from mlchalk.engine.formula import shapes
from mlchalk.engine.formula.evaluation import Instance
from mlchalk.engine.formula.shapes import ShapeError, Value
from mlchalk.engine.formula.spelling import LETTERS

from .instances import Expression

_STEP = 1e-4
_MAX_TILT = 1e-2  # the slope's share of the change over one step, so the optimum is within 1e-6


class NotOptimalError(ShapeError):
    """Like shapes that do not fit, this leaves a line without a value, and so makes it wrong."""


class Optimisation(NamedTuple):
    """`kind` (min, argmax and so on) over `variable`. The optimum should be at `place`."""

    kind: str
    variable: str
    place: Expression

    def value(self, objective: Callable[[Instance], Value], instance: Instance) -> Value:
        """The optimum, or its place for an arg. Raises NotOptimalError if it is not at `place`."""
        place = self.place.at(instance)

        def at(point: Value) -> Value:
            values = {**instance.values, self.variable: np.ravel(point)}
            value = objective(replace(instance, values=values))
            if not shapes.is_number(value):
                raise ShapeError(f"{self.kind} needs a number, not {shapes.describe(value)}")
            return value

        step = _STEP * np.random.default_rng(np.size(place)).normal(size=np.shape(place))
        middle, sign = at(place), 1 if self.kind.endswith("min") else -1
        with np.errstate(all="ignore"):
            up, down = (sign * (at(place + move) - middle) for move in (step, -step))
            is_optimal = abs(up - down) < _MAX_TILT * (up + down)
        if not is_optimal:
            extreme, name = (
                "least" if sign > 0 else "greatest",
                LETTERS.get(self.variable, self.variable),
            )
            raise NotOptimalError(f"What follows {self.kind} is not {extreme} at the right {name}.")
        return place if self.kind.startswith("arg") else middle
