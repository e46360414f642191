"""Polynomials in a form that floating point can draw, however large their coefficients are."""

from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.decimal_algebra import Inverse, decimals, floats


class Polynomials(NamedTuple):
    """Polynomials in Newton's form, c₀ + c₁(x − a₀) + c₂(x − a₀)(x − a₁) + …, with nodes a."""

    nodes: Array
    c: Array  # one row for each polynomial

    @classmethod
    def of(cls, coefficients: Array, x: Array, source: Inverse) -> "Polynomials":
        """Convert rows of decimal `coefficients` of 1, x, x², …, at the precision of `source`."""
        c, degree = coefficients.copy(), coefficients.shape[1] - 1
        nodes = _leja_nodes(x, degree)
        with source.precision():
            for first, node in enumerate(decimals(nodes)):
                for k in range(degree, first, -1):
                    c[:, k - 1] += node * c[:, k]
        return cls(nodes, floats(c))

    def at(self, x: Array) -> Array:
        """Evaluate at x, giving one row for each polynomial."""
        with np.errstate(all="ignore"):
            terms = np.cumprod([np.ones(len(x)), *(x - self.nodes[:, None])], axis=0)
            return np.asarray(self.c @ terms)


def _leja_nodes(x: Array, count: int) -> Array:
    """Choose `count` values of x, each as far as possible from those chosen before it."""
    choices = np.unique(x) if len(x) else np.zeros(1)
    nodes, log_distance = [], np.zeros(len(choices))
    for _ in range(min(count, len(choices))):
        nodes.append(choices[log_distance.argmax()])
        with np.errstate(divide="ignore"):
            log_distance += np.log(np.abs(choices - nodes[-1]))
    return np.resize(nodes, count)
