"""Choose k of n features so that they have the most mutual information with y.

X (m, n) holds m examples of n discrete features, and y (m,) holds their labels.
S is a set of features, numbered from 0. MI(S, y) = H(y) − H(y | S), in bits.
Each method is given a function MI, which scores every set in a list of sets.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

Features = frozenset[int]
Scorer = Callable[[list[Features]], np.ndarray]
TIE = 1e-11  # scores this close differ only by rounding


def entropy(p: np.ndarray) -> float:
    """Return −Σ p log₂ p for the probabilities p, with 0 log 0 = 0."""
    return float(p[p > 0] @ np.log2(1 / p[p > 0]))


def mutual_information(X: np.ndarray, y: np.ndarray, S: Features) -> float:
    """Return the plug-in estimate of MI(S, y), in which frequencies stand for P."""

    def H(columns: np.ndarray) -> float:
        return entropy(np.unique(columns, axis=0, return_counts=True)[1] / len(y))

    X_S = X[:, sorted(S)]
    return H(y) - (H(np.column_stack([X_S, y])) - H(X_S))


class Step(NamedTuple):
    candidates: list[int]
    scores: np.ndarray  # one for each candidate
    pick: int
    tied: int  # how many candidates share the best score
    S: Features  # after this step


def best(S: Features, among: list[int], scores: np.ndarray, rng: Generator) -> Step:
    """Move the best candidate into S, or out of it. A tie is broken at random."""
    tied = np.flatnonzero(scores >= scores.max() - TIE)
    pick = among[tied[rng.integers(len(tied))]]
    return Step(among, scores, pick, len(tied), S ^ {pick})


def forward_search(MI: Scorer, n: int, k: int, rng: Generator) -> list[Step]:
    """Start with no features, and add the one that makes MI(S, y) largest."""
    S, steps = Features(), []
    while len(S) < k:
        unused = [i for i in range(n) if i not in S]
        steps.append(best(S, unused, MI([S | {i} for i in unused]), rng))
        S = steps[-1].S
    return steps


def backward_search(MI: Scorer, n: int, k: int, rng: Generator) -> list[Step]:
    """Start with all features, and drop the one that leaves MI(S, y) largest."""
    S, steps = Features(range(n)), []
    while len(S) > k:
        steps.append(best(S, sorted(S), MI([S - {i} for i in sorted(S)]), rng))
        S = steps[-1].S
    return steps


def filter_method(MI: Scorer, n: int, k: int, rng: Generator) -> list[Step]:
    """Score each feature alone, once, and take the best k."""
    alone = MI([Features({i}) for i in range(n)])
    S, steps = Features(), []
    while len(S) < k:
        unused = [i for i in range(n) if i not in S]
        steps.append(best(S, unused, alone[unused], rng))
        S = steps[-1].S
    return steps
