"""Linear algebra in fractions, as a reference for fits that floats would get wrong."""

from fractions import Fraction

import numpy as np

fractions = np.vectorize(lambda value: Fraction(repr(float(value))), otypes=[object])


def solve(A, b):
    """Gauss–Jordan elimination on a positive definite matrix."""
    rows = np.column_stack([A, b])
    for k in range(len(A)):
        rows[k] = rows[k] / rows[k, k]
        for i in range(len(A)):
            if i != k:
                rows[i] = rows[i] - rows[i, k] * rows[k]
    return rows[:, -1]


def shortest_fit(X, y):
    """Least squares where X has full rank in its rows or in its columns."""
    if X.shape[0] >= X.shape[1]:
        return solve(X.T @ X, X.T @ y)
    return X.T @ solve(X @ X.T, y)
