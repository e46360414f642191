"""Polynomial features: every product of up to `degree` of the features.

They are in order of degree, so the features themselves come first: x₁, x₂, x₁², x₁x₂, x₂², …
"""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.core.errors import InputError
from mlchalk.engine.core.numerals import counted, raised
from mlchalk.engine.data.dataset_kind import MAX_FEATURES
from mlchalk.engine.data.plane import Plane


def feature_count(d: int, degree: int) -> int:
    return comb(d + degree, degree) - 1


class Polynomial:
    def __init__(self, names: Sequence[str], degree: int) -> None:
        self.names, self.degree, d = names, degree, len(names)
        if (count := feature_count(d, degree)) > MAX_FEATURES:
            raise InputError(
                f"Degree {degree} makes {count:,} features from {counted(d, 'feature')}: the limit "
                f"is {MAX_FEATURES:,}. Lower the degree."
            )
        products = (
            (*factors, *[d] * (degree - power))
            for power in (*range(1, degree + 1), 0)
            for factors in combinations_with_replacement(range(d), power)
        )
        # The factors (count + 1, degree) of each feature and then of the bias. d stands for 1.
        self.factors = np.array(list(products))

    def with_ones(self, X: Array) -> Array:
        """The features (n, count + 1) of the points X (n, d), ending in a column of ones."""
        plain = np.column_stack([X, np.ones(len(X))])
        made = plain if self.degree == 1 else plain[:, self.factors[:, 0]]
        for factor in self.factors.T[1:]:
            made *= plain[:, factor]
        return made

    def name(self, column: int) -> str:
        powers = Counter(j for j in self.factors[column].tolist() if j < len(self.names))
        return "·".join(self.names[j] + (raised(k) if k > 1 else "") for j, k in powers.items())

    def on_slice(self, theta: Array, plane: Plane) -> Array:
        """The score on a slice, as the coefficients c[i, j] of xⁱyʲ for its axes x and y."""
        held = np.append(plane.lift((1, 1))[0], 1)
        powers = np.zeros((2, len(theta)), int)
        for axis, column in enumerate(plane.columns):
            powers[axis] = (self.factors == column).sum(axis=1)
        coefficients = np.zeros((self.degree + 1, self.degree + 1))
        with np.errstate(all="ignore"):
            np.add.at(coefficients, tuple(powers), theta * held[self.factors].prod(axis=1))
        return coefficients
