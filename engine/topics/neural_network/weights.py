"""A network's weights: their shapes, a random start, and the setting that holds a chosen start."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from mlchalk.engine.core import numerals
from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.kinds import Kind

MAX_HIDDEN_LAYERS, MAX_UNITS, MAX_WEIGHT = 8, 512, 1e12
_MAX_WRITTEN = 400  # more weights than this are counted in their field, and not listed
Layers = list[Array]  # for each layer, a matrix with a row for each unit and its bias first
Weights = tuple[tuple[tuple[float, ...], ...], ...]


def shapes(sizes: Sequence[int]) -> list[tuple[int, int]]:
    """The shape of each layer's matrix, from the numbers of inputs, hidden units and outputs."""
    return [(units, inputs + 1) for inputs, units in pairwise(sizes)]


def weight_count(sizes: Sequence[int]) -> int:
    return sum(rows * columns for rows, columns in shapes(sizes))


def as_layers(flat: Array, sizes: Sequence[int]) -> Layers:
    """Views of one vector of all the weights, as the layers' matrices."""
    layers, start = [], 0
    for rows, columns in shapes(sizes):
        layers.append(flat[start : start + rows * columns].reshape(rows, columns))
        start += rows * columns
    return layers


def random_start(sizes: Sequence[int], activation: str, scale: float, seed: int) -> Layers:
    """Normal weights of variance 1/inputs, or 2/inputs for ReLU, times `scale`. Biases are 0.

    Each layer has its own stream, so that adding a unit leaves the layers before it as they were.
    """
    gain, layers = 2 if activation == "relu" else 1, []
    for index, (units, columns) in enumerate(shapes(sizes)):
        draws = np.random.default_rng([seed, index]).standard_normal((units, columns))
        layers.append(scale * (draws * np.sqrt(gain / (columns - 1))).round(4) + 0.0)
        layers[-1][:, 0] = 0
    return layers


def twin_indices(layers: Layers, sizes: Sequence[int]) -> Array | None:
    """For each weight, the index of the first one that training must keep equal to it.

    Hidden units with the same weights, in and out, are twins. This is None if there are none.
    """
    flat, has_twins = np.arange(weight_count(sizes)), False
    for (W, after), (own, outgoing) in zip(
        pairwise(layers), pairwise(as_layers(flat, sizes)), strict=True
    ):
        first_with: dict[bytes, int] = {}
        for unit, weights in enumerate(np.hstack([W, after[:, 1:].T]) + 0.0):
            if (first := first_with.setdefault(weights.tobytes(), unit)) != unit:
                own[unit], outgoing[:, unit + 1], has_twins = (
                    own[first],
                    outgoing[:, first + 1],
                    True,
                )
    return flat if has_twins else None


class WeightsKind(Kind[Weights]):
    """A list of matrices, or none. As text, `;` ends a row and `|` ends a layer."""

    def parse(self, raw: Any) -> Weights:
        try:
            given = _from_text(raw) if isinstance(raw, str) else raw
            layers = [np.array(layer, dtype=float) for layer in given]
        except (TypeError, ValueError, OverflowError) as error:
            raise self.refuse(raw) from error
        is_valid = all(W.ndim == 2 and W.size and (abs(W) <= MAX_WEIGHT).all() for W in layers)
        if not is_valid or len(layers) > MAX_HIDDEN_LAYERS + 1:
            raise self.refuse(raw)
        return tuple(tuple(map(tuple, W.tolist())) for W in layers)

    def describe(self) -> str:
        return (
            "a matrix for each layer, with a row for each unit and its bias first, such as "
            "0 1 2; 0 3 4 | 0 5 6, with no number beyond ±1e12"
        )

    def dump(self, value: Weights) -> list[Any]:
        return [[list(row) for row in layer] for layer in value]

    def text(self, value: Weights) -> str:
        count = sum(len(layer) * len(layer[0]) for layer in value)
        if count > _MAX_WRITTEN:
            return f"{count:,} chosen weights"
        rows = ([" ".join(map(numerals.exact, row)) for row in layer] for layer in value)
        return " | ".join("; ".join(layer) for layer in rows)


def _from_text(text: str) -> list[list[list[float]]]:
    """Read `0 1; 2 3 | 4 5 6`, or the same in nested brackets."""
    marked = re.sub(r"\]\s*,?", ";", re.sub(r"\]\s*,?\s*\]\s*,?", "|", text))
    layers = (
        [entries for row in re.split(r"[;\n]", layer) if (entries := numerals.split(row))]
        for layer in marked.split("|")
    )
    return [[[float(numerals.parse(x)) for x in row] for row in rows] for rows in layers if rows]
