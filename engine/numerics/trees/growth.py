"""Grows any number of trees together, a level at a time."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from mlchalk.engine.core.arrays import Array

from .features import Features, branches, left_limits, midpoints
from .nodes import BRANCHES, Trees
from .search import Members, Splits, best_splits


class Rules(NamedTuple):
    criterion: str
    max_depth: int
    min_split: int = 2  # the fewest examples that a node needs to be split
    features_tried: int | None = None  # drawn afresh for each node; None tries them all


def grow(
    features: Features,
    rules: Rules,
    draws: Array | None = None,
    seeds: Array | None = None,
    given: Mapping[int, tuple[int, float]] | None = None,
) -> Trees:
    """Split every node that is impure and can be split, as far as the rules allow.

    draws: (trees, n), how often each tree's sample holds each row. None is one tree on all rows.
    seeds: (trees,), which decide the features that each node tries.
    given: the feature and the threshold to use at some nodes, in place of the best.
    """
    draws = np.ones((1, len(features.y)), int) if draws is None else draws
    count, (tree, rows) = len(draws), np.nonzero(draws)
    members = Members.of(features, tree, rows, draws[tree, rows])
    keys = np.zeros(count, np.uint64) if seeds is None else seeds
    parent, branch, start = np.full(count, -1), np.zeros(count, int), 0
    levels, made = [], []
    for depth in range(rules.max_depth + 1):
        counts = members.counts(len(parent), features.k)
        levels.append((parent, branch, np.full(len(parent), depth), counts.astype(np.uint16)))
        sizes = counts.sum(axis=1)
        is_open = (counts.max(axis=1) < sizes) & (sizes >= rules.min_split)
        if depth == rules.max_depth or not is_open.any():
            break
        numbers, members = start + np.flatnonzero(is_open), members.within(is_open)
        start, keys = start + len(parent), keys[is_open]
        splits = _chosen_splits(features, rules, members, counts[is_open], keys)
        if len(splits.node) < len(numbers):
            members = members.within(np.isin(np.arange(len(numbers)), splits.node))
            numbers, keys = numbers[splits.node], keys[splits.node]
        if not len(numbers):
            break
        if given:
            _impose(given, features, members, numbers, splits)
        made.append(splits._replace(node=numbers))
        above, branch, members = _children(features, members, splits)
        parent = numbers[above]
        keys = keys[above] if seeds is None else _hashed(keys[above] + branch.astype(np.uint64))
    parent, branch, depths, counts = map(np.concatenate, zip(*levels, strict=True))
    feature, threshold = np.full(len(parent), -1), np.full(len(parent), np.nan)
    left_limit, is_tied = threshold.copy(), np.zeros(len(parent), bool)
    if made:
        splits = Splits.joined(made)
        feature[splits.node], is_tied[splits.node] = splits.feature, splits.is_tied
        threshold[splits.node] = midpoints(splits.low, splits.high)
        left_limit[splits.node] = left_limits(splits.low, splits.high)
    return Trees(count, parent, branch, depths, counts, feature, threshold, left_limit, is_tied)


def _hashed(keys: Array) -> Array:
    """Random-looking 64-bit integers, so that a node's draws depend only on its place in a tree."""
    for multiplier in (0x9E3779B97F4A7C15, 0xD1342543DE82EF95):
        keys = (keys ^ keys >> np.uint64(31)) * np.uint64(multiplier) + np.uint64(1)
    return keys


def _chosen_splits(
    features: Features, rules: Rules, members: Members, counts: Array, keys: Array
) -> Splits:
    """A node in which none of the features that it drew varies tries all the features."""
    d, m = len(features.ranks), rules.features_tried
    every = np.broadcast_to(np.arange(d), (len(counts), d))
    if m is None or m >= d:
        return best_splits(features, rules.criterion, members, counts, every)
    tickets = _hashed(keys[:, None] ^ _hashed(np.arange(1, d + 1, dtype=np.uint64)))
    drawn = np.sort(tickets.argsort(axis=1)[:, :m]) if m > 1 else tickets.argmin(axis=1)[:, None]
    splits = best_splits(features, rules.criterion, members, counts, drawn)
    if len(splits.node) == len(counts):
        return splits
    is_stuck = np.ones(len(counts), bool)
    is_stuck[splits.node] = False
    stuck = members.within(is_stuck)
    more = best_splits(features, rules.criterion, stuck, counts[is_stuck], every[: is_stuck.sum()])
    splits = Splits.joined([splits, more._replace(node=np.flatnonzero(is_stuck)[more.node])])
    return splits.taken(splits.node.argsort())


def _impose(
    given: Mapping[int, tuple[int, float]],
    features: Features,
    members: Members,
    numbers: Array,
    splits: Splits,
) -> None:
    """Write the given splits into `splits`, except any that would send every example one way."""
    for number, (feature, threshold) in given.items():
        for node in np.flatnonzero(numbers == number):
            cut = np.nan if features.is_category[feature] else threshold
            if np.ptp(branches(features.X[members.rows[members.node == node], feature], cut)):
                splits.feature[node], splits.is_tied[node] = feature, False
                splits.low[node] = splits.high[node] = cut


def _children(features: Features, members: Members, splits: Splits) -> tuple[Array, Array, Members]:
    """The parent and the branch of each node on the next level, and the members of those nodes."""
    values = features.X.take(members.rows * len(features.ranks) + splits.feature[members.node])
    branch = branches(values, splits.low[members.node])
    if np.isnan(splits.low).any():
        edges, node = np.unique(members.node * BRANCHES + branch, return_inverse=True)
        return edges // BRANCHES, edges % BRANCHES, Members(node, members.packed)
    above, side = np.divmod(np.arange(2 * len(splits.node)), 2)
    return above, side, Members(2 * members.node + branch, members.packed)
