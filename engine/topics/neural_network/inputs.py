"""What the first layer reads: the data's features, or in the plane a choice of their functions."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.kinds import Kind


class Input(NamedTuple):
    label: str
    features: int  # how many features the data needs
    of: Callable[[Array], Array]  # from X (m, d) to its values (m,)


INPUTS = {
    "x1": Input("x₁", 1, lambda X: X[:, 0]),
    "x2": Input("x₂", 2, lambda X: X[:, 1]),
    "x1^2": Input("x₁²", 1, lambda X: X[:, 0] ** 2),
    "x2^2": Input("x₂²", 2, lambda X: X[:, 1] ** 2),
    "x1*x2": Input("x₁x₂", 2, lambda X: X[:, 0] * X[:, 1]),
    "sin1": Input("sin πx₁", 1, lambda X: np.sin(np.pi * X[:, 0])),
    "sin2": Input("sin πx₂", 2, lambda X: np.sin(np.pi * X[:, 1])),
}


def offered(d: int) -> tuple[str, ...]:
    """The inputs to choose from. With more than two features there is no choice."""
    return tuple(name for name, each in INPUTS.items() if each.features <= d <= 2)


def input_values(names: tuple[str, ...], X: Array) -> Array:
    """The named inputs (m, len(names)) of examples X (m, d), or X itself if none is named."""
    return np.column_stack([INPUTS[name].of(X) for name in names]) if names else X


class InputsKind(Kind[tuple[str, ...]]):
    """One or more of `INPUTS`, always kept in that order."""

    def parse(self, raw: Any) -> tuple[str, ...]:
        names = re.findall(r"[^\s,;\[\]\"']+", raw.lower()) if isinstance(raw, str) else raw
        is_list = isinstance(names, list | tuple) and len(names) > 0
        if not is_list or not all(isinstance(name, str) and name in INPUTS for name in names):
            raise self.refuse(raw)
        return tuple(name for name in INPUTS if name in names)

    def describe(self) -> str:
        return f"one or more of {', '.join(INPUTS)}"

    def dump(self, value: tuple[str, ...]) -> list[str]:
        return list(value)

    def text(self, value: tuple[str, ...]) -> str:
        return ", ".join(value)
