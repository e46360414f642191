"""Simulated coins. The mean is tested after every toss, and some tosses are kept for drawing."""

import math
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from mlchalk.engine.core.arrays import Array

from .band import Band

# At least this many coins are drawn, so that adding coins does not change the earlier ones.
_MIN_DRAWN_COINS = 1000
_MAX_KEPT_TOSSES = 600
_DRAWS_PER_STAGE = 1_000_000


@dataclass(frozen=True, eq=False)
class Coins:
    """The record of a simulation, as far as it has run."""

    stride: int  # one toss in this many is kept
    heads: Array  # (kept, coins): row i counts the heads in (i + 1) · stride tosses
    first_coin: Array  # (tossed + 1,): its heads after 0, 1, 2, … tosses
    crossings: Array  # (m, 3): toss, coin and heads when a coin leaves or returns, in toss order

    @property
    def tossed(self) -> int:
        return len(self.first_coin) - 1

    @property
    def count(self) -> int:
        return int(self.heads.shape[1])

    def outside_at(self, n: int) -> Array:
        """Return whether each coin's mean is outside the band after n tosses (coins,)."""
        so_far = self.crossings[: np.searchsorted(self.crossings[:, 0], n, "right"), 1]
        return np.asarray(np.bincount(so_far, minlength=self.count) % 2 == 1)

    def first_exits(self, start: int) -> tuple[Array, Array]:
        """Return each coin's first toss outside from `start` on (or ∞), and its mean then.

        A coin that is already outside at `start` has the mean of the nearest kept toss.
        """
        exits, means = np.full((2, self.count), np.inf)
        later = self.crossings[np.searchsorted(self.crossings[:, 0], start, "right") :]
        first = np.full(self.count, len(later))
        np.minimum.at(first, later[:, 1], np.arange(len(later)))
        toss, coin, heads = later[first[first < len(later)]].T
        exits[coin], means[coin] = toss, heads / toss
        if start <= self.tossed:
            row = min(max(round(start / self.stride), 1), len(self.heads))
            out = self.outside_at(start)
            exits[out], means[out] = start, self.heads[row - 1, out] / (row * self.stride)
        return exits, means

    def count_leaving(self, starts: Array) -> Array:
        """Count, for each start, the coins that are outside at that toss or a later one."""
        back_in = np.zeros(self.count, dtype=self.crossings.dtype)
        np.maximum.at(back_in, self.crossings[:, 1], self.crossings[:, 0])
        last_out = np.where(self.outside_at(self.tossed), self.tossed, back_in - 1)
        return np.asarray(self.count - np.searchsorted(np.sort(last_out), starts))

    def paths(self, coins: Array, until: int) -> tuple[Array, Array]:
        """Return the kept sample sizes (m,), and the running means (len(coins), m) at them."""
        heads = self.heads[: until // self.stride, coins]
        n = self.stride * np.arange(1, len(heads) + 1)
        return n, heads.T / n

    def density(self, tosses: Array, means: Array, until: int) -> Array:
        """Return a histogram (len(means), len(tosses)) of the paths, each column peaking at 1."""
        rows = np.rint(tosses / self.stride).clip(1, None) - 1
        known = (tosses > 0) & (tosses <= until) & (rows < len(self.heads))
        n = self.stride * (rows[known, None] + 1)
        half = (means[1] - means[0]) / 2
        low, high = (np.rint(n * (means + side).clip(-1, 2)) for side in (-half, half))
        # Shifting each toss's counts clear of the others lets one search serve them all.
        shift = 4 * (self.tossed + 1) * np.arange(len(n))[:, None]
        heads = (np.sort(self.heads[rows[known].astype(int)]) + shift).ravel()
        first, last = (np.searchsorted(heads, k.astype(int) + shift) for k in (low, high + 1))
        counts = (last - first) / (high - low + 1)
        image = np.zeros((len(means), len(tosses)))
        image[:, known] = (counts / counts.max(axis=1, keepdims=True).clip(1e-12)).T
        return image


def toss_coins(band: Band, count: int, horizon: int, seed: int) -> Iterator[tuple[float, Coins]]:
    width = max(count, _MIN_DRAWN_COINS)
    at_once = _DRAWS_PER_STAGE // width
    stride = min(math.ceil(horizon / _MAX_KEPT_TOSSES), at_once)
    kept = np.empty((horizon // stride, count), dtype=np.int32)
    first_coin = np.zeros(horizon + 1, dtype=np.int32)
    crossings = np.empty((0, 3), dtype=np.int64)
    whole = np.int16 if horizon < 10_000 else np.int32  # the smaller is twice as quick
    total, was_outside = np.zeros(count, dtype=whole), np.zeros(count, dtype=bool)
    blocks = _draws(seed, at_once, width)
    for done in range(0, horizon, at_once):
        n = np.arange(done + 1, min(done + at_once, horizon) + 1)
        draws = next(blocks)[: len(n), :count]
        heads = _running_totals(draws < np.float32(band.phi), total)
        fewest, most = (edge.clip(-1, horizon + 1).astype(whole)[:, None] for edge in band.edges(n))
        outside = np.vstack([was_outside, (heads < fewest) | (heads > most)])
        row, coin = np.divmod(np.flatnonzero(outside[1:] != outside[:-1]), count)
        if len(row):
            crossings = np.vstack([crossings, np.column_stack([n[row], coin, heads[row, coin]])])
        kept[done // stride : n[-1] // stride] = heads[-(done + 1) % stride :: stride]
        first_coin[n], total, was_outside = heads[:, 0], heads[-1], outside[-1]
        coins = Coins(stride, kept[: n[-1] // stride], first_coin[: n[-1] + 1], crossings)
        yield n[-1] / horizon, coins


def _draws(seed: int, tosses: int, coins: int) -> Iterator[Array]:
    """Yield block after block (tosses, coins) of uniform numbers."""
    first, rng = _first_draws(seed, tosses, coins)
    yield first
    rng = deepcopy(rng)
    while True:
        yield rng.random((tosses, coins), dtype=np.float32)


@lru_cache(maxsize=1)
def _first_draws(seed: int, tosses: int, coins: int) -> tuple[Array, np.random.Generator]:
    """The first block and the generator after it. They are kept, as most drags change neither."""
    rng = np.random.default_rng(seed)
    return rng.random((tosses, coins), dtype=np.float32), rng


def _running_totals(is_head: Array, before: Array) -> Array:
    """Return `before` plus the cumulative sum down the rows. `np.cumsum` is far slower here."""
    heads = is_head.astype(before.dtype)
    for row in heads:
        row += before
        before = row
    return heads
