"""The data that a topic learns from: n examples of d features, with or without a target."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from mlchalk.engine.core.arrays import Array, Pair, frozen
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, lowered

from . import splits
from .best_features import best_features

MAX_VALUE = 1e12
SIGNS = ("−1", "+1")  # the names of two classes that have no names of their own
Scaling = tuple[tuple[float, ...], tuple[float, ...]]  # each feature's mean, then its deviation


class HoldOut(NamedTuple):
    """How a test part was drawn from the examples, so that it can be put back."""

    share: float
    seed: int
    rows: tuple[int, ...]  # where each test example stood, in rising order


@dataclass(frozen=True, eq=False)
class Dataset:
    """An immutable table. Topics read `X` and `y`; the methods that edit it return a new one.

    features: (n, d), in the data's own units. A categorical feature holds the index of its
        value in `categories`, or NaN where the value is missing.
    target: (n,), the index of each example's class in `classes`; or its response, if there are
        no classes; or None for unlabelled data.
    """

    features: Array
    target: Array | None
    feature_names: tuple[str, ...]
    target_name: str = "y"
    classes: tuple[str, ...] = ()  # of two, the second is the positive class
    categories: tuple[tuple[str, ...], ...] = ()  # for each feature; empty for a number
    scaling: Scaling | None = None  # set while the features are standardised
    origin: str = ""  # where the data came from, and what was left out
    test: "Dataset | None" = None  # held-out examples with the same columns
    hold_out: HoldOut | None = None  # set if the test part was drawn from these examples

    @classmethod
    def of(cls, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        """Numeric features X (n, d) with labels y (n,) of ±1, or with none. `[]` has d = 2."""
        features = frozen(X) if np.size(X) or np.ndim(X) == 2 else frozen(np.empty((0, 2)))
        names = tuple(f"x{lowered(j + 1)}" for j in range(features.shape[-1]))
        if y is None:
            return cls(features, None, names)
        if not set(np.ravel(y).tolist()) <= {-1, 1}:
            raise InputError("Every label must be −1 or +1.")
        return cls(features, frozen(np.asarray(y) > 0, int), names, classes=SIGNS)

    @classmethod
    def of_values(cls, x: ArrayLike, y: ArrayLike) -> Self:
        """Regression data: one feature x (n,) and its response y (n,)."""
        return cls(frozen(np.asarray(x)[:, None]), frozen(y), ("x",))

    def __post_init__(self) -> None:
        shape, target = self.features.shape, self.target
        if len(shape) != 2 or shape[1] != len(self.feature_names):
            raise InputError(f"The features have shape {shape}: give one row for each example.")
        if target is not None and target.shape != shape[:1]:
            raise InputError(f"There are {shape[0]:,} examples but {target.size:,} labels.")
        is_categorical = [bool(values) for values in self.categories] or False
        low, high = self.features.min(axis=0, initial=0), self.features.max(axis=0, initial=0)
        is_valid = (np.maximum(-low, high) <= MAX_VALUE) | is_categorical
        if not is_valid.all() or (target is not None and not (np.abs(target) <= MAX_VALUE).all()):
            raise InputError("Every coordinate must be a number between −1e12 and 1e12.")
        if self.classes and (target is None or ((target < 0) | (target >= self.k)).any()):
            raise InputError(f"Every label must be one of the {self.k} classes.")

    def __len__(self) -> int:
        return len(self.features)

    def _description(self) -> tuple[object, ...]:
        names = self.feature_names, self.target_name, self.classes, self.categories
        return len(self), *names, self.scaling, self.origin, self.hold_out, self.test

    def __eq__(self, other: object) -> bool:
        return self is other or (
            isinstance(other, Dataset)
            and self._description() == other._description()
            and _is_equal(self.target, other.target)
            and _is_equal(self.features, other.features)
        )

    def __hash__(self) -> int:
        return hash(self._description())

    @property
    def d(self) -> int:
        """The number of features."""
        return len(self.feature_names)

    @property
    def k(self) -> int:
        """The number of classes, which is 0 for regression and for unlabelled data."""
        return len(self.classes)

    @property
    def has_response(self) -> bool:
        return self.target is not None and not self.classes

    @cached_property
    def X(self) -> Array:
        """The features (n, d), standardised if that is switched on."""
        if self.scaling is None:
            return self.features
        means, deviations = self.scaling
        return frozen((self.features - means) / deviations)

    @property
    def x(self) -> Array:
        """The first feature (n,), which is the only one in regression on a line."""
        return self.X[:, 0]

    @cached_property
    def y(self) -> Array:
        """The target (n,): ±1 for two classes, the class index for more, or the response."""
        if self.target is None:
            raise InputError("This data has no labels.")
        return frozen(2 * self.target - 1) if self.k == 2 else self.target

    @cached_property
    def xy(self) -> Array:
        """Where each example is drawn (n, 2): its two features, or its x and its response."""
        if self.d + self.has_response != 2:
            raise InputError(f"Data with {self.d} features cannot be drawn in the plane.")
        return frozen(np.column_stack([self.X, self.y])) if self.has_response else self.X

    @property
    def axes(self) -> tuple[str, ...]:
        """The names of the columns of `xy`."""
        suffix = " (standardised)" if self.scaling else ""
        names = tuple(name + suffix for name in self.feature_names)
        return (*names, self.target_name) if self.has_response else names

    @property
    def centre(self) -> Pair:
        """The mean of `xy`, rounded to suit its spread: a good place for a probe."""
        x, y = _rounded_mean(self.xy)
        return x, y

    @cached_property
    def typical(self) -> tuple[float, ...]:
        """Each feature's mean, rounded to suit its spread, or its commonest category."""
        values = list(_rounded_mean(self.X))
        for j, categories in enumerate(self.categories):
            if categories:
                present = self.X[~np.isnan(self.X[:, j]), j].astype(int)
                values[j] = float(np.bincount(present, minlength=1).argmax())
        return tuple(values)

    @property
    def axis_count(self) -> int:
        """How many of a plot's two axes show a feature."""
        return min(self.d, 1 if self.has_response else 2)

    @cached_property
    def best_columns(self) -> tuple[int, ...]:
        """The features that are the best to put on those axes."""
        kinds = {"has_classes": bool(self.classes), "has_categories": bool(self.categories)}
        return best_features(self.X, self.target, self.axis_count, **kinds)

    def cells(self, index: int) -> list[float | str]:
        """One example as shown: its row of `X`, then any response or class. "?" is missing."""
        cells = self.X[index].tolist()
        for j, words in enumerate(self.categories):
            if words:
                cells[j] = "?" if np.isnan(cells[j]) else words[int(cells[j])]
        if self.target is not None:
            target = self.target[index]
            cells.append(self.classes[target] if self.classes else float(target))
        return list(cells)

    def require_every_class(self) -> None:
        for index, name in enumerate(self.classes):
            if self.target is None or index not in self.target:
                # What was left out on the way in may be the cause.
                has_notes = self.origin.startswith("from ") and ";" in self.origin
                source = f" The data is {self.origin}." if has_notes else ""
                raise InputError(f"Class {name} is missing: add a point of each class.{source}")

    def standardised(self) -> Self:
        """With each numeric feature at mean 0 and deviation 1. A constant one becomes 0.

        The scaling is fixed now, so that moving one point later does not move the others.
        """
        if not len(self):
            return self
        values = self.features
        is_constant = np.ptp(values, axis=0) <= 1e-14 * np.abs(values).max(axis=0)
        means = np.where(is_constant, values[0], values.mean(axis=0))
        deviations = np.where(is_constant, 1.0, values.std(axis=0))
        for j, categories in enumerate(self.categories):
            if categories:
                means[j], deviations[j] = 0.0, 1.0
        return self.with_scaling((tuple(means.tolist()), tuple(deviations.tolist())))

    def with_scaling(self, scaling: Scaling | None) -> Self:
        """The test part is always scaled as the training part is."""
        test = None if self.test is None else self.test.with_scaling(scaling)
        return replace(self, scaling=scaling, test=test)

    @cached_property
    def is_badly_scaled(self) -> bool:
        """Whether a feature is so far from unit scale that standardising is worth offering."""
        if len(self) < 2:
            return False
        X = self.features
        mean = X.mean(axis=0)
        variance = np.einsum("ij,ij->j", X, X) / len(X) - mean**2  # `var` would copy the table
        is_narrow = (variance < 0.1**2) & (X[0] != X).any(axis=0)
        return bool(((variance > 4**2) | is_narrow | (np.abs(mean) > 5)).any())

    def _in_own_units(self, places: Array) -> Array:
        """The features (m, d) of examples at `places`. A category takes the nearest value."""
        means, deviations = self.scaling or (0, 1)
        features = np.asarray(places[:, : self.d] * deviations + means, dtype=float)
        for j, words in enumerate(self.categories):
            if words:
                features[:, j] = features[:, j].round().clip(0, len(words) - 1)
        return features

    def added(self, at: ArrayLike, class_index: int = 1) -> Self:
        """With new examples, of this class if the data has classes.

        Each row of `at` is a place: a row of `X`, followed by the response if there is one.
        """
        places = np.reshape(at, (-1, self.d + self.has_response))
        features = frozen(np.vstack([self.features, self._in_own_units(places)]))
        if self.target is None:
            return replace(self, features=features)
        new = places[:, -1] if self.has_response else np.full(len(places), class_index)
        target = frozen(np.concatenate([self.target, new]), self.target.dtype)
        return replace(self, features=features, target=target)

    def moved(self, index: int, to: ArrayLike) -> Self:
        """With one example at the place `to`. A feature that does not move keeps every digit."""
        place, features = np.reshape(to, (1, self.d + self.has_response)), self.features.copy()
        has_moved = place[0, : self.d] != self.X[index]
        features[index, has_moved] = self._in_own_units(place)[0, has_moved]
        data = replace(self, features=frozen(features))
        return data.with_target(index, place[0, -1]) if self.has_response else data

    def with_target(self, index: int, value: float) -> Self:
        """With one example given another class index or response."""
        assert self.target is not None
        target = self.target.copy()
        target[index] = value
        return replace(self, target=frozen(target, target.dtype))

    def flipped(self, index: int) -> Self:
        """With one example moved to the next class."""
        assert self.target is not None
        return self.with_target(index, (self.target[index] + 1) % self.k)

    def taken(self, indices: ArrayLike | slice) -> Self:
        """The examples at `indices`, in that order."""
        chosen = indices if isinstance(indices, slice) else np.asarray(indices, dtype=int)
        target = None if self.target is None else frozen(self.target[chosen], self.target.dtype)
        return replace(self, features=frozen(self.features[chosen]), target=target)

    def without(self, indices: ArrayLike) -> Self:
        return self.taken(np.delete(np.arange(len(self)), np.asarray(indices, dtype=int)))

    def training_on(self, indices: ArrayLike, test: "Dataset | None" = None) -> Self:
        """The examples at `indices` as a training set. Any scaling is fitted to them alone."""
        data = replace(self.taken(indices), test=test, hold_out=None)
        return data.standardised() if self.scaling else data

    def without_test(self) -> Self:
        """With no test part. Examples that were held out go back to their rows."""
        if self.test is None or self.hold_out is None:
            return replace(self, test=None, hold_out=None)
        before = np.minimum(self.hold_out.rows - np.arange(len(self.test)), len(self))
        features = frozen(np.insert(self.features, before, self.test.features, axis=0))
        target = self.target
        if target is not None and self.test.target is not None:
            target = frozen(np.insert(target, before, self.test.target), target.dtype)
        whole = replace(self, features=features, target=target)
        return whole.training_on(np.arange(len(whole)))

    def held_out(self, share: float, seed: int) -> Self:
        """With this share of all the examples moved into the test part, and the rest to train."""
        whole = self.without_test()
        rows = splits.held_out_rows(whole, share, seed)
        if not share:
            return whole
        if 0 < len(whole) == len(rows):
            raise InputError(
                f"Holding out {100 * share:.3g}% of {counted(len(whole), 'example')} leaves none "
                "to train on: hold out less, or add examples."
            )
        test = whole.taken(rows) if len(rows) else None
        data = whole.training_on(np.delete(np.arange(len(whole)), rows), test)
        return replace(data, hold_out=HoldOut(share, seed, tuple(rows.tolist())))


def _is_equal(first: Array | None, second: Array | None) -> bool:
    if first is None or second is None or first is second:
        return first is second
    return bool(((first == second) | ((first != first) & (second != second))).all())


def _rounded_mean(values: Array) -> tuple[float, ...]:
    """The mean of each column, to about three digits of its range."""
    if not len(values):
        return tuple(0.0 for _ in values.T)
    spans = np.nan_to_num(np.ptp(values, axis=0))
    places = 2 - np.floor(np.log10(np.where(spans, spans, 1)))
    means: list[float] = values.mean(axis=0).tolist()
    return tuple(round(mean, int(place)) for mean, place in zip(means, places, strict=True))
