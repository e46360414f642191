"""Polynomials in a form that floating point can draw, however wild their coefficients."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .precise import Inverse, decimals, floats


class Polynomials(NamedTuple):
    """Newton's form, c₀ + c₁(x − a₀) + c₂(x − a₀)(x − a₁) + …, with the nodes a among the data."""

    nodes: Array
    c: Array  # one row for each polynomial

    @classmethod
    def of(cls, coefficients: Array, x: Array, source: Inverse) -> "Polynomials":
        """From rows of decimal `coefficients` of 1, x, x², …, as precise as their `source`."""
        c, degree = coefficients.copy(), coefficients.shape[1] - 1
        nodes = _spread_out(x, degree)
        with source.working():
            for first, node in enumerate(decimals(nodes)):
                for k in range(degree, first, -1):
                    c[:, k - 1] += node * c[:, k]
        return cls(nodes, floats(c))

    def at(self, x: Array) -> Array:
        """One row of values for each polynomial."""
        with np.errstate(all="ignore"):
            terms = np.cumprod([np.ones(len(x)), *(x - self.nodes[:, None])], axis=0)
            return np.asarray(self.c @ terms)


def _spread_out(x: Array, count: int) -> Array:
    """Values of x, each as far as can be from those before it (Leja's order)."""
    choices = np.unique(x) if len(x) else np.zeros(1)
    nodes, log_distance = [], np.zeros(len(choices))
    for _ in range(min(count, len(choices))):
        nodes.append(choices[log_distance.argmax()])
        with np.errstate(divide="ignore"):
            log_distance += np.log(np.abs(choices - nodes[-1]))
    return np.resize(nodes, count)
