"""The wrong assignments and wrong moves that are tried as causes, each under its advice."""

from collections.abc import Callable
from functools import partial

import numpy as np

from mlchalk.engine.core.arrays import Array
from mlchalk.engine.numerics.clustering import MAX_CLUSTERS
from mlchalk.engine.topics.k_means import algorithm
from mlchalk.engine.topics.k_means.slips import SLIPS, StepByStep
from mlchalk.engine.topics.k_means.state import State

Assign = Callable[[Array, Array], Array]  # from X (n, d) and centres (k, d) to clusters (n,)
Move = Callable[[Array, Array, Array], Array]  # from X, clusters and centres to new centres
_MAX_ENTRIES = 2e8  # of the differences between every point and every centre


def _slipped(state: State, step: str) -> dict[str, StepByStep]:
    """The topic's slips that change this step."""
    return {
        slip.advice: slip.result(state)
        for slip in SLIPS
        if issubclass(slip.result, StepByStep) and step in vars(slip.result)
    }


def wrong_assignments(state: State, X: Array) -> dict[str, Assign]:
    if X.size * MAX_CLUSTERS > _MAX_ENTRIES:
        return {}
    known: dict[str, Assign] = {
        advice: result.assign for advice, result in _slipped(state, "assign").items()
    }
    return known | {
        "You gave each point to its farthest centre. Take the least distance.": _farthest,
        "You added the differences and then squared. Square each one first.": _sum_then_square,
    }


def wrong_moves(state: State) -> dict[str, Move]:
    known: dict[str, Move] = {
        advice: result.move for advice, result in _slipped(state, "move").items()
    }
    return known | {
        "Your centres are cut to whole numbers. Keep them in an array of floats.": _truncated,
        "You moved each centre to its cluster's median. k-means takes the mean.": partial(
            _moved_to, partial(np.median, axis=0)
        ),
        "You took one mean of all a cluster's entries. Take one for each feature.": partial(
            _moved_to, np.mean
        ),
    }


def _farthest(X: Array, centres: Array) -> Array:
    return np.asarray(algorithm.squared_distances(X, centres).argmax(axis=1))


def _sum_then_square(X: Array, centres: Array) -> Array:
    return algorithm.assign(X.sum(axis=1, keepdims=True), centres.sum(axis=1, keepdims=True))


def _truncated(X: Array, clusters: Array, centres: Array) -> Array:
    return np.trunc(algorithm.move(X, clusters, centres))


def _moved_to(middle: Callable[[Array], Array], X: Array, clusters: Array, centres: Array) -> Array:
    moved = centres.copy()
    for j in np.unique(clusters):
        moved[j] = middle(X[clusters == j])
    return moved
