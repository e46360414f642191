"""One axis of a plot: its label, its linear or logarithmic scale, and its ticks."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core import numerals
from mlchalk.engine.core.arrays import Array, Pair

FAR = 1e300  # the largest position, which leaves room to compute a span


@dataclass(frozen=True)
class Axis:
    """Describes one axis. A value's position on it is the value itself, or its log₁₀."""

    label: str = ""
    log: bool = False
    whole: bool = False  # ticks at whole numbers only
    ticks: Mapping[float, str] | None = None  # text for chosen values, instead of numbers

    def scaled(self, values: ArrayLike) -> Array:
        """Convert values to positions. On a log axis, zero and negative values go to −∞."""
        array = np.asarray(values, dtype=float)
        if not self.log:
            return array
        with np.errstate(divide="ignore"):
            return np.asarray(np.log10(np.maximum(array, 0)))

    def value(self, position: float, resolution: float) -> float:
        """Convert a position to a value, with no more digits than `resolution` can tell apart."""
        if self.log:
            return float(f"{10 ** min(position, 300):.3g}")
        return round(position, -math.floor(math.log10(resolution))) + 0.0

    def extent(self, values: ArrayLike, padding: float) -> Pair:
        """Return the range of positions that contains all finite `values`, with padding."""
        positions = self.scaled(values).ravel()
        positions = positions[np.isfinite(positions)].clip(-FAR, FAR)
        if not len(positions):
            return (0, 1) if self.log else (-1, 1)
        low, high = float(positions.min()), float(positions.max())
        if high - low <= max(1e-11 * abs(high), 1e-100):
            margin = max(0.5, 1e-3 * abs(high))
            return low - margin, high + margin
        return low - padding * (high - low), high + padding * (high - low)

    def marks(self, low: float, high: float, most: int) -> list[tuple[float, str]]:
        """Return up to about `most` ticks between two positions, each as (position, text)."""
        if self.ticks is not None:
            named = [(float(self.scaled(value)), text) for value, text in self.ticks.items()]
            return [(place, text) for place, text in named if low <= place <= high]
        if not self.log:
            return _linear_ticks(low, high, most, self.whole)
        if high - low < 0.9 and abs(high) < 300:
            numbers = _linear_ticks(10**low, 10**high, most, self.whole)
            return [(math.log10(value), text) for value, text in numbers]
        if 3 * (high - low) <= most + 2 and abs(high) < 300:
            powers = range(math.floor(low), math.ceil(high) + 1)
            values = [multiple * 10.0**power for power in powers for multiple in (1, 2, 5)]
            return [
                (math.log10(v), numerals.show(v)) for v in values if low <= math.log10(v) <= high
            ]
        return [
            (power, _power_of_ten_text(int(power)))
            for power, _ in _linear_ticks(low, high, most, True)
        ]


def _power_of_ten_text(power: int) -> str:
    return numerals.show(10.0**power) if -3 <= power <= 4 else f"10{numerals.raised(power)}"


def _linear_ticks(low: float, high: float, most: int, whole: bool) -> list[tuple[float, str]]:
    """Return (value, text) for ticks that are 1, 2 or 5 times a power of ten apart."""
    min_step = max((high - low) / max(most, 2), 1 if whole else 0)
    unit = 10.0 ** math.floor(math.log10(min_step))
    step = next(
        multiple * unit for multiple in (1, 2, 5, 10) if multiple * unit >= min_step * 0.999
    )
    digits = max(4, math.ceil(math.log10(max(abs(low), abs(high)) / step)) + 1)
    values = [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, numerals.show(value, digits)) for value in values]
