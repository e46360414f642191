"""Points in the plane: two features and a class, two features alone, or one x and its y."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Array, Pair, frozen
from ..errors import InputError

MOST_POINTS = 20_000
LARGEST = 1e12


@dataclass(frozen=True, eq=False)
class Points:
    """`raw` is in the data's own units; `xy`, which topics use, is standardised if switched so."""

    raw: Array
    labels: Array  # ±1, and all +1 where there are no classes
    names: tuple[str, str] = ("x₁", "x₂")
    classes: tuple[str, str] = ("−1", "+1")
    scaling: tuple[Pair, Pair] | None = None  # centre and spread of each column
    origin: str = ""  # where the points came from, and what was left out

    @classmethod
    def of(
        cls, xy: ArrayLike, labels: ArrayLike | None = None, names: tuple[str, str] = ("x₁", "x₂")
    ) -> Self:
        raw = frozen(xy).reshape(-1, 2)
        return cls(raw, frozen(np.ones(len(raw)) if labels is None else labels), names)

    @classmethod
    def of_values(cls, x: ArrayLike, y: ArrayLike) -> Self:
        """Regression data."""
        return cls.of(np.stack([np.asarray(x), np.asarray(y)], axis=1), names=("x", "y"))

    def __post_init__(self) -> None:
        if len(self.raw) > MOST_POINTS:
            raise InputError(
                f"{len(self.raw):,} points are too many: the limit is {MOST_POINTS:,}."
            )
        if not (np.abs(self.raw) <= LARGEST).all():
            raise InputError("Every coordinate must be a number between −1e12 and 1e12.")

    def __len__(self) -> int:
        return len(self.raw)

    @cached_property
    def _key(self) -> tuple[object, ...]:
        arrays = self.raw.tobytes(), self.labels.tobytes()
        return *arrays, self.names, self.classes, self.scaling, self.origin

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Points) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    @cached_property
    def xy(self) -> Array:
        if self.scaling is None:
            return self.raw
        centre, spread = self.scaling
        return frozen((self.raw - centre) / spread)

    @property
    def x(self) -> Array:
        return self.xy[:, 0]

    @property
    def y(self) -> Array:
        """The second column: the target, in regression data."""
        return self.xy[:, 1]

    @property
    def axes(self) -> tuple[str, str]:
        """The names of the columns of `xy`."""
        scaled = np.transpose(self.scaling or ((0, 0), (1, 1))) != (0, 1)
        first, second = (
            name + " (standardised)" * bool(is_scaled.any())
            for name, is_scaled in zip(self.names, scaled, strict=True)
        )
        return first, second

    @property
    def centre(self) -> Pair:
        """The mean, rounded to suit the spread: a place for a probe."""
        if not len(self):
            return 0.0, 0.0
        places = 2 - np.floor(
            np.log10(np.where(np.ptp(self.xy, axis=0), np.ptp(self.xy, axis=0), 1))
        )
        x, y = (round(float(m), int(p)) for m, p in zip(self.xy.mean(axis=0), places, strict=True))
        return x, y

    def require_both_classes(self) -> None:
        for label, name in zip((-1, 1), self.classes, strict=True):
            if label not in self.labels:
                raise InputError(f"Class {name} is missing: add a point of each class.")

    def standardised(self, columns: Sequence[int]) -> Self:
        """With `columns` at mean 0 and deviation 1. Later edits leave the scaling alone."""
        if not columns or not len(self):
            return replace(self, scaling=None)
        centre, spread = [0.0, 0.0], [1.0, 1.0]
        for column in columns:
            centre[column] = float(self.raw[:, column].mean())
            spread[column] = float(self.raw[:, column].std()) or 1.0
        return replace(self, scaling=((centre[0], centre[1]), (spread[0], spread[1])))

    def badly_scaled(self, columns: Sequence[int]) -> bool:
        """Whether `columns` are so far from unit scale that standardising is worth offering."""
        if len(self) < 2:
            return False
        values = self.raw[:, list(columns)]
        spread, offset = values.std(axis=0), np.abs(values.mean(axis=0))
        return bool(((spread > 4) | ((spread > 0) & (spread < 0.1)) | (offset > 5)).any())

    def _unscaled(self, xy: ArrayLike) -> Array:
        centre, spread = self.scaling or ((0, 0), (1, 1))
        return frozen(frozen(xy).reshape(-1, 2) * spread + centre)

    def added(self, xy: ArrayLike, label: float = 1) -> Self:
        new = self._unscaled(xy)
        labels = np.concatenate([self.labels, np.full(len(new), label)])
        return replace(self, raw=frozen(np.vstack([self.raw, new])), labels=frozen(labels))

    def moved(self, index: int, to: ArrayLike) -> Self:
        raw = self.raw.copy()
        raw[index] = self._unscaled(to)[0]
        return replace(self, raw=frozen(raw))

    def flipped(self, index: int) -> Self:
        labels = self.labels.copy()
        labels[index] *= -1
        return replace(self, labels=frozen(labels))

    def taken(self, indices: ArrayLike | slice) -> Self:
        """The points at `indices`, in that order."""
        chosen = indices if isinstance(indices, slice) else np.asarray(indices, dtype=int)
        return replace(self, raw=frozen(self.raw[chosen]), labels=frozen(self.labels[chosen]))

    def without(self, indices: ArrayLike) -> Self:
        return self.taken(np.delete(np.arange(len(self)), np.asarray(indices, dtype=int)))
